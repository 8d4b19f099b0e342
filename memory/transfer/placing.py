"""Where old messages go in a topic that may have newer ones.

A topic's order is its messages' numbers, and its recent window is the last few numbers. Imported messages go after the
last message that is older than the first of them, and always below the window. Whatever follows is renumbered to make
room, once for all that are expected.
"""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, func, select, update

from memory.store import jobs, provenance, rooms
from memory.store.database import Database, Tx
from memory.store.provenance import Thing
from memory.store.schema import messages, summaries, topics
from memory.withdrawal.withdrawal import SUMMARIZE

_MOVED_AT_ONCE = 2_000

_m = messages.c


@dataclass(slots=True)
class Slot:
    """The next imported message of a topic is numbered one past `after`."""

    topic: int
    after: int


async def find_slot(tx: Tx, topic: int, first_at: datetime, window: int) -> Slot:
    length = select(topics.c.length).where(topics.c.key == topic).scalar_subquery()
    older = select(_m.number).where(_m.topic_key == topic, _m.number <= length - window)
    older = older.where(_m.at + 0 <= first_at.timestamp())  # Not by the index of times, which spans all topics.
    return Slot(topic, await tx.value(older.order_by(_m.number.desc()).limit(1)) or 0)


async def claim(tx: Tx, slot: Slot, count: int, window: int) -> bool:
    """Lock the topic, and say whether so many numbers are free. With nothing after the slot, the topic just grows."""
    here = topics.c.key == slot.topic
    length = await tx.value(select(topics.c.length).where(here).with_for_update())
    following = await _following(tx, slot)
    if following is not None:
        await _outdate_summaries(tx, slot.topic, slot.after + 1)
        return slot.after + count <= min(following - 1, length - window)
    # Numbers whose messages have gone may be summarized, so they are not used again.
    slot.after = max(slot.after, length - window)
    await tx.run(update(topics).where(here).values(length=slot.after + count + window))
    return True


async def make_room(db: Database, slot: Slot, count: int, window: int) -> None:
    """Move what follows the slot up. The highest go first, so that the order holds after every transaction."""
    async with db.write(durable=False) as tx:
        here = topics.c.key == slot.topic
        length = await tx.value(select(topics.c.length).where(here).with_for_update())
        by = slot.after + count - min((await _following(tx, slot) or length + 1) - 1, length - window)
        if by <= 0:
            return
        await tx.run(update(topics).where(here).values(length=length + by))
        top = await _move(tx, slot, length, by)
    while top > slot.after:
        async with db.write(durable=False) as tx:
            top = await _move(tx, slot, top, by)


async def _following(tx: Tx, slot: Slot) -> int | None:
    number: int | None = await tx.value(
        select(func.min(_m.number)).where(_m.topic_key == slot.topic, _m.number > slot.after)
    )
    return number


async def _move(tx: Tx, slot: Slot, top: int, by: int) -> int:
    """Renumber one stretch that ends at `top`, and return the number below it."""
    floor, here = max(slot.after, top - _MOVED_AT_ONCE), _m.topic_key == slot.topic
    await rooms.outdate_around(tx, slot.topic)
    # By way of negative numbers, since uniqueness is checked row by row.
    await tx.run(update(messages).where(here, _m.number.between(floor + 1, top)).values(number=-_m.number))
    await tx.run(update(messages).where(here, _m.number < 0).values(number=by - _m.number))
    await _outdate_summaries(tx, slot.topic, floor + 1)
    return floor


async def _outdate_summaries(tx: Tx, topic: int, first: int) -> None:
    """Have the summaries from message `first` on written again, since their numbers have moved."""
    outdated = delete(summaries).where(summaries.c.topic_key == topic, summaries.c.last >= first)
    if keys := await tx.column(outdated.returning(summaries.c.key)):
        await provenance.drop(tx, Thing.SUMMARY, keys)
        await jobs.ask(tx, SUMMARIZE, topic)
