"""Reading periods from text: "du 12 au 19 août", "下周三", "until Easter".

The rules here are shared, and each language's words are in its `dates.toml`. Text passes through these steps:

    mentions   the pieces that name a time, such as "next week" and "Monday", merged where they belong together
    phrases    how they combine: a range, a lone end, a start and a length
    resolve    the days that a phrase means, seen from today and by the person's `conventions`
    statement  whether those days date the statement or are merely part of a lasting fact, and what it is about
    doubts     whether the words could as well mean other days, and so must be asked about

For a question or a stored message the step after `resolve` is `days`, which also looks into the past. For a to-do
that comes round it is `rules` and `repeats`.
"""

from datetime import date

from bot.language.dates import parsing
from bot.language.dates.clock import read_delay
from bot.language.dates.conventions import UNKNOWN, Conventions
from bot.language.dates.days import days_asked, days_named
from bot.language.dates.doubts import days_in_answer, sure_period
from bot.language.dates.model import BadDates, DateFault, DayInDoubt, ParsedPeriod, Span, ZoneUnknown
from bot.language.dates.periods import read_period
from bot.language.dates.repeats import Repeat, read_repeat
from memory.model import PeriodType

__all__ = [
    "BadDates",
    "Conventions",
    "DateFault",
    "DayInDoubt",
    "ParsedPeriod",
    "Repeat",
    "Span",
    "ZoneUnknown",
    "date_words",
    "days_asked",
    "days_in_answer",
    "days_named",
    "find_span",
    "read_delay",
    "read_period",
    "read_repeat",
    "sure_period",
]


def date_words(text: str) -> list[str]:
    """Return the phrases that name days, as typed."""
    return [text[phrase.start : phrase.end] for phrase in parsing.parse(text).phrases]


def find_span(text: str, today: date, conventions: Conventions = UNKNOWN) -> Span | None:
    """The likeliest period that the text's date phrases mean, whatever the statement is.

    A single day is both ends, and a lone end starts today. Raises `BadDates` if no such period exists.
    """
    reading = read_period(text, today, conventions, type=PeriodType.COMMITMENT)
    return reading.span if reading else None
