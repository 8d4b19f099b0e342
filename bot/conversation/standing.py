"""What an answer adds about an owner: since when it is theirs, and whether they are away or gone."""

from datetime import date
from typing import NamedTuple

from bot.language.labels import Labels
from memory.answers import Source
from memory.model import Person
from memory.team.absences import Absence
from memory.team.duties import Duty


class Standing(NamedTuple):
    person: Person
    since: date | None = None
    absence: Absence | None = None
    cover: Duty | None = None
    """Who stands in, where the news of the absence does not say."""
    has_left: bool = False

    @property
    def sources(self) -> list[Source]:
        return [*(self.absence.sources if self.absence else ()), *([self.cover.source] if self.cover else ())]

    def worded(self, labels: Labels) -> list[str]:
        t, name, away = labels.t, self.person.name, self.absence
        if self.has_left:
            return [t("{name} has left this group.", name=name)]
        said = [t("Owner: {name}, on record since {day}.", name=name, day=t.day(self.since))] if self.since else []
        if away:
            stand_in, days = self.cover.owner if self.cover else away.stand_in, labels.span(away.period)
            said.append(
                t("{name} is away ({days}), and {other} stands in.", name=name, days=days, other=stand_in.name)
                if stand_in
                else t("{name} is away ({days}).", name=name, days=days)
            )
        return said
