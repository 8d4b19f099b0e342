"""Keeping what is about other days out of the answer to a question that names both a subject and days."""

from collections.abc import Sequence
from datetime import date

from bot.language import questions
from bot.language.dates import Conventions, days_named
from bot.language.words import telling
from memory.answers import Hit, Source
from memory.model import Memory
from memory.search.history import Days


def keeping_to(days: Days, hits: Sequence[Hit], question: str, conventions: Conventions) -> list[Hit]:
    """The hits that may answer for these days, the best first."""
    if questions.shows("said", question):  # Then the days are when it was said.
        return list(hits)
    subject = questions.subject(question)
    if not questions.shows("own", question):
        hits = [hit for hit in hits if not _is_unasked_for(hit.source, subject, days)]
    # The answer to "is the pour on Friday?" may well name another day.
    return (
        _by_their_days(hits, subject, days, conventions)
        if subject and questions.shows("asks", question)
        else list(hits)
    )


def _is_unasked_for(source: Source, subject: frozenset[str], days: Days) -> bool:
    """Whether it is a dated memory that is asked for neither by its days nor by name."""
    period = source.period if isinstance(source, Memory) else None
    return period is not None and not _touch((period.start, period.until), days) and not subject & telling(source.text)


def _by_their_days(hits: Sequence[Hit], subject: frozenset[str], days: Days, conventions: Conventions) -> list[Hit]:
    """What names both the days and the subject takes the chances of what names other days or another subject.

    Tomorrow's rota does not replace today's. The news of a change stays, whatever day it names.
    """
    dated = {hit: _touch(named, days) for hit in hits if (named := _days_of(hit.source, days.zone, conventions))}
    best = next((hit for hit, then in dated.items() if then and subject <= telling(hit.source.text)), None)
    if best is None:
        return list(hits)
    rivals = [
        hit
        for hit, then in dated.items()
        if not (hit.changes or hit.asked or (then and subject & telling(hit.source.text)))
    ]
    if not rivals:
        return list(hits)
    promoted = best._replace(chance=best.chance + sum(hit.chance for hit in rivals))
    return sorted((promoted if hit == best else hit for hit in hits if hit not in rivals), key=lambda hit: -hit.chance)


def _days_of(source: Source, zone: str, conventions: Conventions) -> tuple[date, date] | None:
    if isinstance(source, Memory):
        return (source.period.start, source.period.until) if source.period else None
    return days_named(source.text, source.at, zone, conventions)


def _touch(named: tuple[date, date], days: Days) -> bool:
    return named[0] <= days.last and days.first <= named[1]
