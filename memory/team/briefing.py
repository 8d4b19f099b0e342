"""What a newcomer to a group should know, as far as their view reaches."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from memory.access import View
from memory.catchup import CatchingUp, Heading, Highlight
from memory.memories.reading import Reading
from memory.model import Kind, Memory, Phase, Scope, Topic
from memory.outcomes import Reason, Refused
from memory.team.duties import Duties, Duty
from memory.team.handover import is_of_this_group

_LATELY = timedelta(days=30)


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
    def __init__(self, reading: Reading, duties: Duties, catching_up: CatchingUp) -> None:
        self._reading = reading
        self._duties = duties
        self._catching_up = catching_up

    async def read(self, view: View, topic: Topic | None = None, *, whole_room: bool = True) -> Brief:
        """Gather the brief. With no topic, no talk is read."""
        if view.group is None:
            raise Refused(Reason.GROUP_ONLY)
        duties = [duty for duty in await self._duties.in_group(view) if is_of_this_group(duty)]
        told = {duty.source for duty in duties}
        shared = [m for m in await self._reading.listing(view) if m.scope is Scope.GROUP and m.kind is not Kind.STYLE]
        shared.sort(key=lambda memory: memory.changed_at, reverse=True)
        lasting = [memory for memory in shared if not memory.period]
        coming = {
            (memory.period.start, memory.key): memory
            for memory in shared
            if memory.period and memory.period.phase(view.now) not in (Phase.OVER, Phase.EXPIRED) and memory not in told
        }
        lately = await self._catching_up.read(view, topic, view.now - _LATELY, None, whole_room=whole_room)
        decisions = [
            each
            for each in lately.highlights
            if each.heading in (Heading.DECIDED, Heading.CHANGED) and each.message not in told
        ]
        return Brief(
            rules=[memory for memory in lasting if memory.kind is Kind.RULE],
            duties=duties,
            coming=[coming[place] for place in sorted(coming)],
            decisions=sorted(decisions, key=lambda each: each.message.at, reverse=True),
            facts=[memory for memory in lasting if memory.kind is not Kind.RULE and memory not in told],
        )
