"""A question about a member finds the same facts by whichever of their names it calls them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.conversation import ownership
from bot.conversation.retrieve import Findings, find
from bot.language import questions
from bot.turn import Turn
from memory.answers import MOST_GIVEN, Hit, Source, said_at
from memory.model import Memory, Message, Person
from memory.people.names import Naming
from memory.search.corpus import Query
from memory.store.links import Says
from memory.team import subjects
from memory.team.finder import Spoken
from memory.text.tokens import fold

_MOST_OTHER_NAMES = 2
_LATEST_TALK = 30


async def find_by_any_name(turn: Turn, query: Query | None) -> Findings:
    """Retrieve what bears on a message, knowing who is who and who owns what."""
    if query is None or turn.view.group is None or not questions.asks(query.text):
        return await find(turn, query)
    namings = await turn.core.members.named(turn.view, query.text)
    if listed := await ownership.all_that_is_theirs(turn, query, namings):
        return listed
    found = await find(turn, query)
    others = [naming for naming in namings if naming.person and not naming.is_speaker]
    naming = next(iter(others or ([] if found.given else namings)), None)
    if naming and (names := await _other_names(turn, naming, query.text[naming.start : naming.end])):
        wordings = [query.text[: naming.start] + name + query.text[naming.end :] for name in names]
        found = _together([found, *[await find(turn, await turn.core.query(wording)) for wording in wordings]])
        found = replace(
            found, one_person=list(dict.fromkeys([naming.people[0].name, query.text[slice(*naming[:2])], *names]))
        )
    if others and subjects.asks_for_a_detail(query.text, namings):
        found = await _about_them(turn, found, [naming.people[0] for naming in others])
    if away := await ownership.with_those_away(turn, query, found):
        return away
    standing_in = await ownership.with_the_stand_in(turn, query, namings, found)
    return standing_in or await ownership.with_the_present_owner(turn, query, namings, found)


async def _other_names(turn: Turn, naming: Naming, called: str) -> list[str]:
    """The commonest other names by which the group's memories and talk call a person."""
    members, person = turn.core.members, naming.person
    if person is None:
        return []
    shared = [memory for memory in await members.about(turn.view, person) if memory.shelf.owner is None]
    talk = [m for m in await members.talk(turn.view, Says.NAME, person) if questions.tells(m.text)][:_LATEST_TALK]
    sources: list[Source] = [*shared, *talk]
    used = Counter(
        source.text[each.start : each.end]
        for source, namings in zip(sources, await members.named_in(turn.view, sources), strict=True)
        for each in namings
        if each.may_mean(person) and not each.is_speaker
    )
    known = [called]
    is_usual = naming.is_speaker or called.startswith("<@") or _alike(called, person.name)
    for name in [*([] if is_usual else [person.name]), *(name for name, _ in used.most_common())]:
        known += [] if any(_alike(name, other) for other in known) else [name]
    return known[1 : _MOST_OTHER_NAMES + 1]


def _alike(one: str, other: str) -> bool:
    """Whether a search for one name finds the other: "Ana" and "Ana Ruiz"."""
    return fold(one) in fold(other) or fold(other) in fold(one)


def _together(each: Sequence[Findings]) -> Findings:
    """Where several wordings find a likely answer, the latest comes first."""
    best = max((found.given[0].chance for found in each if found.given), default=0)
    likely = [found for found in each if found.given and 2 * found.given[0].chance >= best]
    likely.sort(key=lambda found: said_at(found.given[0].source), reverse=True)
    ranked = [found.given[rank] for rank in range(MOST_GIVEN) for found in likely if rank < len(found.given)]
    firsts: dict[Source, Hit] = {}
    for hit in likely[0].given if len(likely) == 1 else ranked:
        firsts.setdefault(hit.source, hit)
    given = list(firsts.values())
    chosen = likely or each[:1]
    memories = replace(
        each[0].memories,
        relevant=tuple(dict.fromkeys(memory for found in chosen for memory in found.memories.relevant)),
        in_point=tuple(dict.fromkeys(memory for found in chosen for memory in found.memories.in_point)),
    )
    earlier = list(dict.fromkeys(message for found in (*chosen, *each) for message in found.earlier))
    return replace(each[0], memories=memories, given=given[: max(MOST_GIVEN, len(chosen[0].given))], earlier=earlier)


async def _about_them(turn: Turn, found: Findings, people: Sequence[Person]) -> Findings:
    """Leave out the look-alikes: what says the same of another member."""
    sources = list(dict.fromkeys([*(hit.source for hit in found.given), *found.memories.in_point]))
    leading_up = [hit.asked for hit in found.given if hit.asked]
    read: list[Source] = [*sources, *leading_up]
    about = {
        source: {
            person.key for naming in namings for person in naming.people if not naming.is_speaker or _is_own(source)
        }
        | ({source.shelf.owner} - {None} if isinstance(source, Memory) else set())
        for source, namings in zip(read, await turn.core.members.named_in(found.view, read), strict=True)
    }
    wanted = {person.key for person in people}
    theirs = {source for source in read if about[source] & wanted or Spoken.of(source).speaker in wanted}
    kept = {hit.source for hit in found.given if hit.asked in theirs or hit.outdates or hit.changes}
    others = {source for source in sources if about[source] and source not in theirs | kept}
    others = {source for source in others if theirs or isinstance(source, Memory)}
    given: list[Hit] = [hit for hit in found.given if hit.source not in others]
    return replace(found, memories=found.memories.without(others), given=given)


def _is_own(source: Source) -> bool:
    """The "I" of a memory is its subject. That of a message is as often only a witness: "I think it is upstairs"."""
    return not isinstance(source, Message)
