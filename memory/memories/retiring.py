"""Ends learned memories when later talk does: by a handover, a move or a cancellation, or by taking a message back.

Nothing here touches a memory that was asked for.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from sqlalchemy import update

from memory.access import View
from memory.memories import rewinding, sources
from memory.memories.cache import ShelfCache
from memory.memories.conflicts import ConflictFinder
from memory.memories.erasure import Erasure
from memory.memories.transaction import Stale, Transactions
from memory.model import Change, Draft, Memory, Message, Origin, Scope, State
from memory.search import recall
from memory.search.recall import Pool
from memory.store import memories as rows
from memory.store import provenance
from memory.store.database import Database
from memory.store.provenance import Thing
from memory.store.schema import messages

_NEAREST = 3


class Retiring:
    def __init__(
        self, db: Database, transactions: Transactions, cache: ShelfCache, finder: ConflictFinder, erasure: Erasure
    ) -> None:
        self._db = db
        self._transactions = transactions
        self._cache = cache
        self._finder = finder
        self._erasure = erasure

    async def near(self, view: View, message: Message, text: str, scopes: Collection[Scope]) -> list[Memory]:
        """The memories that some words of a message could end: the nearest of those that were learned before it."""
        shelves = [shelf for shelf in map(view.shelf, scopes) if view.grant(shelf).change]
        held = list((await self._cache.get(shelves)).values())
        allowed = [[_may_end(view, memory) for memory in cached.memories] for cached in held]
        if not any(map(any, allowed)):
            return []
        statement = await self._finder.prepare(Draft(text), urgent=False)
        pools = [Pool(cached.corpus, np.array(each, dtype=bool)) for cached, each in zip(held, allowed, strict=True)]
        found = [held[hit.pool].memories[hit.row] for hit in recall.nearest(statement.document, pools, _NEAREST + 1)]
        return [memory for memory in found if await sources.precedes(self._db.reader, memory, message)][:_NEAREST]

    async def retire(self, view: View, message: Message, memory: Memory, rest: Draft | None = None) -> bool:
        """Archive a memory that a message ends, or cut it down to the `rest`. False if either has changed meanwhile.

        What was said before is still true of its day, so no talk is withheld.
        """
        if not (_may_end(view, memory) and view.grant(memory.shelf).change):
            return False
        kept = rest and await self._finder.prepare(rest, urgent=False)
        try:
            async with self._transactions.begin(view, held=[memory], undoable=False) as changes:
                await sources.check(changes.tx, memory.shelf, message)
                await sources.note_outgrown(changes.tx, memory)
                if kept and not await rewinding.is_taken(changes.tx, replace(memory, text=kept.draft.text)):
                    await changes.trim(memory, kept.draft, kept.embedded)
                else:
                    await changes.revise(memory, Change.ARCHIVED, state=State.ARCHIVED, outgrown=True)
        except (Stale, sources.SourceGone):
            return False
        return True

    async def take_back(self, view: View, message: Message) -> None:
        """Undo all that was learned from the view's own message, and never read it again."""
        if message.author != view.asker.key:
            return
        async with self._db.write() as tx:
            await tx.run(update(messages).where(messages.c.key == message.key).values(learned=None))
            stated = await provenance.made_from(tx, Thing.MEMORY, Thing.MESSAGE, [message.key])
            changed = (await provenance.sources(tx, Thing.MESSAGE, [message.key], Thing.MEMORY))[message.key]
        if not (stated or changed):
            return
        async with self._transactions.begin(view, undoable=False) as changes:
            tx = changes.tx
            await rows.lock(tx, [memory.shelf for memory in (await rows.by_key(tx, stated | changed)).values()])
            for memory in (await rows.by_key(tx, stated | changed)).values():
                if memory.origin is not Origin.LEARNED:
                    continue
                await provenance.unlink(tx, Thing.MEMORY, memory.key, Thing.MESSAGE, [message.key])
                if memory.key in stated and await sources.still_stated(tx, memory):
                    continue
                if earlier := await rewinding.before_talk(tx, memory, message.key):
                    await rewinding.step_back(changes, memory, earlier)
                elif memory.key in stated:
                    await self._erasure.wipe_memories(tx, [memory], talk=False)
        await self._erasure.scrub()


def _may_end(view: View, memory: Memory) -> bool:
    return memory.origin is Origin.LEARNED and view.sees(memory) and not memory.expired(view.now)
