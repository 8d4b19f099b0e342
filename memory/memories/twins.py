"""Finds the learned memories that say what another does in other words, and so share its fate."""

import asyncio

from sqlalchemy import select

from memory.editing.parts import parts
from memory.model import Memory, Origin, Scope, State
from memory.store import memories as rows
from memory.store.database import Tx
from memory.store.schema import memories, shelves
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


def _twins(text: str, keeping: str, others: list[Memory]) -> list[Memory]:
    retracted = Retracted([text], keeping=keeping)
    likely = (other for other in others if retracted.may_be_in(other.text))
    return [other for other in likely if all(retracted.stated_in(part.whole) for part in parts(other.text))]
