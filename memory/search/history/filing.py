"""What the keyword index and the vector index share: how far each has got in a long room, and what was edited since."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from sqlalchemy import Select, bindparam, delete, func, insert, literal, select

from memory.search.history.chroma import new_generation
from memory.store.database import Database, Prepared, Tx, among, upsert
from memory.store.placing import UNPLACED
from memory.store.schema import messages, rooms
from memory.store.search_schema import LONG, indexed_rooms, is_long, reindex_queue

BLOCK = 256
"""How many messages are filed at once, and how far an index may fall behind."""


class IndexKind(StrEnum):
    WORDS = "words"
    VECTORS = "vectors"


_m, _i, _q = messages.c, indexed_rooms.c, reindex_queue.c
_goal = rooms.c.length - LONG
_oldest = select(func.min(_m.position)).where(_m.room_key == rooms.c.key).scalar_subquery()
_LONG_ROOMS = Prepared(
    select(rooms.c.key, _goal.label("goal"), func.coalesce(_oldest, _goal).label("oldest"), *_i)
    .select_from(rooms.outerjoin(indexed_rooms))
    .where(is_long, ~UNPLACED.correlate(None).exists())  # An index is filled from the oldest on.
)
_NEXT = Prepared(
    select(_m.key, _m.room_key, _m.position, _m.text, _m.embedder, _m.vector)
    .where(_m.room_key == bindparam("room"), _m.searchable)
    .where(_m.position > bindparam("after"), _m.position <= bindparam("goal"))
    .order_by(_m.position)
    .limit(BLOCK)
)


async def long_rooms(db: Database) -> Sequence[Any]:
    """Each one's row of `indexed_rooms`, made if need be, and the positions to index: from `oldest` to `goal`."""
    found = await db.reader.all(_LONG_ROOMS)
    if not (new := [row.key for row in found if row.room_key is None]):
        return found
    async with db.write(durable=False) as tx:
        generation = await tx.value(select(func.max(_i.generation))) or new_generation()
        start = {"words_through": 0, "vectors_through": 0, "generation": generation, "embedder": "", "by_signs": False}
        await tx.many(upsert(indexed_rooms).on_conflict_do_nothing(), [{"room_key": key, **start} for key in new])
    return [row for row in await db.reader.all(_LONG_ROOMS) if row.room_key is not None]


async def next_block(db: Database, room: int, after: int, goal: int) -> tuple[Sequence[Any], int]:
    """Some searchable messages past the position `after`, and the position up to which that is all of them."""
    rows = await db.reader.all(_NEXT, room=room, after=after, goal=goal)
    return rows, rows[-1].position if len(rows) == BLOCK else goal


async def queue(tx: Tx, message_keys: Sequence[int]) -> None:
    """Have these messages filed again if they are old enough to be filed. Deleting one takes it off the queue."""
    for part in IndexKind:
        filed = select(_m.key, literal(part.value)).join(rooms, rooms.c.key == _m.room_key)
        filed = filed.where(among(_m.key, message_keys), _m.position <= rooms.c.length - LONG)
        await tx.run(insert(reindex_queue).from_select(["message_key", "part"], filed))


def queued(part: IndexKind) -> Select[*tuple[Any, ...]]:
    columns = (_q.key.label("ticket"), _m.key, _m.room_key, _m.position, _m.text, _m.vector, _m.searchable)
    return select(*columns).select_from(reindex_queue.join(messages)).where(_q.part == part.value).limit(BLOCK)


async def dequeue(tx: Tx, rows: Sequence[Any]) -> None:
    await tx.run(delete(reindex_queue).where(among(_q.key, [row.ticket for row in rows])))
