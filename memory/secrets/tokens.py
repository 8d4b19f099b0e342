"""Words that are secrets on sight: a jumble that could be little else."""

import re
from collections.abc import Iterator

from memory.secrets.values import Extent, is_jumble, is_public
from memory.secrets.vocabulary import is_called_an_id
from memory.text.patterns import lazy_re

_RANDOM = lazy_re(r"(?<![\w.+/=#@-])(?:[\w.+-]|(?<=[A-Za-z\d])/){30,}+=*+(?![:@])", re.ASCII)
_PUBLIC_BLOCK = lazy_re(r"-----BEGIN [A-Z ]{0,20}(?:CERTIFICATE|PUBLIC KEY|SIGNATURE)[A-Z ]{0,10}-----[^-]*")
_PASSWORD = lazy_re(
    r"(?<![!-&(-+./<->@-Z\\^-z])(?=[A-Za-z\d]{1,20}[!@#$%^&*][A-Za-z\d])[A-Za-z\d!@#$%^&*]{8,40}+(?![(/=\\_-]|\.\w)"
)
_WORD_SIGN_NUMBER = lazy_re(
    r"(?<![!-&*+.-9@-z-])[A-Z][A-Za-z]+[a-z][!@$%&*]\d{3,}+(?![\w/-]|[.:]\w)[!@#$%&*]*", re.ASCII
)


def find(text: str) -> Iterator[Extent]:
    rest = _PUBLIC_BLOCK.sub(lambda block: " " * len(block[0]), text)
    for shape in _RANDOM, _PASSWORD:
        for word in shape.finditer(rest):
            value = word[0].rstrip(".")
            if _is_key(value[:200]) and not is_called_an_id(text, word.start()):
                yield word.start(), word.start() + len(value)
    yield from (word.span() for word in _WORD_SIGN_NUMBER.finditer(text))


def _is_key(value: str) -> bool:
    """Hashes and most ids are written in one case, and keys in both. A prefix does not count."""
    tail = re.sub("^[a-z]+[_-]", "", value)
    mixed = all(re.search(sort, tail) for sort in ("[a-z]", "[A-Z]", r"\d"))
    return mixed and is_jumble(value) and not is_public(value)
