"""Giving what one member owns in a group to another."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memory import access
from memory.access import View
from memory.memories.writing import Writing
from memory.model import Memory, Person, Scope
from memory.outcomes import Done, Reason, Refused
from memory.people.membership import Membership
from memory.people.names import Naming
from memory.team.duties import Duties, Duty
from memory.team.members import Members
from memory.team.reassigning import held_by, reassigned, spelled_out


@dataclass(frozen=True, slots=True)
class Transfer:
    """One of the group's memories, and what it will say once it is handed over."""

    memory: Memory
    text: str


class Handover:
    def __init__(self, membership: Membership, members: Members, duties: Duties, writing: Writing) -> None:
        self._membership = membership
        self._members = members
        self._duties = duties
        self._writing = writing

    async def owned(self, view: View, person: Person) -> list[Duty]:
        """What is a person's in this group, one duty for each source. What they say of themself everywhere is not."""
        if view.group is None:
            raise Refused(Reason.GROUP_ONLY)
        duties = [duty for duty in await self._duties.of(view, person) if is_of_this_group(duty)]
        return list({(type(duty.source), duty.source.key): duty for duty in duties}.values())

    async def plan(self, view: View, giver: Person, receiver: Person) -> list[Transfer]:
        """Work out the changes to the group's memories, leaving out any in which a new name alone would not do."""
        if view.group is None:
            raise Refused(Reason.GROUP_ONLY)
        access.check_add(view, view.shelf(Scope.GROUP))
        if not all(await self._membership.confirm([(view.group, receiver)])):
            raise Refused(Reason.NOT_MEMBER)
        sources = [duty.source for duty in await self.owned(view, giver)] if giver.key != receiver.key else []
        shared = [source for source in sources if isinstance(source, Memory) and source.scope is Scope.GROUP]
        texts = [await self._reworded(view, memory, giver, receiver) for memory in shared]
        return [Transfer(memory, text) for memory, text in zip(shared, texts, strict=True) if text]

    async def give(self, view: View, transfers: Sequence[Transfer]) -> list[Done]:
        """Make the changes, which one undo reverses. A memory that has changed since it was read is passed over."""
        view, done = replace(view, cause=replace(view.cause, batch=uuid.uuid4().hex)), []
        for transfer in transfers:
            old = transfer.memory
            try:
                draft = replace(old.draft, text=transfer.text)
                done.append(await self._writing.correct(view, old.id, draft, revision=old.revision))
            except Refused as refused:
                if refused.reason not in (Reason.CONFLICT, Reason.TOO_LONG):
                    raise
        return done

    async def _reworded(self, view: View, memory: Memory, giver: Person, receiver: Person) -> str | None:
        """Return the new text, if reading it again finds the duties with the receiver and none with the giver."""

        async def named(text: str) -> Sequence[Naming]:
            return (await self._members.named_in(view, [replace(memory, text=text)]))[0]

        old = spelled_out(memory.text, await named(memory.text), giver)
        namings, mention = await named(old), f"<@{receiver.id}>"
        duties = len(held_by(giver, old, namings))
        # A mention tells the receiver from a namesake.
        for name in (mention,) if f"<@{giver.id}>" in old else (receiver.name, mention):
            if new := reassigned(old, namings, giver, receiver, name):
                after = await named(new)
                if len(held_by(receiver, new, after)) >= duties > 0 and not held_by(giver, new, after):
                    return new
        return None


def is_of_this_group(duty: Duty) -> bool:
    return not isinstance(duty.source, Memory) or duty.source.scope.traits.has_group
