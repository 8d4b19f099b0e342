"""What a heading, a parent item or a file's name says of the lines under it: their subject, and their day."""

import re
from dataclasses import dataclass
from functools import cache

import regex

from bot.formats.readers import phrasing
from bot.formats.values import find_day
from memory.text.folding import fold_characters
from memory.text.tokens import simplified, stem, units

_LONGEST = 200
_NUMBERING = re.compile(r"^(?:\d{1,2}(?:\.\d{1,2})*[.)、]|[一二三四五六七八九十]{1,3}、)(?!\d)\s*")
_ORNAMENT = re.compile(r"^[^\w<@#.`]+|[^\w>+#)）`%?？]+$|\(\s*\)|（）")
_ADDRESS = re.compile(r"\w{2,9}://\S+")
_SHORT = 2
"""In words."""


@dataclass(frozen=True, slots=True)
class Title:
    subject: str = ""
    day: str = ""
    """As typed."""
    sorts: bool = False
    """Its subject is a category such as "Hobbies", which a sentence does not need."""


def read(heading: str) -> Title:
    """Reads "Notes on Ana" as the subject "Ana", "2027-03-01" as a day, and "About me" as neither."""
    if len(heading) > _LONGEST:
        return Title(heading)
    day = find_day(heading)
    before, _, after = heading.partition(day) if day else (heading, "", "")
    before = before[: len(before) - phrasing.ending("before_a_day", before)]
    words = _ORNAMENT.sub("", _NUMBERING.sub("", " ".join(f"{before} {after}".split()))).strip()
    if _consists_of(words, "label"):
        return Title(day=day)
    if _consists_of(words, "label", "category"):
        return Title(words, day, sorts=True)
    words = words[phrasing.opening("before_subject", words) :]
    return Title(words[: len(words) - phrasing.ending("after_subject", words)].strip() or words, day)


def lacking(titles: tuple[Title, ...], text: str) -> tuple[str, ...]:
    """Returns the subjects above a line that it needs and does not name, outermost first."""
    needed: list[str] = []
    for title in reversed(titles):
        superfluous = title.sorts and (needed or phrasing.length(text) > _SHORT or re.search("[:：]", text))
        if title.subject and not superfluous and not any(names(each, title.subject) for each in (text, *needed)):
            needed.insert(0, title.subject)
    return tuple(needed)


def names(text: str, subject: str) -> bool:
    return _spelled(subject) in _spelled(_ADDRESS.sub("", text))


def _spelled(text: str) -> str:
    return f" {' '.join(stem(unit) for unit in units(simplified(text)))} "


def _consists_of(words: str, *kinds: str) -> bool:
    """Whether nothing else is among them but a counter, as in "Untitled 2"."""
    return not re.search(r"\w", _known(kinds).sub("", fold_characters(words.replace("_", " "))))


@cache
def _known(kinds: tuple[str, ...]) -> regex.Pattern[str]:
    edge = "(?!(?<=[a-z])[a-z])"
    longest_first = regex.POSIX
    return regex.compile(rf"{edge}(?:{'|'.join(map(phrasing.source, kinds))}){edge}|(?<=\D)\d\d?\)?$", longest_first)
