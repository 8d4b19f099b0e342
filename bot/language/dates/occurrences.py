"""The calendar: every stretch of days that fits what was said."""

from calendar import monthrange
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from bot.language.dates import days_off
from bot.language.dates.model import Length, Span, When

# Each part's first and last: weekdays in a week, days in a month (negative from its end), months in a quarter or a year.
_OF_WEEK = {
    "weekend": (6, 7),
    "workweek": (1, 5),
    "early": (1, 2),
    "middle": (3, 3),
    "late": (4, 5),
    "end": (5, 5),
    "first_half": (1, 3),
    "second_half": (4, 7),
}
_OF_MONTH = {
    "early": (1, 10),
    "middle": (11, 20),
    "late": (21, -1),
    "end": (-1, -1),
    "first_half": (1, 15),
    "second_half": (16, -1),
}
_OF_QUARTER = {"early": (1, 1), "middle": (2, 2), "late": (3, 3)}
_OF_YEAR = {
    "early": (1, 2),
    "middle": (6, 7),
    "late": (11, 12),
    "end": (12, 12),
    "first_half": (1, 6),
    "second_half": (7, 12),
}


def occurrences(when: When, today: date, near: date) -> list[Span]:
    """Return the occurrences around `near`, earliest first: one if the words fix it, none if it cannot exist."""
    if when.working_days:
        return _working_days(when, today, near)
    if when.holiday:
        return _holidays(when, today, near)
    if when.is_quarter:
        return [_in_quarter(when, start) for start in _quarters(when, today, near)]
    if when.month is not None or when.months_on is not None or when.day is not None:
        spans = [span for year, month in _months(when, today, near) if (span := _in_month(when, year, month))]
        return _on_its_weekday(when, spans) if when.day and when.weekday else spans
    if when.days_on is not None or when == When(offset=when.offset):
        return [_day(today + timedelta(when.days_on or 0))]
    if when.week is None and (when.year is not None or when.years_on is not None):
        first, last = _OF_YEAR.get(when.part or "", (1, 12))
        year = _years(when, today, near)[0]
        return [Span(date(year, first, 1), date(year, last, monthrange(year, last)[1]))]
    weeks = [_in_week(when, monday) for monday in _mondays(when, today, near)]
    return [_through_week(span, when.last_week) for span in weeks] if when.last_week else weeks


def _through_week(first: Span, last_week: int) -> Span:
    year, week, _ = first.start.isocalendar()
    return Span(first.start, date.fromisocalendar(year + (last_week < week), last_week, 1) + timedelta(days=6))


def add(day: date, length: Length) -> date:
    """Add calendar units to a day. A month after 31 January is the last day of February."""
    year, month = _month_after(day, length.months)
    return date(year, month, min(day.day, monthrange(year, month)[1])) + timedelta(length.days)


def _working_days(when: When, today: date, near: date) -> list[Span]:
    if when.only_counts:
        return [_day(days_off.working_day(when, today))]
    onwards, day = (when.working_days or 0) > 0, timedelta(days=1)
    spans = occurrences(replace(when, working_days=None), today, near)
    if when.holiday or when.day or when.weekday or when.days_on is not None:
        origins = [span.until if onwards else span.start for span in spans]
    else:
        origins = [span.start - day if onwards else span.until + day for span in spans]
    return [_day(days_off.working_day(when, origin)) for origin in origins]


def _holidays(when: When, today: date, near: date) -> list[Span]:
    years = _years(when, today, near)
    # The New Year of "this year" is the one that ends it.
    if when.years_on == 0 and when.holiday in ("new_year", "shogatsu") and today.month > 1:
        years = range(today.year + 1, today.year + 2)
    years = years if len(years) == 1 else range(near.year - 1, near.year + 3)
    spans = [span for year in years for span in days_off.holiday_in(when, year)]
    if when.weekday and when.nth:
        return [_day(_weekday_beside(span, when.weekday, when.nth)) for span in spans]
    if when.offset:
        spans = [Span(add(span.start, when.offset), add(span.until, when.offset)) for span in spans]
    return [_in_week(When(), _monday(span.start)) for span in spans] if when.part == "week" else spans


def _weekday_beside(span: Span, weekday: int, step: int) -> date:
    edge = span.until if step > 0 else span.start
    return edge + step * timedelta((step * (weekday - edge.isoweekday()) - 1) % 7 + 1)


def _quarters(when: When, today: date, near: date) -> list[date]:
    """The first day of each quarter that fits. A year that starts after January is named for the one it starts in."""
    first_month = when.quarters_from or 1
    if when.quarter is None:
        months = 3 * (when.quarters_on or 0) - (today.month - first_month) % 3
        return [add(today.replace(day=1), Length(months=months))]
    years = _years(when, add(today, Length(months=1 - first_month)), near)
    return [add(date(year, first_month, 1), Length(months=3 * (when.quarter - 1))) for year in years]


def _in_quarter(when: When, start: date) -> Span:
    if when.part in ("first_half", "second_half"):
        middle, end = add(start, Length(days=15, months=1)), add(start, Length(days=-1, months=3))
        return Span(start, middle - timedelta(days=1)) if when.part == "first_half" else Span(middle, end)
    first, last = _OF_QUARTER.get(when.part or "", (1, 3))
    until = add(start, Length(days=-1, months=last))
    return _day(until) if when.part == "end" else Span(add(start, Length(months=first - 1)), until)


def _years(when: When, today: date, near: date) -> range:
    if when.year is None and when.years_on is None:
        # Wide enough to hold a 29 February on either side.
        return range(near.year - 4, near.year + 5)
    year = when.year or today.year + (when.years_on or 0)
    return range(year, year + 1)


def _months(when: When, today: date, near: date) -> list[tuple[int, int]]:
    if when.month is not None:
        return [(year, when.month) for year in _years(when, today, near) if 1 <= when.month <= 12]
    if when.months_on is not None:
        return [_month_after(today, when.months_on)]
    # A Friday the 13th may be over a year away.
    return [_month_after(near, months) for months in range(-2, 21 if when.weekday else 3)]


def _mondays(when: When, today: date, near: date) -> list[date]:
    if when.week is not None:
        mondays = []
        for year in _years(when, today, near):
            with suppress(ValueError):
                mondays.append(date.fromisocalendar(year, when.week, 1))
        return mondays
    if when.weeks_on is not None:
        return [_monday(today) + timedelta(weeks=when.weeks_on)]
    return [_monday(near) + timedelta(weeks=weeks) for weeks in (-1, 0, 1)]


def _in_month(when: When, year: int, month: int) -> Span | None:
    days = [date(year, month, day + 1) for day in range(monthrange(year, month)[1])]
    if when.day is not None:
        if not 1 <= when.day <= len(days):
            return None
        day = days[when.day - 1]
        return _in_week(When(part=when.part), _monday(day)) if when.part in ("week", "weekend") else _day(day)
    if when.nth is not None:
        # A week belongs to the month that has its Thursday, and a weekend to the one that has its Saturday.
        weekday = when.weekday or (6 if when.part == "weekend" else 4)
        fitting = [day for day in days if day.isoweekday() == weekday]
        if when.nth > len(fitting):
            return None
        return _in_week(when, _monday(fitting[when.nth - 1 if when.nth > 0 else -1]))
    first, last = _OF_MONTH.get(when.part or "", (1, -1))
    return Span(days[first - 1 if first > 0 else first], days[last - 1 if last > 0 else last])


def _on_its_weekday(when: When, spans: list[Span]) -> list[Span]:
    """Use a weekday to pick the month of "Friday the 13th". Beside a month, a wrong one is taken for a slip."""
    if when.month is not None or when.months_on is not None:
        return spans
    return [span for span in spans if span.start.isoweekday() == when.weekday]


def _in_week(when: When, monday: date) -> Span:
    first, last = (when.weekday, when.weekday) if when.weekday else _OF_WEEK.get(when.part or "", (1, 7))
    return Span(monday + timedelta(first - 1), monday + timedelta(last - 1))


def _month_after(day: date, months: int) -> tuple[int, int]:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return year, month + 1


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())


def _day(day: date) -> Span:
    return Span(day, day)
