"""Judging whether a run of characters could be the value of a secret."""

import re

Extent = tuple[int, int]
"""Where a value starts and ends in a text."""

HIDDEN = "\uffff"
"""Stands in for each character of a value that is already masked."""

# What people write in a secret's place: a variable, a placeholder, a path, an address, or a piece of code.
_REFERENCE = re.compile(
    r"""\$\{?[A-Z_]+\}?$ | \$[({].* | %\w+%$ | <.* | \{.* | [*x.•_-]+$ | [A-Z]+(?:_[A-Z]+)+$
    | (?:~|\.{1,2})?/[\w.-]+/ | ~/ | \.env | \w+:// | [\w.+-]+@[\w-]+\.[a-z.]{2,}$ | [@#][a-z_-]+$
    | [\w./-]+\.(?:txt|env|json|ya?ml|toml|pem|key|kdbx|md|conf|ini|xlsx?|py|com|org|net|io)$
    | (?:os|process|env|self|config|settings|secrets|var)\.\w | [A-Za-z_.]+[(\[](?:["')]|$)
    | (?i:true|false|null|none|nil|str|string)$""",
    re.VERBOSE,
)
_TECHNOLOGY = re.compile(
    r"""(?:1password|[23]fa|argon2\w{0,2}|pbkdf2|md5|(?:sha|aes|rsa|utf|hs|rs|es|base|wpa|oauth|fido|pkcs|auth|tls)[-#]?\d[\d.]{0,3}
    |ed25519|x\.?509|k8s|uuid-?v?\d|[eo]rc-?\d+|v\d[\d.]*|keepass\w*|lastpass|bitwarden|vaultwarden|dashlane|vault|okta
    |github|gitlab|bcrypt|scrypt|jwt|ldap|sso|wi-?fi)(?:-[a-z]+)?""",
    re.VERBOSE | re.IGNORECASE,
)
_QUANTITY = re.compile(
    r"\d\d?(?:\.\d\d?){1,2}|\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[/:]\d\d?(?:/\d{2,4})?|\d{1,3}(?:[-~]\d{1,3})?\+?-?(?:[a-z]|min|days?|bits?|char\w*|digits?)?"
)
_SYMBOL = re.compile(r"\d|[@#$%^&*+=_~!?].|[a-z][A-Z].*[a-z][A-Z]")


def is_reference(value: str) -> bool:
    """Whether it says where a secret is, or what sort it is, rather than what it is."""
    return bool(_REFERENCE.match(value) or _TECHNOLOGY.fullmatch(value))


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
    """Whether it is a secret even beside a word as vague as "key": six digits, a long jumble, or `user:pass1`."""
    _, colon, password = value.partition(":")
    if colon:
        return looks_made_up(password) and not password.isdigit()
    jumbled = any(
        len(run) >= 16 and not run.isalpha() and not run.isdigit() for run in re.findall("[A-Za-z0-9]+", value)
    )
    return jumbled or (len(value) == 6 and value.isdigit())
