"""Has the judge read the few likeliest memories beside a message, and weighs them again."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory.search import recall
from memory.search.corpus import Document, Query
from memory.search.evidence import Floats
from memory.search.odds import judged_weights
from memory.search.recall import Pool, ScoredRow, WeighedRows
from memory.text.particulars import disagree
from memory.understanding import Understanding
from memory.understanding.chances import log_odds, sigmoid

_JUDGED = 4
_WORTH_JUDGING = 0.01
"""The chance, by words and vectors, from which a memory is read."""
_NO_ANSWER = -1.5
"""Log odds."""
_LEAST_CHANCE = 0.002


async def fits(query: Query, texts: Sequence[str], understanding: Understanding) -> dict[str, float] | None:
    """The log odds that each text answers the query, or None while the judge cannot be had."""
    if unread := [text for text in dict.fromkeys(texts) if text not in query.fits]:
        chances = await understanding.answers([(text, query.text) for text in unread])
        if chances is None:
            return None
        query.fits.update(zip(unread, log_odds(chances, _LEAST_CHANCE).tolist(), strict=True))
    return query.fits


async def relevant(query: Query, pools: Sequence[Pool], limit: int, understanding: Understanding) -> list[ScoredRow]:
    """Return the memories relevant to a message, as `recall.relevant` does without the judge."""
    if (weighed := recall.weigh(query, pools, limit)) is None:
        return []
    places, texts = to_judge(query, weighed)
    if texts and (judged := await fits(query, texts, understanding)):
        odds = signals(weighed.scores[places], np.array([judged[text] for text in texts])) @ judged_weights()
        weighed.scores[places] = sigmoid(odds)
        for place, text in zip(places.tolist(), texts, strict=True):
            if is_look_alike(query, weighed.scan.document(weighed.evidence.numbers[place]), judged[text]):
                weighed.scores[place] = 0
    return recall.chosen(weighed, limit)


def is_look_alike(query: Query, memory: Document, fit: float) -> bool:
    """Whether the judge finds no answer in a memory that is plainly of another: Pim's breed, asked for Biscuit's."""
    if fit >= _NO_ANSWER:
        return False
    is_of_a_relative = memory.names_relative and not query.reading.names_relative
    return is_of_a_relative or disagree(query.text, memory.text, one_language=memory.language == query.reading.language)


def to_judge(query: Query, weighed: WeighedRows) -> tuple[NDArray[np.intp], list[str]]:
    """Which candidates the judge is to read, and what of each."""
    places = np.argsort(-weighed.scores)[:_JUDGED]
    places = places[weighed.scores[places] >= _WORTH_JUDGING]
    documents = map(weighed.scan.document, weighed.evidence.numbers[places].tolist())
    return places, [document.passage_for(query.vector) for document in documents]


def signals(chances: Floats, fit: Floats) -> Floats:
    """A row for each memory: how the two weighed it, alone and against the best, and a constant."""
    odds = log_odds(chances, _LEAST_CHANCE)
    return np.column_stack([odds, odds - odds.max(), fit, fit - fit.max(), np.ones_like(odds)])
