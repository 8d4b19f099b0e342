"""Which of a text's words set it apart from other texts."""

import re
from functools import cache

from memory.text.tokens import KATAKANA, listed, tokenize

_PARTICULAR = re.compile(
    rf"(?<=[^\s.!?:\"“«]) +[A-ZÀ-Þ]\w+|\w*\d\w*|[{KATAKANA}]{{3,}}|(?<=[^\x00-\u2fff])[A-Za-z]{{2,}}"
)


def telling(text: str) -> frozenset[str]:
    """Return a text's search keys, less the words that go with any subject and single characters."""
    return frozenset(word for word in tokenize(text) if len(word) > 1 or word.isdigit()) - _common()


def particulars(text: str) -> frozenset[str]:
    """Return the search keys of a text's names and numbers."""
    return telling(" ".join(_PARTICULAR.findall(text)))


@cache
def _common() -> frozenset[str]:
    return frozenset(tokenize(" ".join(listed("fillers") + listed("light"))))
