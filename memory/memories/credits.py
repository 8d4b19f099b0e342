"""Who changed a group's memory, read from its history. These functions check nothing: their callers hold a view."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from memory.model import Change, Memory, State
from memory.store import memories as rows
from memory.store.database import Prepared, Tx, among
from memory.store.schema import revisions

_r = revisions.c
_HISTORY = Prepared(
    select(_r.memory_key, _r.change, _r.shelf, _r.text, _r.kind, _r.state, _r.actor_key, _r.at)
    .where(among(_r.memory_key, "keys"), _r.change != Change.INDEXED.value)
    .order_by(_r.key)
)


@dataclass(frozen=True, slots=True)
class Credit:
    actor: int | None
    """None once they have erased everything of theirs."""
    at: datetime


@dataclass(frozen=True, slots=True)
class Credits:
    changed: Credit | None = None
    """The edit that gave it its present statement. An edit that was undone counts for nothing."""
    removed: Credit | None = None
    """What took it out of use."""
    shared_work: bool = False
    """Someone other than its author has edited it."""


async def of(tx: Tx, memories: Collection[Memory]) -> dict[int, Credits]:
    """Return the credits of those group memories that have changed since they were saved, by key."""
    changed = {memory.key: memory for memory in memories if memory.shelf.owner is None and memory.revision > 1}
    steps = await tx.all(_HISTORY, keys=list(changed)) if changed else []
    found = {}
    for key, memory in changed.items():
        own = [step for step in steps if step.memory_key == key and step.shelf == memory.shelf.key]
        edits = [step for step in own if step.change == Change.UPDATED]
        current = [
            Credit(s.actor_key, rows.moment(s.at)) for s in edits if (s.text, s.kind) == (memory.text, memory.kind)
        ]
        removed = own and memory.state is not State.ACTIVE
        found[key] = Credits(
            current[-1] if current else None,
            Credit(own[-1].actor_key, rows.moment(own[-1].at)) if removed else None,
            shared_work=bool(current) and any(step.actor_key != memory.author for step in edits),
        )
    return found
