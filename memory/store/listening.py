"""How far each group has been heard, so that what was said while the bot was away can be read, and nothing else."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import delete, select, update

from memory.model import Role
from memory.store.database import Database, among, upsert
from memory.store.memories import moment
from memory.store.schema import groups, listening, messages, topics

_OUT_OF_ORDER = timedelta(minutes=10)
"""A message can be lost though one sent this much later has arrived."""

_ROOM = select(topics.c.room_key).where(topics.c.group_key == listening.c.group_key).correlate(listening).limit(1)
_LAST_TALK = (
    select(messages.c.at)
    .where(messages.c.room_key == _ROOM.scalar_subquery(), messages.c.role == Role.TALK.value)
    .order_by(messages.c.at.desc())
    .limit(1)
)


class Listening:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def begin(self, group: int, now: datetime) -> None:
        """Record that a group is heard from now on, unless it already was."""
        async with self._db.write(durable=False, alone=False) as tx:
            await tx.run(upsert(listening).values(group_key=group, heard_at=now.timestamp()).on_conflict_do_nothing())

    async def end(self, keys: Collection[int]) -> None:
        async with self._db.write() as tx:
            await tx.run(delete(listening).where(among(listening.c.group_key, keys)))

    async def groups(self, platform: str) -> list[int]:
        heard = select(listening.c.group_key).join(groups).where(groups.c.platform == platform)
        return list(await self._db.reader.column(heard))

    async def open_gaps(self, keys: Collection[int], now: datetime) -> dict[int, datetime]:
        """Record from when each group may have been missed, and return that. A gap that is still open keeps its start."""
        known = select(listening, _LAST_TALK.scalar_subquery().label("last")).where(among(listening.c.group_key, keys))
        gaps = {}
        async with self._db.write() as tx:
            for row in await tx.all(known):
                last = min(row.last or 0, now.timestamp()) - _OUT_OF_ORDER.total_seconds()
                gaps[row.group_key] = since = row.missed_since or max(row.heard_at, last)
                await tx.run(update(listening).where(listening.c.group_key == row.group_key).values(missed_since=since))
        return {key: moment(since) for key, since in gaps.items()}

    async def close_gap(self, group: int, until: datetime) -> None:
        closed = {"heard_at": until.timestamp(), "missed_since": None}
        async with self._db.write(durable=False) as tx:
            await tx.run(update(listening).where(listening.c.group_key == group).values(closed))
