"""Ordering messages by how well they meet a question."""

import numpy as np

from memory.search.history.transcript import Matches


def rank(matches: Matches, limit: int, *, cutoff: bool) -> list[int]:
    counts = matches.told + matches.asked
    holding = np.count_nonzero(counts, axis=1)
    rarity = np.log1p((len(matches) - holding + 0.5) / (holding + 0.5))
    coverage = rarity @ (counts > 0) / max(rarity.sum(), 1e-6)
    score = coverage + matches.cosine
    best = np.argsort(-score)
    if cutoff:
        best = best[((coverage > 0.45) | (score > 0.65))[best] & (matches.facts["asking"][best] < 0.8)]
    return [int(key) for key in matches.facts["key"][best[:limit]]]
