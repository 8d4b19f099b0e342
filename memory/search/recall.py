"""Which memories a message, a command's target or a new statement is about.

Every function answers best first, with scores from 0 to 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.search.corpus import Document, Query
from memory.search.evidence import Evidence, Floats, gather
from memory.search.odds import LogisticModel, fitted
from memory.search.scan import Pool, ShelfScan
from memory.text.particulars import disagree, is_of_speaker
from memory.text.tokens import fold, tokenize

__all__ = ["Pool", "ScoredRow", "about", "matching", "nearest", "quoted", "relevant"]

CANDIDATES = 12
"""How many rows are weighed closely, unless more are asked for."""

# Probabilities. The best candidate must reach the first of a pair, and then others need only the second.
_RELEVANT = 0.625
_ALSO_RELEVANT = 0.2
_MEANT = 0.7
_ALSO_MEANT = 0.3
_ON_SUBJECT = 0.25
_NEAR = 0.3

_MEANT_IN_OTHER_WORDS = 0.55
"""The cosine that a target needs with a memory that none of its words lead to. A bare name has some with anything."""

# Shares of a query's words.
_SOME_WORDS = 0.45
_MOST_WORDS = 0.7
_ALL_WORDS = 0.85  # All but a light one.
_ONE_WORD = 0.8
"""What the `matched` signal reaches for one word that is neither light nor common."""


class ScoredRow(NamedTuple):
    pool: int
    row: int
    score: float


class WeighedRows(NamedTuple):
    scan: ShelfScan
    evidence: Evidence
    scores: Floats
    """The chance that each candidate is relevant."""


def relevant(query: Query, pools: Sequence[Pool], limit: int, *, model: LogisticModel | None = None) -> list[ScoredRow]:
    """Return the memories relevant to a message, by words and vectors alone."""
    weighed = weigh(query, pools, limit, model)
    return chosen(weighed, limit) if weighed else []


def weigh(query: Query, pools: Sequence[Pool], limit: int, model: LogisticModel | None = None) -> WeighedRows | None:
    scan = ShelfScan(pools)
    if not scan or not query.reading.words:
        return None
    evidence = gather(query, scan, max(limit, CANDIDATES))
    return WeighedRows(scan, evidence, (model or fitted()["question"]).probabilities(evidence))


def chosen(weighed: WeighedRows, limit: int) -> list[ScoredRow]:
    """None, unless the best is likely enough; then its peers too."""
    scan, evidence, scores = weighed
    scores = np.maximum(scores, _named(evidence) * _RELEVANT)
    if scores.max() < _RELEVANT:
        return []
    kept = (scores >= _ALSO_RELEVANT) | (evidence.signal("covered") >= _ALL_WORDS)
    return _hits(scan, evidence.numbers[kept], scores[kept])[:limit]


def matching(query: Query, pools: Sequence[Pool], limit: int, *, model: LogisticModel | None = None) -> list[ScoredRow]:
    """Return the memories that a command's target may mean: one if clear, else several, and never a guess."""
    scan = ShelfScan(pools)
    if not scan:
        return []
    if hits := quoted(query, scan):
        return hits[:limit]
    if not query.reading.words:
        return []
    evidence = gather(query, scan, max(limit, CANDIDATES))
    scores = (model or fitted()["target"]).probabilities(evidence)
    scores[_contradicted(query, scan, evidence)] = 0
    scores[(evidence.signal("covered") == 0) & (evidence.signal("cosine") < _MEANT_IN_OTHER_WORDS)] = 0
    if scores.max() < _MEANT:
        return []
    kept = scores >= _ALSO_MEANT
    return _hits(scan, evidence.numbers[kept], scores[kept])[:limit]


def about(query: Query, pools: Sequence[Pool]) -> list[ScoredRow]:
    """Return every memory on a subject. Each is judged alone, so none crowds out another."""
    scan = ShelfScan(pools)
    if not scan:
        return []
    scores = np.zeros(len(scan), np.float32)
    if query.reading.words:
        evidence = gather(query, scan, len(scan))
        covered = evidence.signal("covered")
        touching = (covered >= _SOME_WORDS) & (evidence.signal("rival") == 0)
        scores = np.maximum(fitted()["subject"].probabilities(evidence), covered * touching)
    scores[_holding_all(query, scan)] = 1
    kept = np.flatnonzero(scores >= _ON_SUBJECT)
    return _hits(scan, kept, scores[kept])


def nearest(document: Document, pools: Sequence[Pool], limit: int) -> list[ScoredRow]:
    """Return the memories that a new statement might restate or replace. Generous, as each is then compared."""
    scan = ShelfScan(pools)
    if not scan:
        return []
    evidence = gather(Query(document.text, document.vector), scan, max(2 * limit, CANDIDATES))
    words = np.maximum(evidence.signal("covered"), evidence.signal("of_memory"))
    cosines = np.where(evidence.has_vector, evidence.signal("cosine"), words)
    kept = (np.maximum(cosines, words) >= _NEAR) | (_other_kind(evidence) > 0)
    return _hits(scan, evidence.numbers[kept], np.clip((2 * cosines + words) / 3, 0, 1)[kept])[:limit]


def quoted(query: Query, scan: ShelfScan) -> list[ScoredRow]:
    """The memories that are the target word for word, or else those that have all its words."""
    wanted = _bare(query.text)
    if len(wanted) < 2:  # One character is part of too many words: 車 is in 自転車.
        return []
    numbers = [number for number in _holding_all(query, scan).tolist() if not _of_another(query, scan.document(number))]
    equal = [number for number in numbers if _bare(scan.document(number).text) == wanted]
    return [ScoredRow(*scan.place(number), 1.0) for number in equal or numbers]


def _named(evidence: Evidence) -> NDArray[np.bool_]:
    """The candidates that hold nearly all the message says. A bare name has no meaning for a vector to find."""
    held = (evidence.signal("same_form") >= _MOST_WORDS) | (evidence.signal("covered") >= _ALL_WORDS)
    return np.asarray(held & (evidence.signal("matched") >= _ONE_WORD) & (evidence.signal("of_relative") == 0))


def _holding_all(query: Query, scan: ShelfScan) -> NDArray[np.intp]:
    keys = np.array([hash(token) for token in set(tokenize(query.text))], np.int64)
    return np.flatnonzero(scan.holding_all(keys))


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _contradicted(query: Query, scan: ShelfScan, evidence: Evidence) -> NDArray[np.bool_]:
    """The candidates that name another kind, person, name or number than the target does."""
    documents = map(scan.document, evidence.numbers.tolist())
    language = query.reading.language
    differing = [
        _of_another(query, other) or disagree(query.text, other.text, one_language=other.language == language)
        for other in documents
    ]
    return np.logical_or(differing, _other_kind(evidence) > 0.5)


def _other_kind(evidence: Evidence) -> Floats:
    return np.maximum(evidence.signal("rival"), evidence.signal("alternative"))


def _of_another(query: Query, document: Document) -> bool:
    """Whether the memory is about a relative and the target about the speaker: "where I live"."""
    return document.names_relative and not query.reading.names_relative and is_of_speaker(query.text)


def _hits(scan: ShelfScan, numbers: NDArray[np.intp], scores: Floats) -> list[ScoredRow]:
    ranked = sorted(zip(numbers.tolist(), scores.tolist(), strict=True), key=lambda pair: -pair[1])
    return [ScoredRow(*scan.place(number), score) for number, score in ranked]
