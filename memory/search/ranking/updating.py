"""Puts the news of a change before the answer that it changes, where the ranker saw no link and the judge does."""

from memory.search.ranking.ranker import LEADING, Ranked, likely
from memory.understanding import Understanding
from memory.understanding.labels import Bearing

_LIKELY = 0.5
_IN_THE_RUNNING = 0.05
"""A share of the best line's chance. Of lines that do not bear on the question, the judge takes too many for news."""
_PASSED_ON = 0.6
"""The share of its chance that the answer gives up. It stays, since the news may be of another fact in it."""


async def updated(ranking: list[Ranked], understanding: Understanding) -> list[Ranked]:
    if not likely(ranking):
        return ranking
    best, *rest = ranking
    later = [
        each
        for each in rest[: LEADING - 1]
        if each.line.at > best.line.at and each.chance >= _IN_THE_RUNNING * best.chance
    ]
    judged = await understanding.changes([(best.line.text, each.line.text) for each in later]) if later else None
    news = [
        each for each, it in zip(later, judged or (), strict=False) if it.chance(Bearing.NEW, Bearing.ENDS) >= _LIKELY
    ]
    if not news:
        return ranking
    latest, passed = max(news, key=lambda each: each.line.at), _PASSED_ON * best.chance
    return [
        latest._replace(chance=latest.chance + passed, is_guess=False, changes=True),
        best._replace(chance=best.chance - passed),
        *(each for each in rest if each is not latest),
    ]
