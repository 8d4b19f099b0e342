"""Answers "who owns billing?" with the present owner, and "what does Ana own?" with all that is hers."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

from bot.conversation.retrieve import Findings
from bot.conversation.standing import Standing
from bot.language import grammar, questions
from bot.language.dates import days_asked
from bot.turn import Turn
from memory.answers import MOST_GIVEN, Hit, Source, said_at
from memory.model import Memory, Message, Person
from memory.people import names
from memory.people.names import Naming
from memory.search.corpus import Query
from memory.team import subjects
from memory.team.claims import Tie
from memory.team.duties import Duty, in_force
from memory.team.subjects import ROTA, Subject
from memory.team.verdicts import UNMEANT

_MOST_LISTED = 20
_LIKELY = 0.5


async def all_that_is_theirs(turn: Turn, query: Query, namings: Sequence[Naming]) -> Findings | None:
    """None for any other question, and where nothing is known to be theirs."""
    people = [naming.person for naming in subjects.owner_asked(query.text, namings) if naming.person]
    if not people or _days_asked(turn, query.text) is None:
        return None
    duties = [
        duty for person in people[: turn.core.limits.mentions] for duty in await turn.core.duties.of(turn.view, person)
    ]
    if not duties:
        return None
    view = await turn.core.gate.with_owners(turn.view, [d.source.shelf for d in duties if isinstance(d.source, Memory)])
    found = Findings(view, await turn.core.reading.recall(view, None), query=query)
    standings = [await _standing(turn, person, view.now) for person in people[:1]]
    return _quoting(found, duties[:_MOST_LISTED], (), standings, unlisted=len(duties[_MOST_LISTED:]))


async def with_the_present_owner(turn: Turn, query: Query, namings: Sequence[Naming], found: Findings) -> Findings:
    """Put a cover that is under way first and the lasting owner next, and leave out what has lapsed or passed on."""
    text, days = query.text, _days_asked(turn, query.text)
    asks_whose = subjects.may_ask_whose(text, namings) or grammar.asks_about_members(text)
    if not (asks_whose and days) or len(questions.parts(text)) > 1:
        return found
    keys, ranked = subjects.keys_of(text), [hit.source for hit in found.given]
    near: list[Source] = [*ranked, *found.memories.in_point, *found.earlier]
    known = await turn.core.duties.ever_stated(
        found.view, near, lambda d: d.source in near or bool(keys & d.subject), keys
    )
    asked = await _subjects_asked(turn, text, namings, known, ranked)
    if not (stated := [duty for duty in known if duty.subject in asked]):
        return found
    moment = turn.view.now + (days[0] - turn.day_of(turn.view.now))
    holding = in_force(stated, moment)
    covers = [duty for duty in holding if duty.period and duty.period.start <= days[1]]
    covers.sort(key=lambda duty: not duty.under_way(moment))
    owners = [duty for duty in holding if duty.lasts and duty.has_begun(moment)]
    owners = owners or [duty for duty in holding if duty.period is None and not (covers or duty.lasts)]
    told = [*covers, *owners, *(duty for duty in holding if not duty.has_begun(moment))][:MOST_GIVEN]
    kept = told if covers else holding
    others = [duty for duty in known if duty.subject in asked or not (keys & duty.subject or duty.source in ranked[:1])]
    left_out = {duty.source for duty in others} - {duty.source for duty in kept}
    rest = [hit for hit in found.given if hit.source not in left_out]
    view = await turn.core.gate.with_owners(
        found.view, [d.source.shelf for d in holding if isinstance(d.source, Memory)]
    )
    earlier = [message for message in found.earlier if message not in left_out]
    found = replace(found, view=view, memories=found.memories.without(left_out), given=rest, earlier=earlier)
    if not told or (rest and not covers and await _is_later_news(turn, rest[0], stated)):
        return found
    present = {duty.owner.key: duty for duty in told if duty in owners or duty.under_way(moment)}
    standings = [await _standing(turn, duty.owner, moment, duty, holding) for duty in present.values()]
    replaced = tuple(old.source for old in stated if old.source in left_out and told[0].ends(old))
    return _quoting(found, told, [hit for hit in rest if not _restates(hit, told)], standings, replaced=replaced)


def _days_asked(turn: Turn, text: str) -> tuple[date, date] | None:
    """The days that it asks about, from today on. None if they have all passed."""
    today = turn.day_of(turn.view.now)
    first, last = days_asked(text, turn.view.now, turn.zone, turn.conventions) or (today, today)
    return (max(first, today), last) if last >= today else None


async def _subjects_asked(
    turn: Turn, question: str, namings: Sequence[Naming], known: Sequence[Duty], ranked: Sequence[Source]
) -> set[Subject]:
    """The subject that a question names, or else that of its best answer. "Who is on call?" means every rota."""
    words, keys = names.masked(question, namings), subjects.keys_of(question)
    if keys >= ROTA and subjects.is_only_about(ROTA, words):
        return {duty.subject for duty in known if duty.subject >= ROTA and (duty.period or duty.subject == ROTA)}
    of_the_best = {duty.subject for duty in known if duty.source in ranked[:1] and duty.subject}
    named = [duty for duty in known if duty.subject and duty.subject <= keys]
    if duty := max(named, key=lambda duty: (len(duty.subject), duty.lasts), default=None):
        is_all = subjects.is_only_about(duty.subject, words)
        # "Who has the projector?" may have a better answer than who is in charge of it.
        is_plain = is_all and (subjects.speaks_of_duty(question) or not ranked)
        if is_plain or duty.subject in of_the_best or await turn.core.verdicts.answers(duty.statement, question):
            return {duty.subject} if is_all or of_the_best <= {duty.subject} or duty.subject in of_the_best else set()
    gist = subjects.subject_of(subjects.gist(words), question)
    wider = {duty.subject for duty in known if gist and gist < duty.subject}
    choices = [of_the_best & wider, of_the_best] if ranked else [wider] * subjects.speaks_of_duty(question)
    return next((choice for choice in choices if len(choice) == 1), set())


async def _is_later_news(turn: Turn, hit: Hit, stated: Sequence[Duty]) -> bool:
    """Whether the best answer is meant, and newer than every duty that could be read. It may name another owner."""
    is_later = all(hit.source != duty.source and said_at(hit.source) > duty.since for duty in stated)
    return is_later and not any(await turn.core.verdicts.are([hit.source.text], *UNMEANT, sure=_LIKELY))


def _restates(hit: Hit, duties: Sequence[Duty]) -> bool:
    return any(duty.statement in hit.source.text for duty in duties)


async def _standing(
    turn: Turn, person: Person, moment: datetime, duty: Duty | None = None, holding: Sequence[Duty] = ()
) -> Standing:
    core, view = turn.core, turn.view
    if await core.members.has_left(view, person):
        return Standing(person, has_left=True)
    absence = await core.absences.at(view, person, moment)
    standing_in = [each for each in holding if each.under_way(moment) or (each.tie is Tie.COVERS and not each.period)]
    cover = next((each for each in standing_in if each.owner.key != person.key), None)
    since = (duty.starts or turn.day_of(duty.since)) if duty and duty.lasts and duty.subject != ROTA else None
    has_turn = duty is not None and duty.under_way(moment)
    return Standing(person, since, absence, cover if absence and not absence.stand_in else None, has_turn=has_turn)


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
