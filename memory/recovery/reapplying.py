"""Applies later erasures and withdrawals to an earlier copy of the store."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from datetime import datetime
from pathlib import Path

from sqlalchemy import and_, delete, false, or_, select, update

from memory import access
from memory.embedding import EmbedderSettings, make_embedder
from memory.limits import Limits
from memory.memories.cache import ShelfCache
from memory.memories.erasure import Erasure
from memory.memories.naming import by_first_words
from memory.memories.reading import Reading
from memory.memories.transaction import Changes, Transactions
from memory.model import Change, Memory, Scope, Shelf, State, Workspace
from memory.people import directory
from memory.search.history import HistoryIndex
from memory.store import erasure_list, erasures
from memory.store import memories as rows
from memory.store.database import Database, Tx, among, upsert
from memory.store.erasure_list import ErasureList
from memory.store.erasures import FOREIGN, WIPING, ErasureAct, ErasureEffect, ErasureEntry, Name
from memory.store.schema import erasures as record
from memory.store.schema import groups, inbox, memories, messages, people, topics
from memory.text.normalize import fingerprint
from memory.understanding import Understanding
from memory.withdrawal import withdrawal
from memory.withdrawal.redacting import Redactor


async def catch_up(db: Database, folder: Path) -> ErasureList:
    """Make a store and the list beside its folder agree: either may have been lost, or put back from a copy."""
    listed = await asyncio.to_thread(erasure_list.read, erasure_list.path(folder))
    await reapply(db, listed)
    listing = ErasureList(db, folder, listed)
    await listing.update()
    return listing


async def reapply(db: Database, listed: Sequence[ErasureEntry]) -> int:
    """Apply the entries that the store's own record lacks, in one transaction. Returns how many those were."""
    had = set(await db.reader.column(select(record.c.id))) if listed else set()
    if not (missed := [entry for entry in listed if entry.id not in had]):
        return 0
    async with AsyncExitStack() as stack:
        embedder = make_embedder(EmbedderSettings())  # Neither it nor Chroma is started: rows are only deleted.
        stack.push_async_callback(embedder.close)
        index = HistoryIndex(db, embedder, Path())
        stack.push_async_callback(index.close)
        limits, cache, unlisted = Limits(), ShelfCache(db, embedder.name, 0), ErasureList(db)

        def clock() -> datetime:
            return rows.moment(missed[-1].at)

        redactor = Redactor(index, limits, clock)
        transactions = Transactions(db, Reading(db, cache, Understanding(), limits), by_first_words, unlisted, redactor)
        erasure = Erasure(db, transactions, cache, index, limits, clock, unlisted)
        async with db.write() as tx:
            last = await erasures.last_key(tx)
            await _Reapplying(tx, erasure).run(missed, _namesakes(listed))
            # An event that was waiting then may hold what has been taken back since.
            await tx.run(delete(inbox).where(inbox.c.at <= missed[-1].at))
            # Doing it again has recorded it again, as if it were new.
            await tx.run(delete(record).where(record.c.key > last))
            await erasures.note(tx, missed)
    await db.scrub()
    return len(missed)


def _namesakes(listed: Sequence[ErasureEntry]) -> dict[Name, set[Name]]:
    """All the names of each memory that an import has brought in under a new one."""
    names: dict[Name, set[Name]] = {}
    for entry in listed:
        if entry.act is ErasureAct.COPIED:
            joined = names.get(entry.subject, {entry.subject}) | names.get(entry.detail, {entry.detail})
            names |= dict.fromkeys(joined, joined)
    return names


class _Reapplying:
    def __init__(self, tx: Tx, erasure: Erasure) -> None:
        self._tx = tx
        self._erasure = erasure

    async def run(self, entries: Sequence[ErasureEntry], namesakes: Mapping[Name, set[Name]]) -> None:
        """Apply the entries. Memories come first: their sources are found through messages that are about to go."""
        of_memories: dict[Name, list[ErasureEntry]] = defaultdict(list)
        for entry in entries:
            if entry.subject[0] == "memory":
                for name in namesakes.get(entry.subject, [entry.subject]):
                    of_memories[name].append(entry)
        for memory in await rows.where(self._tx, among(memories.c.id, [name[1] for name in of_memories])):
            if own := of_memories.get(erasures.memory(memory.id, memory.created_at)):
                await self._memory(memory, own)
        await self._messages([entry for entry in entries if entry.subject[0] == "message"])
        for entry in entries:
            if entry.subject[0] == "person":
                await self._person(entry)
            elif entry.subject[0] == "group":
                await self._erasure.wipe_group(self._tx, await self._group_key(*entry.subject[1:]), until=entry.at)

    async def _memory(self, memory: Memory, entries: Sequence[ErasureEntry]) -> None:
        tx, outcome, when = self._tx, ErasureEffect.of(entries), rows.moment(entries[-1].at)
        await rows.lock(tx, [memory.shelf])
        if outcome.erased:
            if any(entry.act is ErasureAct.ERASED for entry in entries):
                await self._erasure.wipe_statement(tx, [memory], when)
            else:
                await self._erasure.wipe_memories(tx, [memory], talk=False)
            return
        page = Changes(tx, access.of_operator(memory.shelf, when), by_first_words, self._erasure.redactor, None)
        if outcome.state is State.FORGOTTEN and memory.state is not State.FORGOTTEN:
            memory = await page.revise(memory, Change.FORGOTTEN, state=State.FORGOTTEN)
        elif (outcome.state is State.ARCHIVED or outcome.corrected) and memory.state is State.ACTIVE:
            # The record has no text, so a corrected memory can only be taken out of use.
            memory = await page.revise(memory, Change.ARCHIVED, state=State.ARCHIVED)
        if outcome.moved_to and (shelf := await self._shelf(*outcome.moved_to)) != memory.shelf:
            await rows.lock(tx, [shelf])
            there = memories.c.shelf == shelf.key, memories.c.fingerprint == fingerprint(memory.draft)
            if memory.state is State.ACTIVE and await rows.where(tx, *there):
                memory = await page.revise(memory, Change.MERGED, state=State.FORGOTTEN)
            await page.revise(memory, Change.MOVED, shelf=shelf, position=await page.last_position(shelf))

    async def _messages(self, entries: Sequence[ErasureEntry]) -> None:
        """Apply the entries about messages. An edited one is deleted, since this copy has only its old words."""
        if not entries:
            return
        ids = {entry.subject[-1] for entry in entries}
        unnamed = messages.c.id.is_(None) if any(id.startswith(FOREIGN) for id in ids) else false()
        found = await self._tx.all(
            select(messages.c.key, messages.c.id, messages.c.at, topics.c.dm, people.c.platform)
            .add_columns(groups.c.id.label("group"))
            .select_from(messages.join(topics).join(people, messages.c.author_key == people.c.key).outerjoin(groups))
            .where(or_(among(messages.c.id, ids), unnamed))
        )
        keys: dict[Name, list[int]] = defaultdict(list)
        for row in found:
            id = row.id or erasures.stand_in_id(row.key, row.at)
            keys[erasures.message(row.platform, row.group or row.dm, id, in_group=bool(row.group))].append(row.key)
        withheld = {key for entry in entries if entry.act is ErasureAct.WITHHELD for key in keys[entry.subject]}
        await withdrawal.withhold_messages(self._tx, withheld)
        wiped = {key for entry in entries if entry.act in WIPING for key in keys[entry.subject]}
        for key in wiped:
            await self._erasure.wipe_earlier_texts(self._tx, key)
        await self._erasure.wipe_messages(self._tx, wiped)

    async def _person(self, entry: ErasureEntry) -> None:
        tx, key = self._tx, await self._person_key(*entry.subject[1:])
        if entry.act is ErasureAct.ERASED:
            await self._erasure.wipe_person(tx, key, until=entry.at)
            return
        switch, value = entry.detail
        await directory.change_preferences(tx, key, {switch: value == "on"})
        theirs = and_(messages.c.author_key == key, messages.c.at <= entry.at)
        if entry.detail == ("history", "off"):
            await self._erasure.wipe_messages(tx, await tx.column(select(messages.c.key).where(theirs)))
        elif entry.detail == ("learning", "off"):
            await tx.run(update(messages).where(theirs, messages.c.learned.is_(False)).values(learned=None))

    async def _shelf(self, scope: str, platform: str, owner: str, place: str) -> Shelf:
        if scope == Scope.WORKSPACE:
            return Shelf.of_workspace(Workspace(platform, place))
        owner_key = await self._person_key(platform, owner) if owner else None
        return Shelf(Scope(scope), owner_key, await self._group_key(platform, place) if place else None)

    async def _person_key(self, platform: str, id: str) -> int:
        """Return a person's key, adding them if the copy lacks them, so that their choices hold when they come."""
        adding = upsert(people).values(platform=platform, id=id, name=id, preferences="{}")
        await self._tx.run(adding.on_conflict_do_nothing())
        key: int = await self._tx.value(select(people.c.key).where(people.c.platform == platform, people.c.id == id))
        return key

    async def _group_key(self, platform: str, id: str) -> int:
        known = select(groups.c.key).where(
            groups.c.platform == platform, (groups.c.id == id) | (groups.c.former_id == id)
        )
        adding = upsert(groups).values(platform=platform, id=id, name=id, roster_version=0).returning(groups.c.key)
        key: int = await self._tx.value(known) or await self._tx.value(adding)
        return key
