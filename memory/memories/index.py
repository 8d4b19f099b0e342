"""The index of each shelf: a name and a hint for each memory, in an order that people can change."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select, update

from memory import access
from memory.access import View
from memory.limits import Limits
from memory.memories.cache import CachedShelf, ShelfCache
from memory.memories.naming import HINT_LENGTH, NAME_LENGTH
from memory.memories.transaction import Transactions
from memory.model import STANDING, Change, Memory, Scope, Shelf, Topic
from memory.outcomes import Done, NotFound, Reason, Refused
from memory.secrets import holds_secret
from memory.store import memories as rows
from memory.store import provenance
from memory.store.database import Database, Prepared
from memory.store.provenance import Thing
from memory.store.schema import memories, topics
from memory.text.normalize import clean, fingerprint, plain

_SNAPSHOT = Prepared(select(topics.c.snapshot).where(topics.c.key == bindparam("topic")))
_KEEP = Prepared(update(topics).where(topics.c.key == bindparam("topic")).values(snapshot=bindparam("taken")))


class IndexEntry(NamedTuple):
    memory: Memory
    name: str
    hint: str


class Index:
    def __init__(self, db: Database, transactions: Transactions, cache: ShelfCache, limits: Limits) -> None:
        self._db = db
        self._transactions = transactions
        self._cache = cache
        self._limits = limits

    async def entries(self, view: View) -> list[Memory]:
        """The whole index of this place: a group's own, or in a DM that of each of the person's scopes in turn.

        The workspace's comes last.
        """
        loaded = await self._cache.get([*_shelves(view), *view.workspaces])
        return [memory for cached in loaded.values() for memory in _in_order(view, cached)]

    async def snapshot(self, view: View, topic: Topic, *, renew: bool = False) -> list[IndexEntry]:
        """The head of the index as this topic first saw it, less whatever has changed or may not be used any more."""
        if not view.opens(topic):
            return []
        stored = None if renew else await self._db.reader.value(_SNAPSHOT, topic=topic.key)
        loaded = await self._cache.get(_shelves(view))
        if stored is None:
            usable = [memory for cached in loaded.values() for memory in _in_order(view, cached) if view.uses(memory)]
            stored = await self._take(view, topic, usable[: self._limits.index_head])
        found = []
        for id, mark, name, hint in json.loads(stored):
            memory = next((cached.by_id[id] for cached in loaded.values() if id in cached.by_id), None)
            if memory and memory.position is not None and view.uses(memory) and fingerprint(memory.draft) == mark:
                found.append(IndexEntry(memory, name, hint))
        return found

    async def rename(self, view: View, id: str, name: str, hint: str | None = None) -> Done:
        fields = {"name": _label(name, NAME_LENGTH)} | ({} if hint is None else {"hint": _label(hint, HINT_LENGTH)})
        if not plain(name):
            raise Refused(Reason.EMPTY)
        return await self._transactions.retry_on(view, id, lambda memory: self._change(view, memory, **fields))

    async def polish(self, view: View, memory: Memory, name: str, hint: str) -> None:
        """Put a better name in place of the one made on saving, unless the memory has changed since it was read.

        It is nobody's change: it adds no revision, so it does not stand in the way of an undo.
        """
        access.check_change(view, memory)
        names = {"name": _label(name, NAME_LENGTH), "hint": _label(hint, HINT_LENGTH)}
        unchanged = memories.c.key == memory.key, memories.c.revision == memory.revision
        async with self._db.write(durable=False) as tx:
            await rows.lock(tx, [memory.shelf])
            await tx.run(update(memories).where(*unchanged).values(names))

    async def unlist(self, view: View, id: str) -> Done:
        """Take a memory off the index. It stays in use."""
        return await self._transactions.retry_on(view, id, lambda memory: self._change(view, memory, position=None))

    async def place(self, view: View, id: str, number: int) -> Done:
        """Put a memory at a place in its shelf's index, counting from 1. Past the end, or below 1, is the end."""

        async def attempt(memory: Memory) -> Done:
            others = [
                m.position or 0.0 for m in _in_order(view, await self._cache.one(memory.shelf)) if m.key != memory.key
            ]
            around = [min(others, default=1) - 2, *others, max(others, default=0) + 2]
            at = number if 1 <= number <= len(others) else len(others) + 1
            return await self._change(view, memory, position=(around[at - 1] + around[at]) / 2)

        return await self._transactions.retry_on(view, id, attempt)

    async def add(self, view: View, chosen: Sequence[Memory]) -> list[Memory]:
        """Put these back on the index, as far as the asker may. Returns those that are on it."""
        wanted = {memory.id for memory in chosen}

        async def attempt() -> list[Memory]:
            loaded = await self._cache.get({memory.shelf for memory in chosen if view.grant(memory.shelf).change})
            found = [memory for cached in loaded.values() for memory in cached.memories if memory.id in wanted]
            if not found:
                raise NotFound
            async with self._transactions.begin(view, held=found) as changes:
                for at, memory in enumerate(found):
                    if memory.position is None:
                        found[at] = await changes.revise(
                            memory, Change.INDEXED, position=await changes.last_position(memory.shelf)
                        )
            return found

        return await self._transactions.retry_if_stale(view.shelf(Scope.PRIVATE), attempt)

    async def tidy(self, view: View) -> None:
        """Put the standing memories first, and within each part those that replies have drawn on most."""
        shelves = [shelf for shelf in (*_shelves(view), *view.workspaces) if view.grant(shelf).change]
        if not shelves:
            raise Refused(Reason.NOT_OWNER)

        async def attempt() -> None:
            loaded = await self._cache.get(shelves)
            listed = [_in_order(view, cached) for cached in loaded.values()]
            uses = await provenance.uses(self._db.reader, Thing.MEMORY, [m.key for some in listed for m in some])
            async with self._transactions.begin(
                view, read={shelf: cached.version for shelf, cached in loaded.items()}
            ) as changes:
                for some in listed:
                    tidied = sorted(some, key=lambda memory: (memory.kind not in STANDING, -uses.get(memory.key, 0)))
                    for was, memory in zip(some, tidied, strict=True):
                        if memory is not was:
                            await changes.revise(memory, Change.INDEXED, position=was.position)

        await self._transactions.retry_if_stale(shelves[0], attempt)

    async def _change(self, view: View, memory: Memory, **fields: Any) -> Done:
        access.check_change(view, memory)
        async with self._transactions.begin(view, held=[memory]) as changes:
            return Done(Change.INDEXED, await changes.revise(memory, Change.INDEXED, **fields), memory)

    async def _take(self, view: View, topic: Topic, head: Sequence[Memory]) -> str:
        taken = json.dumps([[m.id, fingerprint(m.draft), m.name, m.hint] for m in head], ensure_ascii=False)
        if view.cause.dry_run:
            return taken
        async with self._db.write(durable=False) as tx:
            # One of them may have been erased since it was read, and its name must not be written back.
            if len(await rows.by_key(tx, [memory.key for memory in head])) == len(head):
                await tx.run(_KEEP, topic=topic.key, taken=taken)
        return taken


def _shelves(view: View) -> list[Shelf]:
    """The place's own shelves. A snapshot is kept with the topic, so it takes nothing from the workspace's."""
    own = None if view.group else view.asker.key
    return [
        shelf for shelf, grant in view.grants.items() if shelf.owner == own and grant.recall and not shelf.workspace
    ]


def _in_order(view: View, cached: CachedShelf) -> list[Memory]:
    listed = (m for m in cached.memories if m.position is not None and view.sees(m) and not m.expired(view.now))
    return sorted(listed, key=lambda memory: memory.position or 0.0)


def _label(text: str, length: int) -> str:
    text = " ".join(clean(text).split())
    if len(text) > length:
        raise Refused(Reason.TOO_LONG, length)
    if holds_secret(text):
        raise Refused(Reason.SECRET)
    return text
