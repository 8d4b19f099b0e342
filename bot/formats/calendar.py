"""Calendar files for appointments and to-dos. The bot reminds nobody, so it hands the job to a calendar."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import TYPE_CHECKING
from uuid import NAMESPACE_URL, uuid5
from zoneinfo import ZoneInfo

from bot.language.dates import Repeat, Span

if TYPE_CHECKING:
    from icalendar import Event, vText

_DAY = timedelta(days=1)
_USUAL_LENGTH = timedelta(hours=1)
_NOTICE = timedelta(minutes=30)
_ALARM_ON_A_DAY = timedelta(hours=9)
"""An all-day event starts at midnight, when an alarm would be no help."""
_YEARS_OF_CLOCK_CHANGES = 10
_FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")

_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")


def calendar_file(
    summary: str, spans: Sequence[Span], zone: str, now: datetime, *, location: str = "", notice: timedelta = _NOTICE
) -> bytes:
    """An iCalendar file with an event for each span: all day, or at its time of day in `zone` with that `notice`."""
    return _written([_event(summary, *_bounds(span, ZoneInfo(zone)), now, location, notice) for span in spans])


def repeating_file(summary: str, repeat: Repeat, now: datetime) -> bytes:
    """An iCalendar file with an event that repeats for each time of day, since few calendars follow `BYHOUR`."""
    return _written([_repeating(summary, repeat, first, now) for first in repeat.firsts])


def _repeating(summary: str, repeat: Repeat, first: Span, now: datetime) -> "Event":
    """The event names its zone, so as to keep its hour when the clocks change."""
    zone, until = ZoneInfo(repeat.zone), repeat.until
    if first.time_of_day is None:
        event = _event(summary, first.start, first.start + _DAY, now)
    else:
        start = datetime.combine(first.start, first.time_of_day, zone)
        event = _event(summary, start, start + _USUAL_LENGTH, now)
        until = until and datetime.combine(until, first.time_of_day, zone).astimezone(UTC)
    rule = repeat.rule
    parts = {
        "freq": _FREQUENCIES[rule.unit],
        "interval": rule.interval if rule.interval > 1 else None,
        "byday": [_WEEKDAYS[weekday - 1] for weekday in rule.weekdays],
        "bysetpos": list(rule.nths),
        "bymonthday": list(rule.days),
        "bymonth": rule.month,
        "until": until,
    }
    event.add("rrule", {name: value for name, value in parts.items() if value})
    return event


def _event(
    summary: str, start: date, end: date, now: datetime, location: str = "", notice: timedelta = timedelta()
) -> "Event":
    from icalendar import Alarm, Event

    event = Event()
    # Opening the file for the same event twice updates it, rather than adding another.
    event.add("uid", str(uuid5(NAMESPACE_URL, f"omoide:{start.isoformat()}/{end.isoformat()}/{_writable(summary)}")))
    event.add("dtstamp", now.astimezone(UTC))
    event.add("dtstart", start)
    if end - start == _USUAL_LENGTH:  # Nobody named that end.
        event.add("duration", _USUAL_LENGTH)
    else:
        event.add("dtend", end)
    event.add("summary", _text(summary))
    if location:
        event.add("location", _text(location))
    reminder = Alarm()
    reminder.add("action", "DISPLAY")
    reminder.add("description", _text(summary))
    reminder.add("trigger", -notice if isinstance(start, datetime) else _ALARM_ON_A_DAY)
    event.add_component(reminder)
    return event


def _written(events: Sequence["Event"]) -> bytes:
    from icalendar import Calendar

    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Omoide//Omoide//EN")
    for event in events:
        calendar.add_component(event)
    year = events[0].start.year
    calendar.add_missing_timezones(date(year, 1, 1), date(year + _YEARS_OF_CLOCK_CHANGES, 1, 1))
    return bytes(calendar.to_ical())


def _bounds(span: Span, zone: ZoneInfo) -> tuple[date, date]:
    """The start and the exclusive end. Times are written in UTC, which every calendar reads without a table of zones."""
    if span.time_of_day is None:
        return span.start, span.until + _DAY
    start = datetime.combine(span.start, span.time_of_day, zone).astimezone(UTC)
    if span.until == span.start:
        return start, start + _USUAL_LENGTH
    return start, datetime.combine(span.until + _DAY, time(), zone).astimezone(UTC)


def _text(text: str) -> "vText":
    from icalendar import vText

    class Literal(vText):
        def to_ical(self) -> bytes:
            """The library takes a backslash before a capital N for a line break."""
            return rb"\\N".join(vText(piece).to_ical() for piece in self.split(r"\N"))

    return Literal(_writable(text))


def _writable(text: str) -> str:
    """The format has escapes for punctuation and line feeds, and none for other control characters."""
    return _UNWRITABLE.sub(" ", text.replace("\r\n", "\n"))
