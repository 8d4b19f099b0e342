"""Finding where a group's memories give another value than its workspace's."""

import asyncio
from typing import NamedTuple

from memory.access import View
from memory.memories.cache import ShelfCache
from memory.memories.conflicts import ConflictFinder, relate
from memory.memories.kept_apart import KeptApart
from memory.model import Memory, Scope
from memory.search import recall
from memory.search.compare import Relation
from memory.search.recall import Pool

_NEIGHBOURS = 2
_COMPARED = 50
"""The nearest pairs that nobody has chosen to keep."""
_MOST_FOUND = 10


class Departure(NamedTuple):
    own: Memory
    shared: Memory
    """The workspace's."""


class Departures:
    def __init__(self, cache: ShelfCache, finder: ConflictFinder, kept_apart: KeptApart) -> None:
        self._cache = cache
        self._finder = finder
        self._kept_apart = kept_apart

    async def find(self, view: View) -> list[Departure]:
        """Those of the view's group of which both sides may be seen there, the nearest in meaning first."""
        found: list[Departure] = []
        compared = 0
        for pair in await self._candidates(view):
            if compared == _COMPARED or len(found) == _MOST_FOUND:
                break
            if await self._kept_apart.has(*pair):
                continue
            compared += 1
            older, newer = sorted(pair, key=lambda memory: memory.changed_at)
            relation = await relate(newer.draft, older, view.now, self._finder.comparer())
            if relation in (Relation.REPLACES, Relation.UNSURE):
                found.append(pair)
        return found

    async def _candidates(self, view: View) -> list[Departure]:
        if view.group is None or not view.workspaces:
            return []
        own, shared = [await self._cache.one(view.shelf(scope)) for scope in (Scope.GROUP, Scope.WORKSPACE)]
        scored: list[tuple[float, Departure]] = []
        for memory, document in zip(own.memories, own.documents, strict=True) if shared.memories else ():
            await asyncio.sleep(0)  # A full shelf takes a while.
            near = recall.nearest(document, [Pool(shared.corpus, None)], _NEIGHBOURS)
            scored += [(hit.score, Departure(memory, shared.memories[hit.row])) for hit in near]
        scored.sort(key=lambda each: each[0], reverse=True)
        return [pair for _, pair in scored if all(view.sees(m) and not m.expired(view.now) for m in pair)]
