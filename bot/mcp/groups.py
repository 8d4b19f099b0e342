"""The MCP tools that reach a group. Each acts as the person would there, once they are confirmed to be in it."""

from collections.abc import Mapping, Sequence

from pydantic import validate_call

from bot.app.wiring import App
from bot.commands.shelves import groups_named
from bot.language.mentions import with_names
from bot.mcp.results import Away, Briefed, DayRange, Declined, HandedOver, Owned, Owners, Reworded, Stated
from memory.access import View
from memory.core import Core
from memory.model import Group, Memory, Person
from memory.outcomes import NotFound, Reason, Refused
from memory.team.absences import WEEK, Absence
from memory.team.duties import Duty
from memory.team.handover import Transfer, is_of_this_group
from memory.text.normalize import clean

_MOST = 100


async def group_named(core: Core, person: Person, name: str) -> Group:
    theirs = await groups_named(core, person, name)
    if len(theirs) > 1:
        raise Declined(f"ambiguous: Give one of these ids as `group`: {', '.join(group.id for group in theirs)}.")
    if not theirs:
        raise Refused(Reason.NOT_MEMBER)
    return theirs[0]


class GroupTools:
    def __init__(self, app: App, person: Person) -> None:
        self._core = app.core
        self._allowed = app.settings.web.mcp_groups
        self._person = person

    @validate_call
    async def brief(self, group: str) -> Briefed:
        view = await self._view(group)
        found = await self._core.briefing.read(view)
        return Briefed(
            rules=[await self._stated(view, memory) for memory in found.rules[:_MOST]],
            owners=await self._owned(view, found.duties),
            away=await self._away(view, await self._core.absences.this_week(view, by_talk=False)),
            coming=[await self._stated(view, memory) for memory in found.coming[:_MOST]],
            facts=[await self._stated(view, memory) for memory in found.facts[:_MOST]],
        )

    @validate_call
    async def owners(self, group: str, member: str = "") -> Owners:
        view = await self._view(group)
        if member:
            person = await self._member(view, member)
            duties = await self._core.handover.owned(view, person)
            away = await self._core.absences.within(view, [person], WEEK, by_talk=False)
        else:
            duties = list(filter(is_of_this_group, await self._core.duties.in_group(view)))
            away = await self._core.absences.this_week(view, by_talk=False)
        return Owners(owners=await self._owned(view, duties), away=await self._away(view, away))

    @validate_call
    async def handover(self, group: str, member: str, to: str, ids: list[str] | None = None) -> HandedOver:
        view = await self._view(group)
        giver, receiver = await self._member(view, member), await self._member(view, to)
        planned = await self._core.handover.plan(view, giver, receiver)
        transfers = {each.id: each for each in planned if isinstance(each.source, Memory)}
        if not ids:
            return HandedOver(
                outcome="proposed", changes=[await self._reworded(each.id, each) for each in transfers.values()]
            )
        if not transfers.keys() >= set(ids):
            raise NotFound
        given = await self._core.handover.give(view, [transfers[id] for id in dict.fromkeys(ids)])
        return HandedOver(outcome="updated", changes=[await self._reworded(memory.id, each) for each, memory in given])

    async def _view(self, name: str) -> View:
        if not self._allowed:
            raise Declined("unavailable: The operator has not opened groups to MCP, with `mcp_groups` under [web].")
        return await self._core.gate.group(self._person, await group_named(self._core, self._person, name))

    async def _member(self, view: View, name: str) -> Person:
        namings = await self._core.members.named(view, clean(name))
        if not namings:
            raise Declined("not_found: Nobody in that group goes by that name.")
        if person := namings[0].person:
            return person
        choices = ", ".join(f"<@{each.id}> for {each.name}" for each in namings[0].people)
        raise Declined(f"ambiguous: Several members go by that name. Give one of: {choices}.")

    async def _owned(self, view: View, duties: Sequence[Duty]) -> list[Owned]:
        return [
            Owned(
                owner=duty.owner.name,
                has_left=await self._core.members.has_left(view, duty.owner),
                source=await self._stated(view, duty.source, duty.statement),
            )
            for duty in duties[:_MOST]
            if isinstance(duty.source, Memory)
        ]

    async def _away(self, view: View, absences: Mapping[Person, Absence]) -> list[Away]:
        return [
            Away(
                member=person.name,
                days=DayRange(start=days.start, until=days.until, phase=days.phase(view.now)),
                stand_in=stand_in.name if stand_in else None,
                source=await self._stated(view, sources[0]),
            )
            for person, (days, sources, stand_in) in absences.items()
            if isinstance(sources[0], Memory)
        ]

    async def _stated(self, view: View, memory: Memory, words: str = "") -> Stated:
        authors = await self._core.directory.people([memory.author] if memory.author else [])
        return Stated(
            id=memory.id,
            text=await self._readable(words or memory.text),
            saved_by=next((author.name for author in authors.values()), None),
            changed_at=memory.changed_at,
            days=(days := memory.period) and DayRange(start=days.start, until=days.until, phase=days.phase(view.now)),
        )

    async def _reworded(self, id: str, transfer: Transfer) -> Reworded:
        return Reworded(id=id, old=await self._readable(transfer.old), new=await self._readable(transfer.new))

    async def _readable(self, text: str) -> str:
        return await with_names(text, self._core.directory, self._person.platform)
