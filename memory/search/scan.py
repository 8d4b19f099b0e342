"""The rows of several shelves that may be seen, read as one."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.search.corpus import Corpus, Document, Query


class Pool(NamedTuple):
    corpus: Corpus
    allowed: NDArray[np.bool_] | None = None
    """Which rows may be seen, or None for all. The others influence nothing, not even a word's rarity."""


class Holding(NamedTuple):
    positions: list[int]
    """Of the keys that were found."""
    held: NDArray[np.float32]
    """By found key and row: 1 if the row is filed under it."""
    counts: NDArray[np.float32]
    """By found key: how many rows are."""


class ShelfScan:
    """The allowed rows of several pools, numbered as one."""

    def __init__(self, pools: Sequence[Pool]) -> None:
        self._pools = pools
        self._starts = [0, *accumulate(len(pool.corpus) for pool in pools)]
        self._kept: NDArray[np.intp] | slice = slice(None)
        self._rows: Sequence[int] | NDArray[np.intp] = range(self._starts[-1])
        if any(pool.allowed is not None and not pool.allowed.all() for pool in pools):
            allowed = np.ones(self._starts[-1], bool)
            for pool, start in zip(pools, self._starts, strict=False):
                if pool.allowed is not None:
                    allowed[start : start + len(pool.corpus)] = pool.allowed
            self._kept = self._rows = np.flatnonzero(allowed)

    def __len__(self) -> int:
        return len(self._rows)

    def place(self, number: int) -> tuple[int, int]:
        """Return the pool that a row belongs to, and its row in that pool."""
        row = int(self._rows[number])
        pool = bisect_right(self._starts, row) - 1
        return pool, row - self._starts[pool]

    def document(self, number: int) -> Document:
        pool, row = self.place(number)
        return self._pools[pool].corpus.documents[row]

    def cosines(self, query: Query) -> NDArray[np.float32]:
        return np.concatenate([pool.corpus.cosines(query.vector) for pool in self._pools])[self._kept]

    def holding(self, keys: NDArray[np.int64]) -> Holding:
        found = [(start, pool.corpus.holders(keys)) for pool, start in zip(self._pools, self._starts, strict=False)]
        positions = sorted({position for _, holders in found for position, _ in holders})
        held = np.zeros((len(positions), self._starts[-1]), np.float32)
        lines = dict(zip(positions, held, strict=True))
        for start, holders in found:
            for position, rows in holders:
                lines[position][start:].put(rows, 1)
        if isinstance(self._kept, np.ndarray):
            held = held.take(self._kept, axis=1)
        return Holding(positions, held, held.sum(axis=1))

    def holding_all(self, keys: NDArray[np.int64]) -> NDArray[np.bool_]:
        """By row: whether it is filed under every one of `keys`, of which there must be some."""
        counts = np.zeros(self._starts[-1], np.int32)
        for pool, start in zip(self._pools, self._starts, strict=False):
            for _, rows in pool.corpus.holders(keys):
                counts[start:][rows] += 1
        return np.asarray(counts[self._kept] == max(len(keys), 1))
