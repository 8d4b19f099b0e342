"""Words that are secrets on sight: a vendor's token, or a jumble that could be little else."""

import re
from collections.abc import Iterator

import redact_secret

from memory.secrets.values import Extent, is_jumble, looks_like_password
from memory.secrets.vocabulary import is_introduced_as_id

_LONG_WORD = re.compile(r"[\w.:+~-]{19,}[\w-]=*", re.ASCII)
_HEAD = 4_000
"""How much of a word is scanned for vendors' formats. Some take quadratic time."""

# Formats that redact-secret lacks, or knows only at their exact length.
_PREFIXED = re.compile(
    r"(?<![\w-])(?:(?:sk-|[sr]k_(?:test|live)_|github_pat_|gh[pousr]_|glpat-|whsec_|x(?:app|ox[a-z])-|tskey-|SWMTKN-|AIza|ya29\.|hvs\.|do[opr]_v1_"
    r"|shp(?:at|ss|ca|pa)_|xkeysib-|pat-(?:na|eu)\d-|AGE-SECRET-KEY-|omoide-(?=[0-9a-f]{48}))(?=[\w-]{0,40}(?:\d|[a-z][A-Z]))[\w-]{16}"
    r"|(?:[a-z]{2,12}[_-])?(?:key|sk|pat|tok|token|secret|api|live)[_-][0-9a-f]{32}|[0-9a-f]{32}-us\d|SK[0-9a-f]{32}"
    r"|A[KS]IA[A-Z0-9]{16}|LTAI[A-Za-z0-9]{12}|eyJ[\w-]{8,200}\.eyJ)|(?<!\d)\d{8,10}:(?![0-9a-f]{35})[\w-]{35}",
    re.ASCII,
)
_RANDOM = re.compile(r"(?<![\w.+/=#@-])(?:[\w.+-]|(?<=[A-Za-z\d])/){30,}+=*+(?![:@])", re.ASCII)
# Object ids, publishable keys, digests, images, public keys and coin addresses; and what is a path or a file.
_PUBLIC = re.compile(
    r"(?:pk|pub|phc|acct|cus|ch|pi|pm|seti|sub|in|evt|req|price|prod|cs|txn|org|proj|user|msg|run|asst|thread|file|call|toolu|resp|chatcmpl|dpl|prj|sha\d+)[_-]"
    r"|AAAA|iVBOR|MII|Qm|0x|1[\w-]{25,43}$|.*\.[a-z][a-z\d]{1,4}(?:/|$)|.*/[a-z]{3,}/"
)
_PUBLIC_BLOCK = re.compile(r"-----BEGIN [A-Z ]{0,20}(?:CERTIFICATE|PUBLIC KEY|SIGNATURE)[A-Z ]{0,10}-----[^-]*")
_PASSWORD = re.compile(
    r"(?<![!-&(-+./<->@-Z\\^-z])(?=[A-Za-z\d]{1,20}[!@#$%^&*][A-Za-z\d])[A-Za-z\d!@#$%^&*]{8,40}+(?![(/=\\_-]|\.\w)"
)
_AFTER_ACCOUNT = re.compile(
    r"(?<![a-z/.-])(?:admin(?:istrator)?|root|guest|@[a-z\d-]{1,40}\.[a-z.]{2,12})(?: / |[/:])([!-+\--.0-~]{6,60}+)(?!/)",
    re.IGNORECASE,
)


def find(text: str) -> Iterator[Extent]:
    for word in _LONG_WORD.finditer(text):
        head = word[0][:_HEAD]
        starts = [found.start for found in redact_secret.scan(head) if found.confidence == "high"]
        starts += [found.start() for found in _PREFIXED.finditer(head)]
        if starts:
            yield word.start() + min(starts), word.end()
    rest = _PUBLIC_BLOCK.sub(lambda block: " " * len(block[0]), text)
    for shape in _RANDOM, _PASSWORD:
        for word in shape.finditer(rest):
            value = word[0].rstrip(".")
            if _is_random(value[:200]) and not is_introduced_as_id(text, word.start()):
                yield word.start(), word.start() + len(value)
    for pair in _AFTER_ACCOUNT.finditer(text):
        if looks_like_password(value := pair[1].rstrip(".;)`")):
            yield pair.start(1), pair.start(1) + len(value)


def _is_random(value: str) -> bool:
    """Hashes and most ids are written in one case, and keys in both."""
    mixed = all(re.search(sort, value) for sort in ("[a-z]", "[A-Z]", r"\d"))
    return mixed and is_jumble(value) and not _PUBLIC.match(value)
