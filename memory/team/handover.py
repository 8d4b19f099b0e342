"""Giving what one member owns in a group to another."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeGuard

from memory import access
from memory.access import View
from memory.answers import Source
from memory.memories.writing import Writing
from memory.model import Draft, Kind, Memory, Person, Scope
from memory.outcomes import Done, Reason, Refused, Resolution
from memory.people.membership import Membership
from memory.people.names import Naming
from memory.team.duties import Duties, Duty
from memory.team.members import Members
from memory.team.reassigning import held_by, reassigned, spelled_out, taken_over
from memory.team.subjects import subject_of


@dataclass(frozen=True, slots=True)
class Transfer:
    """What one of the group's memories will say, or a new one that takes over from a personal memory or a message."""

    duties: tuple[Duty, ...]
    """All from one source."""
    new: str

    @property
    def source(self) -> Source:
        return self.duties[0].source

    @property
    def old(self) -> str:
        return self.source.text if is_the_groups(self.source) else self.duties[0].statement

    @property
    def id(self) -> str:
        """The same for as long as the source stands."""
        source = self.source
        if is_the_groups(source):
            return source.id
        return f"{source.id if isinstance(source, Memory) else source.key}:{source.text.find(self.duties[0].what)}"


class Handover:
    def __init__(self, membership: Membership, members: Members, duties: Duties, writing: Writing) -> None:
        self._membership = membership
        self._members = members
        self._duties = duties
        self._writing = writing

    async def owned(self, view: View, person: Person) -> list[Duty]:
        """What is a person's in this group. What they say of themself everywhere is not."""
        if view.group is None:
            raise Refused(Reason.GROUP_ONLY)
        return list(filter(is_of_this_group, await self._duties.of(view, person)))

    async def plan(self, view: View, giver: Person, receiver: Person) -> list[Transfer]:
        """Work out the changes to the group's memories, leaving out any duty whose words cannot be made another's."""
        if view.group is None:
            raise Refused(Reason.GROUP_ONLY)
        access.check_add(view, view.shelf(Scope.GROUP))
        if not all(await self._membership.confirm([(view.group, receiver)])):
            raise Refused(Reason.NOT_MEMBER)
        duties = await self.owned(view, giver) if giver.key != receiver.key else []
        shared: dict[Memory, list[Duty]] = {}
        for duty in duties:
            if is_the_groups(duty.source):
                shared.setdefault(duty.source, []).append(duty)
        transfers = [await self._reworded(view, memory, held, receiver) for memory, held in shared.items()]
        subjects = {duty.subject for held in shared.values() for duty in held}
        for duty in duties:
            if duty.subject not in subjects and (transfer := await self._taken_over(view, duty, receiver)):
                subjects.add(duty.subject)
                transfers.append(transfer)
        return list(filter(None, transfers))

    async def give(self, view: View, transfers: Sequence[Transfer]) -> list[tuple[Transfer, Memory]]:
        """Make the changes, which one undo reverses. Any that is refused is passed over, unless all are."""
        view, given = replace(view, cause=replace(view.cause, batch=view.cause.batch or uuid.uuid4().hex)), []
        refusal = Refused(Reason.CONFLICT)
        for transfer in transfers:
            try:
                if memory := await self._write(view, transfer):
                    given.append((transfer, memory))
            except Refused as refused:
                refusal = refused
        if not given:
            raise refusal
        return given

    async def _write(self, view: View, transfer: Transfer) -> Memory | None:
        old, writing = transfer.source, self._writing
        if is_the_groups(old):
            draft = replace(old.draft, text=transfer.new)
            return (await writing.correct(view, old.id, draft, revision=old.revision)).memory
        done = await writing.remember(view, view.shelf(Scope.GROUP), Draft(transfer.new, Kind.FACT), Resolution())
        return done.memory if isinstance(done, Done) and done.change else None

    async def _reworded(self, view: View, memory: Memory, duties: Sequence[Duty], receiver: Person) -> Transfer | None:
        """Change a memory, if reading it again finds the duties with the receiver and none with the giver."""

        async def named(text: str) -> Sequence[Naming]:
            return (await self._members.named_in(view, [replace(memory, text=text)]))[0]

        giver, known = duties[0].owner, {duty.what for duty in duties}
        old = spelled_out(memory.text, await named(memory.text), giver, known)
        namings, mention = await named(old), f"<@{receiver.id}>"
        count = len(held_by(giver, old, namings, known))
        # A mention tells the receiver from a namesake.
        for name in (mention,) if f"<@{giver.id}>" in old else (receiver.name, mention):
            if new := reassigned(old, namings, giver, receiver, name, known):
                after = await named(new)
                if len(held_by(receiver, new, after, known)) >= count > 0 and not held_by(giver, new, after, known):
                    return Transfer(tuple(duties), new)
        return None

    async def _taken_over(self, view: View, duty: Duty, receiver: Person) -> Transfer | None:
        """State anew a lasting duty from a source that is not the group's to change. Only its subject is repeated."""
        source = duty.source
        if not (duty.lasts and duty.subject) or (isinstance(source, Memory) and source.kind is not Kind.DUTY):
            return None
        [namings] = await self._members.named_in(view, [source])
        if all(claim.what != duty.what for claim in held_by(duty.owner, source.text, namings)):
            return None
        for name in (receiver.name, f"<@{receiver.id}>"):
            new = taken_over(duty.what, duty.statement, name)
            held = held_by(receiver, new, await self._members.named(view, new))
            if [subject_of(claim.what, new) for claim in held] == [duty.subject]:
                return Transfer((duty,), new)
        return None


def stays(duty: Duty, transfers: Sequence[Transfer]) -> bool:
    """What only repeats a duty that is handed over ends with it, unless it is one of the group's memories."""
    moving = [each for transfer in transfers for each in transfer.duties]
    repeats = duty.subject and not is_the_groups(duty.source) and any(each.subject == duty.subject for each in moving)
    return duty not in moving and not (repeats and duty.lasts)


def is_the_groups(source: Source) -> TypeGuard[Memory]:
    return isinstance(source, Memory) and source.scope is Scope.GROUP


def is_of_this_group(duty: Duty) -> bool:
    return not isinstance(duty.source, Memory) or duty.source.scope.traits.has_group
