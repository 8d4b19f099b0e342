"""Which memories a message, a command's target or a new statement is about."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.search.corpus import Corpus, Document, Query


class Pool(NamedTuple):
    corpus: Corpus
    allowed: NDArray[np.bool_] | None = None


class Hit(NamedTuple):
    pool: int
    row: int
    score: float


def relevant(query: Query, pools: Sequence[Pool], limit: int) -> list[Hit]:
    return _best(query, pools, floor=0.42, within=0.15)[:limit]


def matching(query: Query, pools: Sequence[Pool], limit: int) -> list[Hit]:
    return _best(query, pools, floor=0.68, within=0.25)[:limit]


def about(query: Query, pools: Sequence[Pool]) -> list[Hit]:
    return _best(query, pools, floor=0.42, within=1)


def nearest(document: Document, pools: Sequence[Pool], limit: int) -> list[Hit]:
    return _best(Query(document.text, document.vector), pools, floor=0.3, within=1)[:limit]


def _best(query: Query, pools: Sequence[Pool], floor: float, within: float) -> list[Hit]:
    keys = np.array([hash(token) for token in set(query.tokens)], np.int64)
    hits = []
    for number, (corpus, allowed) in enumerate(pools):
        covered = np.zeros(len(corpus))
        for _, rows in corpus.holders(keys):
            covered[rows] += 1 / len(keys)
        scores = np.fmax(covered, corpus.cosines(query.vector) * 0.85 + covered * 0.3)
        kept = scores >= floor if allowed is None else (scores >= floor) & allowed
        hits += [Hit(number, row, float(scores[row])) for row in np.flatnonzero(kept).tolist()]
    hits.sort(key=lambda hit: -hit.score)
    return [hit for hit in hits if hit.score >= hits[0].score - within]
