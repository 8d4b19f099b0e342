"""Reading periods from text: "du 12 au 19 août", "下周三", "until Friday".

The rules here are shared, and each language's words are in its `dates.toml`. Text passes through four steps:

    mentions   the pieces that name a time, such as "next week" and "Monday", merged where they belong together
    phrases    how they combine: a range, a lone end, a start and a length
    resolve    the days that a phrase means, seen from today
    statement  whether those days date the statement or are merely part of a lasting fact, and what it is about

For a question or a stored message the last step is `days`, which also looks into the past.
"""

from dataclasses import replace
from datetime import date

from bot.language.dates import parsing, statement
from bot.language.dates.days import days_asked, days_named
from bot.language.dates.model import TODAY, BadDates, DateFault, ParsedPeriod, Phrase, Span
from bot.language.dates.resolve import resolve
from memory.model import PeriodType

__all__ = [
    "BadDates",
    "DateFault",
    "ParsedPeriod",
    "Span",
    "date_words",
    "days_asked",
    "days_named",
    "find_span",
    "read_period",
]

_LONGEST_STATEMENT = 400
"""A longer text says more than one thing, and should not all expire with one date in it."""


def date_words(text: str) -> list[str]:
    """Return the phrases that name days, as typed."""
    return [text[phrase.start : phrase.end] for phrase in parsing.parse(text).phrases]


def find_span(text: str, today: date) -> Span | None:
    """The period that the text's date phrase means, whatever the statement is.

    A single day is both ends, and a lone end starts today. Raises `BadDates` if no such period exists.
    """
    reading = read_period(text, today, type=PeriodType.COMMITMENT)
    return reading.span if reading else None


def read_period(text: str, today: date, *, type: PeriodType | None = None) -> ParsedPeriod | None:
    """The period of a dated statement, or None for one that lasts. Giving a `type` says that it is dated.

    A dated memory expires, so in doubt a statement lasts. Only a dated one raises `BadDates`.
    """
    if type is None and len(text) > _LONGEST_STATEMENT:
        return None
    parse = parsing.parse(text)
    if type is None:
        spans = [(p, resolve(p, today)) for p in parse.phrases if statement.is_dated(parse.passage, p)]
        spans = [(phrase, span) for phrase, span in spans if statement.is_current(span, today)]
    else:
        # A time with no day is today's.
        found = parse.phrases or ([Phrase(0, 0, "", TODAY)] if parse.time_of_day else [])
        spans = [(phrase, resolve(phrase, today)) for phrase in found]
    if not spans:
        return None
    # Of several phrases, the first that looks ahead: "I booked it today for 3 May" is about 3 May.
    phrase, span = min(spans, key=lambda pair: (pair[0].vague, pair[1].until < today, pair[1].until == today))
    return statement.describe(parse.passage, phrase, replace(span, time_of_day=parse.time_of_day), type)
