"""The words that people put around a secret, from each language's `secrets.toml`.

The languages are pooled, because people mix them: "wifi password 是…".
"""

import re
from enum import StrEnum

from memory.languages import any_pattern, packs

_LANGUAGES = packs.each("secrets")
_LETTER = "[a-zà-ÿ]"

HINT = re.compile("|".join(entry for language in _LANGUAGES.values() for entry in language["hints"]))
"""Matches wherever a label might be. Plain alternatives scan many times faster than whole-word ones."""
OTHER_NUMBER = re.compile(rf"(?:{any_pattern(_LANGUAGES, 'other_number')})\D{{0,16}}$", re.IGNORECASE)
"""Matches just before a number that is no card's."""


class Label(StrEnum):
    """The kinds of word that announce a secret, each with its list. Where two match, the first wins."""

    PHRASE = "phrase"
    CODE = "code"
    CARD = "card"
    PASSWORD = "password"
    KEY = "key"
    COMMAND = "command"
    VAGUE = "vague"


def any_of(*lists: str) -> str:
    """A pattern for any entry of those lists, as a whole word in the languages that put spaces between words."""
    spaced = "|".join(_entries(lists, spaced=True)) or "(?!)"
    unspaced = "|".join(_entries(lists, spaced=False)) or "(?!)"
    return f"(?:(?<!{_LETTER})(?:{spaced})(?:(?<=')|(?!{_LETTER}))|{unspaced})"


def _entries(lists: tuple[str, ...], *, spaced: bool) -> list[str]:
    languages = (language for language in _LANGUAGES.values() if language["spaced"] == spaced)
    return [entry for language in languages for name in lists for entry in language.get(name, ())]
