"""Whether a member is away, by the memories and the talk that a view may read."""

import asyncio
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import compress
from typing import NamedTuple

from memory.access import View
from memory.answers import Source, said_at
from memory.memories.reading import Reading
from memory.model import Memory, Period, PeriodType, Person, Phase
from memory.people import wording
from memory.people.directory import Directory
from memory.people.gate import Gate
from memory.people.names import Naming
from memory.search.history import Dater
from memory.store.links import Says
from memory.team import claims
from memory.team.days import period_in, period_of
from memory.team.finder import Spoken
from memory.team.members import Members
from memory.team.verdicts import Verdicts
from memory.text.folding import fold_characters
from memory.understanding.labels import Act

WEEK = 7
_LATEST_NEWS = 30
_MOST_AWAY = 40
_CLAUSE = re.compile("[^,;、。]+")


class Absence(NamedTuple):
    period: Period
    sources: tuple[Source, ...]
    stand_in: Person | None = None


class Absences:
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

    async def at(self, view: View, person: Person, moment: datetime) -> Absence | None:
        """The absence that is under way then."""
        return await self._at(view, person, moment, await self._dated_by_name(view), by_talk=True)

    async def within(
        self, view: View, people: Iterable[Person], days: int, *, by_talk: bool = True
    ) -> dict[Person, Absence]:
        """The first absence of each of these people in so many days, today included.

        Without `by_talk` only a memory can tell of one, though talk can still end it.
        """
        named, found = await self._dated_by_name(view), {}
        for person in people:
            for moment in () if await self._members.has_left(view, person) else _daily(view, days):
                if absence := await self._at(view, person, moment, named, by_talk=by_talk):
                    found[person] = absence
                    break
        return found

    async def this_week(self, view: View, *, most: int = _MOST_AWAY, by_talk: bool = True) -> dict[Person, Absence]:
        """Who of the whole group is away today or in the six days after."""
        view = await self._gate.with_everyone(view)
        return await self.of_anyone(view, await self._reading.in_use(view), _daily(view, WEEK), most, by_talk=by_talk)

    async def of_anyone(
        self,
        view: View,
        told: Sequence[Memory],
        moments: Sequence[datetime],
        most: int = _MOST_AWAY,
        *,
        by_talk: bool = True,
    ) -> dict[Person, Absence]:
        """Who is away at any of these times, by the latest talk and by the memories `told`, which the view has read.

        It stops at `most` people, those who are away soonest.
        """
        talk = await self._members.talk(view, Says.ABSENCE)
        sources: list[Source] = [*(memory for memory in told if memory.period), *talk[:_LATEST_NEWS]]
        sources = [source for source in sources if any(_may_tell_of(source, moment) for moment in moments)]
        news = [
            (key, source)
            for source, namings in zip(sources, await self._members.named_in(view, sources), strict=True)
            for each in claims.comings_and_goings(source.text, namings)
            if (key := each.person or Spoken.of(source).speaker)
        ]
        people, found = await self._directory.people({key for key, _ in news}), dict[Person, Absence]()
        named = await self._dated_by_name(view) if news else {}
        for moment in moments:
            for person in dict.fromkeys(people[key] for key, source in news if _may_tell_of(source, moment)):
                if len(found) == most:
                    return found
                if person in found or await self._members.has_left(view, person):
                    continue
                if absence := await self._at(view, person, moment, named, by_talk=by_talk):
                    found[person] = absence
        return found

    async def _dated_by_name(self, view: View) -> dict[int, list[Memory]]:
        """The shared memories that have days, under each person whom they may name."""
        dated = [memory for memory in await self._reading.listing(view) if memory.period and memory.shelf.owner is None]
        named: dict[int, list[Memory]] = {}
        for memory, namings in zip(dated, await self._members.named_in(view, dated), strict=True):
            for key in {person.key for naming in namings for person in naming.people}:
                named.setdefault(key, []).append(memory)
        return named

    async def _at(
        self, view: View, person: Person, moment: datetime, named: Mapping[int, Sequence[Memory]], *, by_talk: bool
    ) -> Absence | None:
        """Later news of the same days, or that they are back, comes before earlier."""
        opened = await self._members.open_to(view, person)
        about = [*named.get(person.key, ()), *await self._reading.listing(opened, owner=person.key)]
        about.sort(key=lambda memory: (memory.created_at, memory.key), reverse=True)
        dated = [memory for memory in about if memory.period and opened.uses(memory)]
        sources: list[Source] = [*dated, *await self._members.talk(view, Says.ABSENCE, person)]
        sources.sort(key=said_at, reverse=True)
        people = await self._directory.people({source.author for source in sources if source.author})
        trips = await self._trips(sources, moment, people)
        later: list[Period] = []
        found: Absence | None = None
        for source, namings in zip(sources, await self._members.named_in(view, sources), strict=True):
            for _, sentence, is_away in _movements(source, namings, person, is_trip=source in trips):
                period = self._days(source, sentence, people)
                period = period or (self._days(source, source.text, people) if is_away and source in trips else None)
                if not is_away and (period is None or period.start <= moment.date()):
                    return found
                if not (is_away and period and (by_talk or isinstance(source, Memory))):
                    continue
                stand_in = claims.stand_in(source.text, namings, person)
                if found and stand_in and not found.stand_in and period.overlaps(found.period):
                    found = Absence(found.period, (*found.sources, source), stand_in)
                elif not found and period.phase(moment) is Phase.UNDER_WAY and not any(map(period.overlaps, later)):
                    found = Absence(period, (source,), stand_in)
                later += [period] if period.until > period.start else []
        return found

    async def _trips(self, sources: Sequence[Source], moment: datetime, people: Mapping[int, Person]) -> list[Source]:
        """Those that take someone away in whatever words: "at the trade fair until Thursday"."""
        away = (each for each in sources if not wording.found_in("still_at_work", fold_characters(each.text)))
        dated = await asyncio.to_thread(
            dict, ((each, period_of(each, each.text, self._dater, people)) for each in away)
        )
        periods = {each: period for each, period in dated.items() if period and period.phase(moment) is Phase.UNDER_WAY}
        long = [source for source, period in periods.items() if period.until > period.start]
        plans = compress(long, await self._verdicts.are([source.text for source in long], Act.PLAN))
        return [*plans, *(m for m, period in periods.items() if period.type in (PeriodType.TRAVEL, PeriodType.STAY))]

    def _days(self, source: Source, sentence: str, people: Mapping[int, Person]) -> Period | None:
        """The day on which someone is back is no day away."""
        period = period_of(source, sentence, self._dater, people)
        returns = (
            clause for clause in _CLAUSE.findall(fold_characters(sentence)) if wording.found_in("back_on", clause)
        )
        back = period_in(source, next(returns, ""), self._dater, people)
        if not (period and back and back.until == period.until):
            return period
        start = period.start if period.start < period.until else min(period.start, said_at(source).date())
        return replace(period, start=start, until=max(start, period.until - timedelta(days=1)))


def _daily(view: View, days: int) -> list[datetime]:
    return [view.now + timedelta(days=day) for day in range(days)]


def _may_tell_of(source: Source, moment: datetime) -> bool:
    """A memory tells only of its own days. Those of a message are not known until it is read."""
    return not isinstance(source, Memory) or (
        source.period is not None and source.period.phase(moment) is Phase.UNDER_WAY
    )


def _movements(source: Source, namings: Sequence[Naming], person: Person, *, is_trip: bool) -> list[claims.Movement]:
    speaker = Spoken.of(source).speaker
    found = [each for each in claims.comings_and_goings(source.text, namings) if (each.person or speaker) == person.key]
    if isinstance(source, Memory):
        is_theirs = namings[0].means(person) if namings else source.shelf.owner == person.key
    else:  # The reader's plans are the speaker's own.
        is_theirs = speaker == person.key and not (namings and namings[0].start == 0 and not namings[0].is_speaker)
    if is_trip and is_theirs and not found:
        return [claims.Movement(person.key, source.text, is_away=True)]
    return found
