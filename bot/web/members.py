"""A group's members as a page shows them: what each owns, and whether they are away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from bot.language.labels import Labels
from bot.turn import Turn
from bot.web.cards import labels_for
from bot.web.turns import links_to
from bot.web.visit import Visit
from memory.answers import Source, said_at
from memory.model import Memory, Message, Person, Phase
from memory.team.absences import Absence
from memory.team.claims import Tie
from memory.team.duties import Duty
from memory.text.normalize import shorten

_LENGTH = 200


class Citation(NamedTuple):
    text: str
    by: str
    """Who said it, and when."""
    memory: str | None
    """Its id, if it has a page here."""
    link: str | None
    mark: str = ""


class AbsenceCard(NamedTuple):
    person: Person
    days: str
    has_begun: bool
    covered_by: Sequence[str]
    source: Citation


class Member(NamedTuple):
    person: Person
    duties: Sequence[Citation]
    has_left: bool
    away: AbsenceCard | None


@dataclass(frozen=True, slots=True)
class Citing:
    """Words the sources that it was loaded with."""

    visit: Visit
    turn: Turn
    labels: Labels
    links: Mapping[int, str]

    @classmethod
    async def load(cls, visit: Visit, turn: Turn, sources: Sequence[Source]) -> Self:
        labels = await labels_for(visit, (), [source.author for source in sources])
        return cls(visit, turn, labels, await links_to(turn, [s.key for s in sources if isinstance(s, Message)]))

    async def duty(self, duty: Duty) -> Citation:
        t, mark = self.visit.t, ""
        if duty.period:
            mark = self.labels.span(duty.period)
        elif duty.starts and not duty.has_begun(self.visit.view.now):
            mark = t("from {day}", day=t.weekday_and_day(duty.starts))
        elif duty.tie is Tie.COVERS:
            mark = t("for now")
        return (await self._cite(duty.source, duty.statement))._replace(mark=mark)

    async def away(self, person: Person, absence: Absence, duties: Sequence[Duty]) -> AbsenceCard:
        """`duties` are the whole group's, among which others may be covering theirs."""
        theirs = {duty.subject for duty in duties if duty.owner.key == person.key and duty.lasts and duty.subject}
        covers = [
            duty.owner
            for duty in duties
            if duty.subject in theirs
            and duty.owner.key != person.key
            and (duty.period.overlaps(absence.period) if duty.period else duty.tie is Tie.COVERS)
        ]
        return AbsenceCard(
            person,
            self.labels.span(absence.period),
            absence.period.phase(self.visit.view.now) is Phase.UNDER_WAY,
            [each.name for each in dict.fromkeys((absence.stand_in, *covers)) if each],
            await self._cite(absence.sources[0], absence.sources[0].text),
        )

    async def _cite(self, source: Source, words: str) -> Citation:
        text, day = shorten(await self.visit.named(words), _LENGTH), self.turn.day_of(said_at(source))
        by = f"{self.labels.name(source.author)} · {self.visit.t.day(day)}"
        if isinstance(source, Memory):
            opens = source.shelf.owner in (None, self.visit.view.asker.key)
            return Citation(text, by, source.id if opens else None, None)
        return Citation(text, by, None, self.links.get(source.key))
