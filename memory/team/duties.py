"""Who owns what in a group, from its members' duties, its memories and its talk."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import chain, compress
from typing import NamedTuple

from memory.access import View
from memory.answers import Source, said_at
from memory.memories.reading import Reading
from memory.model import Kind, Memory, Message, Origin, Period, Person, Phase, Scope
from memory.people import names, wording
from memory.people.directory import Directory
from memory.people.gate import Gate
from memory.people.names import Naming
from memory.search.history import Dater
from memory.store.links import Says
from memory.team import claims, subjects
from memory.team.claims import Assignment, Tie
from memory.team.days import period_in, period_of
from memory.team.finder import Spoken
from memory.team.members import Members
from memory.team.subjects import ROTA, Subject, keys_of, subject_of
from memory.team.verdicts import UNMEANT, Verdicts
from memory.text.folding import Span, fold_characters
from memory.understanding.labels import Act

_MOST_JUDGED = 40
_MOST_COMPARED = 8
_SURE_OF_TALK = 0.9
_IN_DOUBT = 0.3
_FLEETING = Act.PASSING, Act.REQUEST, Act.TODO, Act.OPINION
"""Said in the words of a duty: "Ana is handling the outage", "Ben runs late"."""
_UNDATED_TURN = timedelta(days=14)
"""How long talk of a cover or a rota holds, if it names no days."""
_LONGEST_NOTICE = timedelta(days=120)
"""A start that seems further off is one that has passed: "from January", said in February."""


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
    starts: date | None = None
    """The first day of a lasting duty that was announced ahead."""

    @property
    def since(self) -> datetime:
        return said_at(self.source)

    @property
    def lasts(self) -> bool:
        return self.tie is Tie.OWNS and self.period is None

    def lapsed(self, now: datetime) -> bool:
        if self.period:
            return self.period.phase(now) in (Phase.OVER, Phase.EXPIRED)
        is_turn = self.tie is Tie.COVERS or self.subject == ROTA
        return is_turn and isinstance(self.source, Message) and now - self.since > _UNDATED_TURN

    def has_begun(self, now: datetime) -> bool:
        return self.starts is None or self.starts <= now.date()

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
        return self.lasts and older.lasts and (not alike or claims.takes_over(words))


class _Stated(NamedTuple):
    duty: Duty
    is_plain: bool
    """Whether the rules can tell that it is a duty."""
    masked: str = ""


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
        return [duty for duty in in_force(await self._around(view, person), view.now) if duty.owner.key == person.key]

    async def former(self, view: View, person: Person) -> list[Duty]:
        """What was one person's, and has lapsed or passed on."""
        stated = await self._around(view, person)
        holding = in_force(stated, view.now)
        return [d for d in stated if d.owner.key == person.key and d.tie is not Tie.GIVES_UP and d not in holding]

    async def in_group(self, view: View) -> list[Duty]:
        """Who owns or covers what here, now or soon, the newest first."""
        return in_force(await self.ever_stated(view), view.now)

    async def ever_stated(
        self,
        view: View,
        also: Sequence[Source] = (),
        matters: Callable[[Duty], bool] = lambda _: True,
        about: Subject | None = None,
    ) -> list[Duty]:
        """What the memories and the latest talk say of duties, lapsed and replaced ones too, the newest first.

        The view must have read those `also` given. Of the others, only those that share a key with `about` are read. The
        models, which are slow, judge only the latest of what `matters`.
        """
        view = await self._gate.with_everyone(view)
        in_use = await self._reading.in_use(view, with_any=None if about and about >= ROTA else about)
        held = [memory for memory in in_use if memory.scope is not Scope.PUBLIC or memory.kind is Kind.DUTY]
        talk = [message for says in (Says.DUTY, Says.TURN) for message in await self._members.talk(view, says)]
        sources: list[Source] = [*held, *talk]
        if about is not None:
            sources = await asyncio.to_thread(list, (each for each in sources if about & keys_of(each.text)))
        sources = sorted({*sources, *also}, key=lambda source: (said_at(source), source.key), reverse=True)
        namings = await self._members.named_in(view, sources)
        people = await self._directory.people({key for source in sources if (key := Spoken.of(source).speaker)})
        pairs = zip(sources, namings, strict=True)
        found: list[_Stated] = await asyncio.to_thread(
            list, (each for pair in pairs for each in self._in(*pair, people))
        )

        taken = await self._taken(found, matters)
        taken |= await self._following(found, list(taken.values()))
        stated = [taken[each.duty] for each in found if each.duty in taken]
        asked = {duty.subject for duty in stated if matters(duty)}
        overheard = [duty for duty in stated if isinstance(duty.source, Message) and duty.subject in asked]
        unmeant = await self._judged(overheard, *UNMEANT, Act.PAST)
        timeless = [duty for duty in overheard if duty.lasts and not _is_a_handover(duty, stated)]
        unmeant |= await self._judged(timeless, *UNMEANT, *_FLEETING, sure=_IN_DOUBT)
        return [duty for duty in stated if duty not in unmeant]

    async def _around(self, view: View, person: Person) -> list[Duty]:
        naming = await self._members.talk(view, Says.NAME, person)
        return await self.ever_stated(view, naming, lambda duty: duty.owner.key == person.key)

    async def _taken(self, found: Sequence[_Stated], matters: Callable[[Duty], bool]) -> dict[Duty, Duty]:
        """What is a duty by itself, to the rules or to the reader."""
        taken = {each.duty for each in found if each.is_plain}
        unclear = [each.duty for each in found if not each.is_plain and matters(each.duty)]
        taken |= await self._judged([d for d in unclear if isinstance(d.source, Memory)], Act.OWNER, Act.DUTY)
        talk = [duty for duty in unclear if isinstance(duty.source, Message)]
        taken |= await self._judged(talk, Act.OWNER, Act.DUTY, sure=_SURE_OF_TALK)
        return {each.duty: each.duty for each in found if each.duty in taken}

    async def _following(self, found: Sequence[_Stated], taken: Sequence[Duty]) -> dict[Duty, Duty]:
        """What covers or takes over a known duty in other words, each with the duty that it then is."""
        lasting = [duty for duty in taken if duty.lasts and duty.subject]
        following: dict[Duty, Duty] = {}
        doubtful: dict[Duty, Duty] = {}
        for news, is_plain, masked in found:
            is_new_owner = is_plain and news.lasts
            old = _shortened(news, lasting) if is_new_owner else _known_duty(news, lasting)
            if old is None or old.owner.key == news.owner.key:
                continue
            is_all = subjects.is_only_about(old.subject, masked)
            if is_new_owner:
                is_sure = Spoken.of(news.source).speaker == old.owner.key and _says(news.statement, "hands_over")
            else:
                is_sure = is_all and bool(is_plain or news.period or _says(news.statement, "from_now"))
            if is_sure:
                tie = Tie.COVERS if news.period and not is_plain else news.tie
                following[news] = replace(news, subject=old.subject, tie=tie)
            elif news.lasts and _tells_of_a_change(news, is_all) and len(doubtful) < _MOST_COMPARED:
                doubtful[news] = old
        replaced = await self._verdicts.replace([(old.statement, news.statement) for news, old in doubtful.items()])
        return following | {
            news: replace(news, subject=doubtful[news].subject) for news in compress(doubtful, replaced)
        }

    async def _judged(self, duties: Sequence[Duty], *acts: Act, sure: float = 0.6) -> set[Duty]:
        statements = [duty.statement for duty in duties[:_MOST_JUDGED]]
        return set(compress(duties, await self._verdicts.are(statements, *acts, sure=sure)))

    def _in(self, source: Source, namings: Sequence[Naming], people: Mapping[int, Person]) -> list[_Stated]:
        """The duties that a source may state."""
        is_own_duty = isinstance(source, Memory) and source.kind is Kind.DUTY and source.shelf.owner is not None
        if not (namings or is_own_duty):
            return []
        plain, masked, found = claims.assignments(source.text, namings), names.masked(source.text, namings), []
        possible = list(claims.possible_assignments(source.text, namings, plain))
        nicknames = [start for (start, _), _ in claims.nicknames(source, namings)] if possible else []
        possible = [each for each in possible if not any(each.fact.start <= at < each.fact.end for at in nicknames)]
        if isinstance(source, Message) and (plain or possible) and (absent := _absent(source, namings)):
            plain = [_while_away(each, absent) for each in plain]
            possible = [each for each in possible if not _names_any(each, absent)]
        for assignment in (*plain, *possible):
            tie, who, what, fact = assignment
            period, subject = (
                self._period(source, assignment, people, alone=len(plain) < 2),
                subject_of(what, fact.whole),
            )
            starts = None if period else self._start(source, fact.whole, people)
            is_plain = assignment in plain or (is_own_duty and not plain and who[0].is_speaker)
            found += [
                _Stated(
                    Duty(person, what, source, fact.whole, naming[:2], period, tie, subject, starts),
                    is_plain or (subject == ROTA and period is not None),
                    masked[fact.start : fact.end],
                )
                for naming in who
                if (person := naming.person)
            ]
        if is_own_duty and not any(each.is_plain for each in found):
            text, owner = source.text, people[Spoken.of(source).speaker or 0]
            period = period_of(source, text, self._dater, people)
            return [
                _Stated(Duty(owner, text, source, text, None, period, subject=subject_of(text, text)), True, masked)
            ]
        return found

    def _period(
        self, source: Source, stated: Assignment, people: Mapping[int, Person], *, alone: bool
    ) -> Period | None:
        """A dated memory's days are its duty's, unless it lists several turns."""
        words, own = stated.fact.whole, source.period if isinstance(source, Memory) else None
        is_rota = keys_of(words) >= ROTA
        if own and (alone or not is_rota):
            return own
        is_timed = is_rota or stated.tie is Tie.COVERS or claims.is_for_a_while(fold_characters(words))
        if not is_timed or _says(words, "recurs"):
            return None
        period = period_in(source, words, self._dater, people) or own
        if stated.tie is Tie.COVERS and isinstance(source, Message):  # "I'm off until Friday. Tom is covering."
            return period or period_in(source, source.text, self._dater, people)
        return period

    def _start(self, source: Source, words: str, people: Mapping[int, Person]) -> date | None:
        named = period_in(source, words, self._dater, people) if _says(words, "from_now") else None
        return named.start if named and timedelta() < named.start - said_at(source).date() <= _LONGEST_NOTICE else None


def in_force(stated: Sequence[Duty], now: datetime) -> list[Duty]:
    """Leave out what has lapsed, was given up or has passed to another, and talk that only repeats."""
    newer: dict[Subject, list[Duty]] = defaultdict(list)
    kept: dict[object, list[Duty]] = defaultdict(list)
    for duty in stated:
        if duty.tie is not Tie.GIVES_UP and not duty.lapsed(now) and not any(n.ends(duty) for n in newer[duty.subject]):
            days = duty.period and (duty.period.start, duty.period.until)
            kept[duty.owner.key, duty.subject or duty.statement, duty.tie, days].append(duty)
        newer[duty.subject] += [duty] if duty.has_begun(now) else []
    held = ([duty for duty in same if isinstance(duty.source, Memory)] or same[-1:] for same in kept.values())
    return sorted(chain.from_iterable(held), key=lambda duty: (duty.since, duty.source.key), reverse=True)


def _absent(message: Message, namings: Sequence[Naming]) -> set[int | None]:
    """Those whom a message says will be away."""
    movements = claims.comings_and_goings(message.text, namings)
    return {each.person or Spoken.of(message).speaker for each in movements if each.is_away}


def _while_away(stated: Assignment, absent: set[int | None]) -> Assignment:
    """Whoever is named with the news of an absence only stands in: "I'm off next week, for billing ask Ben"."""
    is_for_good = claims.takes_over(fold_characters(stated.fact.whole))
    stands_in = stated.tie is Tie.OWNS and not is_for_good and not _names_any(stated, absent)
    return stated._replace(tie=Tie.COVERS) if stands_in else stated


def _names_any(stated: Assignment, people: set[int | None]) -> bool:
    return any(person.key in people for naming in stated.who for person in naming.people)


def _known_duty(news: Duty, lasting: Sequence[Duty]) -> Duty | None:
    """The latest earlier duty whose whole subject a statement names, and of several the one with most words."""
    keys = keys_of(news.statement)
    named = (old for old in lasting if old.subject <= keys and old.since <= news.since and old.source != news.source)
    return max(named, key=lambda old: len(old.subject), default=None)


def _shortened(news: Duty, lasting: Sequence[Duty]) -> Duty | None:
    """The one earlier duty that news may name in short: "Ben takes over the rota", of the volunteers' rota."""
    earlier = [old for old in lasting if old.since < news.since and news.subject and news.subject <= old.subject]
    meant = {old.subject for old in earlier}
    return earlier[0] if len(meant) == 1 and news.subject not in meant else None


def _tells_of_a_change(news: Duty, says_no_more: bool) -> bool:
    """The judge alone would take any new name beside the subject for a new owner: "Ben fixed the billing bug"."""
    is_plain = _says(news.statement, "from_now") or _says(news.statement, "hands_over")
    return is_plain or (says_no_more and not _is_own(news) and _says(news.statement, "takes_over"))


def _is_a_handover(news: Duty, stated: Sequence[Duty]) -> bool:
    """Whether it plainly passes a duty on, which the reader may take for a passing remark."""
    is_known = any(old.subject == news.subject and old.source != news.source for old in stated)
    return _says(news.statement, "from_now") or (is_known and _says(news.statement, "hands_over"))


def _says(text: str, key: str) -> bool:
    return wording.found_in(key, fold_characters(text))


def _is_asked_for(source: Source) -> bool:
    return isinstance(source, Memory) and source.origin is Origin.ASKED


def _is_own(duty: Duty) -> bool:
    return Spoken.of(duty.source).speaker == duty.owner.key
