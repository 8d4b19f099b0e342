"""Who owns what in a group, from its members' duties, its memories and its talk."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain, compress

from memory.access import View
from memory.answers import Source, said_at
from memory.memories.reading import Reading
from memory.model import Kind, Memory, Message, Origin, Period, Person, Phase, Scope
from memory.people import wording
from memory.people.directory import Directory
from memory.people.gate import Gate
from memory.people.names import Naming
from memory.search.history import Dater
from memory.store.links import Says
from memory.team import claims
from memory.team.claims import Tie
from memory.team.days import period_of
from memory.team.finder import Spoken
from memory.team.members import Members
from memory.team.subjects import Subject, subject_of
from memory.team.verdicts import Verdicts
from memory.text.folding import Span, fold_characters
from memory.understanding.labels import Act

_MOST_JUDGED = 40
_UNMEANT = Act.GUESS, Act.UNREAL, Act.PROPOSAL, Act.QUESTION, Act.PAST
_FLEETING = Act.PASSING, Act.REQUEST, Act.TODO, Act.OPINION
"""Said in the words of a duty: "Ana is handling the outage", "Ben runs late"."""
_UNDATED_TURN = timedelta(days=14)
"""How long talk of a cover or a rota holds, if it names no days."""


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
    tie: Tie = Tie.OWNS
    subject: Subject = frozenset()

    @property
    def since(self) -> datetime:
        return said_at(self.source)

    @property
    def lasts(self) -> bool:
        return self.tie is Tie.OWNS and self.period is None

    def lapsed(self, now: datetime) -> bool:
        if self.period:
            return self.period.phase(now) in (Phase.OVER, Phase.EXPIRED)
        return self.tie is Tie.COVERS and isinstance(self.source, Message) and now - self.since > _UNDATED_TURN

    def under_way(self, now: datetime) -> bool:
        return self.period is not None and self.period.phase(now) is Phase.UNDER_WAY

    def ends(self, older: "Duty") -> bool:
        """Whether it takes the place of an older duty on its subject. A cover never takes a lasting owner's."""
        words, same = fold_characters(self.statement), self.owner.key == older.owner.key
        if self.source == older.source or not self.subject:
            return False
        if self.tie is Tie.GIVES_UP:
            return same
        if same or wording.found_in("shares", words):
            return False
        if self.period and older.period:
            return self.period.start <= older.period.start and older.period.until <= self.period.until
        # Two who each say that it is theirs, or two memories that were both kept, may well share it.
        both_kept = _is_asked_for(self.source) and _is_asked_for(older.source)
        alike = _is_own(self) == _is_own(older) and (both_kept or _is_own(self))
        return self.lasts and older.lasts and (not alike or wording.found_in("takes_over", words))


class Duties:
    def __init__(
        self,
        directory: Directory,
        gate: Gate,
        reading: Reading,
        members: Members,
        verdicts: Verdicts,
        dater: Dater | None,
    ) -> None:
        self._directory = directory
        self._gate = gate
        self._reading = reading
        self._members = members
        self._verdicts = verdicts
        self._dater = dater

    async def of(self, view: View, person: Person) -> list[Duty]:
        """All that is one person's here, the newest first."""
        naming = await self._members.talk(view, Says.NAME, person)
        stated = await self.ever_stated(view, naming, lambda duty: duty.owner.key == person.key)
        return [duty for duty in in_force(stated, view.now) if duty.owner.key == person.key]

    async def in_group(self, view: View) -> list[Duty]:
        """Who owns or covers what here, now or soon, the newest first."""
        return in_force(await self.ever_stated(view), view.now)

    async def ever_stated(
        self, view: View, also: Iterable[Source] = (), matters: Callable[[Duty], bool] = lambda _: True
    ) -> list[Duty]:
        """What the memories and the latest talk say of duties, lapsed and replaced ones too, the newest first.

        The view must have read those `also` given. The reader, which is slow, judges only the latest of what `matters`.
        """
        view = await self._gate.with_everyone(view)
        held = [m for m in await self._reading.in_use(view) if m.scope is not Scope.PUBLIC or m.kind is Kind.DUTY]
        sources: list[Source] = list(dict.fromkeys([*held, *await self._members.talk(view, Says.DUTY), *also]))
        sources.sort(key=lambda source: (said_at(source), source.key), reverse=True)
        namings = await self._members.named_in(view, sources)
        people = await self._directory.people({key for source in sources if (key := Spoken.of(source).speaker)})

        def read() -> list[tuple[Duty, bool]]:
            return [each for pair in zip(sources, namings, strict=True) for each in self._in(*pair, people)]

        found = await asyncio.to_thread(read)
        unclear = [duty for duty, is_plain in found if not is_plain and matters(duty)]
        unclear = sorted(unclear, key=lambda duty: isinstance(duty.source, Message))[:_MOST_JUDGED]
        taken = {duty for duty, is_plain in found if is_plain} | await self._judged(unclear, Act.OWNER, Act.DUTY)
        subjects = {duty.subject for duty in taken if matters(duty)}
        overheard = [d for d, _ in found if d in taken and isinstance(d.source, Message) and d.subject in subjects]
        taken -= await self._judged([duty for duty in overheard if duty.lasts][:_MOST_JUDGED], *_UNMEANT, *_FLEETING)
        taken -= await self._judged([duty for duty in overheard if not duty.lasts][:_MOST_JUDGED], *_UNMEANT)
        return [duty for duty, _ in found if duty in taken]

    async def _judged(self, duties: Sequence[Duty], *acts: Act) -> set[Duty]:
        return set(compress(duties, await self._verdicts.are([duty.statement for duty in duties], *acts)))

    def _in(self, source: Source, namings: Sequence[Naming], people: Mapping[int, Person]) -> list[tuple[Duty, bool]]:
        """The duties that a source may state, each with whether the rules can tell that it does."""
        is_own_duty = isinstance(source, Memory) and source.kind is Kind.DUTY and source.shelf.owner is not None
        plain, found = claims.assignments(source.text, namings), []
        for assignment in (*plain, *claims.possible_assignments(source.text, namings, plain)):
            tie, who, what, fact = assignment
            for_a_while = tie is Tie.COVERS or wording.found_in("for_a_while", fold_characters(fact.whole))
            is_dated = for_a_while or isinstance(source, Memory)
            period = period_of(source, fact.whole, self._dater, people) if is_dated else None
            if tie is Tie.COVERS:  # "I'm off until Friday. Tom is covering."
                period = period or period_of(source, source.text, self._dater, people)
            is_plain = assignment in plain or (is_own_duty and not plain and who[0].is_speaker)
            found += [
                (
                    Duty(person, what, source, fact.whole, naming[:2], period, tie, subject_of(what, fact.whole)),
                    is_plain,
                )
                for naming in who
                if (person := naming.person)
            ]
        if is_own_duty and not any(is_plain for _, is_plain in found):
            text, owner = source.text, people[Spoken.of(source).speaker or 0]
            period = period_of(source, text, self._dater, people)
            return [(Duty(owner, text, source, text, None, period, subject=subject_of(text, text)), True)]
        return found


def in_force(stated: Sequence[Duty], now: datetime) -> list[Duty]:
    """Leave out what has lapsed, was given up or has passed to another, and talk that only repeats."""
    newer: dict[Subject, list[Duty]] = defaultdict(list)
    kept: dict[object, list[Duty]] = defaultdict(list)
    for duty in stated:
        if duty.tie is not Tie.GIVES_UP and not duty.lapsed(now) and not any(n.ends(duty) for n in newer[duty.subject]):
            days = duty.period and (duty.period.start, duty.period.until)
            kept[duty.owner.key, duty.subject or duty.statement, duty.tie, days].append(duty)
        newer[duty.subject].append(duty)
    held = ([duty for duty in same if isinstance(duty.source, Memory)] or same[-1:] for same in kept.values())
    return sorted(chain.from_iterable(held), key=lambda duty: (duty.since, duty.source.key), reverse=True)


def _is_asked_for(source: Source) -> bool:
    return isinstance(source, Memory) and source.origin is Origin.ASKED


def _is_own(duty: Duty) -> bool:
    return Spoken.of(duty.source).speaker == duty.owner.key
