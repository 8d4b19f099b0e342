"""The readings of a group's earlier history that are under way. Any process can take one up where it was left."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import delete, select, update

from memory.store.database import Database, upsert
from memory.store.schema import backfills, groups

LEASE = timedelta(minutes=1)


@dataclass(frozen=True, slots=True)
class Backfill:
    group_key: int
    since: float
    """With the group, it tells this reading from one that was stopped."""
    locale: str
    position: str = ""
    taken: int = 0
    failures: int = 0
    notice: str | None = None
    """The handle of the message that shows its progress."""


class Backfills:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def begin(self, backfill: Backfill) -> bool:
        """False if one is under way in that group."""
        adding = upsert(backfills).values(due_at=0.0, **asdict(backfill)).on_conflict_do_nothing()
        async with self._db.write() as tx:
            return await tx.first(adding.returning(backfills.c.group_key)) is not None

    async def under_way(self, group: int) -> Backfill | None:
        return _backfill(await self._db.reader.first(select(backfills).where(backfills.c.group_key == group)))

    async def claim(self, platforms: Collection[str], now: datetime) -> Backfill | None:
        """Take the reading that has waited longest, for the time of a lease."""
        # A time more than a day ahead was set before the clock jumped back.
        due = (backfills.c.due_at <= now.timestamp()) | (backfills.c.due_at > (now + timedelta(days=1)).timestamp())
        waiting = select(backfills.c.group_key).join(groups).where(due, groups.c.platform.in_(platforms))
        if (key := await self._db.reader.value(waiting.order_by(backfills.c.due_at).limit(1))) is None:
            return None
        taking = update(backfills).where(backfills.c.group_key == key, due).values(due_at=(now + LEASE).timestamp())
        async with self._db.write(durable=False, alone=False) as tx:
            return _backfill(await tx.first(taking.returning(backfills)))

    async def save(self, backfill: Backfill, due: datetime) -> None:
        same = backfills.c.group_key == backfill.group_key, backfills.c.since == backfill.since
        async with self._db.write(durable=False) as tx:
            await tx.run(update(backfills).where(*same).values(due_at=due.timestamp(), **asdict(backfill)))

    async def end(self, group: int) -> Backfill | None:
        """Remove a group's reading, and return it. Of two callers at once, only one gets it."""
        async with self._db.write() as tx:
            return _backfill(
                await tx.first(delete(backfills).where(backfills.c.group_key == group).returning(backfills))
            )


def _backfill(row: Any) -> Backfill | None:
    return row and Backfill(row.group_key, row.since, row.locale, row.position, row.taken, row.failures, row.notice)
