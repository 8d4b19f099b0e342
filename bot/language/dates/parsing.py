"""Finding a text's date phrases, in whichever language reads it best."""

from functools import lru_cache
from typing import NamedTuple

from bot.language.dates import clock, mentions, phrases, quoting
from bot.language.dates.grammar import Passage, readings_of
from bot.language.dates.model import Hour, Mention, Phrase

READ = 4000
"""How much of a text is searched for its date: as much as a memory holds by default."""
_MENTIONS = 100


class Parse(NamedTuple):
    passage: Passage
    mentions: tuple[Mention, ...]
    phrases: tuple[Phrase, ...]
    hours: tuple[Hour, ...]


@lru_cache(maxsize=16)  # Several steps of one turn ask about the same text.
def parse(text: str) -> Parse:
    """Parse in the likeliest language that finds a phrase. Between equals, take the one that reads most."""
    parses: list[Parse] = []
    for passages in readings_of(text[:READ]):
        parses += map(_parse_in, passages)
        if any(each.phrases for each in parses):
            break
    return max(parses, key=_how_much_is_read)


def _how_much_is_read(found: Parse) -> tuple[int, bool, int]:
    in_phrases, in_mentions = (sum(each.end - each.start for each in part) for part in (found.phrases, found.mentions))
    return in_phrases, bool(found.hours), in_mentions


def _parse_in(passage: Passage) -> Parse:
    hours, passage = clock.take_hours(quoting.without_titles(passage))
    found = mentions.find(passage)[:_MENTIONS]
    return Parse(passage, tuple(found), tuple(phrases.find(passage, found)), hours)
