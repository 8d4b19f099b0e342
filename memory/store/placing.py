"""Gives the messages of an upgraded store their places in their rooms. The queue is an empty `room_key`.

The migration reserves a position for each, and places only the latest. The rest are placed here, from the newest back,
and a search finds each once it has its place.
"""

from sqlalchemy import bindparam, func, select, update

from memory.store.database import Database, Prepared, among
from memory.store.schema import messages, rooms, topics

_BATCH = 1_000

_m = messages.c
UNPLACED = select(_m.key).where(_m.room_key.is_(None))
# By the room too, or PostgreSQL would not read its index of rooms and times in order.
_latest = UNPLACED.order_by(_m.room_key.desc(), _m.at.desc(), _m.key.desc()).limit(_BATCH)
_room = select(topics.c.room_key).where(topics.c.key == _m.topic_key).scalar_subquery()
_NEXT = Prepared(_latest.add_columns(_room.label("room")))
_lowest = select(func.min(_m.position)).where(_m.room_key == rooms.c.key).scalar_subquery()
_PLACE = update(messages).where(_m.key == bindparam("message"))


async def place_waiting(db: Database) -> bool:
    """Place one batch, and say whether there was one."""
    if not (batch := await db.reader.all(_NEXT)):
        return False
    theirs = among(rooms.c.key, {row.room for row in batch})
    async with db.write(durable=False) as tx:
        await tx.run(update(rooms).where(theirs).values(version=rooms.c.version + 1))
        lowest = dict(await tx.all(select(rooms.c.key, func.coalesce(_lowest, rooms.c.length + 1)).where(theirs)))
        places = []
        for key, room in await tx.all(_NEXT):  # Again, since another process may have had the rooms locked.
            if room in lowest:
                lowest[room] -= 1
                places.append({"message": key, "room_key": room, "position": lowest[room]})
        await tx.many(_PLACE, sorted(places, key=lambda place: place["message"]))
    return True
