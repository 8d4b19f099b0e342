"""Choosing the days that a phrase means. What has no year, month or week is its next occurrence."""

from dataclasses import replace
from datetime import date, timedelta

from bot.language.dates.model import TODAY, BadDates, DateFault, Phrase, Span, When
from bot.language.dates.occurrences import add, occurrences

_DAY = timedelta(days=1)
_NEARLY_A_YEAR = timedelta(days=330)
"""A range that is this long only because its end rolled over into the next year was typed backwards."""


class _NoSuchDay(Exception):
    pass


class _NoData(Exception):
    """The calendars end before the year in which a holiday is asked for."""


def resolve(phrase: Phrase, today: date) -> Span:
    try:
        span = _span(phrase, today)
    except _NoData:
        raise BadDates(DateFault.UNANNOUNCED, phrase.text) from None
    except (_NoSuchDay, OverflowError, ValueError):
        raise BadDates(DateFault.IMPOSSIBLE, phrase.text) from None
    rolled_over = (
        phrase.last and phrase.first.day and not _is_fixed(phrase.last) and span.until - span.start > _NEARLY_A_YEAR
    )
    if span.until < span.start or rolled_over:
        raise BadDates(DateFault.BACKWARDS, phrase.text)
    return span


def _span(phrase: Phrase, today: date) -> Span:
    if phrase.last is not None:
        return _range(*_share(phrase.first, phrase.last), today)
    # On a Monday, "on Monday" is the next one: otherwise people say "today".
    only_a_weekday = phrase.first == When(weekday=phrase.first.weekday) and not phrase.length
    span = _next(phrase.first, today, today + _DAY if only_a_weekday else today)
    return Span(span.start, add(span.start, phrase.length) - _DAY) if phrase.length else span


def _range(first: When, last: When, today: date) -> Span:
    on_the_calendar = (first.day or first.month or first.holiday or first.quarter) and (
        last.day or last.month or last.months_on is not None or last.holiday or last.quarter
    )
    if on_the_calendar and not _is_fixed(first):
        # Finding the end first keeps a range that is already under way in this year.
        until = _next(last, today, today).until
        return Span(_previous(first, today, until).start, until)
    start = _next(first, today, today).start
    same_weekday = last == When(weekday=start.isoweekday()) and first != TODAY
    return Span(start, _next(last, today, start + _DAY if same_weekday else start).until)


def _share(first: When, last: When) -> tuple[When, When]:
    """Give each end of a range the month or week that only the other names: "12 to 19 August"."""
    if first.day and last.day:
        # From the 28th to the 3rd runs into the next month, but from the 14th to the 10th is a slip.
        step = int(first.day - last.day >= 15)
        return _with_month(first, last, -step), _with_month(last, first, step)
    if first.weekday and last.weekday and first.weekday < last.weekday and first == When(weekday=first.weekday):
        return replace(first, weeks_on=last.weeks_on), last
    return first, last


def _with_month(when: When, other: When, step: int) -> When:
    if when.month is not None or when.months_on is not None:
        return when
    if other.months_on is not None:
        return replace(when, months_on=other.months_on + step)
    if other.month is None:
        return when
    return (
        replace(when, month=(other.month - 1 + step) % 12 + 1)
        if step
        else replace(when, month=other.month, year=when.year or other.year, years_on=other.years_on)
    )


def _is_fixed(when: When) -> bool:
    return when.year is not None or (when.counted_from_today and when.side is None)


def _next(when: When, today: date, earliest: date) -> Span:
    spans = _candidates(when, today, earliest)
    if when.side == -1:
        span = next((span for span in reversed(spans) if span.until < today), spans[0])
    else:
        ahead = (span for span in spans if span.until >= earliest and (when.side != 1 or span.start > today))
        span = next(ahead, spans[-1])
        if when.holiday and span.until < earliest and not _is_fixed(when):
            raise _NoData
    if when.offset is None or when.holiday:  # A holiday's occurrences have it already.
        return span
    return Span(add(span.start, when.offset), add(span.until, when.offset))


def _previous(when: When, today: date, latest: date) -> Span:
    spans = _candidates(when, today, latest)
    span = next((span for span in reversed(spans) if span.start <= latest), spans[0])
    if (latest - span.start).days > 366:
        raise _NoSuchDay  # 29 February, in a year that has none.
    return span


def _candidates(when: When, today: date, near: date) -> list[Span]:
    if spans := occurrences(when, today, near):
        return spans
    raise _NoData if when.holiday else _NoSuchDay
