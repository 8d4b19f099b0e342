"""Answers "who owns billing?" with the present owner, and "what does Ana own?" with all that is hers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import compress

from bot.conversation.retrieve import Findings, find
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
from memory.team.claims import Tie, takes_over
from memory.team.duties import Duty, in_force
from memory.team.subjects import ROTA, Subject
from memory.team.verdicts import UNMEANT
from memory.text.folding import fold_characters
from memory.understanding.labels import Act

_MOST_LISTED = 20
_MOST_DAYS = 7
_LIKELY, _POSSIBLE, _UNLIKELY = 0.5, 0.3, 0.1


async def all_that_is_theirs(turn: Turn, query: Query, namings: Sequence[Naming]) -> Findings | None:
    """None for any other question, and where nothing is known to have been theirs."""
    people = [naming.person for naming in subjects.owner_asked(query.text, namings) if naming.person]
    if not people or _days_asked(turn, query.text) is None:
        return None
    duties = [
        duty for person in people[: turn.core.limits.mentions] for duty in await turn.core.duties.of(turn.view, person)
    ]
    if not duties:
        former = {duty.source for duty in await turn.core.duties.former(turn.view, people[0])}
        return _without(await find(turn, query), former) if former else None
    found = Findings(turn.view, await turn.core.reading.recall(turn.view, None), query=query)
    standings = [await _standing(turn, people[0], turn.view.now)]
    found = await _quoting(turn, found, _statements(duties[:_MOST_LISTED]), standings)
    return replace(found, unlisted=len(duties[_MOST_LISTED:]))


async def with_the_stand_in(turn: Turn, query: Query, namings: Sequence[Naming], found: Findings) -> Findings | None:
    """For "who covers for Ana?" while she is away. None for any other question, and where nobody is known to."""
    person, today = subjects.stand_in_asked(query.text, namings), turn.day_of(turn.view.now)
    if person is None or _days_asked(turn, query.text) != (today, today):
        return None
    holding = await turn.core.duties.in_group(found.view)
    theirs = {duty.subject for duty in holding if duty.owner.key == person.key and duty.lasts and duty.subject}
    standing = await _standing(turn, person, turn.view.now, None, [d for d in holding if d.subject in theirs])
    if standing.stand_in is None:
        return None
    return await _quoting(turn, replace(found, given=[]), {each: each.text for each in standing.sources}, [standing])


async def with_those_away(turn: Turn, query: Query, found: Findings) -> Findings | None:
    """For "who is away this week?". None for any other question, and where nobody is known to be."""
    if not subjects.asks_who_is_away(query.text) or not (days := _days_asked(turn, query.text)):
        return None
    first, count = turn.view.now + (days[0] - turn.day_of(turn.view.now)), (days[1] - days[0]).days + 1
    moments = [first + timedelta(days=day) for day in range(min(count, _MOST_DAYS))]
    view = await turn.core.gate.with_everyone(turn.view)
    away = await turn.core.absences.of_anyone(view, await turn.core.reading.in_use(view), moments)
    standings = [Standing(person, absence=absence) for person, absence in away.items()][:_MOST_LISTED]
    told = {source: source.text for standing in standings for source in standing.sources}
    return await _quoting(turn, replace(found, given=[]), told, standings) if standings else None


async def with_the_present_owner(turn: Turn, query: Query, namings: Sequence[Naming], found: Findings) -> Findings:
    """Put a cover that is under way first and the lasting owner next, and leave out what has lapsed or passed on."""
    text, days = query.text, _days_asked(turn, query.text)
    asks_whose = subjects.may_ask_whose(text, namings) or grammar.asks_about_members(text)
    if not (asks_whose and days) or len(questions.parts(text)) > 1:
        return found
    keys, ranked = subjects.keys_of(text), [hit.source for hit in found.given]
    near: list[Source] = [*ranked, *found.memories.in_point, *found.earlier]
    about = subjects.subject_of(subjects.gist(names.masked(text, namings)), text) or keys
    known = await turn.core.duties.ever_stated(
        found.view, near, lambda d: d.source in near or bool(keys & d.subject), about
    )
    asked = await _subjects_asked(turn, text, namings, known, ranked)
    if not (stated := [duty for duty in known if duty.subject in asked]):
        is_of_a_thing = subjects.speaks_of_duty(text) and all(naming.is_speaker for naming in namings)
        return await _without_look_alikes(turn, text, known, found) if is_of_a_thing else found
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
    found = _without(found, left_out)
    if not told:
        return found
    present = {duty.owner.key: duty for duty in told if duty in owners or duty.under_way(moment)}
    standings = [await _standing(turn, duty.owner, moment, duty, holding) for duty in present.values()]
    news = next(iter(found.given), None) if not covers else None
    is_of_an_absence = news and any(news.source in standing.sources for standing in standings)
    if news and not is_of_an_absence and await _is_later_news(turn, text, news, known, stated):
        return found
    if not covers and (passed_on := await _passed_on(turn, told[0], [*ranked, *found.earlier], known)):
        return await _quoting(turn, found, {passed_on: passed_on.text} | _statements(told), ())
    replaced = tuple(old.source for old in stated if old.source in left_out and told[0].ends(old))
    return await _quoting(turn, found, _statements(told), standings, replaced)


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
        if duty.subject in of_the_best or subjects.is_only_about(duty.subject, words):
            return {duty.subject}
        if not ranked and await _may_answer(turn, duty.statement, question):
            return {duty.subject}
    gist = subjects.subject_of(subjects.gist(words), question)
    wider = {duty.subject for duty in known if gist and gist < duty.subject}
    wider = of_the_best & wider if ranked else wider if subjects.speaks_of_duty(words) else set()
    if len(wider) == 1:
        return wider
    return of_the_best if len(of_the_best) == 1 and await _may_answer(turn, ranked[0].text, question) else set()


async def _may_answer(turn: Turn, statement: str, question: str) -> bool:
    return (await turn.core.verdicts.answers(statement, question) or 0) >= _POSSIBLE


async def _without_look_alikes(turn: Turn, question: str, known: Sequence[Duty], found: Findings) -> Findings:
    """Leave out who owns something else. It may be the same thing in other words, which the judge can tell."""
    keys, left_out = subjects.keys_of(question), set()
    for source in {hit.source for hit in found.given} & {duty.source for duty in known}:
        if all(duty.subject and not duty.subject & keys for duty in known if duty.source == source):
            chance = await turn.core.verdicts.answers(source.text, question)
            left_out |= {source} if chance is not None and chance < _POSSIBLE else set()
    return _without(found, left_out)


def _without(found: Findings, left_out: Collection[Source]) -> Findings:
    return replace(
        found,
        memories=found.memories.without(left_out),
        given=[hit for hit in found.given if hit.source not in left_out],
        earlier=[message for message in found.earlier if message not in left_out],
    )


async def _is_later_news(turn: Turn, question: str, hit: Hit, known: Sequence[Duty], stated: Sequence[Duty]) -> bool:
    """Whether the best answer is newer than every duty on the subject, and may name an owner who is no member."""
    source = hit.source
    if any(duty.source == source for duty in known) or any(said_at(source) <= duty.since for duty in stated):
        return False
    [is_idle] = await turn.core.verdicts.are([source.text], *UNMEANT, Act.PASSING, sure=_LIKELY)
    chance = await turn.core.verdicts.answers(source.text, question)
    return not is_idle and (chance is None or chance >= _UNLIKELY)


async def _passed_on(turn: Turn, duty: Duty, near: Sequence[Source], known: Sequence[Duty]) -> Source | None:
    """Later news that gives a duty to someone whom the rules could not make out, so that its owner is in doubt."""
    read = {each.source for each in known if each.subject == duty.subject}
    news = [
        source
        for source in dict.fromkeys(near)
        if said_at(source) > duty.since and source not in read and subjects.keys_of(source.text) & duty.subject
        if takes_over(fold_characters(source.text))
    ][:MOST_GIVEN]
    replacing = await turn.core.verdicts.replace([(duty.statement, source.text) for source in news], sure=_LIKELY)
    return max(compress(news, replacing), key=said_at, default=None)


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


def _statements(duties: Sequence[Duty]) -> dict[Source, str]:
    """The words of each source that state these duties."""
    words: dict[Source, list[str]] = {}
    for duty in duties:
        words.setdefault(duty.source, []).append(duty.statement)
    return {source: " … ".join(dict.fromkeys(statements)) for source, statements in words.items()}


async def _quoting(
    turn: Turn,
    found: Findings,
    excerpts: Mapping[Source, str],
    standings: Sequence[Standing],
    replaced: tuple[Source, ...] = (),
) -> Findings:
    """The findings with these excerpts first, and all that they and the standings draw on."""
    asked = {hit.source: hit.asked for hit in found.given}
    given = [Hit(source, 1, asked.get(source)) for source in excerpts]
    given[0] = given[0]._replace(outdates=replaced)
    rest = [hit for hit in found.given if hit.source not in excerpts]
    rest = [hit for hit in rest if not any(words in hit.source.text for words in excerpts.values())]
    sources = [*excerpts, *(source for standing in standings for source in standing.sources)]
    memories = [source for source in sources if isinstance(source, Memory)]
    return replace(
        found,
        view=await turn.core.gate.with_owners(found.view, [memory.shelf for memory in memories]),
        memories=found.memories.led_by(memories),
        given=given + rest[: max(MOST_GIVEN - len(given), 0)],
        earlier=list(dict.fromkeys([*(source for source in sources if isinstance(source, Message)), *found.earlier])),
        excerpts=excerpts,
        standings=standings,
    )
