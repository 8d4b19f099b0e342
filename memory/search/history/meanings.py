"""Keeps Chroma in step with the vectors of long rooms in SQL, from which it can be made again at any time.

A store that outgrows Chroma is searched by its vectors' signs instead.
"""

import asyncio
from collections.abc import Sequence
from typing import Any

import numpy as np
import structlog
from sqlalchemy import bindparam, select, update

from memory.embedding.embedder import Vectors, VectorsDown
from memory.embedding.vectors import unpack, unpack_all
from memory.search.history.chroma import Chroma, CollectionId, IndexLost, new_generation
from memory.search.history.filing import BLOCK, IndexKind, dequeue, long_rooms, next_block, queued
from memory.search.history.signs import SignIndex
from memory.store import jobs
from memory.store.database import Database, Prepared, among
from memory.store.schema import messages
from memory.store.search_schema import indexed_rooms

log = structlog.get_logger()

MOST_IN_CHROMA = 2**17
"""Messages, in all rooms together. They take about 260 MB there."""
_PROPOSED = 128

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


def _is_large(rooms: Sequence[Any]) -> bool:
    return sum(max(room.goal - room.oldest, 0) for room in rooms) > MOST_IN_CHROMA


class VectorIndex:
    def __init__(self, db: Database, chroma: Chroma) -> None:
        self._db = db
        self._chroma = chroma
        self._busy = asyncio.Lock()
        self._seen: set[CollectionId] = set()
        self._lost: set[CollectionId] = set()
        self._signs: dict[int, SignIndex] = {}

    async def find(self, room: int, embedder: str, vector: Vectors, limit: int) -> list[int]:
        """The positions of the nearest messages, or none while Chroma fails: keywords carry on without it."""
        state = await self._db.reader.first(_STATE, room=room)
        if state is None or not state.vectors_through or state.embedder != embedder:
            return []
        proposed = await self._proposed(state, vector, max(limit, _PROPOSED))
        read = await self._db.reader.all(_VECTORS, room=room, positions=proposed)
        if not (rows := [row for row in read if row.embedder == embedder]):
            return []
        cosines = unpack_all([row.vector for row in rows]) @ vector
        return [rows[row].position for row in np.argsort(-cosines)[:limit]]

    async def file(self, rooms: Sequence[Any], embedder: str) -> bool:
        """File or repair one batch, and say whether there was one. It stands aside for a rebuild."""
        if not rooms or self._busy.locked():
            return False
        async with self._busy, self._db.hold(_FILING):
            rooms = await long_rooms(self._db)  # Read again, since another process may have held the lock.
            if await self._leave_chroma(rooms):
                return True
            for room in rooms:
                if await self._repair(room, embedder) or await self._advance(room):
                    return True
            return await self._file_edited(embedder)

    async def rebuild(self, embedder: str) -> None:
        """Copy each room into a new generation and switch to it; then drop the rest, an unfinished copy included."""
        async with self._busy, self._db.hold(_REBUILDING):
            generation, rooms = new_generation(), await long_rooms(self._db)
            by_signs = _is_large(rooms)
            for room in rooms:
                drawer = CollectionId(generation, room.key, embedder)
                through = room.vectors_through if room.embedder == embedder else 0
                if not by_signs:
                    through = await self._copy(drawer, through)
                async with self._db.hold(_FILING):
                    await self._record(drawer, through, by_signs=by_signs)
            self._signs.clear()
            async with self._db.hold(_FILING):
                await self._chroma.keep_only(
                    {_drawer(room) for room in await long_rooms(self._db) if not room.by_signs}
                )

    async def _proposed(self, state: Any, vector: Vectors, limit: int) -> list[int]:
        drawer = _drawer(state)
        if state.by_signs:
            if drawer.room not in self._signs or self._signs[drawer.room].drawer != drawer:
                self._signs[drawer.room] = SignIndex(self._db, drawer)
            return await self._signs[drawer.room].nearest(vector, limit, state.vectors_through)
        try:
            return await self._chroma.nearest(drawer, vector, limit)
        except VectorsDown as down:
            log.warning("older messages are searched by keyword only", room=drawer.room, reason=str(down))
            if isinstance(down, IndexLost):
                self._lost.add(drawer)
            return []

    async def _leave_chroma(self, rooms: Sequence[Any]) -> bool:
        """Once the store has outgrown Chroma, search by signs, and have a rebuild drop what is there."""
        if not (_is_large(rooms) and (outgrown := [room for room in rooms if not room.by_signs])):
            return False
        async with self._db.write(durable=False) as tx:
            await tx.run(update(indexed_rooms).values(by_signs=True))
            if any(room.vectors_through for room in outgrown):
                await jobs.ask(tx, jobs.REBUILD_VECTORS)
        return True

    async def _repair(self, room: Any, embedder: str) -> bool:
        """Start a room over if its collection is lost, or is another model's."""
        drawer = _drawer(room)
        if room.vectors_through and not room.by_signs and drawer not in self._seen:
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
        if room.by_signs:
            filed = True  # Each process reads them when it needs them.
        elif room.vectors_through:
            filed = await self._add(drawer, rows)
        elif not (filed := await self._begin(drawer, rows)):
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
                if not state.by_signs:
                    await self._add(_drawer(state), [row for row in filed if row.searchable])
                elif (signs := self._signs.get(room)) and signs.drawer.embedder == embedder:
                    await signs.add(filed)  # Other processes follow with the rebuild that an edit asks for.
        async with self._db.write(durable=False) as tx:
            await dequeue(tx, edited)
        return True

    async def _copy(self, drawer: CollectionId, goal: int) -> int:
        """Returns how far the copy goes. A message with no vector just now was edited, so it is in the queue."""
        through, begun = 0, False
        while through < goal:
            rows, through = await next_block(self._db, drawer.room, through, goal)
            rows = [row for row in rows if row.embedder == drawer.embedder]
            if begun:
                await self._put(drawer, rows)
            else:
                begun = await self._begin(drawer, rows)
        return goal if begun else 0

    async def _begin(self, drawer: CollectionId, rows: Sequence[Any]) -> bool:
        """Make the collection, unless there is nothing to put in it."""
        if rows:
            await self._chroma.create(drawer, len(unpack(rows[0].vector)))
            await self._put(drawer, rows)
        return bool(rows)

    async def _add(self, drawer: CollectionId, rows: Sequence[Any]) -> bool:
        """Add to a collection that should be there, and note it for repair if it is not."""
        try:
            await self._put(drawer, rows)
        except IndexLost:
            self._lost.add(drawer)
            return False
        return True

    async def _put(self, drawer: CollectionId, rows: Sequence[Any]) -> None:
        if rows:
            await self._chroma.put(drawer, [row.position for row in rows], unpack_all([row.vector for row in rows]))

    async def _record(self, drawer: CollectionId, through: int, **more: bool) -> None:
        place = {"generation": drawer.generation, "embedder": drawer.embedder, "vectors_through": through}
        async with self._db.write(durable=False) as tx:
            await tx.run(update(indexed_rooms).where(_i.room_key == drawer.room).values(place | more))
