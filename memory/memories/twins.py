"""Finds the learned memories that say what another does in other words, and so share its fate."""

import asyncio

from memory.model import Memory, Origin, State
from memory.store import memories as rows
from memory.store.database import Tx
from memory.store.schema import memories
from memory.text.facts import facts
from memory.withdrawal.retracted import Retracted


async def learned_twins(tx: Tx, memory: Memory) -> list[Memory]:
    beside = memories.c.shelf == memory.shelf.key, memories.c.key != memory.key
    learned = await rows.where(tx, *beside, memories.c.origin == Origin.LEARNED, memories.c.state == State.ACTIVE)
    return await asyncio.to_thread(_twins, memory, learned) if learned else []


def _twins(memory: Memory, others: list[Memory]) -> list[Memory]:
    retracted = Retracted([memory.text])
    return [
        other
        for other in others
        if retracted.may_be_in(other.text)
        and len(retracted.stated_in(other.text)) == len(facts(other.text))
        and Retracted([other.text]).stated_in(memory.text)
    ]
