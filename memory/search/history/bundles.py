"""Keeps Chroma's memory in bounds. In a large store, messages that are alike share one vector there.

Chroma holds its whole index in RAM, at about 2 KB a vector. It only proposes candidates, so a bundle's mean will do: each
message of a proposed bundle is then compared by its own vector.
"""

import numpy as np

from memory.embedding.embedder import Vectors
from memory.embedding.vectors import normalized

MOST_VECTORS = 2**17
_SIZES = (1, 2, 4, 8)
"""The mean of more says too little of each, so past these Chroma grows instead."""


def size_for(messages: int) -> int:
    """How many messages share a vector, in a store that has this many to file."""
    return next((size for size in _SIZES if messages <= size * MOST_VECTORS), _SIZES[-1])


def bundle(vectors: Vectors, size: int) -> tuple[list[list[int]], Vectors]:
    """Group the rows into bundles of up to `size`, a power of two. Returns each bundle's rows, and its vector."""
    bundles = [[row] for row in range(len(vectors))]
    for _ in range(size.bit_length() - 1):
        pairs = _pairs(vectors)
        bundles = [[row for each in pair for row in bundles[each]] for pair in pairs]
        vectors = normalized(np.array([vectors[pair].sum(axis=0) for pair in pairs]))
    return bundles, vectors


def _pairs(vectors: Vectors) -> list[list[int]]:
    """Pair the rows off, the nearest first. An odd one is left alone."""
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -np.inf)
    pairs = []
    for _ in range(len(vectors) // 2):
        pairs.append(pair := list(divmod(int(cosines.argmax()), len(vectors))))
        cosines[pair] = cosines[:, pair] = -np.inf
    return pairs + [[row] for row in set(range(len(vectors))).difference(*pairs)]
