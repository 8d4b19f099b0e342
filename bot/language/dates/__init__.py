"""Reading periods from text: "du 12 au 19 août", "下周三", "until Friday".

The rules here are shared, and each language's words are in its `dates.toml`. Text passes through four steps:

    mentions   the pieces that name a time, such as "next week" and "Monday", merged where they belong together
    phrases    how they combine: a range, a lone end, a start and a length
    resolve    the days that a phrase means, seen from today
    statement  whether those days date the statement or are merely part of a lasting fact, and what it is about
"""

from dataclasses import replace
from datetime import date

from bot.language.dates import clock, mentions, phrases, statement
from bot.language.dates.grammar import Passage, readings_of
from bot.language.dates.model import BadDates, Cause, Phrase, Reading, Span
from bot.language.dates.resolve import resolve
from memory.model import PeriodType

__all__ = ["BadDates", "Cause", "Reading", "Span", "find_span", "read_period"]


def find_span(text: str, today: date) -> Span | None:
    """The period that the text's date phrase means, whatever the statement is.

    A single day is both ends, and a lone end starts today. Raises `BadDates` if no such period exists.
    """
    reading = read_period(text, today, type=PeriodType.COMMITMENT)
    return reading.span if reading else None


def read_period(text: str, today: date, *, type: PeriodType | None = None) -> Reading | None:
    """The period of a dated statement, or None for one that lasts. Giving a `type` says that it is dated.

    A dated memory expires, so in doubt a statement lasts. Only a dated one raises `BadDates`.
    """
    for passage in readings_of(text):
        time_of_day, timeless = clock.take_time(passage)
        if found := phrases.find(timeless, mentions.find(timeless)):
            if type is None:
                found = [phrase for phrase in found if statement.is_dated(passage, phrase)]
            reading = _read(timeless, found, today, type)
            return reading and replace(reading, span=replace(reading.span, time_of_day=time_of_day))
    return None


def _read(passage: Passage, found: list[Phrase], today: date, type: PeriodType | None) -> Reading | None:
    """Of several phrases, the first that looks ahead: "I booked it today for 3 May" is about 3 May."""
    spans = [(phrase, resolve(phrase, today)) for phrase in found]
    if type is None:
        spans = [(phrase, span) for phrase, span in spans if statement.is_current(span, today)]
    if not spans:
        return None
    phrase, span = min(spans, key=lambda pair: (pair[0].vague, pair[1].until < today, pair[1].until == today))
    return statement.describe(passage, phrase, span, type)
