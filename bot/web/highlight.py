"""Which stretches of a text have the words that were searched for."""

import re
from itertools import groupby
from typing import NamedTuple

from memory.text.tokens import HAN, HIRAGANA, KATAKANA, fold, tokenize

_UNIT = re.compile(f"([{HAN}]|[{KATAKANA}]+|[{HIRAGANA}]+|[^\\W_{HAN}{KATAKANA}{HIRAGANA}]+)")


class TextRun(NamedTuple):
    text: str
    matched: bool


def stretches(text: str, words: str, *, unfinished: bool = False) -> list[TextRun]:
    """All of `text`, in order. With `unfinished`, the last of the words may be only the start of one."""
    wanted, typed = set(tokenize(words)), _UNIT.findall(fold(words))
    start = typed[-1] if unfinished and typed else None

    def matches(unit: str) -> bool:
        tokens = tokenize(unit)
        shared = sum(token in wanted for token in tokens)
        return 2 * shared > len(tokens) or (start is not None and fold(unit).startswith(start))

    return [TextRun("".join(units), matched) for matched, units in groupby(filter(None, _UNIT.split(text)), matches)]
