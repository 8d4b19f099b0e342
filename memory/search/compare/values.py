"""Weekdays, dates, times and quantities, reduced to one spelling so that equal ones compare equal."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Any

import regex

from memory.search.compare.atoms import LETTER
from memory.text.folding import Folded

TEMPORAL = frozenset({"weekday", "date", "time"})

_SHARED_PATTERNS = {
    "date": [r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)"],
    "time": [r"(?P<hour>\d\d?):(?P<minute>\d\d)"],
    "number": [r"(?P<unit>[$€£¥]) ?(?P<n>{n})(?P<thousands>k)?"],
}
# Units that convert exactly. A month is no fixed number of days.
_CONVERSIONS = {
    "minute": (60, "second"),
    "hour": (3600, "second"),
    "day": (86400, "second"),
    "week": (604800, "second"),
    "year": (12, "month"),
}
_SPELLED = {"first": Decimal(1), "second": Decimal(2), "halved": Decimal("0.5"), "quartered": Decimal("0.25")}
_PRECISION = Context(prec=24)  # Hides the rounding in a third of an hour.
_ENDS_A_WORD = rf"(?!(?<={LETTER}){LETTER}|[.:]\d)"
_LAST_WORKING_HOUR = 6  # "At 3" means the afternoon, and "at 9" the morning.


@dataclass(frozen=True, slots=True)
class Value:
    sort: str
    key: str
    start: int
    end: int


def phrases(listed: str) -> list[str]:
    """The folded entries of a comma-separated list."""
    return [Folded.spelled_out(phrase.strip()).text for phrase in listed.split(", ") if phrase.strip()]


def _numbered(listed: str) -> dict[str, int]:
    return {name: number for number, names in enumerate(phrases(listed), 1) for name in names.split()}


def _any_of(names: Mapping[str, object]) -> str:
    return "(?:" + ("|".join(map(regex.escape, sorted(names, key=len, reverse=True))) or "(?!)") + ")"


class ValueReader:
    """One language's patterns. Their named groups say what was matched, so one reader serves every language."""

    def __init__(self, data: Mapping[str, Any], shared: Mapping[str, Any]) -> None:
        self._weekdays = _numbered(data["weekdays"])
        self._months = _numbered(data.get("months", ""))
        self._numerals = {name: int(n) for n, names in data["numerals"].items() for name in phrases(names)}
        self._units = {
            name: unit
            for source in (shared, data)
            for unit, names in source["units"].items()
            for name in phrases(names)
        }
        self._decimal_comma = data.get("decimal_comma", False)
        digits = (
            r"\d{1,18}(?:[ .]\d{3}\b){0,5}(?:[.,]\d{1,9})?"
            if self._decimal_comma
            else r"\d{1,18}(?:,\d{3}){0,5}(?:\.\d{1,9})?"
        )
        numeral = _any_of(self._numerals)
        self._part = regex.compile(f"{digits}|{numeral}")
        number = rf"(?:-?{digits}|{numeral})(?:[ -]?{numeral}|(?<=\p{{Han}}){digits}){{0,8}}"
        parts = {
            "n": number,
            "unit": _any_of(self._units),
            "weekday": _any_of(self._weekdays),
            "month": _any_of(self._months),
        }
        self._patterns = [
            (sort, compile_pattern(regex.sub(r"\{(n|unit|weekday|month)\}", lambda m: f"(?:{parts[m[1]]})", pattern)))
            for sort in ("weekday", "date", "time", "number")
            for pattern in (*data["patterns"][sort], *_SHARED_PATTERNS.get(sort, ()))
        ]

    def at(self, text: str, position: int) -> Value | None:
        """The value that starts at `position` of folded `text`."""
        for sort, pattern in self._patterns:
            if match := pattern.match(text, position):
                found = {name: part for name, part in match.groupdict().items() if part is not None}
                return Value(*self._named(sort, found), match.start(), match.end())
        return None

    def _named(self, sort: str, found: dict[str, str]) -> tuple[str, str]:
        match sort:
            case "weekday":
                return sort, f"weekday {self._weekdays.get(found['weekday']) or self._abbreviated(found['weekday'])}"
            case "date":
                month = self._months.get(found.get("month", "")) or self._number(found.get("month", ""))
                day = 1 if "opening" in found else self._number(found.get("day", ""))
                return sort, f"date {found.get('year', '')}-{month}-{day}"
            case "time":
                return sort, self._time(found)
        return self._quantity(found)

    def _abbreviated(self, start: str) -> int:
        return next(number for name, number in self._weekdays.items() if name.startswith(start))

    def _time(self, found: dict[str, str]) -> str:
        written = found.get("hour", "")
        hour = 12 if "noon" in found else int(self._number(written))
        bare = "am" not in found and not written.startswith("0") and 0 < hour <= _LAST_WORKING_HOUR
        if "pm" in found or bare:
            hour = hour % 12 + 12
        elif "am" in found:
            hour %= 12
        return f"time {hour}:{30 if 'half' in found else self._number(found.get('minute', ''))}"

    def _quantity(self, found: dict[str, str]) -> tuple[str, str]:
        amount = self._number(found.get("n", "")) + sum(worth for name, worth in _SPELLED.items() if name in found)
        amount += Decimal(found.get("minutes", 0)) / 60
        if "thousands" in found:
            amount *= 1000
        sort, unit = self._units.get("%" if "percent" in found else found.get("unit", ""), "number:").split(":")
        factor, unit = _CONVERSIONS.get(unit, (1, unit))
        return sort, f"{(amount * factor).normalize(_PRECISION):f} {unit}".strip()

    def _number(self, written: str) -> Decimal:
        """Digits, words, Han numerals or a mix of them: "1万3千", "two hundred fifty", "soixante-dix"."""
        total = section = current = Decimal(0)
        for part in self._part.findall(written):
            worth = self._numerals.get(part)
            if worth is None:
                current += self._digits(part)
            elif worth >= (1000 if part.isascii() else 10_000):
                total, section, current = total + ((section + current) or 1) * worth, Decimal(0), Decimal(0)
            elif worth >= 100 or (worth == 10 and not part.isascii()):
                section, current = section + (current or 1) * worth, Decimal(0)
            else:
                current = current + worth if part.isascii() else current * 10 + worth
        return (total + section + current) * (-1 if written.startswith("-") else 1)

    def _digits(self, written: str) -> Decimal:
        if self._decimal_comma:
            return Decimal(regex.sub(r"[ .](?=\d{3}\b)", "", written).replace(",", "."))
        return Decimal(written.replace(",", ""))


def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """A pattern for folded text that stops at the end of a word. Only non-ASCII is folded: the rest may be syntax."""
    folded = "".join(character if character.isascii() else Folded.spelled_out(character).text for character in pattern)
    return regex.compile(f"(?:{folded})(?:(?<=')|{_ENDS_A_WORD})")
