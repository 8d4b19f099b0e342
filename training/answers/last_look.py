"""Fits the last look at a ranking, which weighs the judge's word against the ranker's."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from memory.embedding import EmbedderSettings
from memory.search import judging
from memory.search.corpus import Query
from memory.search.ranking import checking
from memory.search.ranking.line import Floats
from memory.search.ranking.network import Network, table
from memory.search.ranking.question import Inquiry
from memory.search.ranking.ranker import Ranked
from memory.understanding import Understanding
from training.answers import descent
from training.answers.cases import Case


class Trial(NamedTuple):
    inquiry: Inquiry
    leading: Sequence[Ranked]
    targets: Floats

    @classmethod
    def of(cls, case: Case, ranking: Sequence[Ranked]) -> "Trial":
        excerpt, leading = case.match.excerpt, ranking[: checking.CHECKED]
        targets = case.targets[[excerpt.lines.index(each.line) for each in leading]]
        return cls(excerpt.scan.question, leading, targets / (targets.sum() or 1))


def fit(trials: Sequence[Trial]) -> Network:
    """The rankings must come from networks that have not seen their stories, or the judge would seem to add little."""
    signals = [
        checking.signals(trial.leading, trial.inquiry, fits) for trial, fits in zip(trials, judged(trials), strict=True)
    ]
    names = tuple(signals[0])
    lists = [(table(each, names, len(t.leading)), t.targets) for each, t in zip(signals, trials, strict=True)]
    return descent.fit(names, lists, descent.listwise, width=12, decay=0.005, epochs=20, copies=3)


def judged(trials: Sequence[Trial]) -> list[dict[str, float]]:
    async def judge() -> list[dict[str, float]]:
        understanding, asked, fits = Understanding(EmbedderSettings(threads=2)), dict[str, Query](), []
        await understanding.prepare()
        for inquiry, leading, _ in trials:
            query = inquiry.earlier.joined(inquiry.query) if inquiry.earlier else inquiry.query
            texts = checking.texts(leading, inquiry)
            fits.append(await judging.fits(asked.setdefault(query.text, query), texts, understanding))
        await understanding.close()
        return fits

    return asyncio.run(judge())
