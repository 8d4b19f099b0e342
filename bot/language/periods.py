"""From the days that a statement names to the four days of a dated memory."""

from datetime import date, timedelta

from bot.language.dates import ParsedPeriod, Span
from memory.limits import Limits
from memory.model import Period, PeriodType
from memory.outcomes import Reason, Refused


def period_of(
    span: Span,
    type: PeriodType,
    zone: str,
    limits: Limits,
    *,
    reading: ParsedPeriod | None = None,
    show_from: date | None = None,
    keep_until: date | None = None,
) -> Period:
    try:
        show_from = show_from or span.start - timedelta(days=limits.show_days)
        keep_until = keep_until or span.until + timedelta(days=limits.keep_days)
    except OverflowError:
        raise Refused(Reason.BAD_DATES) from None
    title, location = (reading.title, reading.location) if reading else ("", "")
    return Period(
        type, span.start, span.until, show_from, keep_until, zone, title, location, time_of_day=span.time_of_day
    )
