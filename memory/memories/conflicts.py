"""Finds whether a statement restates, replaces or is unrelated to those already on a shelf."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from memory.access import View
from memory.editing.merging import compare, may_restate
from memory.editing.parts import parts
from memory.embedding.embedder import Embedder
from memory.memories.cache import CachedShelf
from memory.memories.same_event import one_occasion, rescheduled
from memory.memories.transaction import Embedded
from memory.model import Draft, Memory, Period, Phase
from memory.search import recall
from memory.search.compare import Comparer, Relation
from memory.search.corpus import Document
from memory.search.recall import Pool
from memory.text.normalize import canonical, fingerprint, plain
from memory.understanding import Understanding

_COMPARED = 5
_LIKELY = 2
"""The nearest few, which may restate or contradict a draft in quite other words."""
_RIVALS = (Relation.REPLACES, Relation.UNSURE)


@dataclass(frozen=True, slots=True)
class PreparedDraft:
    """A draft, ready to be compared and stored."""

    draft: Draft
    document: Document
    embedded: Embedded
    urgent: bool = True


@dataclass(frozen=True, slots=True)
class Conflicts:
    same: Memory | None = None
    """The memory that already says this."""
    rivals: tuple[Memory, ...] = ()
    """The memories that it takes the place of."""
    certain: bool = True
    merged: PreparedDraft | None = None
    """What the first rival becomes, if it has facts that stay."""
    rests: Mapping[int, PreparedDraft] = field(default_factory=dict)
    """By key, what each rival that has such facts would say without the others."""

    @property
    def wholly_replaced(self) -> list[Memory]:
        return [rival for rival in self.rivals if rival.key not in self.rests]


class ConflictFinder:
    def __init__(self, embedder: Embedder, understanding: Understanding) -> None:
        self._embedder = embedder
        self._understanding = understanding

    def comparer(self, *, urgent: bool = True) -> Comparer:
        """Return a new comparer, for one job."""
        return Comparer(self._understanding, self._embedder, urgent)

    async def prepare(self, draft: Draft, *, urgent: bool = True) -> PreparedDraft:
        return await prepared(draft, self.comparer(urgent=urgent))

    async def find(
        self, view: View, new: PreparedDraft, cached: CachedShelf, *, apart_from: Collection[int] = ()
    ) -> Conflicts:
        """Compare a draft with the memories that the view may see on a shelf. No other may be replaced or offered."""
        if twin := equal(view, new.draft, cached, apart_from):
            return Conflicts(same=twin)
        allowed = [view.sees(m) and m.key not in apart_from and not m.expired(view.now) for m in cached.memories]
        if not any(allowed):
            return Conflicts()
        near = nearest(new, cached.memories, Pool(cached.corpus, np.array(allowed)))
        found = await conflicts_with(new.draft, near, view.now, self.comparer(urgent=new.urgent))
        return await self.replacing(new, found.rivals, cached) if found.rivals and found.certain else found

    async def replacing(self, new: PreparedDraft, rivals: Sequence[Memory], cached: CachedShelf) -> Conflicts:
        """Work out what stays of the memories that a draft takes the place of: each fact that it does not bear on."""
        merged, rests, comparer = None, {}, self.comparer(urgent=new.urgent)
        for old in rivals:
            if len(await comparer.read(parts, old.text)) < 2:
                continue
            comparison = await compare(new.draft.text, old.text, comparer)
            if rest := comparison.rest():
                kept = replace(old.draft, text=rest)
                if cached.equal_to(fingerprint(kept)) in ([], [old]):  # Or else another memory says the rest.
                    rests[old.key] = await self.prepare(kept)
                if old is rivals[0]:
                    # One dated fact does not make its lasting neighbours expire.
                    period = old.period and (new.draft.period or old.period)
                    draft = Draft(comparison.merged(), old.kind, period)
                    merged = await self.prepare(draft) if cached.equal_to(fingerprint(draft)) in ([], [old]) else None
        return Conflicts(rivals=tuple(rivals), merged=merged, rests=rests)


async def prepared(draft: Draft, comparer: Comparer) -> PreparedDraft:
    vectors = await comparer.vectors([draft.text])
    embedded = Embedded(vectors[0], comparer.embedder.name) if vectors and comparer.embedder else Embedded()
    return PreparedDraft(draft, Document(draft.text, embedded.vector), embedded, comparer.urgent)


def nearest(new: PreparedDraft, memories: Sequence[Memory], pool: Pool) -> list[Memory]:
    """Return the few memories that are worth comparing with a draft, best first. The pool has a row for each."""
    return [memories[hit.row] for hit in recall.nearest(new.document, [pool], _COMPARED)]


async def conflicts_with(
    new: Draft, near: Sequence[Memory], now: datetime, comparer: Comparer, *, likely: int = _LIKELY
) -> Conflicts:
    """Compare a draft with its `nearest`. The `likely` first go to the judge even where the rules find them unrelated."""
    found: dict[Relation, list[Memory]] = {relation: [] for relation in Relation}
    for rank, old in enumerate(near):
        relation = await relate(new, old, now, comparer.expecting(rank < likely))
        if relation is Relation.SAME:
            return Conflicts(same=old)
        found[relation].append(old)
    replaced = found[Relation.REPLACES]
    return Conflicts(rivals=tuple(replaced or found[Relation.UNSURE]), certain=_one_subject(replaced, found))


async def relate(new: Draft, old: Memory, now: datetime, comparer: Comparer) -> Relation:
    if canonical(new.text) == canonical(old.text):
        words = Relation.SAME
    else:
        words = (await compare(new.text, old.text, comparer)).relation
    if words in (Relation.UNSURE, Relation.DIFFERENT) and _coincide(new.period, old.period):
        retold = await asyncio.to_thread(one_occasion, new.text, old.text)
        words = retold or words
    elif words in _RIVALS and _may_have_moved(new.period, old.period, now) and rescheduled(new.text, old.text):
        return words
    return _with_dates(words, new.period, old.period, now)


async def restates(new: Draft, old: Memory, now: datetime, comparer: Comparer) -> bool:
    """Whether `relate` finds the two the same. Of two plain facts, the rules can mostly tell that without the judge."""
    by_words_alone = not (_coincide(new.period, old.period) or canonical(new.text) == canonical(old.text))
    if by_words_alone and not await may_restate(new.text, old.text, comparer):
        return False
    return await relate(new, old, now, comparer) is Relation.SAME


def equal(view: View, draft: Draft, cached: CachedShelf, apart_from: Collection[int] = ()) -> Memory | None:
    return next((m for m in cached.equal_to(fingerprint(draft)) if m.key not in apart_from and view.shares(m)), None)


def _one_subject(replaced: list[Memory], found: dict[Relation, list[Memory]]) -> bool:
    """Whether these are known to be values of one subject. Only then are several replaced without asking."""
    if len(replaced) == 2:
        return replaced[0].disputes == replaced[1].key or replaced[1].disputes == replaced[0].key
    return len(replaced) == 1 or not (replaced or found[Relation.UNSURE])


def _coincide(new: Period | None, old: Period | None) -> bool:
    if new is None or old is None or (new.start, new.until) != (old.start, old.until):
        return False
    return len({new.time_of_day, old.time_of_day} - {None}) <= 1


def _may_have_moved(new: Period | None, old: Period | None, now: datetime) -> bool:
    return old.phase(now) is not Phase.OVER if old else new is not None


def _with_dates(words: Relation, new: Period | None, old: Period | None, now: datetime) -> Relation:
    if new is None or old is None:
        if new is old:
            return words
        # A trip does not replace where someone lives. The same words with dates added do.
        return Relation.DIFFERENT if words is not Relation.SAME else Relation.REPLACES if new else Relation.SAME
    same_place = bool(new.location) and plain(new.location) == plain(old.location) and new.type is old.type
    if (new.start, new.until) == (old.start, old.until):
        return Relation.UNSURE if words is Relation.DIFFERENT and same_place else words
    if words is Relation.DIFFERENT:
        return Relation.UNSURE if same_place and new.overlaps(old) else words
    if new.overlaps(old):
        return Relation.REPLACES if words is Relation.SAME or same_place else Relation.UNSURE
    # Either the event was put off, or there is a second one.
    elsewhere = bool(new.location and old.location) and not same_place
    return Relation.DIFFERENT if elsewhere or old.phase(now) is Phase.OVER else Relation.UNSURE
