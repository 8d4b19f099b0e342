"""The inbox: events are committed here before they are acknowledged, and leave it as they take effect."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from sqlalchemy import ColumnElement, Text, bindparam, delete, func, insert, select, update

from memory.store.database import Database, Prepared, Tx, upsert
from memory.store.deliveries import digest
from memory.store.memories import moment
from memory.store.schema import deliveries, inbox

BATCH = 32


def _starts(prefix: str) -> ColumnElement[bool]:
    """A prefix condition that is case-sensitive, unlike LIKE on SQLite."""
    return func.substr(inbox.c.lane, 1, len(prefix), type_=Text) == prefix


_FIRST_TIME = Prepared(
    upsert(deliveries)
    .values(digest=bindparam("of"), at=bindparam("now"))
    .on_conflict_do_nothing()
    .returning(deliveries.c.at)
)
_ADD = Prepared(
    insert(inbox)
    .values(lane=bindparam("into"), payload=bindparam("event"), at=bindparam("now"), sender=bindparam("by"))
    .returning(inbox.c.key)
)
_NEXT = Prepared(
    select(inbox.c.key, inbox.c.payload, inbox.c.at, inbox.c.message_key)
    .where(inbox.c.lane == bindparam("of"))
    .order_by(inbox.c.key)
    .limit(BATCH)
)
_RECORDED = Prepared(update(inbox).where(inbox.c.key == bindparam("event")).values(message_key=bindparam("message")))
_DONE = Prepared(delete(inbox).where(inbox.c.key == bindparam("event")))


@dataclass(frozen=True, slots=True)
class InboxEntry:
    key: int
    payload: str
    at: datetime
    message: int | None
    """The message that it was recorded as, if an earlier attempt got that far."""
    early_edit: int | None = None
    """The message under which an edit waits for it, once the pipeline has found one."""


@dataclass(slots=True, eq=False)
class _Arrival:
    lane: str
    delivery: str | None
    payload: str
    at: datetime
    sender: str | None
    key: int | None = None


async def _add(tx: Tx, arrival: _Arrival) -> int | None:
    now = arrival.at.timestamp()
    if arrival.delivery is not None and await tx.first(_FIRST_TIME, of=digest(arrival.delivery), now=now) is None:
        return None
    key: int = await tx.value(_ADD, into=arrival.lane, event=arrival.payload, now=now, by=arrival.sender)
    return key


async def recorded(tx: Tx, event: int | None, message: int) -> None:
    if event is not None:
        await tx.run(_RECORDED, event=event, message=message)


async def done(tx: Tx, event: int | None) -> None:
    """Remove an event, in the transaction that applies it, so that it is never applied twice."""
    if event is not None:
        await tx.run(_DONE, event=event)


class Inbox:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._turn = asyncio.Lock()
        self._arrivals: dict[_Arrival, None] = {}

    async def accept(
        self, lane: str, delivery: str | None, payload: str, now: datetime, sender: str | None = None
    ) -> int | None:
        """Commit an event and return its number, or None if one with this `delivery` id was accepted before.

        Events that come while another is being committed share the next commit, and so its sync.
        """
        arrival = _Arrival(lane, delivery, payload, now, sender)
        self._arrivals[arrival] = None
        try:
            async with self._turn:
                if arrival in self._arrivals:
                    await self._commit(list(islice(self._arrivals, BATCH)))
        finally:
            self._arrivals.pop(arrival, None)
        return arrival.key

    async def _commit(self, arrivals: list[_Arrival]) -> None:
        """Commit the waiting events together. If this fails, each of the others retries in its own turn."""
        async with self._db.write(alone=False) as tx:
            keys = [await _add(tx, arrival) for arrival in arrivals]
        for arrival, key in zip(arrivals, keys, strict=True):
            arrival.key = key
            self._arrivals.pop(arrival, None)

    async def waiting(self, lane: str) -> list[InboxEntry]:
        """The oldest few events of a lane, in order."""
        rows = await self._db.reader.all(_NEXT, of=lane)
        return [InboxEntry(row.key, row.payload, moment(row.at), row.message_key) for row in rows]

    async def finish(self, event: int) -> None:
        async with self._db.write(durable=False, alone=False) as tx:
            await done(tx, event)

    async def discard(self, prefix: str, *, sender: str | None = None) -> None:
        """Drop the events of the lanes whose names start so: all, or those of one sender."""
        dropping = delete(inbox).where(_starts(prefix))
        async with self._db.write() as tx:
            await tx.run(dropping if sender is None else dropping.where(inbox.c.sender == sender))

    async def backlog(self) -> dict[str, int]:
        """How many events wait in each lane."""
        rows = await self._db.reader.all(select(inbox.c.lane, func.count()).group_by(inbox.c.lane))
        return dict(rows)
