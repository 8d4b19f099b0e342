"""Finds the learned memories that say what another does in other words, and so share its fate."""

import asyncio

from sqlalchemy import select

from memory.editing.parts import parts
from memory.model import Change, Memory, Origin, Scope, Shelf, State
from memory.store import memories as rows
from memory.store.database import Tx
from memory.store.schema import memories, revisions, shelves
from memory.withdrawal.retracted import Retracted


async def learned_twins(tx: Tx, memory: Memory, *, keeping: str = "") -> list[Memory]:
    """Return those that only state a memory's facts, less any that its new text is `keeping`, and lock their shelves.

    What is overheard is learned for one group, so a public memory has twins on its owner's local shelves too.
    """
    near = memories.c.shelf == memory.shelf.key
    if memory.scope is Scope.PUBLIC:
        local = shelves.c.owner_key == memory.shelf.owner, shelves.c.group_key.is_not(None)
        near |= memories.c.shelf.in_(select(shelves.c.shelf).where(*local))
    in_use = memories.c.origin == Origin.LEARNED, memories.c.state == State.ACTIVE
    learned = await rows.where(tx, near, memories.c.key != memory.key, *in_use)
    twins = await asyncio.to_thread(_twins, memory.text, keeping, learned) if learned else []
    await rows.lock(tx, {twin.shelf for twin in twins} - {memory.shelf})
    return twins


async def was_rejected(tx: Tx, shelf: Shelf, text: str) -> bool:
    """Whether a statement only says what was rejected on a shelf, or on any other of its owner's."""
    theirs = select(shelves.c.shelf).where(shelves.c.owner_key == shelf.owner) if shelf.owner else [shelf.key]
    last_step = revisions.c.memory_key == memories.c.key, revisions.c.number == memories.c.revision
    rejection = select(revisions.c.key).where(*last_step, revisions.c.change == Change.REJECTED).exists()
    forgotten = memories.c.shelf.in_(theirs), memories.c.state == State.FORGOTTEN
    rejected = await tx.column(select(memories.c.text).where(*forgotten, rejection))
    return bool(rejected) and await asyncio.to_thread(
        lambda: any(_only_states(text, Retracted([each])) for each in rejected)
    )


def _twins(text: str, keeping: str, others: list[Memory]) -> list[Memory]:
    retracted = Retracted([text], keeping=keeping)
    return [other for other in others if _only_states(other.text, retracted)]


def _only_states(text: str, retracted: Retracted) -> bool:
    return retracted.may_be_in(text) and all(retracted.stated_in(part.whole) for part in parts(text))
