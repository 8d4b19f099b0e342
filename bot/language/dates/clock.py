"""Times of day."""

from datetime import time

from bot.language.dates.grammar import Fields, Passage
from bot.language.dates.model import Hour
from bot.language.zones import zones_called

_NEAR = 16
"""How far from a time a word such as "evening" still bears on it."""


def take_hours(passage: Passage) -> tuple[tuple[Hour, ...], Passage]:
    """The times of day, and the passage with all of them blanked, so that "Monday 9am to Friday" is a range."""
    hours, rest = [], passage
    for start, end, fields in passage.scan(passage.grammar.time_forms):
        hour, minute = fields["hour"], fields.get("minute", 0) + fields.get("fraction", 0)
        if hour <= 24 and minute < 60 and not fields.get("ignore"):
            minutes = _on_24_hours(passage, start, end, fields) * 60 + minute
            said = "half_day" in fields or passage.has("morning", start - _NEAR, end + _NEAR)
            either_half = passage.grammar.twelve_hour and 0 < minutes < 12 * 60 and not said
            hours.append(Hour(start, time(*divmod(minutes % (24 * 60), 60)), either_half))
            rest = rest.blanked(start, end)
    return tuple(hours), rest


def named_zones(passage: Passage) -> tuple[str, ...]:
    """The zone that the text gives its times in ("3pm Tokyo time"), or all that a name such as CST stands for."""
    for pattern in passage.grammar.zones:
        for match in pattern.finditer(passage.text):
            # The name may have words of the sentence before it: "on Monday New York time".
            name = match["zone"]
            starts = [0, *(i + 1 for i, each in enumerate(name[:-2]) if each == " " or not passage.grammar.spaced)]
            if zones := next(filter(None, (zones_called(name[start:]) for start in starts)), None):
                return zones
    return ()


def _on_24_hours(passage: Passage, start: int, end: int, fields: Fields) -> int:
    hour: int = fields["hour"]
    if hour > 12 or hour == 0:
        return hour
    if "half_day" in fields:
        return hour % 12 + int(fields["half_day"])
    if passage.has("morning", start - _NEAR, end + _NEAR):
        return hour
    # Nobody books "at 3" for the small hours, unless they write it 03:00.
    padded = f"0{hour}:" in passage.folded[start:end]
    afternoon = passage.grammar.twelve_hour and hour <= 6 and not padded
    return hour % 12 + 12 if afternoon or passage.has("evening", start - _NEAR, end + _NEAR) else hour
