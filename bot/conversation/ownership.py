"""Answers "who owns billing?" with the present owner, and "what does Ana own?" with all that is hers."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.retrieve import Findings
from bot.conversation.standing import Standing
from bot.language import questions
from bot.language.dates import days_asked
from bot.turn import Turn
from memory.answers import MOST_GIVEN, Hit, Source, said_at
from memory.model import Memory, Message, Person
from memory.people.names import Naming
from memory.search.corpus import Query
from memory.team import subjects
from memory.team.claims import Tie
from memory.team.duties import Duty, in_force
from memory.team.subjects import Subject

_MOST_LISTED = 20


async def all_that_is_theirs(turn: Turn, query: Query, namings: Sequence[Naming]) -> Findings | None:
    """None for any other question, and where nothing is known to be theirs."""
    people = [naming.person for naming in subjects.owner_asked(query.text, namings) if naming.person]
    duties = [
        duty for person in people[: turn.core.limits.mentions] for duty in await turn.core.duties.of(turn.view, person)
    ]
    if not duties:
        return None
    view = await turn.core.gate.with_owners(turn.view, [d.source.shelf for d in duties if isinstance(d.source, Memory)])
    found = Findings(view, await turn.core.reading.recall(view, None), query=query)
    standings = [await _standing(turn, person) for person in people[:1]]
    return _quoting(found, duties[:_MOST_LISTED], (), standings, unlisted=len(duties[_MOST_LISTED:]))


async def with_the_present_owner(turn: Turn, query: Query, namings: Sequence[Naming], found: Findings) -> Findings:
    """Put a cover that is under way first and the lasting owner next, and leave out what has lapsed or passed on."""
    subject, now = subjects.whose_asked(query.text, namings), turn.view.now
    if subject is None or len(questions.parts(query.text)) > 1 or _asks_of_other_days(turn, query.text):
        return found
    ranked = [hit.source for hit in found.given]
    near: list[Source] = [*ranked, *found.memories.in_point]
    known = await turn.core.duties.ever_stated(
        found.view, near, lambda d: d.source in near or bool(subject & d.subject)
    )
    if not (stated := _on(subject, known, ranked)):
        return found
    holding = in_force(stated, now)
    covers = [duty for duty in holding if duty.under_way(now)]
    owners = [duty for duty in holding if duty.lasts] or [d for d in holding if d.period is None and not covers]
    left_out = {duty.source for duty in stated} - {duty.source for duty in holding}
    if subject <= stated[0].subject:
        left_out |= {duty.source for duty in known if not subject & duty.subject} - {duty.source for duty in stated}
    rest = [hit for hit in found.given if hit.source not in left_out]
    view = await turn.core.gate.with_owners(
        found.view, [d.source.shelf for d in holding if isinstance(d.source, Memory)]
    )
    found = replace(found, view=view, memories=found.memories.without(left_out), given=rest)
    leading = (covers + owners)[:MOST_GIVEN]
    if not leading or (rest and not covers and _is_later_news(rest[0], stated)):
        return found
    first_said = {duty.owner.key: duty for duty in leading if duty in (owners or covers)}
    standings = [await _standing(turn, duty.owner, duty, holding) for duty in first_said.values()]
    replaced = tuple(old.source for old in stated if old.source in left_out and leading[0].ends(old))
    return _quoting(found, leading, [hit for hit in rest if not _restates(hit, leading)], standings, replaced=replaced)


def _asks_of_other_days(turn: Turn, text: str) -> bool:
    days = days_asked(text, turn.view.now, turn.zone, turn.conventions)
    return days is not None and not days[0] <= turn.day_of(turn.view.now) <= days[1]


def _on(subject: Subject, stated: Sequence[Duty], ranked: Sequence[Source]) -> list[Duty]:
    """The duties on the subject that is asked about: in those very words, or else as the best answer has it."""
    known = {duty.subject for duty in stated}
    wider = {each for each in known if subject and subject < each}
    of_the_best = {duty.subject for duty in stated if duty.source in ranked[:1] and duty.subject}
    for candidates in (
        {subject} & known - {frozenset[str]()},
        of_the_best & wider,
        of_the_best,
        set() if ranked else wider,
    ):
        if len(candidates) == 1:
            return [duty for duty in stated if duty.subject in candidates]
    return []


def _is_later_news(hit: Hit, stated: Sequence[Duty]) -> bool:
    """Whether the best answer is newer than every duty that could be read, and may name another owner."""
    return all(hit.source != duty.source and said_at(hit.source) > duty.since for duty in stated)


def _restates(hit: Hit, duties: Sequence[Duty]) -> bool:
    return any(duty.statement in hit.source.text for duty in duties)


async def _standing(turn: Turn, person: Person, duty: Duty | None = None, holding: Sequence[Duty] = ()) -> Standing:
    core, view = turn.core, turn.view
    if await core.members.has_left(view, person):
        return Standing(person, has_left=True)
    absence = await core.absences.today(view, person)
    standing_in = [each for each in holding if each.under_way(view.now) or (each.tie is Tie.COVERS and not each.period)]
    cover = next((each for each in standing_in if each.owner.key != person.key), None)
    since = turn.day_of(duty.since) if duty and duty.lasts else None
    return Standing(person, since, absence, cover if absence and not absence.stand_in else None)


def _quoting(
    found: Findings,
    duties: Sequence[Duty],
    rest: Sequence[Hit],
    standings: Sequence[Standing],
    *,
    replaced: tuple[Source, ...] = (),
    unlisted: int = 0,
) -> Findings:
    """The findings with these duties first, and all that they and the standings draw on."""
    words: dict[Source, list[str]] = {}
    for duty in duties:
        words.setdefault(duty.source, []).append(duty.statement)
    ranked = {hit.source: hit for hit in found.given}
    given = [Hit(source, 1, ranked[source].asked if source in ranked else None) for source in words]
    given[0] = given[0]._replace(outdates=replaced)
    given += [hit for hit in rest if hit.source not in words][: max(MOST_GIVEN - len(given), 0)]
    sources = [*words, *(source for standing in standings for source in standing.sources)]
    return replace(
        found,
        memories=found.memories.led_by([source for source in sources if isinstance(source, Memory)]),
        given=given,
        earlier=list(dict.fromkeys([*(source for source in sources if isinstance(source, Message)), *found.earlier])),
        excerpts={source: " … ".join(dict.fromkeys(statements)) for source, statements in words.items()},
        standings=standings,
        unlisted=unlisted,
    )
