"""Judging whether a run of characters could be the value of a secret."""

import re

from memory.text.patterns import lazy_re

Extent = tuple[int, int]
"""Where a value starts and ends in a text."""

HIDDEN = "\uffff"
"""Stands in for each character of a value that is already masked."""

# What people write in a secret's place.
_PLACEHOLDER = r"""<.* | \{.* | \[.*\]$ | [*x.•_-]+$ | [\w-]*(?:\.{3}|…|[*xX]{4})$ | (?:[A-Za-z]+[_-])+(?:\.{3}|\*{3,})\w{0,4}$
    | (?:PASSWORD|PASS|SECRET|TOKEN)$ | [*_]{2,}[A-Z]+(?:_[A-Z]+)*[*_]{2,}$ | (?i:(?:your|insert|enter|votre)(?:[_ -]|(?:password|token|apikey)$)|[a-z_-]*(?:key|token|password|secret)[_-]here$)
    | (?i:true|false|null|none|nil|undefined|(?:secret)?str|string|text|varchar.*|yes|no|n/a|tb[acd]|todo|redacted|placeholder|required|optional)$"""
_VARIABLE = r"""\$\{?[A-Z_]+\}?$ | \$[({].* | %[\w():]+%(?:$|\\) | \$\w+(?:\[|->) | \$env: | [A-Z]+(?:_[A-Z]+)+$ | !\w+$
    | [$@][a-z]+(?:[_-](?:[a-z]+|\d{1,3}|\dx[sl]))+$ | \$[a-z]*(?:pass|password|pwd|token|key)$
    | (?:[a-z]+_)+(?:key|token|password|secret)$ | (?:[a-z]+\.)+(?:password|token|secret)$ | [a-z]{3,}(?:Password|Token|Key)$"""
_EXPRESSION = r"""(?:os|process|env|self|config|settings|secrets|var)\.\w | (?:this|import|req|res|user|input|form|args|props|data)\??\.[a-z][A-Za-z_]+\b
    | [A-Za-z_.]+[(\[](?:["')]|$|[a-z][A-Za-z_.]*(?:[=,]|\)?$)) | [a-z_]\w+(?:\.[A-Za-z_]\w+)+[(\[]
    | [a-z]{3,}\d{0,3}[(\[](?:--|:[a-z]|\d\]?$|\d{1,3},|[a-z]+(?:\+|\)?$))"""
_PLACE = r"""(?:~|\.{1,2})?/[\w.-]+/ | ~/ | \.env | [A-Z]:[\\/¥] | \\\\\w | [a-z-]+\d?(?:/[a-z_-]+\d{0,2}){2,}$ | id_(?:rsa|ed25519|ecdsa)
    | [\w./\\-]+\.(?:txt|env|json|ya?ml|toml|pem|key|crt|pub|ppk|p12|pfx|jks|kdbx|md|conf|cfg|ini|xml|csv|pdf|docx|xlsx?|py|com|org|net|io)$
    | \w+:// | (?:arn|env|file|vault): | [\w.+-]+@[\w-]+\.[a-z.]{2,}$ | [@\#][a-z_-]+$"""
_COLOR_OR_SHORTCUT = r"\#[0-9A-Fa-f]{6}$ | (?i:ctrl|cmd|alt|shift)\+"
_REFERENCE = lazy_re(f"{_PLACEHOLDER}|{_VARIABLE}|{_EXPRESSION}|{_PLACE}|{_COLOR_OR_SHORTCUT}", re.VERBOSE)
_TECHNOLOGY = lazy_re(
    r"""(?:1password|[23]fa|secrets?manager|keyvault|argon2\w{0,2}|pbkdf2|md5|(?:sha|aes|rsa|utf|hs|rs|es|base|wpa|oauth|fido|pkcs|auth|tls)[-#]?\d[\d.]{0,3}
    |ed25519|x\.?509|k8s|uuid-?v?\d|[eo]rc-?\d+|v\d[\d.]*|keepass\w*|lastpass|bitwarden|vaultwarden|dashlane|vault|okta
    |(?:office|excel|windows|python|android|iphone|ubuntu)\d+|authy|yubikey|github|gitlab|bcrypt|scrypt|jwt|ldap|sso|wi-?fi)(?:-(?:[a-z]+|sha\d+)){0,3}""",
    re.VERBOSE | re.IGNORECASE,
)
_QUANTITY = lazy_re(
    r"\d\d?\.\d{1,3}r?em|(?:min|max)\.?\d\d?|\d\d?\.\.?\d\d?|\d{1,3}(?:\.\d{1,4}){2,3}|\d{4}[-/]\d\d?[-/]\d\d?|\d{4}-?[QHSTW]\d\d?|[QHST]\d-?\d{4}|\d\d?[/:]\d\d?(?:/\d{2,4})?|\d{1,3}(?:[-~]\d{1,3})?\+?-?(?:[a-z]|px|ms|min|days?|bits?|char\w*|digits?)?"
)
_SYMBOL = lazy_re(r"\d|[@#$%^&*+=_~!?].|[a-z][A-Z].*[a-z][A-Z]")
_NAME = lazy_re(
    r"[$-]{0,2}[A-Za-z]+(?:[1-9]00|\dx[sl]|\d?(?:[-_./:]{1,2}(?:[A-Za-z]{1,14}\d{0,2}|\d{1,5}[a-z]{0,2}))+)"
)
_WORDLIKE = lazy_re(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}|\d{3,}|[-_./]")
_PIECE = lazy_re(r"[A-Z]?[a-z]+|[A-Z]+|\d+|[!@#$%^&*?+=~]")
_SETTINGS_OR_HOST = lazy_re(r"=.*;|^[a-z]+@[a-z-]+\d{0,2}\W?$")
_UUID = "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4,12}){4}"
_GROUPED = lazy_re(rf"{_UUID}|(?=.*\d)[A-Z\d]{{4,6}}(?:-[A-Z\d]{{4,6}}){{3,}}")
_HASH = lazy_re(f"[0-9a-f]{{7,}}|[0-9A-F]{{7,}}|{_UUID}")
_CHOSEN = lazy_re(
    r"[^\W\d_]{3,}[!@#$%&*]?\d{2,}[A-Za-z]*[!@#$%&*?]*|[A-Z][a-z]{2,}_\d{3,}|(?:[A-Z][a-z]{2,}[-_.]?){2,}\d+|\d{2,}[a-z]{5,}\d+"
    r"|(?:19|20|0\d)\d\d[a-z]{5,}|[A-Z][a-z]{1,2}_[a-z]{3,}\d{3,}"
    r"|(?=.*[A-Z])(?=.{9})[A-Za-z]+_?\d+[A-Za-z]{4,}"
)
_STRENGTHENED = lazy_re(
    r"(?=.*[a-z]{2}|.*[a-z].*[a-z])(?=.*\d)(?=.*[!@#$%^&*~])(?![a-z_.-]+[#@]v?\d[\d.]{0,8}$|[A-Za-z]+#\d{1,3}$|[A-Z]&[A-Z]|.*[=/:]|.*%[\dA-F]{2}.*%)"
)
_ONE_TIME_CODE = lazy_re(r"\d{3}[ -]?(?!000)\d{3}|\d{4} \d{4}|(?=[a-z]*\d)[a-z\d]{5}-[a-z\d]{5}")
# Object ids, publishable keys, digests, images, public keys and coin addresses; and what is a path or a file.
_PUBLIC = lazy_re(
    r"(?:pk|pub|phc|acct|cus|ch|pi|pm|seti|sub|in|evt|req|price|prod|cs|txn|org|proj|user|usr|sess|ord|inv|msg|run|asst|thread|file|call|toolu|resp|chatcmpl|dpl|prj|sha\d+)[_-]"
    r"|AAAA|iVBOR|MII|Qm|0x|1(?=.*[A-Z])[\w-]{25,43}$|.*\.[a-z][a-z\d]{1,4}(?:/|$)|.*/[a-z]{3,}/"
)


def is_public(value: str) -> bool:
    """Whether it has the form of something that is random and no secret."""
    return bool(_PUBLIC.match(value))


def is_random(run: str) -> bool:
    """Whether a long run of letters and digits was generated, which neither a number nor `CamelCaseWords2` was."""
    if run.islower() or run.isupper():
        return len(_PIECE.findall(run)) >= max(3, len(run) / 8)
    return is_jumble(run)


def is_reference(value: str) -> bool:
    """Whether it says where a secret is, or what sort it is, rather than what it is."""
    return bool(_REFERENCE.match(value[:400]) or _TECHNOLOGY.fullmatch(value))


def is_name(value: str) -> bool:
    """Whether it is words and small numbers joined as a name is: `blue-500`, `eu-west-1`, `PROJ-1234`."""
    return bool(_NAME.fullmatch(value)) and not is_jumble(value)


def is_jumble(value: str) -> bool:
    """Whether it changes between cases, digits and signs as often as random text does, and a name does not."""
    pieces = _PIECE.findall(value)
    if len(value) < 8 or len(pieces) < 4 or _HASH.fullmatch(value) or _SETTINGS_OR_HOST.search(value):
        return False
    if len(value) <= 24 and re.search(r"[!@#$%^&*].", value) and not re.search(r"[.(/=]", value):
        return True
    words = sum(len(word) for word in _WORDLIKE.findall(value))
    one_case = value.islower() or value.isupper()
    return (
        len(pieces) >= len(value) / 4 and words < len(value) * 0.8 and not (one_case and re.search(r"[-_./:]", value))
    )


def looks_like_password(value: str) -> bool:
    """Whether it is what people choose, and no name, number or hash: `kettle42`, `Blue-Heron-47`, a jumble."""
    chosen = len(value) >= 7 and bool(_CHOSEN.fullmatch(value)) and not value.isupper()
    return chosen or is_jumble(value) or looks_strengthened(value)


def looks_strengthened(value: str) -> bool:
    """Whether it has the letters, digit and sign that password rules ask for, and names lack: `Summer2024!`."""
    return 8 <= len(value) <= 64 and bool(_STRENGTHENED.match(value)) and not _SETTINGS_OR_HOST.search(value)


def looks_like_key(value: str) -> bool:
    """Whether it is a UUID or a licence key, or has a long random run in it. Hashes and ids look the same."""
    return bool(_GROUPED.fullmatch(value)) or any(map(is_random, re.findall("[A-Za-z0-9]{16,}", value)))


def is_one_time_code(value: str) -> bool:
    """Whether it is six digits that are no round number, or a recovery code."""
    return bool(_ONE_TIME_CODE.fullmatch(value))


def looks_made_up(value: str) -> bool:
    """Whether it is unlike any word or quantity: `hunter22`, `p@ss`, `4821`."""
    return len(value) >= 4 and bool(_SYMBOL.search(value)) and not _QUANTITY.fullmatch(value)


def looks_generated(value: str) -> bool:
    """Whether it is long and odd enough to be a key. Words like "token" have too many senses to ask for less."""
    if not value.isascii() or " " in value:
        return False
    return (len(value) >= 6 and looks_made_up(value) and not (value.isdigit() and len(value) < 8)) or (
        len(value) >= 14 and value.count("-") != 1
    )


def looks_unmistakable(value: str) -> bool:
    """Whether it is a secret even beside a word as vague as "key": six digits, a UUID or a jumble."""
    return looks_like_key(value) or is_jumble(value) or looks_strengthened(value) or is_one_time_code(value)
