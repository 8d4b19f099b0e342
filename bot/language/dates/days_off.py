"""Holidays and working days, from the `holidays` library. `holidays.toml` says how each is looked up."""

import re
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from bot.language import packs
from bot.language.dates.model import Span, When

if TYPE_CHECKING:
    from holidays import HolidayBase

_DAY = timedelta(days=1)
_SUBDIVISIONS = {"GB": "ENG", "CA": "ON"}
"""Where the whole country's calendar lacks holidays that most of its people have."""
_SCHOOL_ZONES = ("Zone A", "Zone B", "Zone C")
_BY_DECREE = frozenset({"CN"})
"""Where each year's days off are announced shortly before it."""
_NO_BRIDGES = frozenset({"CN", "TW", "HK", "JP", "KR"})
"""Elsewhere, the one working day between a holiday and a weekend is part of its break."""


def holiday_in(when: When, year: int) -> list[Span]:
    """The holiday's day in that year, or its break. Empty if the library has no such year."""
    if when.holiday == "long_weekend":
        return _long_weekends(_country(when), year)
    if when.holiday == "lunar_date":
        return _lunar_date(when, year)
    entry = _table()[when.holiday or ""]
    if when.part == "school":
        in_france = "school" in entry and _country(when) == "FR"
        return _school_break(entry["school"], year) if in_france else holiday_in(replace(when, part="break"), year)
    if when.part == "break" and "break" in entry:
        return [_with_days_off(_fixed(entry["break"], year), _country(when))]
    if "on" in entry:
        days = _fixed(entry["on"], year)
    elif day := _day_of(entry, _country(when), year):
        days = Span(day, day)
    else:
        return []
    return [_with_days_off(days, _country(when), days.start) if when.part == "break" else days]


def _day_of(entry: dict[str, Any], country: str, year: int) -> date | None:
    places = [entry["as_in"]] if "as_in" in entry else [country, entry["else_in"]]
    day = next((day for code in places if (day := _named(entry["name"], code, year))), None)
    return day and day + timedelta(entry.get("after", 0))


def _lunar_date(when: When, year: int) -> list[Span]:
    """A day of the Chinese calendar, in the months whose first day is known."""
    entry = _table()["lunar_months"].get(str(when.lunar_month))
    if entry is None or not when.lunar_day or when.lunar_day > 29:  # Not every month has a 30th.
        return []
    listed = (day for day in entry.get("listed", ()) if day.year == year)
    first = _day_of(entry, "CN", year) if "name" in entry else next(listed, None)
    return [Span(day := first + timedelta(when.lunar_day - 1), day)] if first else []


def _school_break(name: str, year: int) -> list[Span]:
    """A French school break that starts in that year, if every zone has it on the same days."""
    from holidays import country_holidays

    spans = set()
    for zone in _SCHOOL_ZONES:
        calendar = country_holidays("FR", zone, (year, year + 1), categories="school", language="en_US")
        days = [day for day in calendar.get_named(name) if date(year, 2, 1) <= day < date(year + 1, 2, 1)]
        spans.add(Span(min(days), max(days)) if days else None)
    return [span for span in spans if span and len(spans) == 1]


def _long_weekends(country: str, year: int) -> list[Span]:
    breaks = {_with_days_off(Span(day, day), country) for day in _calendar(country, year) or ()}
    return sorted((span for span in breaks if (span.until - span.start).days >= 2), key=lambda span: span.start)


def working_day(when: When, origin: date) -> date:
    """The day that is `when.working_days` after `origin`, or before it."""
    left, country = when.working_days or 0, _country(when)
    step = 1 if left > 0 else -1
    while left:
        origin += step * _DAY
        left -= step * _is_worked(origin, country)
    return origin


def has_one_date(when: When) -> bool:
    """Whether the holiday is on the same day of the calendar every year."""
    return "on" in _table().get(when.holiday or "", {}) and when.part is None and when.nth is None


def is_announced(when: When, year: int) -> bool:
    """False if the days depend on a year whose days off are not known yet."""
    if not (when.working_days or when.part == "break") or (country := _country(when)) not in _BY_DECREE:
        return True
    announced: dict[int, object] = getattr(_calendar(country, year), "special_public_holidays", {})
    return year <= max(announced, default=year)


def _country(when: When) -> str:
    """Whose days off count: the person's country's, unless the holiday is kept only elsewhere."""
    entry = _table().get(when.holiday or "", {})
    kept_in = entry.get("kept_in")
    return next((code for code in when.countries or () if not kept_in or code in kept_in), (kept_in or ["US"])[0])


def _with_days_off(days: Span, country: str, holiday: date | None = None) -> Span:
    start, until = days.start, days.until
    if holiday and country not in _NO_BRIDGES and not _is_worked(holiday, country):
        start -= _DAY * (holiday.isoweekday() == 2)
        until += _DAY * (holiday.isoweekday() == 4)
    while not _is_worked(start - _DAY, country):
        start -= _DAY
    while not _is_worked(until + _DAY, country):
        until += _DAY
    return Span(start, until)


def _fixed(ends: list[str], year: int) -> Span:
    start, until = (date.fromisoformat(f"{year:04}-{day}") for day in (ends[0], ends[-1]))
    return Span(start if start <= until else start.replace(year=year - 1), until)


def _named(name: str, country: str, year: int) -> date | None:
    if (calendar := _calendar(country, year, observed=False)) is None:
        return None
    return min((day for day in calendar if any(re.match(name, each) for each in calendar.get_list(day))), default=None)


def _is_worked(day: date, country: str) -> bool:
    calendar = _calendar(country, day.year)
    return day.isoweekday() < 6 if calendar is None else calendar.is_working_day(day)


@lru_cache(maxsize=256)
def _calendar(country: str, year: int, *, observed: bool = True) -> "HolidayBase | None":
    from holidays import country_holidays

    try:
        subdivision = _SUBDIVISIONS.get(country)
        return country_holidays(country, subdivision, year, expand=False, observed=observed, language="en_US")
    except NotImplementedError:
        return None


@cache
def _table() -> dict[str, Any]:
    return packs.load(".", "holidays")
