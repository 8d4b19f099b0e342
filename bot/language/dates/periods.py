"""The period of a dated statement."""

from dataclasses import replace
from datetime import date, timedelta

from bot.language.dates import days_off, parsing, statement
from bot.language.dates.conventions import UNKNOWN, Conventions
from bot.language.dates.model import TODAY, BadDates, DateFault, Hour, ParsedPeriod, Phrase, Span, When
from bot.language.dates.resolve import resolve
from memory.model import PeriodType

_WEEK = timedelta(weeks=1)
_LONGEST_STATEMENT = 400
"""A longer text says more than one thing, and should not all expire with one date in it."""


def read_period(
    text: str, today: date, conventions: Conventions = UNKNOWN, *, type: PeriodType | None = None
) -> ParsedPeriod | None:
    """The likeliest period of a dated statement, or None for one that lasts. Giving a `type` says that it is dated.

    A dated memory expires, so in doubt a statement lasts. Only a dated one raises `BadDates`.
    """
    if type is None and len(text) > _LONGEST_STATEMENT:
        return None
    parse = parsing.parse(text)
    passage = parse.passage
    phrases = [conventions.applied_to(phrase, passage.grammar) for phrase in parse.phrases]
    if not phrases and parse.hours and (type or statement.is_engagement(passage)):
        found = [(Phrase(parse.hours[0].start, parse.hours[0].start, "", TODAY), Span(today, today))]
    elif type:
        found = _resolved(phrases, today)
    else:
        dated = [phrase for phrase in phrases if statement.is_dated(passage, phrase, timed=bool(parse.hours))]
        found = [(phrase, span) for phrase, span in _resolved(dated, today) if statement.is_current(span, today)]
    if not found:
        return None
    found = _in_order(_meant(found, today))
    for phrase, span in found:
        if not all(days_off.is_announced(end, span.until.year) for end in (phrase.first, phrase.last) if end):
            raise BadDates(DateFault.UNANNOUNCED, phrase.text)
    hours = _hours(parse, len(found))
    timed = dict.fromkeys(_at(span, hour) for (_, span), hour in zip(found, hours, strict=True))
    occasions = tuple(sorted(timed, key=lambda span: span.start))
    whole = replace(occasions[0], until=max(span.until for span in occasions))
    return replace(statement.describe(passage, found[0][0], whole, type), occasions=occasions)


def _resolved(phrases: list[Phrase], today: date) -> list[tuple[Phrase, Span]]:
    """Each phrase with its days. A holiday that the calendars lack is passed over if its dates are given as well."""
    found = []
    for phrase in phrases:
        try:
            found.append((phrase, resolve(phrase, today)))
        except BadDates as bad:
            if bad.cause is not DateFault.UNANNOUNCED or all(each.vague for each in phrases) or not phrase.vague:
                raise
    return found


def _meant(found: list[tuple[Phrase, Span]], today: date) -> list[tuple[Phrase, Span]]:
    """The phrases that look ahead ("I booked it today for 3 May"), less those that merely contain another."""

    def rank(pair: tuple[Phrase, Span]) -> tuple[bool, bool, bool]:
        return pair[0].vague, pair[1].until < today, pair[1].until == today

    best = min(found, key=rank)
    equal = [pair for pair in found if rank(pair) == rank(best) and pair[0].doubtful <= best[0].doubtful]
    apart = [pair for pair in equal if pair[1].until < best[1].start or pair[1].start > best[1].until]
    return [pair for pair in equal if pair is best or pair in apart]


def _in_order(found: list[tuple[Phrase, Span]]) -> list[tuple[Phrase, Span]]:
    """Count a weekday, or a range with no month, from the occasion before it.

    On a Tuesday, "Monday and Wednesday" does not start with tomorrow. In "3 to 7 May and 24 to 28", both are in May.
    """
    ordered = found[:1]
    for phrase, span in found[1:]:
        before, first = ordered[-1][1].until, phrase.first
        same_week = first == When(weekday=first.weekday) and before.isoweekday() < (first.weekday or 0)
        same_month = first == When(day=first.day) and before.day < (first.day or 0)
        follows = (same_week and before - span.start < _WEEK) or (same_month and phrase.last and not phrase.last.month)
        ordered.append((phrase, resolve(phrase, before) if follows and span.start < before else span))
    return ordered


def _hours(parse: parsing.Parse, count: int) -> list[Hour | None]:
    """An hour for each occasion: its own if each has one, and otherwise the first that was said."""
    hours: list[Hour | None] = list(parse.hours)
    return hours if len(hours) == count else (hours[:1] or [None]) * count


def _at(span: Span, hour: Hour | None) -> Span:
    if hour is None:
        return span
    start = span.start + timedelta(days=hour.past_midnight)
    return Span(start, max(start, span.until), hour.time)
