"""Finding a text's date phrases, in whichever language reads it best."""

from datetime import time
from typing import NamedTuple

from bot.language.dates import clock, mentions, phrases
from bot.language.dates.grammar import Passage, readings_of
from bot.language.dates.model import Mention, Phrase

READ = 4000
"""How much of a text is searched for its date: as much as a memory holds by default."""
_MENTIONS = 100


class Parse(NamedTuple):
    passage: Passage
    mentions: list[Mention]
    phrases: list[Phrase]
    time_of_day: time | None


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
    return in_phrases, found.time_of_day is not None, in_mentions


def _parse_in(passage: Passage) -> Parse:
    time_of_day, passage = clock.take_time(passage)
    found = mentions.find(passage)[:_MENTIONS]
    return Parse(passage, found, phrases.find(passage, found), time_of_day)
