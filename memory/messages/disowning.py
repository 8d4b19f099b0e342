"""What becomes of the memories that were learned from a message, once it is edited or deleted."""

from sqlalchemy import update

from memory.memories import rewinding, sources
from memory.memories.erasure import Erasure
from memory.model import Memory, Origin, State
from memory.store import memories as memory_rows
from memory.store import provenance
from memory.store.database import Tx, among
from memory.store.provenance import Thing
from memory.store.schema import messages
from memory.text.exchanges import is_exchange
from memory.withdrawal import learning_bar


async def disown(tx: Tx, erasure: Erasure, message: int, still_said: str = "") -> list[Memory]:
    """Erase what only a message stated and it no longer does, and bring back what it had replaced or ended.

    Returns the memories that have lost it as a source, and those that it had ended.
    """
    stated = await provenance.made_from(tx, Thing.MEMORY, Thing.MESSAGE, [message])
    keys = stated | (await provenance.sources(tx, Thing.MESSAGE, [message], Thing.MEMORY))[message]
    await memory_rows.lock(tx, [memory.shelf for memory in (await memory_rows.by_key(tx, keys)).values()])
    touched = (await memory_rows.by_key(tx, keys)).values()
    lost, ended, is_outlived = [], [], False
    for memory in touched:
        is_learned, is_in_use = memory.origin is Origin.LEARNED, memory.state is State.ACTIVE
        if is_learned and memory.key in stated and not _still_says(still_said, memory):
            lost.append(memory)
            await provenance.unlink(tx, Thing.MEMORY, memory.key, Thing.MESSAGE, [message])
            if not await sources.still_stated(tx, memory):
                await provenance.unlink(tx, Thing.MESSAGE, message, Thing.MEMORY, [memory.key])
                await erasure.unsay(tx, memory, await rewinding.before_talk(tx, memory, message) if is_in_use else None)
                continue
        elif is_learned and memory.key not in stated and (earlier := await rewinding.before_end(tx, memory, message)):
            ended.append((memory, earlier))
            continue
        is_outlived |= is_in_use
    if is_outlived:  # What took their place is still said.
        return lost
    await provenance.unlink(tx, Thing.MESSAGE, message, Thing.MEMORY, [memory.key for memory, _ in ended])
    return [*lost, *[await erasure.rewind(tx, memory, earlier) for memory, earlier in ended]]


async def read_replies_again(tx: Tx, question: int) -> None:
    """Have the outcome of an edited question learned anew, with the question as it now is."""
    made = await memory_rows.by_key(tx, await provenance.made_from(tx, Thing.MEMORY, Thing.MESSAGE, [question]))
    for memory in made.values():
        if memory.origin is Origin.LEARNED and memory.state is State.ACTIVE and is_exchange(memory.text):
            replies = among(messages.c.key, await sources.of(tx, memory) - {question})
            await tx.run(
                update(messages).where(replies, messages.c.learned, ~learning_bar.BEHIND_A_MARK).values(learned=False)
            )


def _still_says(text: str, memory: Memory) -> bool:
    """Whether the text holds the statement as a sentence of its own, and not as the start of a longer one."""
    _, found, rest = text.partition(memory.text)
    return bool(found) and (not rest.strip() or memory.text[-1] in ".!。！" or rest[0] in ".!。！\n")
