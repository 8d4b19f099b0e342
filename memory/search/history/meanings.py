"""Keeps Chroma in step with the vectors of long rooms in SQL, from which it can be made again at any time."""

import asyncio
from collections.abc import Sequence
from typing import Any

import numpy as np
import structlog
from sqlalchemy import bindparam, select, update

from memory.embedding.embedder import Vectors, VectorsDown
from memory.embedding.vectors import normalized, unpack
from memory.search.history import bundles
from memory.search.history.chroma import Chroma, CollectionId, IndexLost, new_generation
from memory.search.history.filing import BLOCK, IndexKind, dequeue, long_rooms, next_block, queued
from memory.store import jobs
from memory.store.database import Database, Prepared, among
from memory.store.schema import messages
from memory.store.search_schema import indexed_rooms

log = structlog.get_logger()

_PROPOSED_BUNDLES = 256

_i, _m = indexed_rooms.c, messages.c
_STATE = Prepared(select(indexed_rooms).where(_i.room_key == bindparam("room")))
# Not by the index of embedders, which would read every message.
_QUEUED = Prepared(queued(IndexKind.VECTORS).where(_m.embedder + "" == bindparam("embedder")))
_VECTORS = Prepared(
    select(_m.position, _m.embedder, _m.vector).where(
        _m.room_key == bindparam("room"), among(_m.position, "positions"), _m.searchable
    )
)
_FILING, _REBUILDING = "filing vectors", "rebuilding vectors"


def _drawer(state: Any) -> CollectionId:
    return CollectionId(state.generation, state.room_key, state.embedder)


def _bundle_size(rooms: Sequence[Any]) -> int:
    return bundles.size_for(sum(max(room.goal - room.oldest, 0) for room in rooms))


def _vectors(rows: Sequence[Any]) -> Vectors:
    return normalized(np.frombuffer(b"".join(row.vector for row in rows), np.int8).reshape(len(rows), -1))


class VectorIndex:
    def __init__(self, db: Database, chroma: Chroma) -> None:
        self._db = db
        self._chroma = chroma
        self._busy = asyncio.Lock()
        self._seen: set[CollectionId] = set()
        self._lost: set[CollectionId] = set()

    async def find(self, room: int, embedder: str, vector: Vectors, limit: int) -> list[int]:
        """The positions of the nearest messages, or none while Chroma fails: keywords carry on without it."""
        state = await self._db.reader.first(_STATE, room=room)
        if state is None or not state.vectors_through or state.embedder != embedder:
            return []
        try:
            proposed = await self._chroma.nearest(_drawer(state), vector, max(limit, _PROPOSED_BUNDLES))
        except VectorsDown as down:
            log.warning("older messages are searched by keyword only", room=room, reason=str(down))
            if isinstance(down, IndexLost):
                self._lost.add(_drawer(state))
            return []
        read = await self._db.reader.all(_VECTORS, room=room, positions=proposed)
        if not (rows := [row for row in read if row.embedder == embedder]):
            return []
        return [rows[row].position for row in np.argsort(-(_vectors(rows) @ vector))[:limit]]

    async def file(self, rooms: Sequence[Any], embedder: str) -> bool:
        """File or repair one batch, and say whether there was one. It stands aside for a rebuild."""
        if not rooms or self._busy.locked():
            return False
        async with self._busy, self._db.hold(_FILING):
            rooms = await long_rooms(self._db)  # Read again, since another process may have held the lock.
            if await self._enlarge_bundles(rooms):
                return True
            for room in rooms:
                if await self._repair(room, embedder) or await self._advance(room):
                    return True
            return await self._file_edited(embedder)

    async def rebuild(self, embedder: str) -> None:
        """Copy each room into a new generation and switch to it; then drop the rest, an unfinished copy included."""
        async with self._busy, self._db.hold(_REBUILDING):
            generation, rooms = new_generation(), await long_rooms(self._db)
            size = _bundle_size(rooms)
            for room in rooms:
                drawer = CollectionId(generation, room.key, embedder)
                through = await self._copy(drawer, room.vectors_through if room.embedder == embedder else 0, size)
                async with self._db.hold(_FILING):
                    await self._record(drawer, through, bundle_size=size)
            async with self._db.hold(_FILING):
                await self._chroma.keep_only({_drawer(room) for room in await long_rooms(self._db)})

    async def _enlarge_bundles(self, rooms: Sequence[Any]) -> bool:
        """Once the store has outgrown its bundles, file larger ones, and have a rebuild replace those that are there."""
        size = _bundle_size(rooms)
        if not (outgrown := [room for room in rooms if room.bundle_size < size]):
            return False
        async with self._db.write(durable=False) as tx:
            await tx.run(update(indexed_rooms).where(_i.bundle_size < size).values(bundle_size=size))
            if any(room.vectors_through for room in outgrown):
                await jobs.ask(tx, jobs.REBUILD_VECTORS)
        return True

    async def _repair(self, room: Any, embedder: str) -> bool:
        """Start a room over if its collection is lost, or is another model's."""
        drawer = _drawer(room)
        if room.vectors_through and drawer not in self._seen:
            try:
                await self._chroma.check(drawer)
            except IndexLost:
                self._lost.add(drawer)
            self._seen.add(drawer)
        if drawer in self._lost:
            log.warning("a room's vector index is missing or damaged, and is being rebuilt", room=room.key)
        elif room.embedder == embedder:
            return False
        await self._record(drawer._replace(embedder=embedder), 0)
        self._lost.discard(drawer)
        return True

    async def _advance(self, room: Any) -> bool:
        if room.goal - room.vectors_through < BLOCK:
            return False
        drawer = _drawer(room)
        rows, through = await next_block(self._db, room.key, room.vectors_through, room.goal)
        if any(row.embedder != drawer.embedder for row in rows):
            return False  # The backlog has yet to reach them.
        if room.vectors_through:
            filed = await self._add(drawer, rows, room.bundle_size)
        elif not (filed := await self._begin(drawer, rows, room.bundle_size)):
            return False
        if filed:
            await self._record(drawer, through)
        return True

    async def _file_edited(self, embedder: str) -> bool:
        if not (edited := await self._db.reader.all(_QUEUED, embedder=embedder)):
            return False
        for room in {row.room_key for row in edited}:
            if state := await self._db.reader.first(_STATE, room=room):
                filed = [row for row in edited if row.room_key == room and row.position <= state.vectors_through]
                await self._add(_drawer(state), [row for row in filed if row.searchable], size=1)
        async with self._db.write(durable=False) as tx:
            await dequeue(tx, edited)
        return True

    async def _copy(self, drawer: CollectionId, goal: int, size: int) -> int:
        """Returns how far the copy goes. A message with no vector just now was edited, so it is in the queue."""
        through, begun = 0, False
        while through < goal:
            rows, through = await next_block(self._db, drawer.room, through, goal)
            rows = [row for row in rows if row.embedder == drawer.embedder]
            if begun:
                await self._put(drawer, rows, size)
            else:
                begun = await self._begin(drawer, rows, size)
        return goal if begun else 0

    async def _begin(self, drawer: CollectionId, rows: Sequence[Any], size: int) -> bool:
        """Make the collection, unless there is nothing to put in it."""
        if rows:
            await self._chroma.create(drawer, len(unpack(rows[0].vector)))
            await self._put(drawer, rows, size)
        return bool(rows)

    async def _add(self, drawer: CollectionId, rows: Sequence[Any], size: int) -> bool:
        """Add to a collection that should be there, and note it for repair if it is not."""
        try:
            await self._put(drawer, rows, size)
        except IndexLost:
            self._lost.add(drawer)
            return False
        return True

    async def _put(self, drawer: CollectionId, rows: Sequence[Any], size: int) -> None:
        if rows:
            bundled, vectors = await asyncio.to_thread(bundles.bundle, _vectors(rows), size)
            await self._chroma.put(drawer, [[rows[row].position for row in each] for each in bundled], vectors)

    async def _record(self, drawer: CollectionId, through: int, **more: int) -> None:
        place = {"generation": drawer.generation, "embedder": drawer.embedder, "vectors_through": through}
        async with self._db.write(durable=False) as tx:
            await tx.run(update(indexed_rooms).where(_i.room_key == drawer.room).values(place | more))
