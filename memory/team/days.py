"""The days that a cover or an absence lasts, whether a memory or a message tells of it."""

from collections.abc import Mapping

from memory.answers import Source
from memory.model import Memory, Period, PeriodType, Person
from memory.search.history import Dater


def period_of(source: Source, words: str, dater: Dater | None, people: Mapping[int, Person]) -> Period | None:
    """A memory's own days, or those that these words of a message name. `people` has the message's author."""
    if isinstance(source, Memory):
        return source.period
    author = people.get(source.author or 0)
    zone = (author.preferences.timezone or author.profile_timezone) if author else None
    if dater is None or (days := dater(words, source.at, zone)) is None:
        return None
    return Period(
        PeriodType.WORK, *days, show_from=min(days[0], source.at.date()), keep_until=days[1], zone=zone or "UTC"
    )
