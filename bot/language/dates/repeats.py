"""How a to-do repeats: "every other Friday", "每月25号", "tous les matins jusqu'à fin juin"."""

from calendar import monthrange
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from bot.language.dates import clock, mentions, parsing, quoting
from bot.language.dates.conventions import Conventions
from bot.language.dates.grammar import Fields, Passage, readings_of
from bot.language.dates.model import TODAY, BadDates, Phrase, Span, ZoneUnknown
from bot.language.dates.resolve import resolve

_Piece = tuple[int, int, Fields]
_UNITS = {"fortnight": ("week", 2), "quarter": ("month", 3), "half_year": ("month", 6)}
_PARTS = {"workweek": (1, 2, 3, 4, 5), "weekend": (6, 7)}
_LONGEST_WAIT = 4 * 366


@dataclass(frozen=True, slots=True)
class Rule:
    unit: str
    """`day`, `week`, `month` or `year`."""
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    """Monday is 1."""
    nth: int | None = None
    """Which of the month's such weekdays. The last is -1, here and in `days`."""
    days: tuple[int, ...] = ()
    month: int | None = None

    def falls_on(self, day: date) -> bool:
        left = monthrange(day.year, day.month)[1] - day.day
        if self.month not in (None, day.month) or (self.weekdays and day.isoweekday() not in self.weekdays):
            return False
        if self.nth:
            rest = range(day.day + 1, day.day + left + 1) if self.nth < 0 else range(1, day.day)
            return sum(day.replace(day=each).isoweekday() in self.weekdays for each in rest) == abs(self.nth) - 1
        return not self.days or day.day in self.days or (left == 0 and -1 in self.days)


@dataclass(frozen=True, slots=True)
class Repeat:
    rule: Rule
    first: Span
    zone: str
    """Whose clocks it keeps to."""
    until: date | None = None


def read_repeat(text: str, now: datetime, zone: str, conventions: Conventions) -> Repeat | None:
    """How the to-do repeats, or None if it does not. Raises `ZoneUnknown` if its hour needs one."""
    for passage in (passage for passages in readings_of(text[: parsing.READ]) for passage in passages):
        hours, passage = clock.take_hours(quoting.without_titles(passage))
        found = passage.scan(passage.grammar.repeat_forms)
        pieces = [(start, end, mentions.in_plain_names(fields)) for start, end, fields in found]
        if any("unit" in fields for *_, fields in pieces):
            break
    else:
        return None
    if _is_only_spoken_of(passage, pieces):
        return None
    at, named = (hours[0].time, clock.named_zones(passage)) if hours else (None, ())
    if at and not named and not conventions.zone_known:
        raise ZoneUnknown
    zone = named[0] if named and zone not in named else zone
    local = now.astimezone(ZoneInfo(zone))
    phrases = [conventions.applied_to(phrase, passage.grammar) for phrase in parsing.parse(text).phrases]
    apart = [phrase for phrase in phrases if not _is_part_of_rule(passage, phrase, pieces)]
    bounds = [phrase for phrase in apart if phrase.open_ended or phrase.last or phrase.length]
    if any(
        phrase.first.counted_from_today and phrase.first.weeks_on is None for phrase in apart if phrase not in bounds
    ):
        return None  # "Tomorrow, tell Bo that we meet every Monday."
    bounds += [phrase for phrase in apart if phrase.first.weeks_on is not None and phrase not in bounds]
    rule = _rule(passage, [piece for piece in pieces if not any(_overlap(piece, phrase) for phrase in bounds)])
    start, until = _bounds(bounds, local.date())
    if rule is None or (first := _first(rule, start, at, local)) is None or (until and until < first):
        return None
    return Repeat(rule, Span(first, first, at), zone, until)


def _is_only_spoken_of(passage: Passage, pieces: list[_Piece]) -> bool:
    """Whether one weekday comes first, and other days later: "on Friday, ask who is in every Monday"."""
    (_, end, first), *others = pieces
    if "unit" in first or "weekday" not in first:
        return False
    start, _, then = others[0]
    has_days = "unit" in then and (then["unit"] == "day" or bool(then.keys() & {"weekday", "part"}))
    return has_days and not passage.fills("listed", end, start)


def _overlap(piece: _Piece, phrase: Phrase) -> bool:
    return piece[0] < phrase.end and phrase.start < piece[1]


def _is_part_of_rule(passage: Passage, phrase: Phrase, pieces: list[_Piece]) -> bool:
    """Whether it holds the word for "every", or is "the last Friday" or a range of weekdays."""
    ranges = [right for left, right in pairwise(pieces) if _is_range(passage, left, right)]
    return any(_overlap(piece, phrase) for piece in pieces if piece[2].keys() & {"unit", "nth"} or piece in ranges)


def _is_range(passage: Passage, left: _Piece, right: _Piece) -> bool:
    return "weekday" in left[2] and "weekday" in right[2] and passage.fills("to", left[1], right[0])


def _rule(passage: Passage, pieces: list[_Piece]) -> Rule | None:
    said = {name: value for *_, fields in reversed(pieces) for name, value in fields.items()}
    if "unit" not in said:
        return None
    unit, interval = _UNITS.get(said["unit"], (said["unit"], 1))
    interval *= said.get("count", 1) or 1
    weekdays = {fields["weekday"] for *_, fields in pieces if "weekday" in fields} | {
        *_PARTS.get(said.get("part", ""), ())
    }
    for left, right in pairwise(pieces):
        if _is_range(passage, left, right):
            weekdays |= {*range(left[2]["weekday"], right[2]["weekday"])}
    if weekdays and "nth" in said:
        return Rule("month", interval if unit == "month" else 1, tuple(sorted(weekdays)), said["nth"])
    if unit in ("day", "week"):
        return Rule("week" if weekdays else unit, interval, tuple(sorted(weekdays)))
    days = tuple(sorted({fields["day"] for *_, fields in pieces if "day" in fields}))
    return Rule(unit, interval, days=days, month=said.get("month") if unit == "year" else None)


def _bounds(phrases: list[Phrase], today: date) -> tuple[date, date | None]:
    start, until = today, None
    for phrase in phrases:
        with suppress(BadDates):
            span = resolve(phrase, start if phrase.length and phrase.first == TODAY else today)
            start, until = max(start, span.start), until if phrase.open_ended else span.until
    return start, until


def _first(rule: Rule, start: date, at: time | None, now: datetime) -> date | None:
    days = (start + timedelta(count) for count in range(_LONGEST_WAIT))
    return next((day for day in days if rule.falls_on(day) and (day > now.date() or not at or at > now.time())), None)
