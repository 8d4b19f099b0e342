"""What a newcomer to a group should know, as far as their view reaches."""

import heapq
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from memory.access import View
from memory.catchup import CatchingUp, Heading, Highlight
from memory.memories.cache import ShelfCache
from memory.memories.reading import Reading
from memory.model import Group, Kind, Memory, Phase, Scope, Shelf, Topic
from memory.outcomes import Reason, Refused
from memory.store import provenance
from memory.store.database import Database
from memory.store.provenance import Thing
from memory.team.duties import Duties, Duty, in_force
from memory.team.handover import is_of_this_group
from memory.text.language import guess_language

_LATELY = timedelta(days=30)
_SAMPLE = 20
_SETTLED = (Heading.DECIDED, Heading.CHANGED)


class Brief(NamedTuple):
    """Each part has the newest first, but for what is coming, which has the soonest."""

    rules: Sequence[Memory]
    duties: Sequence[Duty]
    coming: Sequence[Memory]
    decisions: Sequence[Highlight]
    """What the talk of the last month settled or changed."""
    facts: Sequence[Memory]
    """The rest of the group's memories."""


class Briefing:
    def __init__(
        self, db: Database, cache: ShelfCache, reading: Reading, duties: Duties, catching_up: CatchingUp
    ) -> None:
        self._db = db
        self._cache = cache
        self._reading = reading
        self._duties = duties
        self._catching_up = catching_up

    async def has_memories(self, group: Group) -> bool:
        """Whether a brief is worth offering. It tells nothing of them, and so takes no view."""
        return bool((await self._cache.one(Shelf(Scope.GROUP, None, group.key))).memories)

    async def language(self, group: Group) -> str | None:
        """The language that most of the group's latest memories are in."""
        memories = (await self._cache.one(Shelf(Scope.GROUP, None, group.key))).memories
        latest = heapq.nlargest(_SAMPLE, memories, key=lambda memory: memory.changed_at)
        counts = Counter(filter(None, (guess_language(memory.text[:200]) for memory in latest)))
        return max(counts, key=counts.__getitem__, default=None)

    async def read(self, view: View, topic: Topic | None = None, *, whole_room: bool = True) -> Brief:
        """Gather the brief. With no topic, no talk is read."""
        if view.group is None:
            raise Refused(Reason.GROUP_ONLY)
        ever = await self._duties.ever_stated(view)
        duties = list(filter(is_of_this_group, in_force(ever, view.now)))
        told = {duty.source for duty in ever}  # What has passed to another is not worth knowing under any heading.
        shared = [m for m in await self._reading.listing(view) if m.shelf.owner is None and m.kind is not Kind.STYLE]
        shared.sort(key=lambda memory: memory.changed_at, reverse=True)
        lasting = [memory for memory in shared if not memory.period]
        coming = {
            (memory.period.start, memory.key): memory
            for memory in shared
            if memory.period and memory.period.phase(view.now) not in (Phase.OVER, Phase.EXPIRED) and memory not in told
        }
        rules = [memory for memory in lasting if memory.kind is Kind.RULE and memory not in told]
        facts = [memory for memory in lasting if memory.kind is not Kind.RULE and memory not in told]

        # A message and the memory learned from it are told once, under the heading that says more.
        stated = await provenance.sources(self._db.reader, Thing.MEMORY, [m.key for m in shared], Thing.MESSAGE)
        headed = {key for memory in set(shared) - set(facts) for key in stated[memory.key]}
        lately = await self._catching_up.read(view, topic, view.now - _LATELY, None, whole_room=whole_room)
        decisions = {
            each.message.key: each
            for each in sorted(lately.highlights, key=lambda each: each.message.at, reverse=True)
            if each.heading in _SETTLED and each.message not in told and each.message.key not in headed
        }
        facts = [memory for memory in facts if decisions.keys().isdisjoint(stated[memory.key])]
        return Brief(rules, duties, [coming[place] for place in sorted(coming)], list(decisions.values()), facts)
