"""The name and hint that a memory gets in the index, when nothing better is supplied."""

from collections.abc import Callable

from memory.model import Draft
from memory.text.normalize import shorten

NAME_LENGTH = 60
HINT_LENGTH = 120

Namer = Callable[[Draft], tuple[str, str]]
"""Makes a name and a hint. It runs on every save, so it must be quick."""


def by_first_words(draft: Draft) -> tuple[str, str]:
    return shorten(draft.period.title if draft.period and draft.period.title else draft.text, NAME_LENGTH // 2), ""
