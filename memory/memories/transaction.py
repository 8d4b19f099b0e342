"""The one place where memories are written.

A change is worked out from a shelf as it stood at some version, which can take a while, and is then committed in one
transaction with its history, its provenance, what it withholds and the end of its event. If the shelf has moved in
between, the transaction is abandoned and the change is worked out again.
"""

import asyncio
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from sqlalchemy import bindparam, insert, select, update

from memory.access import View
from memory.memories import copies, credits, details
from memory.memories.naming import HINT_LENGTH, NAME_LENGTH, Namer
from memory.memories.reading import Reading
from memory.memories.twins import learned_twins
from memory.model import Change, Draft, Memory, Origin, Shelf, State
from memory.store import erasures, inbox, provenance
from memory.store import memories as rows
from memory.store.database import Database, Prepared, Tx, among
from memory.store.erasure_list import ErasureList
from memory.store.erasures import ErasureAct
from memory.store.provenance import Thing
from memory.store.schema import memories, messages, revisions
from memory.text.normalize import fingerprint, shorten
from memory.text.tokens import tokenize
from memory.withdrawal import learning_bar, taking, withdrawal
from memory.withdrawal.redacting import Redactor

T = TypeVar("T")

_INSERT = Prepared(
    insert(memories)
    .values({c: bindparam(f"new_{c.name}") for c in memories.c if not c.primary_key})
    .returning(*rows.COLUMNS)
)
_RECORD = Prepared(insert(revisions).values({c: bindparam(f"new_{c.name}") for c in revisions.c if not c.primary_key}))


class Stale(Exception):
    """The data that a change was based on has changed since it was read."""


@dataclass(frozen=True, slots=True)
class Embedded:
    """A statement's vector. With none, the memory waits for one in the background."""

    vector: bytes | None = None
    embedder: str = ""


class Transactions:
    def __init__(self, db: Database, reading: Reading, namer: Namer, listing: ErasureList, redactor: Redactor) -> None:
        self.redactor = redactor
        self._db = db
        self._listing = listing
        self._reading = reading
        self._namer = namer
        self._turns: WeakValueDictionary[Shelf, asyncio.Lock] = WeakValueDictionary()

    async def retry_if_stale(self, shelf: Shelf, attempt: Callable[[], Awaitable[T]]) -> T:
        """Run `attempt` until it is not stale. Changes to one shelf take turns, so that they seldom are."""
        async with self._turns.setdefault(shelf, asyncio.Lock()):
            while True:
                try:
                    return await attempt()
                except Stale:
                    continue

    async def retry_on(self, view: View, id: str, attempt: Callable[[Memory], Awaitable[T]]) -> T:
        """Like `retry_if_stale`, for one memory, which is fetched through the view for each attempt."""

        async def afresh() -> T:
            return await attempt(await self._reading.get(view, id))

        return await self.retry_if_stale((await self._reading.get(view, id)).shelf, afresh)

    async def is_shared_work(self, memory: Memory) -> bool:
        """Whether it is a group's memory that others than its author have edited. It holds while the memory is `held`."""
        return any(each.shared_work for each in (await credits.of(self._db.reader, [memory])).values())

    @asynccontextmanager
    async def begin(
        self,
        view: View,
        *,
        read: Mapping[Shelf, object] | None = None,
        held: Collection[Memory] = (),
        undoable: bool = True,
    ) -> AsyncIterator["Changes"]:
        """Lock the shelves involved, and check that those `read` and the memories `held` are still as they were."""
        assert not view.cause.dry_run
        read = read or {}
        async with self._db.write() as tx:
            versions = await rows.lock(tx, [*read, *(memory.shelf for memory in held)])
            current = await rows.by_key(tx, [memory.key for memory in held])
            if any(versions[shelf] != seen for shelf, seen in read.items()) or any(
                current.get(m.key) != m for m in held
            ):
                raise Stale
            batch = (view.cause.batch or uuid.uuid4().hex) if undoable else None
            changes = Changes(tx, view, self._namer, self.redactor, batch)
            yield changes
            await changes.forget_twins()
            await inbox.done(tx, view.cause.event)
        await self._listing.update()

    async def enter(self, tx: Tx, memory: Memory, embedded: Embedded) -> Memory:
        """Add an imported statement to its locked shelf, with a new id and a name."""
        name, hint = self._namer(memory.draft)
        memory = replace(
            memory,
            id=await rows.unused_id(tx),
            name=memory.name or shorten(name, NAME_LENGTH),
            hint=memory.hint or shorten(hint, HINT_LENGTH),
        )
        return replace(memory, key=await self.transcribe(tx, memory, [(Change.SAVED, memory)], embedded))

    async def transcribe(
        self, tx: Tx, memory: Memory, history: Sequence[tuple[Change, Memory]], embedded: Embedded
    ) -> int:
        """Add an imported memory to its locked shelf as it is, and return its key.

        Each step of the history is the memory as a change left it, with that change's actor and time.
        """
        values = _row(memory) | {"vector": embedded.vector, "embedder": embedded.embedder}
        key: int = await tx.value(_INSERT, **{f"new_{name}": value for name, value in values.items()})
        await rows.lock(tx, {step.shelf for _, step in history} - {memory.shelf})
        for change, step in history:
            made = {"memory_key": key, "number": step.revision, "change": change.value, "topic_key": None}
            by = {"actor_key": step.author, "at": step.changed_at.timestamp(), "batch": None}
            await tx.run(_RECORD, **{f"new_{name}": v for name, v in (rows.write_content(step) | made | by).items()})
        for (_, before), (_, after) in pairwise(history):
            corrected = after.text != before.text and after.origin is Origin.ASKED
            if corrected or after.state is not State.ACTIVE or after.shelf != before.shelf:
                await learning_bar.note_time(tx, before.shelf, after.changed_at)
        return key


class Changes:
    """The changes of one transaction. They are undone together."""

    def __init__(self, tx: Tx, view: View, namer: Namer, redactor: Redactor, batch: str | None) -> None:
        self.tx = tx
        self.messages_taken = 0
        """How many of people's messages these changes have withheld, whole or in part."""
        self.twins: list[Memory] = []
        """What `forget_twins` has forgotten, as it was."""
        self._redactor = redactor
        self._view = view
        self._namer = namer
        self._batch = batch
        self._taken_back: list[tuple[Memory, Memory]] = []

    async def add(self, shelf: Shelf, draft: Draft, embedded: Embedded, **fields: Any) -> Memory:
        view = self._view
        memory = Memory(
            key=0,
            id=await rows.unused_id(self.tx),
            shelf=shelf,
            text=draft.text,
            kind=draft.kind,
            period=draft.period,
            state=State.ACTIVE,
            origin=Origin.ASKED,
            revision=1,
            author=view.asker.key,
            formed_in=view.group.key if view.group else None,
            persona=view.persona,
            created_at=view.now,
            changed_at=view.now,
            position=await self.last_position(shelf),
            **self._names(draft),
        )
        memory = replace(memory, **fields)
        values = _row(memory) | {"vector": embedded.vector, "embedder": embedded.embedder}
        memory = rows.from_row(await self.tx.first(_INSERT, **{f"new_{name}": value for name, value in values.items()}))
        await self._record(memory, Change.SAVED)
        await self.cite(memory)
        if view.cause.source:
            await copies.tie(self.tx, memory, view.cause.source)
        return memory

    async def reword(self, memory: Memory, draft: Draft, embedded: Embedded, **fields: Any) -> Memory:
        """Give a memory a new statement. Its name goes with the old one, which it may repeat."""
        draft = details.reworded(memory.draft, draft)
        outdated = draft.text != memory.text or details.of(memory.period) - details.of(draft.period)
        names = self._names(draft) if outdated else {}
        fields = {"text": draft.text, "kind": draft.kind, "period": draft.period, "contradicts": None} | names | fields
        memory = await self.revise(memory, Change.UPDATED, embedded=embedded, **fields)
        await self.cite(memory)
        return memory

    async def trim(self, memory: Memory, rest: Draft, embedded: Embedded) -> Memory:
        """Cut a learned memory down to the facts that still hold. They keep their own sources and their age."""
        memory = await self.reword(memory, rest, embedded, changed_at=memory.changed_at)
        await provenance.unlink(self.tx, Thing.MEMORY, memory.key, Thing.MESSAGE, self._view.cause.messages)
        return memory

    async def place(self, memory: Memory, change: Change, shelf: Shelf) -> Memory:
        """Put a memory in use on a shelf. Where that gives it new readers, they get its text and days alone."""
        fields: dict[str, Any] = {"shelf": shelf, "state": State.ACTIVE, "origin": Origin.ASKED, "contradicts": None}
        if shelf != memory.shelf:
            position = None if memory.position is None else await self.last_position(shelf)
            fields |= {"position": position, "persona": self._view.persona}
        if _widens(memory.shelf, shelf):
            draft = details.published(memory.draft)
            fields |= {"period": draft.period} | self._names(draft)
        return await self.revise(memory, change, **fields)

    async def revise(
        self, before: Memory, change: Change, *, embedded: Embedded = Embedded(), outgrown: bool = False, **fields: Any
    ) -> Memory:
        """Change a memory's fields. One that is `outgrown` was ended by later talk, and nobody has taken it back."""
        view = self._view
        changed_at = before.changed_at if change in (Change.INDEXED, Change.ADOPTED) else view.now
        after = replace(replace(before, revision=before.revision + 1, changed_at=changed_at), **fields)
        values = _row(after)
        if after.text != before.text:
            values |= {"vector": embedded.vector, "embedder": embedded.embedder}
            await self.tx.run(
                update(memories)
                .where(memories.c.contradicts == before.key, memories.c.shelf == before.shelf.key)
                .values(contradicts=None)
            )
        await self.tx.run(update(memories).where(memories.c.key == before.key).values(values))
        await self._record(after, change)
        if after.text != before.text:
            await copies.tie(self.tx, after, view.cause.source)
        for message in view.cause.messages:
            await provenance.link(self.tx, Thing.MESSAGE, message, Thing.MEMORY, [before.key])
        if outgrown:
            await withdrawal.withhold_showings(self.tx, before)
        elif before.state is State.ACTIVE:
            await self._withdraw(before, after, change)
        await self._note_withdrawal(before, after, change)
        return after

    async def cite(self, memory: Memory) -> None:
        """Record that the message behind this change states the memory."""
        await provenance.link(self.tx, Thing.MEMORY, memory.key, Thing.MESSAGE, self._view.cause.messages)

    async def last_position(self, shelf: Shelf) -> float:
        """The place after the end of a shelf's index."""
        return await rows.next_position(self.tx, shelf)

    async def _withdraw(self, before: Memory, after: Memory, change: Change) -> None:
        # When people merely say something new, what they said before is still true of its day, and stays searchable.
        if change is Change.UPDATED and after.origin is Origin.LEARNED:
            await withdrawal.withhold_showings(self.tx, before)
        elif after.state is not State.ACTIVE or after.text != before.text:
            keeping = after.text if after.state is State.ACTIVE else ""
            self.messages_taken += await taking.withhold(self.tx, self._redactor, self._view, before, keeping=keeping)
        elif after.shelf != before.shelf:
            asked = change is not Change.MOVED or after.origin is Origin.ASKED  # Else its owner has taken nothing back.
            self.messages_taken += await taking.withhold_moved(
                self.tx, self._redactor, self._view, before, after.shelf, asked=asked
            )
        if _takes_back(before, after, change):
            self._taken_back.append((before, after))

    async def forget_twins(self) -> None:
        """Forget the learned twins of what was taken back. It comes last, since a change may deal with one itself."""
        for before, after in self._taken_back:
            keeping = after.text if after.text != before.text else ""
            for twin in filter(self._view.shares, await learned_twins(self.tx, before, keeping=keeping)):
                if after.shelf == before.shelf or twin.shelf != after.shelf:
                    await self.revise(twin, Change.MERGED, state=State.FORGOTTEN)
                    self.twins.append(twin)

    async def _note_withdrawal(self, before: Memory, after: Memory, change: Change) -> None:
        """Put what the change takes back on the record of erasures."""
        # What was only outgrown or added to has not become wrong.
        outgrown = change is Change.UPDATED and after.origin is Origin.LEARNED
        corrected = not outgrown and not set(tokenize(before.text)) <= set(tokenize(after.text))
        await erasures.note_change(self.tx, before, after, self._view.now, corrected=corrected)
        if (before.text, before.shelf, before.state) != (after.text, after.shelf, after.state):
            linked = among(messages.c.key, await withdrawal.linked_messages(self.tx, [before.key]))
            withheld = await self.tx.column(select(messages.c.key).where(linked, messages.c.withheld))
            await erasures.note_messages(self.tx, ErasureAct.WITHHELD, withheld, self._view.now)

    async def _record(self, memory: Memory, change: Change) -> None:
        values = rows.write_content(memory) | {
            "memory_key": memory.key,
            "number": memory.revision,
            "change": change.value,
            "actor_key": self._view.asker.key or None,
            "at": self._view.now.timestamp(),
            "topic_key": self._view.cause.topic,
            "batch": self._batch,
        }
        await self.tx.run(_RECORD, **{f"new_{name}": value for name, value in values.items()})

    def _names(self, draft: Draft) -> dict[str, Any]:
        name, hint = self._namer(draft)
        return {"name": shorten(name, NAME_LENGTH), "hint": shorten(hint, HINT_LENGTH)}


def _takes_back(before: Memory, after: Memory, change: Change) -> bool:
    """Whether someone has asked to forget a statement, to correct it, or to keep it from those who could read it."""
    if change in (Change.FORGOTTEN, Change.REJECTED):
        return True
    if after.origin is not Origin.ASKED or change is Change.UNDONE:
        return False
    return after.text != before.text or after.shelf.scope.traits.audience < before.shelf.scope.traits.audience


def _widens(old: Shelf, new: Shelf) -> bool:
    """Whether a move between these shelves shows a memory to anyone who could not see all of it before."""
    was, will_be = old.scope.traits.audience, new.scope.traits.audience
    narrowed = new.scope.traits.has_owner and (will_be < was or (will_be == was and old.group == new.group))
    return new != old and new.scope.traits.shared and not narrowed


def _row(memory: Memory) -> dict[str, Any]:
    return rows.write_content(memory) | {
        "id": memory.id,
        "revision": memory.revision,
        "author_key": memory.author,
        "formed_in": memory.formed_in,
        "persona": memory.persona,
        "created_at": memory.created_at.timestamp(),
        "changed_at": memory.changed_at.timestamp(),
        "contradicts": memory.contradicts,
        "fingerprint": fingerprint(memory.draft) if memory.state is State.ACTIVE else None,
    }
