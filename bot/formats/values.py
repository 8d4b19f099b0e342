"""Single values as files spell them: ids, keywords, days and times."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from functools import cache
from typing import Any, Literal, TypeVar, get_args

from babel import Locale

from memory.secrets import mask
from memory.text.normalize import clean, shorten

E = TypeVar("E", bound=StrEnum)
Order = Literal["dmy", "mdy"]

_EXACT_IN_A_FLOAT = 2**53
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 (a spreadsheet's times have no zone)
_SPREADSHEET_DAYS = range(20_000, 80_000)
_UNIX_SECONDS = range(100_000_000, 10_000_000_000)
_LEFTOVERS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|\x00")
_CLOCK = re.compile(
    r"(?:[t ,]+|(?<=日))(?P<hour>\d{1,2}):(?P<rest>\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<half>[ap]m)?"
    r" ?(?P<zone>z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$"
)
_SPOKEN_TIME = re.compile(r"(\d{1,2})(?: ?[h.:時时点點] ?(\d\d?)?分?)?( ?[ap]m)?")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2}) ?[日号]?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d(?!\d))")
_DAY_AND_NAME = re.compile(r"(?P<day>\d{1,2})(?:st|nd|rd|th|er)?[ -]+(?P<month>[^\W\d]+)\.?,?[ -]+(?P<year>\d{4})")
_NAME_AND_DAY = re.compile(r"(?P<month>[^\W\d]+)\.? (?P<day>\d{1,2})(?:st|nd|rd|th)?,? (?P<year>\d{4})")
_A_DAY = re.compile(
    r"(?<![\d.])(?:\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?(?:st|nd|rd|th|er)? [^\W\d]{3,9}\.?,? \d{4}|\b[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})(?!\.?\d)"
)


class BadValue(ValueError):
    """A value that cannot be read. The message says why, and whoever catches it adds the place."""


def shown(value: object) -> str:
    """A value from a file, fit to be repeated on a terminal."""
    return f"“{shorten(mask(clean(str(value)[:400])), 40)}”"


def printable(line: str) -> str:
    """Returns it without anything that would steer a terminal or begin another line."""
    return _UNPRINTABLE.sub("\ufffd", line)


def as_typed(text: str) -> str:
    """Return a text without terminal colours or padding, and with its accents composed."""
    return unicodedata.normalize("NFC", _LEFTOVERS.sub("", text))


def keyword(value: object) -> str:
    """Normalize a keyword: fold character width and case, and strip the spaces and marks around it."""
    return unicodedata.normalize("NFKC", "" if value is None else str(value)).casefold().strip(" \t\n.:。")


def choice(kind: type[E], value: object, label: str) -> E:
    try:
        return kind(keyword(value))
    except ValueError:
        raise BadValue(f"the {label} {shown(value)} is not one of {', '.join(kind)}") from None


def identifier(value: object, label: str) -> str:
    """Read an id, which a program may have turned into a number."""
    if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_IN_A_FLOAT:
        value = int(value)
    if type(value) not in (str, int) or not (text := clean(str(value)).strip()):
        raise BadValue(f"its {label} is missing" if value in (None, "") else f"its {label} is not an id")
    return text


def words(value: object, label: str = "text") -> str:
    if value is None or isinstance(value, str):
        return value or ""
    raise BadValue(f"its {label} is not text")


def fields(value: object, label: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadValue(f"its {label} is missing" if value is None else f"its {label} is not an object")
    return value


def order_of(values: Iterable[str]) -> Order | None:
    """Whether a file puts the day or the month first, if some of its dates can only be read one way."""
    found = [match for value in values if (match := _YEAR_LAST.match(keyword(value)))]
    day_first = any(int(match[1]) > 12 and len(match[4]) == 4 for match in found)  # 27/08/14 may begin with its year.
    month_first = any(int(match[3]) > 12 for match in found)
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def instant(value: object, zone: tzinfo = UTC, order: Order | None = None) -> datetime:
    """Read a time. One that names no zone is in `zone`, and a day alone is its midnight."""
    text = keyword(value)
    try:
        if (numbered := _numbered(text)) is not None:
            return numbered.replace(tzinfo=numbered.tzinfo or zone)
        clock = _CLOCK.search(text)
        moment = datetime.combine(_day(text[: clock.start()] if clock else text, order), _time(clock))
        moment = moment.replace(tzinfo=moment.tzinfo or zone)
        moment.astimezone(UTC)  # It overflows in the first and last hours of the calendar.
    except BadValue:
        raise
    except (ValueError, OverflowError):
        raise BadValue(f"{shown(value)} is not a date; write it as 2027-08-12" if text else "it has no date") from None
    return moment


def find_day(text: str) -> str:
    """Returns the first whole date in a text, as typed, or nothing."""
    for found in _A_DAY.finditer(text):
        for order in get_args(Order):
            with suppress(BadValue):
                instant(found[0], order=order)
                return found[0]
    return ""


def time_of_day(value: str) -> time:
    """Reads 15:30, 3:30 pm, 3pm, 15h30 and 15時30分."""
    text = keyword(value)
    if (spoken := _SPOKEN_TIME.fullmatch(text)) and not re.search(r"\.\d$", text):  # 0.5 may be half a day.
        text = f"{spoken[1]}:{int(spoken[2] or 0):02}{spoken[3] or ''}"
    with suppress(ValueError):
        if clock := _CLOCK.fullmatch(f" {text}"):
            return _time(clock).replace(tzinfo=None)
    raise BadValue(f"{shown(value)} is not a time of day; write it as 15:30")


def _numbered(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        number = float(text)
        if int(number) in _SPREADSHEET_DAYS:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        for per_second in (1, 1000):
            if int(number / per_second) in _UNIX_SECONDS:
                return datetime.fromtimestamp(number / per_second, UTC)
    return None


def _time(clock: re.Match[str] | None) -> time:
    if clock is None:
        return time()
    hour = int(clock["hour"]) % 12 + 12 * (clock["half"] == "pm") if clock["half"] else int(clock["hour"])
    zone = "Z" if (clock["zone"] or "").isalpha() else clock["zone"] or ""
    return time.fromisoformat(f"{hour:02}:{clock['rest']}{zone}")


def _day(text: str, order: Order | None) -> date:
    if match := _YEAR_FIRST.fullmatch(text):
        return date(*(int(part) for part in match.groups() if part))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if len(match[4]) == 2:
            year += 2000 if year < 70 else 1900
            if not (order or order_of([text])):
                raise BadValue(f"{shown(text)} has a year of two digits; write it in full, or give --dates dmy or mdy")
        order = order or order_of([text]) or ("dmy" if match[2] == "." or first == second else None)
        if order is None:
            raise BadValue(f"{shown(text)} may have the day or the month first; say which with --dates dmy or mdy")
        return date(year, second, first) if order == "dmy" else date(year, first, second)
    match = _DAY_AND_NAME.fullmatch(text) or _NAME_AND_DAY.fullmatch(text)
    if match is None or match["month"] not in _months():
        raise ValueError(text)
    return date(int(match["year"]), _months()[match["month"]], int(match["day"]))


@cache
def _months() -> dict[str, int]:
    return {
        keyword(name): number
        for language in ("en", "fr")
        for width in ("wide", "abbreviated")
        for number, name in Locale(language).months["format"][width].items()
    }
