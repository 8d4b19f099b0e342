"""The search by meaning in a store that is too large for Chroma, which takes about 2 KB of RAM for each vector.

This takes a bit for each dimension: whether the vector is above the room's mean there. That is enough to propose
candidates. The bits are made from SQL at a room's first question, so they leave nothing on the disk.
"""

import asyncio
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, select

from memory.embedding.embedder import Vectors
from memory.embedding.vectors import unpack_all
from memory.search.history.chroma import CollectionId
from memory.store.database import Database, Prepared
from memory.store.schema import messages

_READ = 2048
_WEIGHED = 2048
"""How many of those that differ in the fewest bits are compared with the question's whole vector."""

_m = messages.c
_NEXT = Prepared(
    select(_m.position, _m.vector)
    .where(_m.room_key == bindparam("room"), _m.position > bindparam("after"), _m.position <= bindparam("through"))
    .where(_m.embedder + "" == bindparam("embedder"))  # Not by the index of embedders.
    .order_by(_m.position)
    .limit(_READ)
)

Signs = NDArray[np.uint64]
"""Packed in rows of 64, with a column for each message."""
Part = tuple[NDArray[np.int64], Signs]
"""Some messages' positions and signs."""


class SignIndex:
    """Of one room."""

    def __init__(self, db: Database, drawer: CollectionId) -> None:
        self.drawer = drawer
        self._db = db
        self._busy = asyncio.Lock()
        self._through = 0
        self._mean: Vectors = np.zeros(0, np.float32)
        self._parts: list[Part] = []

    async def nearest(self, vector: Vectors, limit: int, through: int) -> list[int]:
        """The positions, up to `through`, of the messages that are likeliest to be the nearest."""
        async with self._busy:
            where = {"room": self.drawer.room, "embedder": self.drawer.embedder}
            while self._through < through and (
                rows := await self._db.reader.all(_NEXT, after=self._through, through=through, **where)
            ):
                self._parts.append(await asyncio.to_thread(self._part, rows))
                self._through = rows[-1].position
            if len(self._parts) > 1:
                self._parts = [await asyncio.to_thread(_joined, self._parts)]
        return await asyncio.to_thread(self._nearest, *self._parts[0], vector, limit) if self._parts else []

    async def add(self, rows: Sequence[Any]) -> None:
        """Take in the new vectors of edited messages."""
        async with self._busy:
            if rows and self._parts:
                self._parts.append(self._part(rows))

    def _part(self, rows: Sequence[Any]) -> Part:
        vectors = unpack_all([row.vector for row in rows])
        if not self._mean.size:
            self._mean = vectors.mean(axis=0)
        return np.array([row.position for row in rows]), _signs(vectors - self._mean)

    def _nearest(self, positions: NDArray[np.int64], signs: Signs, vector: Vectors, limit: int) -> list[int]:
        vector, differing = vector - self._mean, np.zeros(len(positions), np.uint16)
        for theirs, ours in zip(signs, _signs(vector[None]), strict=True):
            differing += np.bitwise_count(theirs ^ ours)
        count = max(_WEIGHED, limit)
        close = np.flatnonzero(differing <= np.bincount(differing).cumsum().searchsorted(count))
        close = close[np.argsort(differing[close], kind="stable")[:count]]
        bits = np.unpackbits(signs[:, close].T.copy().view(np.uint8), axis=1, count=len(vector))
        return list(positions[close[np.argsort(-(bits @ vector))[:limit]]].tolist())


def _signs(vectors: Vectors) -> Signs:
    above = np.pad(vectors > 0, [(0, 0), (0, -vectors.shape[1] % 64)])
    return np.packbits(above, axis=1).view(np.uint64).T.copy()


def _joined(parts: Sequence[Part]) -> Part:
    return np.hstack([positions for positions, _ in parts]), np.hstack([signs for _, signs in parts])
