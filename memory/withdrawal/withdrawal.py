"""Withholding messages, and dropping what was built on them."""

from collections.abc import Collection

from sqlalchemy import delete, select, update

from memory.model import Memory, Role
from memory.store import jobs, provenance, rooms
from memory.store.database import Tx, among
from memory.store.provenance import Thing
from memory.store.schema import messages, set_aside, summaries

SUMMARIZE = "summarize"
"""The job that brings a topic's summaries up to date."""


async def withhold_showings(tx: Tx, memory: Memory) -> None:
    """Withhold only the commands and replies that held a memory, and leave people's ordinary talk."""
    await withhold_messages(tx, await linked_messages(tx, [memory.key], talk=False))


async def withhold_messages(tx: Tx, keys: Collection[int]) -> None:
    """Withhold messages for good, with all that was made from them."""
    keys = await provenance.descendants(tx, Thing.MESSAGE, keys)
    await tx.run(delete(set_aside).where(among(set_aside.c.message_key, keys)))
    await hide(tx, keys)


async def hide(tx: Tx, keys: Collection[int]) -> None:
    """Take just these messages out of windows, searches, summaries and learning."""
    await touch_topics(tx, keys)
    hidden = {"withheld": True, "searchable": False, "learned": None}
    await tx.run(update(messages).where(among(messages.c.key, keys)).values(hidden))


async def linked_messages(tx: Tx, memory_keys: Collection[int], *, talk: bool = True) -> set[int]:
    stated = await provenance.sources(tx, Thing.MEMORY, memory_keys, Thing.MESSAGE)
    keys = (await provenance.made_from(tx, Thing.MESSAGE, Thing.MEMORY, memory_keys)).union(*stated.values())
    if talk:
        return keys
    return set(await tx.column(select(messages.c.key).where(among(messages.c.key, keys), messages.c.role != Role.TALK)))


async def unlink_messages(tx: Tx, memory_keys: Collection[int], keys: Collection[int]) -> None:
    """Part messages from memories that they no longer hold."""
    for memory in memory_keys if keys else ():
        await provenance.unlink(tx, Thing.MEMORY, memory, Thing.MESSAGE, keys)
    for key in keys:
        await provenance.unlink(tx, Thing.MESSAGE, key, Thing.MEMORY, memory_keys)


async def touch_topics(tx: Tx, keys: Collection[int]) -> None:
    """Outdate what was built on messages that are about to change: their rooms' caches, and their summaries."""
    await rooms.outdate_holding(tx, keys)
    await drop_summaries(tx, await provenance.made_from(tx, Thing.SUMMARY, Thing.MESSAGE, keys))


async def drop_summaries(tx: Tx, keys: Collection[int]) -> None:
    """Delete summaries and those made from them, and have them written again."""
    if outdated := await provenance.descendants(tx, Thing.SUMMARY, keys):
        await provenance.drop(tx, Thing.SUMMARY, outdated)
        dropping = delete(summaries).where(among(summaries.c.key, outdated)).returning(summaries.c.topic_key)
        for topic in set(await tx.column(dropping)):
            await jobs.ask(tx, SUMMARIZE, topic)
