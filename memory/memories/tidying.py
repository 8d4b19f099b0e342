"""Finding memories that say the same thing, and merging them without losing a fact."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from memory import access
from memory.access import View
from memory.memories.cache import CachedShelf, ShelfCache
from memory.memories.conflicts import ConflictFinder, restates
from memory.memories.kept_apart import KeptApart
from memory.memories.transaction import Transactions
from memory.model import STANDING, Change, Memory, Origin, Scope, State
from memory.outcomes import NotFound
from memory.search import recall
from memory.search.compare import Comparer
from memory.search.recall import Pool
from memory.store import provenance
from memory.store.provenance import Thing
from memory.text.tokens import tokenize

_NEIGHBOURS = 3
_LIKELY = 50
"""The nearest pairs of a shelf, which may be one fact in quite other words."""
_COMPARED = 200
"""Further pairs are compared only if one has all the words of the other."""
_MOST_PROPOSALS = 10


@dataclass(frozen=True, slots=True)
class Merge:
    keep: Memory
    drop: Memory
    """It says nothing that the other does not."""


class Tidying:
    def __init__(
        self, transactions: Transactions, cache: ShelfCache, finder: ConflictFinder, kept_apart: KeptApart
    ) -> None:
        self._transactions = transactions
        self._cache = cache
        self._finder = finder
        self._kept_apart = kept_apart

    async def propose(self, view: View) -> list[Merge]:
        loaded = await self._cache.get([shelf for shelf, grant in view.grants.items() if grant.change])
        return [merge for cached in loaded.values() for merge in await self._within(view, cached)][:_MOST_PROPOSALS]

    async def merge(self, view: View, pairs: Sequence[tuple[str, int, str, int]]) -> list[Merge]:
        """Apply proposals, given as the id and revision of what to keep and of what to drop. One undo reverses all.

        A pair that has changed since it was proposed is left alone.
        """

        async def attempt() -> list[Merge]:
            loaded = await self._cache.get([shelf for shelf, grant in view.grants.items() if grant.change])
            current = {(m.id, m.revision): m for cached in loaded.values() for m in cached.memories if view.sees(m)}
            merges = [Merge(current[p[:2]], current[p[2:]]) for p in pairs if p[:2] in current and p[2:] in current]
            if not merges:
                raise NotFound
            async with self._transactions.begin(
                view, held=[m for merge in merges for m in (merge.keep, merge.drop)]
            ) as changes:
                for merge in merges:
                    access.check_change(view, merge.drop)
                    sources = await provenance.sources(changes.tx, Thing.MEMORY, [merge.drop.key], Thing.MESSAGE)
                    await provenance.link(
                        changes.tx, Thing.MEMORY, merge.keep.key, Thing.MESSAGE, sources[merge.drop.key]
                    )
                    await changes.revise(merge.drop, Change.MERGED, state=State.FORGOTTEN)
                    if inherited := _inherited(merge):
                        await changes.revise(merge.keep, Change.ADOPTED, **inherited)
            return merges

        return await self._transactions.retry_if_stale(view.shelf(Scope.PRIVATE), attempt)

    async def _within(self, view: View, cached: CachedShelf) -> list[Merge]:
        taken = {row for row, memory in enumerate(cached.memories) if not view.sees(memory)}
        pairs: list[tuple[float, int, int]] = []
        for row, document in enumerate(cached.documents):
            await asyncio.sleep(0)  # A full shelf takes a while.
            near = recall.nearest(document, [Pool(cached.corpus, None)], _NEIGHBOURS + 1)
            pairs += [(hit.score, row, hit.row) for hit in near if hit.row < row and not taken & {row, hit.row}]
        merges: list[Merge] = []
        comparer = self._finder.comparer()
        words = [set(tokenize(memory.text)) for memory in cached.memories]
        for rank, (_, *rows) in enumerate(sorted(pairs, reverse=True)):
            if len(merges) >= _MOST_PROPOSALS:
                break
            rows.sort(key=lambda row: len(words[row]))
            if rank >= _COMPARED and not words[rows[0]] <= words[rows[1]]:
                continue
            if taken.isdisjoint(rows) and (
                merge := await self._pair(view, cached, rows, comparer.expecting(rank < _LIKELY))
            ):
                merges.append(merge)
                taken.update(rows)
        return merges

    async def _pair(self, view: View, cached: CachedShelf, rows: Sequence[int], comparer: Comparer) -> Merge | None:
        """Propose to drop the first, if it adds nothing to the second."""
        drop, keep = (cached.memories[row] for row in rows)
        is_same = await restates(drop.draft, keep, view.now, comparer)
        return Merge(keep, drop) if is_same and not await self._kept_apart.has(keep, drop) else None


def _inherited(merge: Merge) -> dict[str, Any]:
    """What the dropped memory had that the kept one must not lack: being a rule, and having been asked for."""
    changes: dict[str, Any] = {}
    if merge.drop.kind in STANDING and merge.keep.kind not in STANDING:
        changes["kind"] = merge.drop.kind
    if merge.drop.origin is Origin.ASKED and merge.keep.origin is Origin.LEARNED:
        changes["origin"] = Origin.ASKED
    return changes
