"""What a line does in a conversation, whatever the question: informs, changes a value, replies, or awaits a reply."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memory.search.ranking.analysis import TRAITS
from memory.search.ranking.line import Floats, Line

ROLES = ("informs", "changes", "replies", "awaits")


@dataclass(frozen=True)
class RoleModel:
    """Logistic models, with a column for each role. The second of each pair is for a line with a vector of `embedder`."""

    embedder: str
    by_gram: Floats
    by_trait: Floats
    """The last row is the bias."""
    by_vector: Floats

    def odds(self, lines: Sequence[Line], vectors: Floats | None) -> Floats:
        """Log odds, by line and role."""
        buckets = [line.analysis.grams for line in lines]
        sizes = np.array([len(each) for each in buckets])
        odds = (
            np.add.reduceat(self.by_gram[np.concatenate(buckets)], np.cumsum(sizes) - sizes) / np.sqrt(sizes)[:, None]
        )
        odds += np.array([line.analysis.traits for line in lines]) @ self.by_trait[: len(TRAITS)] + self.by_trait[-1]
        plain, embedded = np.hsplit(odds.astype(np.float32), 2)
        if vectors is None:
            return plain
        return np.where(vectors.any(axis=1, keepdims=True), embedded + vectors @ self.by_vector, plain)
