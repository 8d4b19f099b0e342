"""What a memory was before a message changed it, and putting that back once the message no longer stands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import delete, select, update

from memory.memories import copies
from memory.memories.transaction import Changes
from memory.model import Change, Memory, Role, State
from memory.store import memories as rows
from memory.store import provenance
from memory.store.database import Tx, among
from memory.store.provenance import Thing
from memory.store.schema import memories, messages, revisions
from memory.text.exchanges import sides
from memory.text.normalize import fingerprint, plain
from memory.text.signatures import signature_start, unsigned
from memory.withdrawal import withdrawal


@dataclass(frozen=True, slots=True)
class EarlierState:
    revision: int
    fields: dict[str, Any]
    sources: Sequence[int] = ()
    """The talk that stated it."""


async def before_talk(tx: Tx, memory: Memory, message: int) -> EarlierState | None:
    """What a learned memory was before a message, unless it has changed again or its words have been forgotten."""
    history, talk = await _history(tx, memory), await _talk(tx, memory)
    if len(history) < 2 or history[0].change not in (Change.UPDATED, Change.ARCHIVED) or history[0].batch:
        return None
    if any(row.key > message for row in talk):
        return None
    stated = sides(history[1].text)
    former = [r for r in talk if r.key != message and not r.withheld and any(side in r.text for side in stated)]
    if not all(any(side in row.text for row in former) for side in stated):
        return None
    return await _if_free(tx, memory, history[1], min(row.at for row in former), former)


async def before_end(tx: Tx, memory: Memory, message: int) -> EarlierState | None:
    """Like `before_talk`, for one that the message archived or cut a fact from, and did not merely bring up."""
    earlier = await before_talk(tx, memory, message)
    if earlier is None or memory.state is State.ARCHIVED:
        return earlier
    return earlier if {row.key for row in await _talk(tx, memory)} <= {message, *earlier.sources} else None


async def before_copy(tx: Tx, memory: Memory) -> EarlierState | None:
    """What a memory said before a copy of a message replaced that."""
    words = plain(unsigned(memory.text))
    step = next((step for step in await _history(tx, memory) if words not in plain(step.text)), None)
    if step is None or memory.state is not State.ACTIVE:
        return None
    former = [row for row in await _talk(tx, memory) if plain(unsigned(step.text)) in plain(row.text or row.quote)]
    if signature_start(step.text) is not None and not former:  # Another copy, whose original can no longer be followed.
        return None
    return await _if_free(tx, memory, step, step.at, former)


async def displaced_by(tx: Tx, copy: Memory) -> list[Memory]:
    """The other memories that gave way to a copy, as it was saved or moved, and have not been changed since."""
    words, found = plain(unsigned(copy.text)), []
    for step in await _history(tx, copy) if copy.state is State.ACTIVE else ():
        if words in plain(step.text):
            at_once = (
                revisions.c.shelf == step.shelf,
                revisions.c.at == step.at,
                revisions.c.actor_key == step.actor_key,
            )
            last = select(revisions.c.number).where(revisions.c.memory_key == memories.c.key, *at_once)
            merged = memories.c.revision.in_(last.where(revisions.c.change == Change.MERGED))
            found += await rows.where(tx, memories.c.shelf == step.shelf, memories.c.state == State.FORGOTTEN, merged)
    return list(dict.fromkeys(found))


async def before_giving_way(tx: Tx, memory: Memory) -> EarlierState | None:
    _, *steps = await _history(tx, memory)
    return await _if_free(tx, memory, steps[0], steps[0].at, ()) if steps else None


async def step_back(changes: Changes, memory: Memory, earlier: EarlierState, **fields: Any) -> Memory:
    """Give a memory its earlier statement and sources, as one more change."""
    change = Change.UPDATED if memory.state is State.ACTIVE else Change.RESTORED
    memory = await changes.revise(memory, change, outgrown=True, contradicts=None, **earlier.fields | fields)
    await provenance.link(changes.tx, Thing.MEMORY, memory.key, Thing.MESSAGE, earlier.sources)
    if signature_start(memory.text) is not None:
        await copies.tie(changes.tx, memory, *earlier.sources)
    return memory


async def rewind(changes: Changes, memory: Memory, earlier: EarlierState, **fields: Any) -> Memory:
    """Like `step_back`, but its history keeps nothing of what came in between."""
    tx, its = changes.tx, revisions.c.memory_key == memory.key
    await rows.lock(tx, [memory.shelf, earlier.fields["shelf"]])
    memory = await step_back(changes, memory, earlier, **fields)
    await tx.run(delete(revisions).where(its, revisions.c.number > earlier.revision))
    await tx.run(update(revisions).where(its, revisions.c.number == earlier.revision).values(number=memory.revision))
    await tx.run(update(revisions).where(its).values(batch=None))
    return memory


async def is_taken(tx: Tx, memory: Memory) -> bool:
    """Whether another memory in use on its shelf says the same."""
    equal = memories.c.shelf == memory.shelf.key, memories.c.fingerprint == fingerprint(memory.draft)
    return bool(await rows.where(tx, *equal, memories.c.key != memory.key))


async def _if_free(tx: Tx, memory: Memory, step: Any, said_at: float, former: Sequence[Any]) -> EarlierState | None:
    content = rows.read_content(step)
    if content["state"] is not State.ACTIVE or await is_taken(tx, replace(memory, **content)):
        return None
    return EarlierState(step.number, content | {"changed_at": rows.moment(said_at)}, [row.key for row in former])


async def _history(tx: Tx, memory: Memory) -> Sequence[Any]:
    """The latest first."""
    return await tx.all(select(revisions).where(revisions.c.memory_key == memory.key).order_by(revisions.c.key.desc()))


async def _talk(tx: Tx, memory: Memory) -> Sequence[Any]:
    linked = among(messages.c.key, await withdrawal.linked_messages(tx, [memory.key]))
    return await tx.all(select(messages).where(linked, messages.c.role == Role.TALK))
