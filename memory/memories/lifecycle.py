"""Forgetting, rejecting, archiving and undo."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import func, select, update

from memory import access
from memory.access import View
from memory.limits import Limits
from memory.memories import capacity
from memory.memories.cache import CachedShelf, ShelfCache
from memory.memories.transaction import Transactions
from memory.model import Change, Draft, Memory, Origin, Scope, Shelf, State
from memory.outcomes import Done, NotFound, Reason, Refused
from memory.store import memories as rows
from memory.store.database import Database, among
from memory.store.schema import revisions
from memory.text.normalize import fingerprint

_Step = tuple[Memory, dict[str, Any]]
"""A memory, and the fields that put it back as it was."""


@dataclass(frozen=True, slots=True)
class LastChange:
    batch: str
    at: datetime
    memories: tuple[Memory, ...]
    """As they are now. Not all of them need be visible here."""
    moved_from: tuple[Shelf, ...]
    """The other shelves that undoing it would put them back on."""


class Lifecycle:
    def __init__(self, db: Database, transactions: Transactions, cache: ShelfCache, limits: Limits) -> None:
        self._db = db
        self._transactions = transactions
        self._cache = cache
        self._limits = limits

    async def forget(self, view: View, id: str, *, revision: int | None = None) -> Done:
        """Stop using a memory anywhere. It can be restored for a while, and is then erased.

        With `revision`, here and below, only if nobody has changed it since that one.
        """
        return await self._withdraw(view, id, revision, Change.FORGOTTEN, State.FORGOTTEN)

    async def reject(self, view: View, id: str, *, revision: int | None = None) -> Done:
        """Forget a learned memory. Until it is erased, it is not learned from later talk either."""
        return await self._withdraw(view, id, revision, Change.REJECTED, State.FORGOTTEN)

    async def archive(self, view: View, id: str, *, revision: int | None = None) -> Done:
        """Stop using a memory, and keep it until it is restored."""
        return await self._withdraw(view, id, revision, Change.ARCHIVED, State.ARCHIVED)

    async def undo(self, view: View, *, only: tuple[str, int] | None = None, batch: str | None = None) -> list[Done]:
        """Reverse the asker's last change in the view's topic, or outside any. Asked again, it reverses the one before.

        With `only`, a memory's id and revision, it must be the change that made that revision. With `batch` it is the
        change that had that in its cause, whether or not it is the last.
        """

        async def attempt() -> list[Done]:
            undone, steps = await self._change(view, batch)
            if only and only not in [(memory.id, memory.revision) for memory, _ in steps]:
                raise Refused(Reason.CONFLICT)
            loaded = await self._cache.get({fields.get("shelf", memory.shelf) for memory, fields in steps})
            for shelf, cached in loaded.items():
                self._check_fit(view, shelf, cached, steps)
            read = {shelf: cached.version for shelf, cached in loaded.items()}
            async with self._transactions.begin(
                view, read=read, held=[memory for memory, _ in steps], undoable=False
            ) as changes:
                await changes.tx.run(
                    update(revisions).where(*_mine(view), revisions.c.batch == undone).values(batch=None)
                )
                return [
                    Done(Change.UNDONE, await changes.revise(old, Change.UNDONE, **fields), old)
                    for old, fields in steps
                ]

        return await self._transactions.retry_if_stale(view.shelf(Scope.PRIVATE), attempt)

    async def last_change(self, view: View) -> LastChange:
        """What `undo` would reverse. Raises what it would raise if there is nothing, or someone has changed it since."""
        batch, steps = await self._change(view)
        at = await self._db.reader.value(
            select(func.max(revisions.c.at)).where(*_mine(view), revisions.c.batch == batch)
        )
        left = (fields["shelf"] for memory, fields in steps if fields.get("shelf", memory.shelf) != memory.shelf)
        return LastChange(batch, rows.moment(at), tuple(memory for memory, _ in steps), tuple(dict.fromkeys(left)))

    async def _withdraw(self, view: View, id: str, revision: int | None, change: Change, state: State) -> Done:
        async def attempt(memory: Memory) -> Done:
            access.check_withdraw(view, memory)
            if memory.state is state:
                return Done(None, memory)
            if revision not in (None, memory.revision) or (change is Change.REJECTED and memory.origin is Origin.ASKED):
                raise Refused(Reason.CONFLICT)
            async with self._transactions.begin(view, held=[memory]) as changes:
                after = await changes.revise(memory, change, state=state)
            return Done(change, after, memory, messages_taken=changes.messages_taken, twins=tuple(changes.twins))

        return await self._transactions.retry_on(view, id, attempt)

    async def _change(self, view: View, named: str | None = None) -> tuple[str, list[_Step]]:
        """The asker's last batch, or the one named, with the steps that reverse it."""
        reader = self._db.reader
        latest = select(revisions.c.batch).where(*_mine(view), revisions.c.batch.is_not(None))
        if named is not None:
            latest = latest.where(revisions.c.batch == named)
        batch = await reader.value(latest.order_by(revisions.c.key.desc()).limit(1))
        if batch is None:
            raise NotFound
        changed = await reader.column(
            select(revisions.c.memory_key)
            .where(*_mine(view), revisions.c.batch == batch)
            .order_by(revisions.c.key.desc())
        )
        current = await rows.by_key(reader, changed)
        # With no topic or name to tie it to this place, the change may have been made in another.
        if view.cause.topic is None and named is None and not all(map(view.sees, current.values())):
            raise NotFound
        history = await reader.all(
            select(revisions).where(among(revisions.c.memory_key, changed)).order_by(revisions.c.key)
        )
        histories: dict[int, list[Any]] = {key: [] for key in current}
        for row in history:
            histories.get(row.memory_key, []).append(row)
        return batch, [
            _step_back(view, current[key], histories[key], batch) for key in dict.fromkeys(changed) if key in current
        ]

    def _check_fit(self, view: View, shelf: Shelf, cached: CachedShelf, steps: list[_Step]) -> None:
        changed = {memory.key for memory, _ in steps}
        staying = [memory for memory in cached.memories if memory.key not in changed]
        returning = [
            Draft(fields["text"], fields["kind"], fields["period"])
            for _, fields in steps
            if fields["state"] is State.ACTIVE and fields["shelf"] == shelf
        ]
        if any(twin.key not in changed for draft in returning for twin in cached.equal_to(fingerprint(draft))):
            raise Refused(Reason.CONFLICT)
        before, after = [m.draft for m in cached.memories], [m.draft for m in staying] + returning
        capacity.check_room(shelf.scope, before, after, self._limits, view.now)


def _mine(view: View) -> tuple[Any, Any]:
    return revisions.c.actor_key == view.asker.key, revisions.c.topic_key == view.cause.topic


def _step_back(view: View, memory: Memory, history: list[Any], batch: str) -> _Step:
    own = [index for index, row in enumerate(history) if row.batch == batch]
    first, last = own[0], own[-1]
    since = history[last + 1 :]
    if any(row.actor_key != view.asker.key for row in since) or rows.read_content(history[last]) != rows.read_content(
        history[-1]
    ):
        raise Refused(Reason.CONFLICT)
    access.check_undo(view, memory)
    fields: dict[str, Any] = rows.read_content(history[first - 1]) if first else {"state": State.FORGOTTEN}
    if view.cause.topic is None:  # It may have come from a shelf that is not open here.
        access.check_undo(view, replace(memory, shelf=fields.get("shelf", memory.shelf)))
    return memory, fields
