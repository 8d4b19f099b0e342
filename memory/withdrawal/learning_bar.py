"""Keeps learning from bringing back what was withdrawn.

Each withdrawal leaves a mark for its person or group: the time, and the last message stored. No message up to the mark
is read for them again, and no older one that arrives later. That holds in any words and any language, and needs no
trace of what was taken back. A message that still waits for its first reading keeps it, unless it touches on the fact.
"""

import asyncio
from collections.abc import Callable
from datetime import datetime

from sqlalchemy import ColumnElement, Text, cast, exists, func, select, update

from memory.model import Scope, Shelf
from memory.store.database import Tx, among, upsert
from memory.store.schema import messages, topics, withdrawals
from memory.withdrawal.finding import groups_of, in_group
from memory.withdrawal.retracted import Retracted

_WAITING = messages.c.learned == False  # noqa: E712 (SQLite uses the index for `= 0` only)
_MARK_OF_MESSAGE = withdrawals.c.holder.in_(
    [
        "person:" + cast(messages.c.author_key, Text),
        "group:"
        + select(cast(topics.c.group_key, Text))
        .where(topics.c.key == messages.c.topic_key)
        .correlate(messages)
        .scalar_subquery(),
    ]
)
BEHIND_A_MARK: ColumnElement[bool] = exists().where(_MARK_OF_MESSAGE, messages.c.key <= withdrawals.c.message_key)
"""A condition on messages: that its author or its group has withdrawn something since it was stored."""


def holder(shelf: Shelf) -> str:
    """A person's shelves count as one, so that what they took back from one is not learned onto another."""
    if shelf.workspace:
        return shelf.key
    return f"person:{shelf.owner}" if shelf.owner else f"group:{shelf.group}"


def wordless(shelf: Shelf) -> str:
    """The name of a holder's last withdrawal whose words are gone, so that no message can be compared with it."""
    return f"wordless {holder(shelf)}"


async def note_time(tx: Tx, shelf: Shelf, at: datetime, name: Callable[[Shelf], str] = holder) -> None:
    """Move a holder's time forward, and never back."""
    later = withdrawals.c.at < at.timestamp()
    for barred in await _learned_onto(tx, shelf):
        noting = upsert(withdrawals).values(holder=name(barred), at=at.timestamp(), message_key=0)
        await tx.run(noting.on_conflict_do_update(index_elements=["holder"], set_={"at": at.timestamp()}, where=later))


async def mark(tx: Tx, shelf: Shelf, now: datetime, retracted: Retracted | None = None) -> None:
    """Record a withdrawal. Without `retracted`, to say what it was of, no waiting message is spared."""
    for barred in await _learned_onto(tx, shelf):
        await _mark(tx, barred, now, retracted)


async def _learned_onto(tx: Tx, shelf: Shelf) -> list[Shelf]:
    """A workspace's mark is put on each of its groups too, which could otherwise learn what it has taken back."""
    if shelf.workspace is None:
        return [shelf]
    return [shelf, *(Shelf(Scope.GROUP, None, key) for key in await tx.column(groups_of(shelf)))]


async def _mark(tx: Tx, shelf: Shelf, now: datetime, retracted: Retracted | None) -> None:
    earlier = await tx.first(select(withdrawals).where(withdrawals.c.holder == holder(shelf)))
    theirs = messages.c.author_key + 0 == shelf.owner if shelf.owner else in_group(shelf.group)
    waiting = await tx.all(select(messages.c.key, messages.c.at, messages.c.text).where(_WAITING, theirs))

    def barred() -> list[int]:
        return [
            key
            for key, at, text in waiting
            if (earlier and key > earlier.message_key and at < earlier.at)
            or retracted is None
            or retracted.is_touched_by(text)
        ]

    if waiting:
        await tx.run(
            update(messages).where(among(messages.c.key, await asyncio.to_thread(barred))).values(learned=None)
        )
    last = await tx.value(select(func.max(messages.c.key))) or 0
    values = {"at": now.timestamp(), "message_key": max(last, earlier.message_key if earlier else 0)}
    marking = upsert(withdrawals).values(holder=holder(shelf), **values)
    await tx.run(marking.on_conflict_do_update(index_elements=["holder"], set_=values))


async def covers(tx: Tx, message_key: int) -> bool:
    return await tx.first(select(messages.c.key).where(messages.c.key == message_key, BEHIND_A_MARK)) is not None


async def bars(tx: Tx, shelf: Shelf, message_key: int, sent: datetime) -> bool:
    """Whether nothing may be learned onto a shelf from a message."""
    last = await tx.first(select(withdrawals).where(withdrawals.c.holder == holder(shelf)))
    if last is None:
        return False
    if message_key > last.message_key:
        return bool(sent.timestamp() < last.at)
    return await tx.first(select(messages.c.key).where(messages.c.key == message_key, _WAITING)) is None
