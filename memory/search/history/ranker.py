"""Ordering messages by how well they meet a question, and leaving out those that do not bear on it."""

import numpy as np
from numpy.typing import NDArray

from memory.search.corpus import Query
from memory.search.history.network import fitted
from memory.search.history.scan import Scan
from memory.search.history.signals import Shortlist, Signals
from memory.search.history.transcript import Floats, Matches

SHORTLIST = 96
LEAST_ODDS = 0.25
"""The log odds of bearing on the question that a message needs to pass the cut-off."""


def rank(query: Query, matches: Matches, limit: int, *, cutoff: bool) -> list[int]:
    """The keys of the best messages, best first."""
    if not len(matches) or limit <= 0:
        return []
    shortlist = Shortlist(Scan(query, matches), max(SHORTLIST, limit))
    scores = fitted("ranking").score(shortlist.for_ranking(), len(shortlist.rows))
    best = np.argsort(-scores, kind="stable")
    if cutoff:
        signals, eligible = judged(shortlist, scores)
        best = best[(eligible & (fitted("cutoff").score(signals, len(scores)) > LEAST_ODDS))[best]]
    keys: list[int] = shortlist.facts["key"][best[:limit]].tolist()
    return keys


def judged(shortlist: Shortlist, scores: Floats) -> tuple[Signals, NDArray[np.bool_]]:
    """What the cut-off goes by, and which messages could be an answer at all."""
    eligible = shortlist.could_answer()
    behind = np.minimum(scores.max(where=eligible, initial=scores.min()) - scores, 8)
    return shortlist.for_cutoff() | {"behind": behind}, eligible
