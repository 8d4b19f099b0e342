"""Who owns what in a group, from its members' duties, its memories and its talk."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from memory.access import View
from memory.memories.reading import Reading
from memory.model import Kind, Memory, Period, Person, Phase
from memory.people.gate import Gate
from memory.people.names import Naming
from memory.team import claims
from memory.team.claims import Tie
from memory.team.members import Members, Source
from memory.text.folding import Span


@dataclass(frozen=True, slots=True)
class Duty:
    owner: Person
    what: str
    source: Source
    statement: str
    """The fact of the source that says so."""
    named_at: Span | None
    """The words of the source that stand for the owner, if it has any."""
    period: Period | None = None
    """The days of a cover or a rota. None for a lasting duty."""

    @property
    def since(self) -> datetime:
        return self.source.changed_at if isinstance(self.source, Memory) else self.source.at


class Duties:
    def __init__(self, gate: Gate, reading: Reading, members: Members) -> None:
        self._gate = gate
        self._reading = reading
        self._members = members

    async def of(self, view: View, person: Person) -> list[Duty]:
        """All that is one person's here, the newest first."""
        held = await self._stated(view, await self._members.about(view, person))
        return [duty for duty in held if duty.owner.key == person.key]

    async def in_group(self, view: View) -> list[Duty]:
        """Who owns what here, the newest first."""
        view = await self._gate.with_everyone(view)
        return await self._stated(view, await self._reading.in_use(view))

    async def _stated(self, view: View, memories: Sequence[Memory]) -> list[Duty]:
        current = [m for m in memories if not m.period or m.period.phase(view.now) not in (Phase.OVER, Phase.EXPIRED)]
        found = []
        for memory, namings in zip(current, await self._members.named_in(view, current), strict=True):
            found += await self._in(memory, namings)
        return sorted(found, key=lambda duty: duty.since, reverse=True)

    async def _in(self, memory: Memory, namings: Sequence[Naming]) -> list[Duty]:
        found = [
            Duty(naming.person, claim.what, memory, claim.fact.whole, (naming.start, naming.end), memory.period)
            for claim in claims.claims(memory.text, namings)
            for naming in claim.who
            if naming.person and claim.tie is not Tie.GIVES_UP
        ]
        if not found and memory.kind is Kind.DUTY and (owner := await self._members.owner_of(memory)):
            return [Duty(owner, memory.text, memory, memory.text, None, memory.period)]
        return found
