"""How a memory is described to people: its scope, who can see it, whose it is, where it came from, and its days."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

from bot.language.wording import N_, Wording
from memory.access import View
from memory.core import Core
from memory.memories.credits import Credit, Credits
from memory.model import STANDING, Group, Kind, Memory, Origin, Period, PeriodType, Person, Phase, Scope, State

SCOPES = {
    Scope.GROUP: N_("group"),
    Scope.PUBLIC: N_("public"),
    Scope.PRIVATE: N_("private"),
    Scope.LOCAL: N_("local"),
    Scope.WORKSPACE: N_("workspace"),
}
KINDS = {
    Kind.RULE: N_("rule"),
    Kind.STYLE: N_("style"),
    Kind.CORRECTION: N_("correction"),
    Kind.PROFILE: N_("profile"),
    Kind.DUTY: N_("duty"),
    Kind.FACT: N_("fact"),
}
PERIOD_TYPES = {
    PeriodType.TRAVEL: N_("travel"),
    PeriodType.STAY: N_("stay"),
    PeriodType.APPOINTMENT: N_("appointment"),
    PeriodType.HEALTH: N_("health"),
    PeriodType.FAMILY: N_("family"),
    PeriodType.WORK: N_("work"),
    PeriodType.PREFERENCE: N_("preference"),
    PeriodType.COMMITMENT: N_("commitment"),
}
PHASES = {
    Phase.NOT_YET: N_("not in use yet"),
    Phase.UPCOMING: N_("upcoming"),
    Phase.UNDER_WAY: N_("under way"),
    Phase.OVER: N_("over"),
    Phase.EXPIRED: N_("expired"),
}
STATES = {State.ARCHIVED: N_("archived"), State.FORGOTTEN: N_("forgotten")}
_REMOVED_BY = {State.ARCHIVED: N_("archived by {name} on {day}"), State.FORGOTTEN: N_("forgotten by {name} on {day}")}


@dataclass(frozen=True, slots=True)
class Labels:
    """Describes memories as one view may know them."""

    view: View
    t: Wording
    zone: str
    people: dict[int, Person]
    groups: dict[int, Group]
    credits: dict[int, Credits]

    @classmethod
    async def load(
        cls,
        core: Core,
        view: View,
        t: Wording,
        zone: str,
        memories: Iterable[Memory],
        also: Iterable[int | None] = (),
    ) -> Self:
        """Load the names that labels need. `also` are the keys of other people who will be named."""
        directory, memories = core.directory, list(memories)
        credits = await core.reading.credits(view, memories)
        people, groups = set(also), set()
        people |= {credit.actor for each in credits.values() for credit in (each.changed, each.removed) if credit}
        for memory in memories:
            people |= {memory.author, memory.shelf.owner}
            groups |= {memory.formed_in, memory.shelf.group}
        named = await directory.people([key for key in people if key and key != view.asker.key])
        # A group is told of no other group.
        places = {view.group.key: view.group} if view.group else await directory.groups([key for key in groups if key])
        return cls(view, t, zone, named | {view.asker.key: view.asker}, places, credits)

    def name(self, person: int | None) -> str:
        return self.people[person].name if person in self.people else self.t("someone")

    def scope(self, memory: Memory) -> str:
        if memory.scope is Scope.LOCAL and self.view.group is None:
            return self.t("only in {group}", group=self._group(memory))
        return self.t(SCOPES[memory.scope])

    def whose(self, memory: Memory) -> str:
        if memory.scope is Scope.GROUP:
            return self.t("this group")
        if memory.scope is Scope.WORKSPACE:
            return self.t("the whole workspace")
        name = self.name(memory.shelf.owner)
        if memory.scope is Scope.LOCAL and self.view.group is None:
            return self.t("{name}, only in {group}", name=name, group=self._group(memory))
        return name

    def reach(self, memory: Memory) -> str:
        """Where the asker's memory will be used, and who can see it."""
        t = self.t
        match memory.scope:
            case Scope.GROUP:
                reach = t("It is used in every conversation of this group, and its members can see it.")
            case Scope.PUBLIC:
                reach = t("It is public: used in your groups and your DM, and the people in those groups can see it.")
            case Scope.PRIVATE:
                reach = t("It is private: used only in your DM with me, and only you can see it.")
            case Scope.WORKSPACE:
                reach = t(
                    "It is used in every group of this workspace and in its members' DMs. They can all see and change it, but guests and people of other organizations cannot."
                )
            case Scope.LOCAL:
                reach = t(
                    "It is used in {group} and in your DM, and that group's members can see it.",
                    group=self._group(memory),
                )
        if memory.kind in STANDING and not memory.period:
            if memory.scope.traits.has_owner and memory.scope is not Scope.PRIVATE:
                return t("{reach} It applies to every reply to you.", reach=reach)
            return t("{reach} It applies to every reply.", reach=reach)
        return reach

    def source(self, memory: Memory) -> str:
        """Who saved it, where and when; then who last changed it and who took it out of use, if it is a group's."""
        credits = self.credits.get(memory.key, Credits())
        parts = [self._origin(memory)]
        if credits.changed:
            parts.append(self._credit(N_("changed by {name} on {day}"), credits.changed))
        if credits.removed:
            parts.append(self._credit(_REMOVED_BY[memory.state], credits.removed))
        return " · ".join(parts)

    def span(self, period: Period) -> str:
        start, end = self.t.weekday_and_day(period.start), self.t.weekday_and_day(period.until)
        return start if start == end else self.t("{start} to {end}", start=start, end=end)

    def when(self, period: Period) -> str:
        return f"{self.span(period)} {period.time_of_day:%H:%M}" if period.time_of_day else self.span(period)

    def days(self, period: Period) -> str:
        return self.t("{days} ({phase})", days=self.when(period), phase=self.t(PHASES[period.phase(self.view.now)]))

    def details(self, memory: Memory, *marks: str) -> str:
        """The line under a memory in a list."""
        t = self.t
        parts = [f"#{memory.id}", self.scope(memory), t(KINDS[memory.kind])]
        if memory.period:
            parts += [t(PERIOD_TYPES[memory.period.type]), self.days(memory.period)]
        if memory.state in STATES:
            parts.append(t(STATES[memory.state]))
        return " · ".join([*parts, *marks, self.source(memory)])

    def _credit(self, phrase: str, credit: Credit) -> str:
        return self.t(phrase, name=self.name(credit.actor), day=self._day(credit.at))

    def _day(self, moment: datetime) -> str:
        return self.t.day(moment.astimezone(ZoneInfo(self.zone)).date())

    def _origin(self, memory: Memory) -> str:
        t, name, day = self.t, self.name(memory.author), self._day(memory.created_at)
        if memory.origin is Origin.LEARNED:
            source = t("learned from {name} on {day}", name=name, day=day)
        else:
            source = t("asked for by {name} on {day}", name=name, day=day)
        place = self._place(memory)
        return t("{source}, in {place}", source=source, place=place) if place else source

    def _group(self, memory: Memory) -> str:
        group = self.groups.get(memory.shelf.group or 0)
        return group.name if group else self.t("another group")

    def _place(self, memory: Memory) -> str:
        """Name a memory's place. Only the owner, in their DM, is told of a place other than this one."""
        if self.view.group:
            return self.view.group.name if memory.formed_in == self.view.group.key else ""
        if memory.shelf.owner != self.view.asker.key:
            return ""
        return self.groups[memory.formed_in].name if memory.formed_in else self.t("your DM")
