"""Signs in the wording: who a text is about, whether it tells or asks a time, and whom and which days it names."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

from memory.languages import any_pattern, packs
from memory.text.tokens import HAN, HIRAGANA, KATAKANA, fold

_CUES = packs.each("history")
ASKS, CHANGE, _SELF, _OTHER, _TIME = (
    re.compile(any_pattern(_CUES, name)) for name in ("asks", "change", "self", "other", "time")
)
ASKS_FOR = {name: re.compile(any_pattern(_CUES, name)) for name in ("when", "who", "amount", "where")}
VALUES = {name: re.compile(any_pattern(_CUES, name)) for name in ("weekday", "date", "clock", "money")}

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NUMERIC = (
    re.compile(rf"\b{_YEAR}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d)"),
    re.compile(rf"(?:{_YEAR}年 ?)?(?<!\d)(?P<month>\d\d?) ?月(?: ?(?P<day>\d\d?) ?[日号])?"),
)
_LONE_YEAR = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_WIDE = re.compile(f"[{HAN}{HIRAGANA}{KATAKANA}]")
_WORD = re.compile(r"\w+")
_DIGIT = re.compile(r"\d")


class TimeSpan(NamedTuple):
    """In seconds since the epoch. Days are taken in UTC, which is near enough to rank by."""

    start: float
    end: float


def count_cues(folded: str) -> tuple[int, int, int]:
    """How often a text speaks of its author, of its reader, and of a time."""
    marks = "".join(map(_marks, _WORD.findall(folded)))
    return marks.count("s"), marks.count("o"), marks.count("t")


@lru_cache(maxsize=10_000)
def _marks(word: str) -> str:
    return "s" * len(_SELF.findall(word)) + "o" * len(_OTHER.findall(word)) + "t" * len(_TIME.findall(word))


def is_wide(text: str) -> bool:
    """Whether it is in Chinese or Japanese. A text that is and one that is not share no words, however alike."""
    return _WIDE.search(text) is not None


def named_speakers(folded: str, speakers: Mapping[int, tuple[str, ...]]) -> dict[int, str]:
    """The speakers that a question names, each with the name that it uses."""
    return {key: name for key, names in speakers.items() for name in names if name in folded and _whole(name, folded)}


def _whole(name: str, folded: str) -> bool:
    return re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", folded) is not None


def named_days(folded: str, latest: float) -> TimeSpan | None:
    """The day, month or year that a question names. With no year, it is the last one that began by `latest`."""
    worded, months = _worded()
    for pattern in (*_NUMERIC, worded) if _DIGIT.search(folded) else (worded,):
        for match in pattern.finditer(folded):
            found = match.groupdict()
            day, year = found["day"] or found.get("day_first"), found["year"]
            if found["month"] == "may" and not (day or year or folded[: match.start()].endswith("in ")):
                continue
            with suppress(ValueError):  # No such day.
                month = months.get(found["month"]) or int(found["month"])
                return _span(int(year) if year else None, month, int(day) if day else None, latest)
    if lone := _LONE_YEAR.search(folded):
        return TimeSpan(_seconds(date(int(lone[0]), 1, 1)), _seconds(date(int(lone[0]) + 1, 1, 1)))
    return None


def _span(year: int | None, month: int, day: int | None, latest: float) -> TimeSpan:
    if year is None:
        today = datetime.fromtimestamp(latest, UTC)
        year = today.year - ((month, day or 1) > (today.month, today.day))
    start = date(year, month, day or 1)
    end = start + timedelta(1) if day else (start + timedelta(31)).replace(day=1)
    return TimeSpan(_seconds(start), _seconds(end))


def _seconds(day: date) -> float:
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()


@cache
def _worded() -> tuple[re.Pattern[str], dict[str, int]]:
    from babel.dates import get_month_names

    names = (get_month_names("wide", locale=language) for language in packs.codes)
    months = {fold(name): month for each in names for month, name in each.items() if not name[0].isdigit()}
    choice = "|".join(sorted(months, key=len, reverse=True))
    ordinal = "(?:st|nd|rd|th|er)?"
    before, after = rf"(?:(?<!\d)(?P<day_first>\d\d?){ordinal} (?:of )?)?", rf"(?: ?(?P<day>\d\d?)(?!\d){ordinal})?"
    return re.compile(rf"{before}(?<![a-z])(?P<month>{choice})(?![a-z]){after}(?:,? {_YEAR})?"), months
