"""Calendar files for appointments and to-dos. The bot reminds nobody, so it hands the job to a calendar."""

import re
from datetime import UTC, date, datetime, time, timedelta
from uuid import NAMESPACE_URL, uuid5
from zoneinfo import ZoneInfo

from bot.language.dates import Span

_DAY = timedelta(days=1)
_USUAL_LENGTH = timedelta(hours=1)
_ALARM_BEFORE_A_TIME = timedelta(minutes=-30)
_ALARM_ON_A_DAY = timedelta(hours=9)
"""An all-day event starts at midnight, when an alarm would be no help."""

_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")


def calendar_file(
    summary: str, span: Span, zone: str, now: datetime, *, location: str = "", alarm: bool = True
) -> bytes:
    """An iCalendar file with one event: all day, or at the span's time of day in `zone`."""
    from icalendar import Alarm, Calendar, Event

    summary = _writable(summary)
    start, end = _bounds(span, ZoneInfo(zone))
    event = Event()
    # Opening the file for the same event twice updates it, rather than adding another.
    event.add("uid", str(uuid5(NAMESPACE_URL, f"omoide:{start.isoformat()}/{end.isoformat()}/{summary}")))
    event.add("dtstamp", now.astimezone(UTC))
    event.add("dtstart", start)
    event.add("dtend", end)
    event.add("summary", summary)
    if location:
        event.add("location", _writable(location))
    if alarm:
        reminder = Alarm()
        reminder.add("action", "DISPLAY")
        reminder.add("description", summary)
        reminder.add("trigger", _ALARM_ON_A_DAY if span.time_of_day is None else _ALARM_BEFORE_A_TIME)
        event.add_component(reminder)

    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Omoide//Omoide//EN")
    calendar.add_component(event)
    return bytes(calendar.to_ical())


def _bounds(span: Span, zone: ZoneInfo) -> tuple[date, date]:
    """The start and the exclusive end. Times are written in UTC, which every calendar reads without a table of zones."""
    if span.time_of_day is None:
        return span.start, span.until + _DAY
    start = datetime.combine(span.start, span.time_of_day, zone).astimezone(UTC)
    if span.until == span.start:
        return start, start + _USUAL_LENGTH
    return start, datetime.combine(span.until + _DAY, time(), zone).astimezone(UTC)


def _writable(text: str) -> str:
    """The format has escapes for punctuation and line feeds, and none for other control characters."""
    return _UNWRITABLE.sub(" ", text.replace("\r\n", "\n"))
