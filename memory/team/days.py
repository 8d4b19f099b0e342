"""The days that a cover or an absence lasts, whether a memory or a message tells of it."""

from collections.abc import Mapping

from memory.answers import Source, said_at
from memory.model import Memory, Period, PeriodType, Person
from memory.search.history import Dater


def period_of(source: Source, words: str, dater: Dater | None, people: Mapping[int, Person]) -> Period | None:
    """A memory's own days, or those that these words of a message name. `people` has the message's author."""
    return source.period if isinstance(source, Memory) else period_in(source, words, dater, people)


def period_in(source: Source, words: str, dater: Dater | None, people: Mapping[int, Person]) -> Period | None:
    """The days that these words of a source name, as read when it was said."""
    author, at = people.get(source.author or 0), said_at(source)
    zone = (author.preferences.timezone or author.profile_timezone) if author else None
    if dater is None or (days := dater(words, at, zone)) is None:
        return None
    return Period(PeriodType.WORK, *days, show_from=min(days[0], at.date()), keep_until=days[1], zone=zone or "UTC")
