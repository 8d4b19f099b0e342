"""Rooms as rows. A change locks its room until the commit, so positions are committed in order."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, select, update

from memory.model import UNRECORDED
from memory.store.database import Prepared, Tx, among, upsert
from memory.store.schema import messages, rooms, topics


class Room(NamedTuple):
    key: int
    length: int
    version: int


_COLUMNS = rooms.c.key, rooms.c.length, rooms.c.version
_of_topic = rooms.c.key == select(topics.c.room_key).where(topics.c.key == bindparam("topic")).scalar_subquery()
_READ = Prepared(select(*_COLUMNS).where(rooms.c.key == bindparam("room")))
_LENGTHEN = Prepared(
    upsert(rooms)
    .values(address=bindparam("named"), length=bindparam("by"), version=0)
    .on_conflict_do_update(index_elements=["address"], set_={"length": rooms.c.length + bindparam("by")})
    .returning(*_COLUMNS)
)
_LENGTHEN_AROUND = Prepared(update(rooms).where(_of_topic).values(length=rooms.c.length + 1).returning(*_COLUMNS))
_OUTDATE_AROUND = Prepared(update(rooms).where(_of_topic).values(version=rooms.c.version + 1))


async def read(tx: Tx, key: int) -> Room:
    return Room(key, 0, 0) if key == UNRECORDED else Room(*await tx.first(_READ, room=key))


async def key_of(tx: Tx, address: str) -> int:
    return await tx.value(select(rooms.c.key).where(rooms.c.address == address)) or UNRECORDED


async def lengthen(tx: Tx, address: str, by: int = 1) -> Room:
    """Reserve the last positions of a room, which is made if need be."""
    return Room(*await tx.first(_LENGTHEN, named=address, by=by))


async def lengthen_around(tx: Tx, topic: int) -> Room:
    return Room(*await tx.first(_LENGTHEN_AROUND, topic=topic))


async def outdate_around(tx: Tx, topic: int) -> None:
    await tx.run(_OUTDATE_AROUND, topic=topic)


async def outdate_holding(tx: Tx, message_keys: Collection[int]) -> None:
    """Outdate every cache that may hold these messages."""
    holding = select(messages.c.room_key).where(among(messages.c.key, message_keys), messages.c.searchable)
    await tx.run(update(rooms).where(rooms.c.key.in_(holding)).values(version=rooms.c.version + 1))
