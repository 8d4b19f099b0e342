"""Times of day."""

from datetime import time, timedelta

from bot.language.dates.grammar import Fields, Passage, readings_of
from bot.language.dates.model import Hour
from bot.language.zones import zones_called

_NEAR = 16
"""How far from a time a word such as "evening" still bears on it."""
_LAST_OF_THE_NIGHT = 4


def take_hours(passage: Passage) -> tuple[tuple[Hour, ...], Passage]:
    """The times of day, and the passage with all of them blanked, so that "Monday 9am to Friday" is a range."""
    hours, rest = [], passage
    for start, end, fields in passage.scan(passage.grammar.time_forms):
        minute = fields.get("minute", 0) + fields.get("fraction", 0)
        if fields["hour"] <= fields.get("up_to", 24) and minute < 60 and not fields.get("ignore"):
            day_part = _day_part(passage, start, end)
            minutes = _from_midnight(passage, start, end, fields, day_part) * 60 + minute
            said = "half_day" in fields or day_part == "morning"
            either_half = passage.grammar.twelve_hour and 0 < minutes < 12 * 60 and not said
            days_on, minutes = divmod(minutes, 24 * 60)
            hours.append(Hour(start, end, time(*divmod(minutes, 60)), either_half, days_on > 0))
            rest = rest.blanked(start, end)
    return tuple(hours), rest


def named_zones(passage: Passage, hour: Hour) -> tuple[str, ...]:
    """The zone that the hour is given in ("3pm Tokyo time"), or all that a name such as CST stands for."""
    if passage.after("own_time", hour.end) or passage.before("own_time", hour.start):
        return ()
    matches = (match for pattern in passage.grammar.zones for match in pattern.finditer(passage.text))
    for match in sorted(matches, key=lambda match: match.end("zone")):
        # The name may have words of the sentence before it: "on Monday New York time".
        name = match["zone"]
        starts = [0, *(i + 1 for i, each in enumerate(name[:-2]) if each == " " or not passage.grammar.spaced)]
        if zones := next(filter(None, (zones_called(name[start:]) for start in starts)), None):
            return zones
    return ()


def read_delay(text: str) -> timedelta | None:
    """How soon a to-do is, if it is counted in hours and minutes: "in half an hour", "30分後"."""
    for passage in (passage for passages in readings_of(text) for passage in passages):
        for *_, fields in passage.scan(passage.grammar.delay_forms):
            return timedelta(hours=fields.get("hour", 0), minutes=fields.get("minute", 0) + fields.get("fraction", 0))
    return None


def _day_part(passage: Passage, start: int, end: int) -> str | None:
    """`morning` or `evening`, by the nearest word for either. At the same distance, the one before the time wins."""
    cues = [
        (max(start - cue.end(), cue.start() - end), cue.start(), name)
        for name in ("morning", "evening")
        for cue in passage.grammar.pattern(name).finditer(passage.folded, max(0, start - _NEAR), end + _NEAR)
    ]
    return min(cues)[2] if cues else None


def _from_midnight(passage: Passage, start: int, end: int, fields: Fields, day_part: str | None) -> int:
    """The hour on a clock that runs past 24: "tonight at 1" is 25."""
    hour: int = fields["hour"]
    at_night = passage.has("night", start - _NEAR, end + _NEAR)
    if hour > 12:
        return hour
    if "half_day" in fields or day_part == "morning" or hour == 0:
        hour = hour % 12 + fields["half_day"] if "half_day" in fields else hour
        return hour + 24 if at_night and hour <= _LAST_OF_THE_NIGHT else hour
    if at_night and hour % 12 <= 2:
        return hour % 12 + 24
    # Nobody books "at 3" for the small hours, unless they write it 03:00.
    padded = f"0{hour}:" in passage.folded[start:end]
    afternoon = passage.grammar.twelve_hour and hour <= 6 and not padded
    return hour % 12 + 12 if afternoon or day_part == "evening" else hour
