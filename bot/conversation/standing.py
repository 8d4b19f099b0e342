"""What an answer adds about an owner: since when it is theirs, and whether they are away or gone."""

from datetime import date
from typing import NamedTuple

from bot.language.labels import Labels
from bot.llm.prompts import label
from memory.answers import Source
from memory.model import Person
from memory.team.absences import Absence
from memory.team.duties import Duty
from memory.text.normalize import shorten


class Standing(NamedTuple):
    person: Person
    since: date | None = None
    absence: Absence | None = None
    cover: Duty | None = None
    """Who stands in, where the news of the absence does not say."""
    has_left: bool = False
    has_turn: bool = False
    """Whether it is theirs for the days that are asked about, by a cover or a rota."""

    @property
    def stand_in(self) -> Person | None:
        return self.cover.owner if self.cover else self.absence and self.absence.stand_in

    @property
    def sources(self) -> list[Source]:
        return [*(self.absence.sources if self.absence else ()), *([self.cover.source] if self.cover else ())]

    def noted(self) -> str:
        """The same for a model, which is not told the date and so cannot work it out."""
        if self.has_left:
            return f"{_name(self.person)} has left this group."
        parts = [
            *["is the lasting owner"] * bool(self.since),
            *["has the turn on the day in question"] * self.has_turn,
            *["is away on the day in question"] * bool(self.absence),
            *([f"has {_name(self.stand_in)} as a stand-in"] if self.stand_in else []),
        ]
        return f"{_name(self.person)} {' and '.join(parts)}." if parts else ""

    def worded(self, labels: Labels) -> list[str]:
        t, name, away = labels.t, self.person.name, self.absence
        if self.has_left:
            return [t("{name} has left this group.", name=name)]
        said = [t("Owner: {name}, on record since {day}.", name=name, day=t.day(self.since))] if self.since else []
        if away:
            stand_in, days = self.stand_in, labels.span(away.period)
            said.append(
                t("{name} is away ({days}), and {other} stands in.", name=name, days=days, other=stand_in.name)
                if stand_in
                else t("{name} is away ({days}).", name=name, days=days)
            )
        return said


def _name(person: Person) -> str:
    return label(shorten(person.name, 30))
