"""Keeps a memory restorable for its full time, though it was forgotten while the clock was far behind."""

from datetime import datetime

from sqlalchemy import delete, insert, select, update

from memory.model import Shelf, State
from memory.store import memories as rows
from memory.store.database import Database
from memory.store.schema import clock_readings, memories
from memory.upkeep.clock_watch import ClockReadings

_FAR_SECONDS = 24 * 3_600
_BETWEEN_SWEEPS = 3_600
_SETBACK = clock_readings.c.name.in_(("fell_from", "fell_to"))


async def follow(db: Database, now: datetime) -> None:
    """Note that the clock has fallen. Once it leaps back, what was forgotten meanwhile counts from then.

    Call it with the trusted time, before that is saved.
    """
    if (last := await ClockReadings.load(db)) is None:
        return
    time = now.timestamp()
    noted = dict(await db.reader.all(select(clock_readings.c.name, clock_readings.c.at).where(_SETBACK)))
    if time < last.trusted - _FAR_SECONDS:
        fall = {"fell_from": noted.get("fell_from", last.trusted), "fell_to": min(time, noted.get("fell_to", time))}
        async with db.write() as tx:
            await tx.run(delete(clock_readings).where(_SETBACK))
            await tx.many(insert(clock_readings), [{"name": name, "at": at} for name, at in fall.items()])
    elif noted and time >= noted["fell_from"]:
        meanwhile = (
            memories.c.state == State.FORGOTTEN,
            memories.c.changed_at.between(noted["fell_to"] - _BETWEEN_SWEEPS, last.trusted + _BETWEEN_SWEEPS),
        )
        async with db.write() as tx:
            await tx.run(delete(clock_readings).where(_SETBACK))
            if time - last.trusted > _FAR_SECONDS:  # Otherwise it has caught up by itself, and was right to fall.
                shelves = await tx.column(select(memories.c.shelf).where(*meanwhile))
                await rows.lock(tx, [Shelf.parse(shelf) for shelf in shelves])
                await tx.run(update(memories).where(*meanwhile).values(changed_at=time))
