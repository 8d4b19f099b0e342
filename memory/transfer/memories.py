"""Imports memories, under the same rules as any other. It only adds: nothing in the store is replaced."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import update

from memory.limits import Limits
from memory.memories.cache import ShelfCache
from memory.memories.conflicts import ConflictFinder, prepared
from memory.memories.erasure import Erasure
from memory.memories.naming import HINT_LENGTH, NAME_LENGTH
from memory.memories.transaction import Embedded, Stale, Transactions
from memory.memories.writing import Writing
from memory.model import Change, Clock, Draft, Memory, Shelf, State
from memory.outcomes import Refused
from memory.secrets import mask
from memory.store import deliveries, erasures
from memory.store import memories as rows
from memory.store.database import Database, Tx
from memory.store.erasures import ErasureAct, ErasureEffect, ErasureEntry, Name
from memory.store.schema import memories
from memory.text.ids import ID
from memory.text.normalize import clean
from memory.transfer.holding import ShelfHolding
from memory.transfer.lookahead import Lookahead
from memory.transfer.records import Content, ImportResult, Listed, MemoryRecord
from memory.transfer.register import Register
from memory.transfer.retractions import Retractions, just_after

_ID = re.compile(ID)
_EVER = float("-inf")


@dataclass(frozen=True, slots=True)
class Parts:
    """The parts of the core that an import of memories works with."""

    db: Database
    transactions: Transactions
    erasure: Erasure
    writing: Writing
    cache: ShelfCache
    finder: ConflictFinder
    limits: Limits
    clock: Clock


class MemoryIntake:
    def __init__(self, parts: Parts, register: Register, *, dry_run: bool) -> None:
        self._parts = parts
        self._reader = parts.db.reader
        self._register = register
        self._dry_run = dry_run
        self._retractions = Retractions()
        self._holdings: dict[Shelf, ShelfHolding] = {}
        self._comparer = parts.finder.comparer(urgent=False)
        self._lookahead = Lookahead(self._comparer, ())
        self._unembedded: list[str] = []
        """What a dry run took without needing its vector."""
        self._opposed: list[tuple[int, str]] = []
        self.keys: dict[str, int] = {}
        """The store's key for each id of an export."""
        self.kept_out: set[str] = set()
        """The ids of an export's memories that have been erased or taken back here."""

    def follow(self, dry_run: "MemoryIntake") -> None:
        """Reuse what a dry run has worked out. Only what it took is embedded ahead, so nothing that is refused."""
        self._comparer = dry_run._comparer
        self._lookahead = Lookahead(self._comparer, dry_run._unembedded)

    async def restore(self, record: MemoryRecord, as_of: datetime) -> ImportResult:
        """Put a memory of an export back whole. Its id is kept, unless another memory has it."""
        shelf = await self._register.shelf(record.platform, record)
        digest = _digest(record)
        namesake = await rows.by_id(self._reader, record.id)
        if namesake and _digest(namesake) == digest:
            self.keys[record.id] = namesake.key
            return ImportResult.KNOWN

        async def attempt() -> ImportResult:
            draft = self._parts.writing.vet(record.draft)
            fate = await self._judge(shelf, record, draft, record.persona, digest, as_of)
            if fate in (ImportResult.ERASED, ImportResult.WITHDRAWN):
                self.kept_out.add(record.id)
            if fate is not ImportResult.TAKEN:
                return fate
            memory = await self._memory(record, shelf, draft)
            history = await self._history(record, memory)
            if not self._dry_run:
                async with self._writing(shelf, digest) as tx:
                    free = _ID.fullmatch(record.id) and not await rows.by_id(tx, record.id)
                    memory = replace(memory, id=record.id if free else await rows.unused_id(tx))
                    key = await self._parts.transactions.transcribe(tx, memory, history, Embedded())
                    await self._note_copy(tx, _name(record), memory)
                self.keys[record.id] = key
                self._opposed += [(key, record.contradicts)] if record.contradicts else []
            self._holdings[shelf].add(memory)
            return ImportResult.TAKEN

        return await self._settle(shelf, attempt)

    async def add(self, listed: Listed, *, keep_both: bool) -> tuple[ImportResult, tuple[str, ...]]:
        """Add a statement from a list. With the result come ids: its own, or those of the memories that it may contradict."""
        shelf = await self._register.shelf(listed.platform, listed)
        digest = deliveries.digest(deliveries.name("Listed", shelf.key, listed.source))
        ids: tuple[str, ...] = ()

        async def attempt() -> ImportResult:
            nonlocal ids
            parts, now = self._parts, self._parts.clock()
            draft = parts.writing.vet(listed.draft)
            if (fate := await self._judge(shelf, listed, draft, "", digest, None)) is not ImportResult.TAKEN:
                return fate
            holding = self._holdings[shelf]
            if holding.personas_with(draft):
                return ImportResult.KNOWN
            if self._dry_run and not holding.stored.memories:
                self._unembedded.append(draft.text)
                holding.add(await self._listed(listed, shelf, draft, now))
                return ImportResult.TAKEN
            await self._lookahead.wait_for(draft.text)
            statement = await prepared(draft, self._comparer)
            verdict = await holding.conflicts(statement, listed, self._comparer)
            if verdict.same:
                return ImportResult.KNOWN
            if verdict.rivals and not keep_both and listed.state is State.ACTIVE:
                ids = tuple(rival.id for rival in verdict.rivals)
                return ImportResult.RIVAL
            memory = replace(await self._listed(listed, shelf, draft, now), position=holding.next_position)
            if self._dry_run:
                holding.add(memory)
            else:
                async with self._writing(shelf, digest) as tx:
                    memory = await parts.transactions.enter(tx, memory, statement.embedded)
                    await self._note_copy(tx, _name(listed), memory)
                holding.add_listed(memory, statement, listed)
                ids = (memory.id,)
            return ImportResult.TAKEN

        return await self._settle(shelf, attempt), ids

    async def finish(self) -> None:
        """Point each learned memory at the one that it disagrees with, which may have come later in the file."""
        if pairs := [(key, self.keys[id]) for key, id in self._opposed if id in self.keys]:
            async with self._parts.db.write() as tx:
                stored = await rows.by_key(tx, [key for key, _ in pairs])
                await rows.lock(tx, [memory.shelf for memory in stored.values()])
                for key, other in pairs:
                    await tx.run(update(memories).where(memories.c.key == key).values(contradicts=other))

    async def _settle(self, shelf: Shelf, attempt: Callable[[], Awaitable[ImportResult]]) -> ImportResult:
        try:
            return await self._parts.transactions.retry_if_stale(shelf, attempt)
        except Refused as refused:
            return ImportResult(refused.reason.value)

    async def _judge(
        self,
        shelf: Shelf,
        content: MemoryRecord | Listed,
        draft: Draft,
        persona: str,
        digest: bytes,
        as_of: datetime | None,
    ) -> ImportResult:
        """Decide what the import does with a statement. `as_of` is when the file was written, if it says."""
        holding = await self._holding(shelf)
        active = content.state is State.ACTIVE
        if active and persona in holding.personas_with(draft):
            return ImportResult.KNOWN
        since, name = just_after(as_of) if as_of else _EVER, _name(content)
        await self._retractions.read(self._reader, [shelf], [name, *_holders(content)], since)
        if name and (fate := await self._recorded_fate(content, name, as_of)):
            return fate
        if await deliveries.has(self._reader, digest):
            return ImportResult.KNOWN
        if self._retractions.of_statement(shelf, draft.text, since):
            return ImportResult.WITHDRAWN
        if active:
            holding.tally.check_room(draft)
        return ImportResult.TAKEN

    async def _recorded_fate(
        self, content: MemoryRecord | Listed, name: Name, as_of: datetime | None
    ) -> ImportResult | None:
        """Why the record of erasures keeps an exported memory out, if it does."""
        entries = self._retractions.entries(name)
        stood_at = just_after(as_of) if as_of else int(name[-1])
        if ErasureEffect.of(entries).erased or self._retractions.erased_since(_holders(content), stood_at):
            return ImportResult.ERASED
        since = ErasureEffect.of(entry for entry in entries if as_of is None or entry.at >= as_of.timestamp())
        here = content.scope.value, content.platform, content.owner or "", content.group or content.workspace or ""
        # While a corrected memory is stored, its words tell an old row from one that has been edited on purpose.
        corrected = since.corrected and not await rows.by_id(self._reader, content.id or "")
        if corrected or since.state not in (State.ACTIVE, content.state) or since.moved_to not in ((), here):
            return ImportResult.WITHDRAWN
        return None

    async def _note_copy(self, tx: Tx, original: Name, memory: Memory) -> None:
        """Record that a new memory stands in for an exported one, unless that one is in use beside it."""
        if original in ((), copy := erasures.memory(memory.id, memory.created_at)):
            return
        namesake = await rows.by_id(tx, original[1])
        if not (namesake and namesake.state is State.ACTIVE and _name(namesake) == original):
            await erasures.note(tx, [ErasureEntry(ErasureAct.COPIED, original, self._parts.clock().timestamp(), copy)])

    async def _holding(self, shelf: Shelf) -> ShelfHolding:
        parts, version = self._parts, await rows.version(self._reader, shelf)
        if shelf not in self._holdings or (self._holdings[shelf].version != version and not self._dry_run):
            stored, position = await parts.cache.one(shelf), await rows.next_position(self._reader, shelf)
            self._holdings[shelf] = ShelfHolding(shelf.scope, version, stored, position, parts.limits, parts.clock())
        return self._holdings[shelf]

    @asynccontextmanager
    async def _writing(self, shelf: Shelf, digest: bytes) -> AsyncIterator[Tx]:
        holding = self._holdings[shelf]
        async with self._parts.db.write(durable=False) as tx:
            if (await rows.lock(tx, [shelf]))[shelf] != holding.version or not await self._retractions.stands(tx):
                raise Stale
            await deliveries.add(tx, digest, self._parts.clock())
            yield tx
        holding.version += 1

    async def _memory(self, record: MemoryRecord, shelf: Shelf, draft: Draft) -> Memory:
        return Memory(
            key=0,
            id=record.id,
            revision=len(record.history) or 1,
            author=await self._register.person_key(record.platform, record.author),
            formed_in=await self._register.group_key(record.platform, record.formed_in),
            persona=record.persona,
            created_at=record.created_at,
            changed_at=record.changed_at,
            **_vetted(record, shelf, draft),
        )

    async def _history(self, record: MemoryRecord, memory: Memory) -> list[tuple[Change, Memory]]:
        """The memory after each change, with the change's actor as its author, and its time as `changed_at`."""
        steps = [
            (
                step.change,
                replace(
                    memory,
                    revision=number,
                    author=await self._register.person_key(record.platform, step.actor),
                    changed_at=step.at,
                    **_fields(step, await self._register.shelf(record.platform, step)),
                ),
            )
            for number, step in enumerate(record.history, 1)
        ]
        return steps or [(Change.SAVED, memory)]

    async def _listed(self, listed: Listed, shelf: Shelf, draft: Draft, now: datetime) -> Memory:
        said_at = min(listed.created_at or now, now)
        return Memory(
            key=0,
            id="",
            revision=1,
            author=await self._register.person_key(listed.platform, listed.author or listed.owner),
            formed_in=shelf.group,
            persona="",
            created_at=said_at,
            changed_at=said_at,
            **_vetted(listed, shelf, draft),
        )


def _digest(memory: Memory | MemoryRecord) -> bytes:
    """Return the digest that detects a second import of the same thing."""
    return deliveries.digest(deliveries.name("Memory", memory.id, f"{memory.created_at.timestamp():.3f}"))


def _name(content: Memory | MemoryRecord | Listed) -> Name:
    """Return its name in the record of erasures: empty for a statement that did not come from Omoide."""
    if isinstance(content, Listed) and not _ID.fullmatch(content.id or ""):
        return ()  # Another program's id may say something of the text.
    return erasures.memory(content.id, content.created_at) if content.id and content.created_at else ()


def _holders(content: MemoryRecord | Listed) -> list[Name]:
    named = (erasures.person, content.owner), (erasures.group, content.group)
    return [name(content.platform, id) for name, id in named if id]


def _vetted(content: Content, shelf: Shelf, draft: Draft) -> dict[str, Any]:
    return _fields(content, shelf) | {"text": draft.text, "period": draft.period}


def _fields(content: Content, shelf: Shelf) -> dict[str, Any]:
    period = content.period and replace(
        content.period,
        title=_safe(content.period.title),
        location=_safe(content.period.location),
        address=_safe(content.period.address),
        tags=tuple(map(_safe, content.period.tags)),
    )
    return {
        "shelf": shelf,
        "text": _safe(content.text),
        "kind": content.kind,
        "period": period,
        "state": content.state,
        "origin": content.origin,
        "name": _safe(content.name)[:NAME_LENGTH],
        "hint": _safe(content.hint)[:HINT_LENGTH],
        "position": content.position,
    }


def _safe(text: str) -> str:
    return mask(clean(text))
