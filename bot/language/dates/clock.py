"""Times of day."""

from dataclasses import replace
from datetime import time

from bot.language.dates.grammar import Fields, Passage

_NEAR = 16
"""How far from a time a word such as "evening" still bears on it."""


def take_time(passage: Passage) -> tuple[time | None, Passage]:
    """The first time of day, and the passage with all of them blanked, so that "Monday 9am to Friday" is a range."""
    times = []
    characters = list(passage.folded)
    for start, end, fields in passage.scan(passage.grammar.time_forms):
        hour, minute = fields["hour"], fields.get("minute", 0) + fields.get("fraction", 0)
        if hour <= 24 and minute < 60 and not fields.get("ignore"):
            minutes = _on_24_hours(passage, start, end, fields) * 60 + minute
            times.append(time(*divmod(minutes % (24 * 60), 60)))
            characters[start:end] = " " * (end - start)
    return next(iter(times), None), replace(passage, folded="".join(characters))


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
