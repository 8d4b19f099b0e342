"""On which days a to-do comes round, from the pieces of its text that say so."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from bot.language.dates.grammar import Fields, Passage

Piece = tuple[int, int, Fields]
"""Where a match of a language's `repeats` starts and ends, and what it says."""

_UNITS = {"fortnight": ("week", 2), "quarter": ("month", 3), "half_year": ("month", 6)}
_PARTS = {"workweek": (1, 2, 3, 4, 5), "weekend": (6, 7)}


@dataclass(frozen=True, slots=True)
class RepeatRule:
    unit: str
    """`day`, `week`, `month` or `year`."""
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    """Monday is 1."""
    nths: tuple[int, ...] = ()
    """Which of the month's such weekdays. The last is -1, here and in `days`."""
    days: tuple[int, ...] = ()
    month: int | None = None

    def falls_on(self, day: date) -> bool:
        left = monthrange(day.year, day.month)[1] - day.day
        if self.month not in (None, day.month) or (self.weekdays and day.isoweekday() not in self.weekdays):
            return False
        if self.nths:
            month = range(1, day.day + left + 1)
            fitting = [each for each in month if day.replace(day=each).isoweekday() in self.weekdays]
            place = fitting.index(day.day)
            return place + 1 in self.nths or place - len(fitting) in self.nths
        return not self.days or day.day in self.days or (left == 0 and -1 in self.days)


def read_rule(passage: Passage, pieces: list[Piece]) -> RepeatRule | None:
    excepted = _excepted(passage, pieces)
    pieces = [piece for piece in pieces if piece not in excepted]
    said = {name: value for *_, fields in reversed(pieces) for name, value in fields.items()}
    if "unit" not in said:
        return None
    unit, interval = _UNITS.get(said["unit"], (said["unit"], 1))
    interval *= said.get("count", 1) or 1
    weekdays = _weekdays(passage, pieces) if unit != "day" or _narrows_every_day(passage, pieces) else set()
    if excepted:
        weekdays = (weekdays or {*range(1, 8)}) - _weekdays(passage, excepted)
    if weekdays and (nths := tuple(dict.fromkeys(fields["nth"] for *_, fields in pieces if "nth" in fields))):
        if unit == "year":
            return RepeatRule(unit, interval, tuple(sorted(weekdays)), nths, month=said.get("month"))
        return RepeatRule("month", interval if unit == "month" else 1, tuple(sorted(weekdays)), nths)
    if unit in ("day", "week"):
        return RepeatRule("week" if weekdays else unit, interval, tuple(sorted(weekdays)))
    days = {fields["day"] for *_, fields in pieces if "day" in fields}
    if unit == "year":
        return RepeatRule(
            unit, interval, days=tuple(sorted(days or {1} if "month" in said else days)), month=said.get("month")
        )
    # A calendar would skip the months that have no 31st.
    return RepeatRule(unit, interval, days=tuple(sorted({-1 if day == 31 else day for day in days})))


def is_only_spoken_of(passage: Passage, pieces: list[Piece]) -> bool:
    """Whether one weekday comes first, and other days later: "on Friday, ask who is in every Monday"."""
    (_, end, first), *others = pieces
    if "unit" in first or "weekday" not in first or _excepted(passage, pieces[:1]):
        return False
    start, _, then = others[0]
    has_days = "unit" in then and (then["unit"] == "day" or bool(then.keys() & {"weekday", "part"}))
    return has_days and not passage.fills("listed", end, start)


def is_run(passage: Passage, left: Piece, right: Piece) -> bool:
    return any(passage.fills(name, left[1], right[0]) for name in ("and", "listed", "to"))


def _narrows_every_day(passage: Passage, pieces: list[Piece]) -> bool:
    """Whether weekdays stand beside "every day". Further off, they are what it is about: "to prepare for Friday"."""
    return any(
        len(passage.folded[left[1] : right[0]].strip(" ,、")) <= (4 if passage.grammar.spaced else 1)
        for left, right in pairwise(pieces)
        if "day" in (left[2].get("unit"), right[2].get("unit"))
    )


def _excepted(passage: Passage, pieces: list[Piece]) -> list[Piece]:
    """The pieces that name the days to leave out: "except Saturday and Sunday", "土日以外"."""
    runs: list[list[Piece]] = []
    for piece in (piece for piece in pieces if _weekdays(passage, [piece])):
        if runs and not {"unit", "part"} <= runs[-1][-1][2].keys() and is_run(passage, runs[-1][-1], piece):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    left_out = (run for run in runs if passage.before("except", run[0][0]) or passage.after("except_after", run[-1][1]))
    return [piece for run in left_out for piece in run]


def _weekdays(passage: Passage, pieces: list[Piece]) -> set[int]:
    named = {fields["weekday"] for *_, fields in pieces if "weekday" in fields}
    for (_, end, left), (start, _, right) in pairwise(pieces):
        if "weekday" in left and "weekday" in right and passage.fills("to", end, start):
            named |= {(left["weekday"] + step - 1) % 7 + 1 for step in range((right["weekday"] - left["weekday"]) % 7)}
    return named.union(*(_PARTS.get(fields.get("part", ""), ()) for *_, fields in pieces))
