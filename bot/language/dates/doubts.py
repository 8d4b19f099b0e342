"""Reading a statement's days without guessing: each way to take them is worked out, and they must agree."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.language.dates import clock, parsing
from bot.language.dates.conventions import Conventions
from bot.language.dates.model import BadDates, DayInDoubt, ParsedPeriod, Span, When, ZoneUnknown
from bot.language.dates.periods import read_period
from bot.language.dates.resolve import resolve
from memory.model import PeriodType

_DAY = timedelta(days=1)
_DAWN = time(4)
"""Until then, people who are still up may not count the new day. UTC is a server's clock, and says nothing of anyone's night."""
_FURTHEST_ZONES = (timedelta(hours=-10), timedelta(hours=13))


def sure_period(
    text: str,
    now: datetime,
    zone: str,
    conventions: Conventions,
    *,
    type: PeriodType | None = None,
    picked: int | None = None,
) -> ParsedPeriod | None:
    """Like `read_period`, in the person's zone. Raises `DayInDoubt`, unless one of its choices is `picked`."""
    local = now.astimezone(ZoneInfo(zone))
    readings = _in_each_order(text, local.date(), conventions, type)
    if not readings:
        return None
    parse = parsing.parse(text)
    named = clock.named_zones(parse.passage, parse.hours[0]) if parse.hours else ()
    if not conventions.zone_known and picked is None and _depends_on_zone(text, local, conventions, readings[0]):
        raise ZoneUnknown
    turns = any(map(_turns_at_midnight, _ends(parse))) or any(hour.past_midnight for hour in parse.hours)
    if local.time() < _DAWN and turns and zone != "UTC":
        earlier = _in_each_order(text, local.date() - _DAY, conventions, type)
        readings = [_from(local.date(), each) for each in earlier if each.span.until >= local.date()] + readings
    zones = [zone] if zone in named or not named else named
    if not parse.phrases:
        readings = [each for there in zones for each in _next_hours(readings[0], parse, local, there)]
    else:
        readings = [_converted(reading, there, zone) for reading in readings for there in zones]
    choices = {reading.span: reading for reading in readings}
    if len(choices) > 1 and picked is None:
        raise DayInDoubt(tuple(choices))
    return list(choices.values())[min(picked or 0, len(choices) - 1)]


def days_in_answer(text: str, today: date) -> set[date]:
    """The days that a bare answer such as "Thursday" or "4 March" names. Empty if it says more, or is itself unclear."""
    parse = parsing.parse(text)
    if len(parse.phrases) != 1 or (when := parse.phrases[0].first).either_order:
        return set()
    rest = parse.passage.blanked(parse.phrases[0].start, parse.phrases[0].end)
    if not rest.fills("around_an_answer", 0, len(rest.text)):
        return set()
    with suppress(BadDates):
        # In an answer, "Wednesday" may well be today.
        return {resolve(parse.phrases[0], today - _DAY if when == When(weekday=when.weekday) else today).start}
    return set()


def _ends(parse: parsing.Parse) -> list[When]:
    return [end for phrase in parse.phrases for end in (phrase.first, phrase.last) if end]


def _turns_at_midnight(when: When) -> bool:
    return (when.days_on or 0) > 0 or when == When(weekday=when.weekday)


def _from(today: date, reading: ParsedPeriod) -> ParsedPeriod:
    """A lone end starts today, whichever day it is counted from."""
    if reading.span.start >= today:
        return reading
    span = replace(reading.span, start=today)
    return replace(reading, span=span, occasions=(span,))


def _in_each_order(text: str, today: date, conventions: Conventions, type: PeriodType | None) -> list[ParsedPeriod]:
    """The reading, or both of a date such as 03/04. One that cannot be, or has the wrong weekday, is left out."""
    unsettled = [end for end in _ends(parsing.parse(text)) if end.either_order]
    if conventions.day_first is not None or not unsettled:
        return [reading] if (reading := read_period(text, today, conventions, type=type)) else []
    readings, faults = [], []
    for day_first in (False, True):
        try:
            readings += _in_each_order(text, today, replace(conventions, day_first=day_first), type)
        except BadDates as fault:
            faults.append(fault)
    if faults and not readings:
        raise faults[0]
    return [reading for reading in readings if reading.span.start.isoweekday() == unsettled[0].weekday] or readings


def _depends_on_zone(text: str, now: datetime, conventions: Conventions, reading: ParsedPeriod) -> bool:
    if reading.span.time_of_day is not None:
        return True
    for offset in _FURTHEST_ZONES:
        with suppress(BadDates):
            there = _in_each_order(text, (now + offset).date(), conventions, reading.type)
            if there and there[0].span.until != reading.span.until:
                return True
    return False


def _next_hours(reading: ParsedPeriod, parse: parsing.Parse, now: datetime, zone: str) -> Iterator[ParsedPeriod]:
    """For an hour with no day: today's if it is still to come. Otherwise this evening's, tomorrow's and today's."""
    hour = parse.hours[0]
    today = datetime.combine(now.astimezone(ZoneInfo(zone)).date(), hour.time, ZoneInfo(zone))
    if hour.past_midnight and today < now:
        today += _DAY
    evening = today + timedelta(hours=12)
    moments = (
        [today] if today >= now else [*([evening] if hour.either_half and evening > now else []), today + _DAY, today]
    )
    for moment in moments:
        here = moment.astimezone(now.tzinfo)
        span = Span(here.date(), here.date(), here.time())
        yield replace(reading, span=span, occasions=(span,))


def _converted(reading: ParsedPeriod, source: str, target: str) -> ParsedPeriod:
    """The same moments in another zone. Of several days, the last is left as it was said."""

    def convert(span: Span) -> Span:
        if span.time_of_day is None:
            return span
        start = datetime.combine(span.start, span.time_of_day, ZoneInfo(source)).astimezone(ZoneInfo(target))
        return Span(start.date(), start.date() if span.until == span.start else span.until, start.time())

    if source == target:
        return reading
    occasions = tuple(map(convert, reading.occasions))
    return replace(
        reading, span=replace(occasions[0], until=max(span.until for span in occasions)), occasions=occasions
    )
