"""Every way of reading memories. Each takes a view, and filters by it before anything is ranked or cut."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from sqlalchemy import func, select

from memory import access
from memory.access import View
from memory.limits import Limits
from memory.memories import capacity, credits
from memory.memories.cache import CachedShelf, ShelfCache
from memory.memories.capacity import Space
from memory.memories.credits import Credits
from memory.model import STANDING, Change, Memory, Message, Origin, Revision, Scope, Section, Shelf, State
from memory.outcomes import NotFound, Reason, Refused
from memory.search import judging, recall
from memory.search.corpus import Document, Query
from memory.search.evidence import gather
from memory.search.scan import Pool, ShelfScan
from memory.store import memories as rows
from memory.store import provenance
from memory.store.database import Database, among
from memory.store.provenance import Thing
from memory.store.schema import memories, messages, revisions
from memory.text.normalize import fingerprint, plain
from memory.text.rotas import day_named, days_listed
from memory.understanding import Understanding

_CANDIDATES = 9


@dataclass(frozen=True, slots=True)
class Recollection:
    standing: tuple[Memory, ...] = ()
    """Shelf by shelf and oldest first, so that they read the same from one reply to the next."""
    relevant: tuple[Memory, ...] = ()
    """The best first."""
    in_point: tuple[Memory, ...] = ()
    """The relevant ones, together with the standing ones that bear on the message too."""

    @property
    def used(self) -> tuple[Memory, ...]:
        return self.standing + self.relevant

    def without(self, left_out: Collection[object]) -> "Recollection":
        relevant, in_point = (tuple(m for m in each if m not in left_out) for each in (self.relevant, self.in_point))
        return Recollection(self.standing, relevant, in_point)

    def led_by(self, first: Sequence[Memory]) -> "Recollection":
        relevant = tuple(m for m in dict.fromkeys((*first, *self.relevant)) if m not in self.standing)
        return Recollection(self.standing, relevant, tuple(dict.fromkeys((*first, *self.in_point))))


class Reading:
    def __init__(self, db: Database, cache: ShelfCache, understanding: Understanding, limits: Limits) -> None:
        self._understanding = understanding
        self._db = db
        self._cache = cache
        self._limits = limits

    async def recall(self, view: View, query: Query | None, *, limit: int = 6, members: bool = False) -> Recollection:
        """What a reply draws on. With `members` it searches all of the view's members, and with no query nothing."""
        near = await self._cache.get([shelf for shelf, grant in view.grants.items() if grant.recall])
        standing = [memory for shelf, cached in near.items() for memory in self._in_force(view, shelf, cached)]
        if query is None:
            return Recollection(tuple(standing))
        loaded = [*near.values(), await self._cache.of_members(view)] if members else near.values()
        loaded = [cached for cached in loaded if cached.memories]
        pools = [Pool(cached.corpus, cached.usable(view)) for cached in loaded]
        hits = await judging.relevant(query, pools, 2 * limit + len(standing), self._understanding)
        found = {memory.key: memory for memory in (loaded[hit.pool].memories[hit.row] for hit in hits)}
        always = {memory.key for memory in standing}
        relevant = _with_contradictions(view, [m for m in found.values() if m.key not in always][:limit], loaded)
        in_point = [memory for memory in found.values() if memory.key in always][:limit]
        return Recollection(tuple(standing), tuple(m for m in relevant if m.key not in always), (*relevant, *in_point))

    async def candidates(self, view: View, query: Query, limit: int, *, members: bool) -> list[tuple[Memory, Document]]:
        """The memories nearest to a question, to be ranked with the talk. A dated one counts outside its days too."""
        loaded = [*(await self._cache.get([shelf for shelf, grant in view.grants.items() if grant.recall])).values()]
        loaded = [
            cached
            for cached in ([*loaded, await self._cache.of_members(view)] if members else loaded)
            if cached.memories
        ]
        if not (scan := ShelfScan([Pool(cached.corpus, cached.usable(view, in_season=False)) for cached in loaded])):
            return []
        places = map(scan.place, gather(query, scan, limit).numbers.tolist())
        found = [(loaded[pool].memories[row], loaded[pool].documents[row]) for pool, row in places]
        return list({memory.key: (memory, document) for memory, document in found}.values())

    async def get(self, view: View, id: str) -> Memory:
        memory = await rows.by_id(self._db.reader, id)
        if memory is None or not view.sees(memory):
            raise NotFound
        return memory

    async def visible(self, view: View, keys: Collection[int]) -> list[Memory]:
        """Those of these memories that are active and may be seen here."""
        found = (await rows.by_key(self._db.reader, keys)).values()
        return _newest_first(memory for memory in found if memory.state is State.ACTIVE and view.sees(memory))

    async def listing(self, view: View, *, owner: int | None = None, about: Query | None = None) -> list[Memory]:
        """The active memories that may be seen here, or those of one person, newest first."""
        shelves: Iterable[Shelf] = view.grants
        if owner is not None and view.group:
            shelves = access.personal_shelves(owner, view.group)
        shelves = [shelf for shelf in shelves if view.grant(shelf).listed and owner in (None, shelf.owner)]
        loaded = list((await self._cache.get(shelves)).values())
        if about is None:
            return _newest_first(memory for cached in loaded for memory in cached.memories if view.sees(memory))
        return _newest_first(loaded[hit.pool].memories[hit.row] for hit in recall.about(about, _seen(view, loaded)))

    async def during(self, view: View, first: date, last: date) -> list[Memory]:
        """The dated memories whose days touch a span, the earliest first, even those no longer or not yet shown.

        They come from the shelves that a reply draws on, and from those of the view's members.
        """
        near = await self._cache.get([shelf for shelf, grant in view.grants.items() if grant.recall])
        found = {
            (memory.period.start, memory.key): memory
            for cached in (*near.values(), await self._cache.of_members(view))
            for memory in cached.memories
            if memory.period and memory.period.start <= last and first <= memory.period.until and view.sees(memory)
        }
        return [found[place] for place in sorted(found)]

    async def in_use(self, view: View, *, with_any: Collection[str] | None = None) -> list[Memory]:
        """All that a reply may draw on today, the memories of the view's members included, newest first.

        `with_any` keeps to those that have one of these tokens.
        """
        near = await self._cache.get([shelf for shelf, grant in view.grants.items() if grant.recall])
        loaded = *near.values(), await self._cache.of_members(view)
        held = (cached.memories if with_any is None else _holding_any(cached, with_any) for cached in loaded)
        return _newest_first({memory for some in held for memory in some if view.uses(memory)})

    async def removed(self, view: View, scope: Scope | None = None) -> list[Memory]:
        """What was forgotten, archived or unpublished, the latest first. A group shows nobody's own."""
        if view.group and (scope is None or scope.traits.has_owner):
            raise Refused(Reason.DM_ONLY)
        found = [memory for memory in (await self._removed(view)).memories if view.sees(memory)]
        found += await self.unpublished(view)
        found.sort(key=lambda memory: (memory.changed_at, memory.key), reverse=True)
        return [memory for memory in found if scope in (None, memory.scope)]

    async def unpublished(self, view: View) -> list[Memory]:
        """The asker's active memories that used to be public. Only their DM is told."""
        own = [
            shelf
            for shelf, grant in view.grants.items()
            if grant.removed and shelf.owner and shelf.scope is not Scope.PUBLIC
        ]
        public = Shelf(Scope.PUBLIC, view.asker.key).key
        was_public = select(revisions.c.key).where(
            revisions.c.memory_key == memories.c.key, revisions.c.shelf == public
        )
        conditions = among(memories.c.shelf, [shelf.key for shelf in own]), memories.c.state == State.ACTIVE
        return [
            memory
            for memory in await rows.where(self._db.reader, *conditions, was_public.exists())
            if view.sees(memory)
        ]

    async def find(self, view: View, query: Query, states: Collection[State] = (State.ACTIVE,)) -> list[Memory]:
        """The memories that a command's words may mean: one if it is clear, and none rather than the nearest."""
        loaded: list[CachedShelf] = []
        if State.ACTIVE in states:
            loaded += (await self._cache.get([shelf for shelf, grant in view.grants.items() if grant.listed])).values()
            loaded.append(await self._cache.of_members(view))
        if set(states) - {State.ACTIVE}:
            loaded.append(await self._removed(view))
        pools, words = _seen(view, loaded, states), plain(query.text)
        seen = [
            memory
            for cached, pool in zip(loaded, pools, strict=True)
            for row, memory in enumerate(cached.memories)
            if pool.allowed is not None and pool.allowed[row]
        ]
        if equal := [memory for memory in seen if plain(memory.text) == words]:
            return _distinct(equal)
        found = [loaded[hit.pool].memories[hit.row] for hit in recall.matching(query, pools, _CANDIDATES)]
        if day := day_named(words):
            found += [memory for memory in seen if memory not in found and day in days_listed(memory.text)]
        return _distinct(found[:_CANDIDATES])

    async def stated_before(self, view: View, message: Message) -> list[Memory]:
        """The memories made from the asker's message before this one, unless one has been erased between the two."""
        reader, m = self._db.reader, messages.c
        earlier = m.topic_key == message.topic, m.number < message.number
        theirs = select(m.key, m.number).where(*earlier, m.author_key == view.asker.key)
        if (previous := await reader.first(theirs.order_by(m.number.desc()).limit(1))) is None:
            return []
        since = await reader.value(
            select(func.count()).select_from(messages).where(*earlier, m.number >= previous.number)
        )
        if since < message.number - previous.number:
            return []
        return await self.visible(view, await provenance.made_from(reader, Thing.MEMORY, Thing.MESSAGE, [previous.key]))

    async def credits(self, view: View, shown: Iterable[Memory]) -> dict[int, Credits]:
        """Who last changed and who removed each of these group memories, by key."""
        return await credits.of(self._db.reader, [memory for memory in shown if view.sees(memory)])

    async def twins(self, view: View, memory: Memory) -> list[Memory]:
        """Equal memories on other shelves that may be seen here."""
        words = plain(memory.text)
        return [other for other in await self.listing(view) if other.key != memory.key and plain(other.text) == words]

    async def crowded_out(self, view: View, listed: Sequence[Memory]) -> set[int]:
        """Which of these standing memories no longer fit the budget of their shelf."""
        standing = [
            m for m in listed if m.kind in STANDING and m.state is State.ACTIVE and not m.period and view.sees(m)
        ]
        loaded = await self._cache.get({memory.shelf for memory in standing})
        fitting = {memory.key for cached in loaded.values() for memory in self._fitting(view, cached)}
        return {memory.key for memory in standing} - fitting

    async def space(self, view: View, shelf: Shelf) -> dict[Section, Space]:
        if shelf not in view.grants or shelf.owner not in (None, view.asker.key):
            raise NotFound
        held = (await self._cache.one(shelf)).memories
        return capacity.space(shelf.scope, (memory.draft for memory in held), self._limits, view.now)

    async def revisions(self, view: View, id: str) -> list[Revision]:
        """A memory's history, oldest first. An earlier text is shown only where a forgotten one would be."""
        memory = await self.get(view, id)
        chosen = select(revisions).where(revisions.c.memory_key == memory.key).order_by(revisions.c.number)
        if memory.shelf.owner != view.asker.key and not view.hears(memory.created_at):
            chosen = chosen.where(revisions.c.origin != Origin.LEARNED)  # Its first words may be hidden talk.
        found = [
            Revision(
                row.number,
                Change(row.change),
                Shelf.parse(row.shelf),
                row.text,
                row.actor_key,
                rows.moment(row.at),
                rows.read_content(row)["period"],
            )
            for row in await self._db.reader.all(chosen)
        ]
        return [step for step in found if view.grant(step.shelf).removed]

    async def _removed(self, view: View) -> CachedShelf:
        return await self._cache.removed([shelf for shelf, grant in view.grants.items() if grant.removed])

    def _in_force(self, view: View, shelf: Shelf, cached: CachedShelf) -> list[Memory]:
        return sorted(self._fitting(view, cached), key=lambda memory: memory.key) if view.grant(shelf).standing else []

    def _fitting(self, view: View, cached: CachedShelf) -> list[Memory]:
        standing = (cached.memories[row] for row in cached.standing)
        return capacity.in_force(filter(view.knows, filter(view.shares, standing)), self._limits, view.now)


def _seen(view: View, loaded: Sequence[CachedShelf], states: Collection[State] = (State.ACTIVE,)) -> list[Pool]:
    return [
        Pool(
            cached.corpus,
            np.array([memory.state in states and view.sees(memory) for memory in cached.memories], np.bool_),
        )
        for cached in loaded
    ]


def _distinct(found: Sequence[Memory]) -> list[Memory]:
    """Keep one of each set of copies on a shelf: the active one, or else the latest."""
    ranked = sorted(found, key=lambda memory: (memory.state is State.ACTIVE, memory.changed_at, memory.key))
    best = {(memory.shelf, fingerprint(memory.draft)): memory.key for memory in ranked}
    return list({memory.key: memory for memory in found if memory.key in best.values()}.values())


def _newest_first(found: Iterable[Memory]) -> list[Memory]:
    return sorted(found, key=lambda memory: (memory.created_at, memory.key), reverse=True)


def _with_contradictions(view: View, chosen: list[Memory], loaded: Sequence[CachedShelf]) -> list[Memory]:
    """Pair each learned memory with the older one that it disagrees with, the newer first."""
    pairs = {memory.key: pair for cached in loaded for pair in cached.contradictions for memory in pair}
    together = (both for memory in chosen for both in pairs.get(memory.key, (memory,)) if view.uses(both))
    return list({memory.key: memory for memory in together}.values())


def _holding_any(cached: CachedShelf, tokens: Collection[str]) -> list[Memory]:
    holders = cached.corpus.holders(np.array([hash(token) for token in tokens], np.int64))
    return [cached.memories[row] for row in {row for _, some in holders for row in some.tolist()}]
