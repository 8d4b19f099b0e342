"""Cache of each shelf's active memories, keyed by its version."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from sqlalchemy import bindparam, func, or_, select

from memory.access import View
from memory.memories import details
from memory.model import RECALLED, STANDING, Memory, Scope, Shelf, State
from memory.search.corpus import Corpus, Document
from memory.store import memories as rows
from memory.store.database import Database, Prepared, among
from memory.store.schema import memories, shelves
from memory.text.normalize import fingerprint

_BYTES_BESIDE_TEXT = 3_000
"""About what one memory costs in RAM besides its text: its vector as stored and as scanned, its keys and its fields."""
_OFF_THE_LOOP = 200
"""More rows than this are analysed in a thread."""

_VERSIONS = Prepared(select(shelves.c.shelf, shelves.c.version).where(among(shelves.c.shelf, "names")))
_CONTENTS = Prepared(
    select(*rows.COLUMNS, memories.c.vector, memories.c.embedder)
    .where(among(memories.c.shelf, "names"), memories.c.fingerprint.is_not(None))
    .order_by(memories.c.key)
)
_of_members = (
    among(shelves.c.owner_key, "members"),
    or_(shelves.c.scope == bindparam("everywhere"), shelves.c.group_key == bindparam("place")),
)
_MEMBERS_TOTAL = Prepared(select(func.sum(shelves.c.version)).where(*_of_members))
_MEMBERS_VERSIONS = Prepared(select(shelves.c.shelf, shelves.c.version).where(*_of_members))


class CachedShelf:
    """An immutable list of memories with their searchable forms, oldest first."""

    def __init__(self, version: object, entries: Sequence[tuple[Memory, Document]]) -> None:
        self.version = version
        self.memories = [memory for memory, _ in entries]
        self.documents = [document for _, document in entries]
        self.size = 500 + sum(_BYTES_BESIDE_TEXT + 16 * len(memory.text) for memory in self.memories)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus(self.documents)

    @cached_property
    def by_id(self) -> dict[str, Memory]:
        return {memory.id: memory for memory in self.memories}

    @cached_property
    def standing(self) -> list[int]:
        """The rows of standing kinds, the most recently changed first."""
        found = [row for row, memory in enumerate(self.memories) if memory.kind in STANDING]
        return sorted(found, key=lambda row: (self.memories[row].changed_at, row), reverse=True)

    @cached_property
    def contradictions(self) -> list[tuple[Memory, Memory]]:
        """Each learned memory with the older one that it disagrees with."""
        by_key = {memory.key: memory for memory in self.memories}
        return [(memory, by_key[memory.disputes]) for memory in self.memories if memory.disputes in by_key]

    def equal_to(self, wanted: str) -> list[Memory]:
        return [memory for memory, mark in zip(self.memories, self._fingerprints, strict=True) if mark == wanted]

    def usable(self, view: View, *, in_season: bool = True) -> NDArray[np.bool_]:
        """Which rows a reply may draw on, given that the view may recall from these shelves at all."""
        allowed = np.ones(len(self.memories), np.bool_)
        for row in self._conditional if view.asker.preferences.sharing and not view.since else range(len(allowed)):
            allowed[row] = view.uses(self.memories[row], in_season=in_season)
        return allowed

    @cached_property
    def _fingerprints(self) -> list[str]:
        return [fingerprint(memory.draft) for memory in self.memories]

    @cached_property
    def _conditional(self) -> list[int]:
        """The rows that need their own check: dated memories, and kinds that not every grant recalls."""
        return [row for row, memory in enumerate(self.memories) if memory.period or memory.kind not in RECALLED]


class ShelfCache:
    def __init__(self, db: Database, embedder_name: str, capacity_bytes: int) -> None:
        self._db = db
        self._embedder_name = embedder_name
        # A shelf larger than the whole cache is still kept, alone.
        self._cache: LRUCache[str, CachedShelf] = LRUCache(capacity_bytes, lambda each: min(each.size, capacity_bytes))

    async def get(self, wanted: Collection[Shelf]) -> dict[Shelf, CachedShelf]:
        names = {shelf: shelf.key for shelf in wanted}
        versions = dict(await self._db.reader.all(_VERSIONS, names=list(names.values()))) if names else {}
        found = await self._at(versions)
        return {shelf: found.get(name, EMPTY_SHELF) for shelf, name in names.items()}

    async def one(self, shelf: Shelf) -> CachedShelf:
        return (await self.get([shelf]))[shelf]

    async def of_members(self, view: View) -> CachedShelf:
        """Return the members' public shelves and their local ones here, merged into one. Outsiders get no public ones."""
        if view.group is None or not view.members:
            return EMPTY_SHELF
        everywhere = "" if view.outsiders else Scope.PUBLIC.value
        name = f"members:{view.group.key}:{everywhere}"
        which = {"members": list(view.members), "place": view.group.key, "everywhere": everywhere}
        version = await self._db.reader.value(_MEMBERS_TOTAL, **which), view.members  # Versions only grow.
        merged = self._cache.get(name)
        if merged is None or merged.version != version:
            loaded = (await self._at(dict(await self._db.reader.all(_MEMBERS_VERSIONS, **which)))).values()
            merged = self._cache[name] = await asyncio.to_thread(_merge, version, list(loaded))
        return merged

    async def removed(self, wanted: Collection[Shelf]) -> CachedShelf:
        """The forgotten and archived memories of these shelves. Seldom asked for, so not cached."""
        chosen = select(*rows.COLUMNS, memories.c.vector, memories.c.embedder).order_by(memories.c.key)
        chosen = chosen.where(
            among(memories.c.shelf, [shelf.key for shelf in wanted]), memories.c.state != State.ACTIVE
        )
        return CachedShelf(None, await asyncio.to_thread(self._entries, await self._db.reader.all(chosen), None))

    def drop(self, erased: Collection[Shelf]) -> None:
        """Evict shelves at once, so that erased text does not stay in RAM."""
        names = {shelf.key for shelf in erased}
        for name in [name for name in self._cache if name in names or name.startswith("members:")]:
            del self._cache[name]

    async def _at(self, versions: dict[str, int]) -> dict[str, CachedShelf]:
        """Return shelves at these versions. Rows are read later, so a label can be too old, but never too new."""
        found = {name: self._cache.get(name) for name in versions}
        stale = {name: old for name, old in found.items() if old is None or old.version != versions[name]}
        if stale:
            contents = await self._db.reader.all(_CONTENTS, names=list(stale))
            if len(contents) > _OFF_THE_LOOP:
                built = await asyncio.to_thread(self._build, contents, stale, versions)
            else:
                built = self._build(contents, stale, versions)
            self._cache.update(built)
            found |= built
        return {name: cached for name, cached in found.items() if cached}

    def _build(
        self, contents: Sequence[Any], stale: dict[str, CachedShelf | None], versions: dict[str, int]
    ) -> dict[str, CachedShelf]:
        by_shelf = defaultdict(list)
        for row in contents:
            by_shelf[row.shelf].append(row)
        return {name: CachedShelf(versions[name], self._entries(by_shelf[name], old)) for name, old in stale.items()}

    def _entries(self, contents: Iterable[Any], old: CachedShelf | None) -> list[tuple[Memory, Document]]:
        """Build entries from rows, reusing the slow analysis of each text that `old` already has."""
        analysed = {document.text: document for document in (old.documents if old else ()) if document.dimensions}
        entries = []
        for row in contents:
            stored = row.vector if row.embedder == self._embedder_name else None
            text = details.spelled_out(memory := rows.from_row(row))
            entries.append((memory, analysed.get(text) or Document(text, stored)))
        return entries


def _merge(version: object, loaded: list[CachedShelf]) -> CachedShelf:
    entries = [entry for cached in loaded for entry in zip(cached.memories, cached.documents, strict=True)]
    merged = CachedShelf(version, [entry for entry in entries if entry[0].kind in RECALLED])
    _ = merged.corpus
    return merged


EMPTY_SHELF = CachedShelf(0, ())
