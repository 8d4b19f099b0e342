"""Remembering, correcting, moving and restoring."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from memory import access
from memory.access import View
from memory.editing.parts import TextPart, lost
from memory.limits import Limits
from memory.memories import capacity, copies, details
from memory.memories.cache import CachedShelf, ShelfCache
from memory.memories.conflicts import ConflictFinder, Conflicts, PreparedDraft, equal
from memory.memories.splitting import split_off
from memory.memories.transaction import Changes, Transactions
from memory.model import STANDING, Change, Draft, Kind, Memory, Origin, Period, Scope, Shelf, State
from memory.outcomes import Done, Reason, Refused, Resolution, Unsure
from memory.secrets import holds_secret
from memory.text.normalize import clean, fingerprint, plain

_MARGINS = re.compile(r"\A[^\S\u3000]+")
"""Leading space, but for the full-width kind that indents a Chinese or Japanese paragraph."""
_DETAIL_LENGTH = 500
"""The longest that a dated memory's title, place, address and tags may be, taken together."""


class Writing:
    def __init__(self, transactions: Transactions, cache: ShelfCache, finder: ConflictFinder, limits: Limits) -> None:
        self._transactions = transactions
        self._cache = cache
        self._finder = finder
        self._limits = limits

    async def remember(
        self, view: View, shelf: Shelf, draft: Draft, resolution: Resolution | None = None
    ) -> Done | Unsure:
        """Save a statement, unless it is there already. A new value for the same subject replaces the old."""
        draft = self.vet(draft)
        access.check_add(view, shelf)
        statement = await self._finder.prepare(draft)

        async def attempt() -> Done | Unsure:
            cached = await self._cache.one(shelf)
            verdict = await self._judge(view, statement, cached, resolution)
            if not verdict.certain:
                return Unsure(verdict.rivals)
            if verdict.same:
                return await self._restate(view, verdict.same, statement, cached, _opposed(view, verdict.same, cached))
            new = verdict.merged or statement
            self.check_room(view, shelf, cached, self.vet(new.draft), [*verdict.rivals[:1], *verdict.wholly_replaced])
            async with self._transactions.begin(view, read={shelf: cached.version}) as changes:
                if not verdict.rivals:
                    return self._done(view, cached, Change.SAVED, await changes.add(shelf, draft, statement.embedded))
                old, *others = verdict.rivals
                replaced = await _retire(changes, others, verdict)
                # A new value for a rule is still a rule, though it is not said so again.
                kind = old.kind if old.kind in STANDING and draft.kind not in STANDING else draft.kind
                memory = await changes.reword(old, replace(new.draft, kind=kind), new.embedded, origin=Origin.ASKED)
                return self._done(view, cached, Change.UPDATED, memory, old, replaced)

        return await self._transactions.retry_if_stale(shelf, attempt)

    async def confirm(
        self, view: View, memory: Memory, *, kind: Kind | None = None, over: Sequence[Memory] = ()
    ) -> Done:
        """Do what saying a memory again would, if it is still as it was read. A standing `kind` makes it one.

        Of the memories that it disagrees with, only those in `over` give way, and they too must be as they were read.
        """
        access.check_change(view, memory)
        statement = await self._finder.prepare(replace(memory.draft, kind=kind or memory.kind))

        async def attempt() -> Done:
            cached = await self._cache.one(memory.shelf)
            if memory not in cached.memories or not set(over) <= set(_opposed(view, memory, cached)):
                raise Refused(Reason.CONFLICT)
            return await self._restate(view, memory, statement, cached, over)

        return await self._transactions.retry_if_stale(memory.shelf, attempt)

    async def contradicted(self, view: View, memory: Memory, draft: Draft) -> tuple[Memory, ...]:
        """The other memories of its shelf that a memory may disagree with, once it is corrected to a draft."""
        access.check_change(view, memory)
        draft = self.vet(draft)
        if fingerprint(draft) == fingerprint(memory.draft):
            return ()
        statement, cached = await self._finder.prepare(draft), await self._cache.one(memory.shelf)
        return (await self._finder.find(view, statement, cached, apart_from=[memory.key])).rivals

    async def correct(
        self, view: View, id: str, draft: Draft, *, revision: int | None = None, resolution: Resolution | None = None
    ) -> Done:
        """Replace a memory's statement. With `revision`, only if nobody has changed it since that one.

        The memories that a `resolution` names give way to it.
        """
        draft = self.vet(draft)
        statement = await self._finder.prepare(draft)

        async def attempt(old: Memory) -> Done:
            access.check_change(view, old)
            if revision not in (None, old.revision):
                raise Refused(Reason.CONFLICT)
            if draft == old.draft:
                return Done(None, old)
            cached = await self._cache.one(old.shelf)
            twins = [twin] if old.state is State.ACTIVE and (twin := equal(view, draft, cached, [old.key])) else []
            verdict = await self._judge(view, statement, cached, resolution or Resolution(()), [old.key])
            if old.state is State.ACTIVE:
                self.check_room(view, old.shelf, cached, draft, [old, *twins, *verdict.wholly_replaced])
            async with self._transactions.begin(view, read={old.shelf: cached.version}, held=[old]) as changes:
                replaced = await _retire(changes, list(dict.fromkeys([*twins, *verdict.rivals])), verdict)
                memory = await changes.reword(old, draft, statement.embedded, origin=Origin.ASKED)
            done = self._done(view, cached, Change.UPDATED, memory, old, replaced)
            return replace(done, messages_taken=changes.messages_taken)

        return await self._transactions.retry_on(view, id, attempt)

    async def forget_facts(
        self, view: View, memory: Memory, dropped: Sequence[TextPart], period: Period | None
    ) -> Done:
        """Forget some, and not all, of the parts of a memory as it was read. `period` is that of the rest.

        Returns what stays as the memory, and what was forgotten as the one replaced.
        """
        return await split_off(self._transactions, self._finder, view, memory, dropped, period)

    async def move(
        self, view: View, id: str, shelf: Shelf, resolution: Resolution | None = None, *, revision: int | None = None
    ) -> Done | Unsure:
        """Put a memory in use on a shelf. With `revision`, only if nobody has changed it since that one."""

        async def attempt(old: Memory) -> Done | Unsure:
            if revision not in (None, old.revision):
                raise Refused(Reason.CONFLICT)
            return await self._place(view, old, shelf, resolution)

        return await self._transactions.retry_on(view, id, attempt)

    async def restore(
        self, view: View, id: str, shelf: Shelf | None = None, resolution: Resolution | None = None
    ) -> Done | Unsure:
        """Bring back what was forgotten or archived, to where it was unless a shelf is given."""
        return await self._transactions.retry_on(
            view, id, lambda old: self._place(view, old, shelf or old.shelf, resolution)
        )

    async def rivals_nearby(self, view: View, memory: Memory) -> tuple[Memory, ...]:
        """What the workspace has against a group's memory, or the group against the workspace's. Neither replaces the other."""
        if view.group is None or memory.shelf.owner or not view.workspaces:
            return ()
        other = await self._cache.one(view.shelf(Scope.GROUP if memory.shelf.workspace else Scope.WORKSPACE))
        if not other.memories:
            return ()
        found = await self._finder.find(view, await self._finder.prepare(memory.draft), other)
        return found.rivals

    async def rivals(self, view: View, shelf: Shelf, draft: Draft) -> tuple[Memory, ...]:
        """The memories that saving a draft would replace, or ask about."""
        access.check_add(view, shelf)
        return (await self._finder.find(view, await self._finder.prepare(draft), await self._cache.one(shelf))).rivals

    def vet(self, draft: Draft) -> Draft:
        """Return the draft as it would be stored, or the reason why it never would be."""
        text = _MARGINS.sub("", clean(draft.text)).rstrip()
        if len(text) > self._limits.memory_characters:
            raise Refused(Reason.TOO_LONG, self._limits.memory_characters)
        if not plain(text):
            raise Refused(Reason.EMPTY)
        if holds_secret(text):
            raise Refused(Reason.SECRET)
        return Draft(text, draft.kind, draft.period and self._vet_period(draft.period))

    def check_room(
        self, view: View, shelf: Shelf, cached: CachedShelf, new: Draft, instead_of: Collection[Memory] = ()
    ) -> None:
        gone = {memory.key for memory in instead_of}
        before = [memory.draft for memory in cached.memories]
        after = [draft for memory, draft in zip(cached.memories, before, strict=True) if memory.key not in gone]
        capacity.check_room(shelf.scope, before, [*after, new], self._limits, view.now)

    def _vet_period(self, period: Period) -> Period:
        title, location, address, *tags = details = [
            clean(detail).strip() for detail in (period.title, period.location, period.address, *period.tags)
        ]
        if sum(map(len, details)) > _DETAIL_LENGTH:
            raise Refused(Reason.TOO_LONG, _DETAIL_LENGTH)
        if any(map(holds_secret, details)):
            raise Refused(Reason.SECRET)
        if not (period.start <= period.until <= period.keep_until and period.show_from <= period.until):
            raise Refused(Reason.BAD_DATES)
        lead = min(period.start - period.show_from, timedelta(days=self._limits.show_days))
        tidied = replace(period, title=title, location=location, address=address, tags=tuple(filter(None, tags)))
        return replace(tidied, show_from=period.start - lead)

    async def _judge(
        self,
        view: View,
        new: PreparedDraft,
        cached: CachedShelf,
        resolution: Resolution | None,
        apart_from: Collection[int] = (),
    ) -> Conflicts:
        if resolution is None:
            return await self._finder.find(view, new, cached, apart_from=apart_from)
        rivals = [m for m in cached.memories if m.id in resolution.replace and m.key not in apart_from and view.sees(m)]
        return replace(
            await self._finder.replacing(new, rivals, cached), same=equal(view, new.draft, cached, apart_from)
        )

    async def _restate(
        self, view: View, memory: Memory, statement: PreparedDraft, cached: CachedShelf, opposed: Sequence[Memory]
    ) -> Done:
        """Handle a repeated statement, which can still settle a contradiction, add details or make a fact into a rule."""
        verdict = await self._finder.replacing(statement, opposed, cached)
        promoted = statement.draft.kind in STANDING and memory.kind not in STANDING
        period = details.merged(memory.period, statement.draft)
        fields: dict[str, Any] = {"period": self._vet_period(period)} if period and period != memory.period else {}
        if promoted:
            fields["kind"] = statement.draft.kind
            self.check_room(view, memory.shelf, cached, replace(memory.draft, kind=statement.draft.kind), [memory])
        async with self._transactions.begin(view, read={memory.shelf: cached.version}) as changes:
            replaced, after = await _retire(changes, opposed, verdict), memory
            await changes.cite(memory)
            await copies.restated(changes.tx, memory, view.cause.source)
            if fields:
                after = await changes.revise(memory, Change.UPDATED, origin=Origin.ASKED, **fields)
            elif memory.origin is Origin.LEARNED:
                after = await changes.revise(memory, Change.ADOPTED, origin=Origin.ASKED)
        return self._done(view, cached, Change.UPDATED if fields or replaced else None, after, memory, replaced)

    async def _place(self, view: View, old: Memory, shelf: Shelf, resolution: Resolution | None) -> Done | Unsure:
        access.check_move(view, old, shelf)
        if old.shelf == shelf and old.state is State.ACTIVE:
            return Done(None, old)
        cached = await self._cache.one(shelf)
        verdict = await self._judge(view, await self._finder.prepare(old.draft), cached, resolution, [old.key])
        if not verdict.certain:
            return Unsure(verdict.rivals)
        # Whatever already says it there gives way, even on a shelf that cannot be seen from here.
        giving_way = list({m.key: m for m in (*verdict.rivals, *cached.equal_to(fingerprint(old.draft)))}.values())
        if shelf.owner and await self._transactions.is_shared_work(old):
            return await self._copy(view, old, shelf, cached, verdict, giving_way)
        change = Change.MOVED if old.state is State.ACTIVE else Change.RESTORED
        if verdict.same and verdict.same not in giving_way:
            async with self._transactions.begin(view, read={shelf: cached.version}, held=[old]) as changes:
                if old.state is State.ACTIVE:
                    await changes.revise(old, change, state=State.FORGOTTEN)
            return Done(change, verdict.same, old)
        self.check_room(view, shelf, cached, old.draft, [m for m in giving_way if m.key not in verdict.rests])
        async with self._transactions.begin(view, read={shelf: cached.version}, held=[old]) as changes:
            await _retire(changes, giving_way, verdict)
            memory = await changes.place(old, change, shelf)
        done = self._done(view, cached, change, memory, old, verdict.rivals)
        return replace(done, messages_taken=changes.messages_taken)

    async def _copy(
        self, view: View, old: Memory, shelf: Shelf, cached: CachedShelf, verdict: Conflicts, giving_way: list[Memory]
    ) -> Done:
        """Give its author a copy of a group's memory. Since others have edited it, it is not theirs to take away."""
        if verdict.same:
            return Done(None, verdict.same, copied=old)
        statement = await self._finder.prepare(details.published(old.draft))
        self.check_room(view, shelf, cached, statement.draft, [m for m in giving_way if m.key not in verdict.rests])
        async with self._transactions.begin(view, read={shelf: cached.version}, held=[old]) as changes:
            await _retire(changes, giving_way, verdict)
            memory = await changes.add(shelf, statement.draft, statement.embedded)
        return replace(self._done(view, cached, Change.SAVED, memory, None, verdict.rivals), copied=old)

    def _done(
        self,
        view: View,
        cached: CachedShelf,
        change: Change | None,
        memory: Memory,
        before: Memory | None = None,
        replaced: Sequence[Memory] = (),
    ) -> Done:
        standing = [cached.memories[row] for row in cached.standing if view.sees(cached.memories[row])]
        gone = {memory.key, *(other.key for other in replaced)}
        crowded: list[Memory] = []
        if change and memory.kind in STANDING:
            now = capacity.in_force([memory, *(m for m in standing if m.key not in gone)], self._limits, view.now)
            crowded = [
                m for m in capacity.in_force(standing, self._limits, view.now) if m not in now and m.key not in gone
            ]
        return Done(change, memory, before, tuple(replaced), tuple(crowded))


def _opposed(view: View, memory: Memory, cached: CachedShelf) -> list[Memory]:
    pairs = (pair for pair in cached.contradictions if memory in pair)
    return [other for pair in pairs for other in pair if other != memory and view.knows(other)]


async def _retire(changes: Changes, losers: Sequence[Memory], verdict: Conflicts | None = None) -> list[Memory]:
    """Take memories out of use, but for the facts of theirs that the verdict lets stay. Returns what gave way."""
    retired = []
    for memory in losers:
        if verdict and (rest := verdict.rests.get(memory.key)):
            await changes.reword(memory, rest.draft, rest.embedded)
            retired.append(replace(memory, text="; ".join(lost(memory.text, rest.draft.text))))
        else:
            retired.append(await changes.revise(memory, Change.MERGED, state=State.FORGOTTEN))
    return [memory for memory in retired if memory.text]
