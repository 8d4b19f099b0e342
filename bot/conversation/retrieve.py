"""What the bot knows that bears on a message. A question reaches all the talk here, and anything else its own topic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.conversation.answering import Answer, Answering
from bot.conversation.standing import Standing
from bot.language import grammar, questions
from bot.language.mentions import without_mentions
from bot.turn import Turn
from memory.access import View
from memory.answers import MOST_GIVEN, Hit, Source
from memory.core import Core
from memory.memories.reading import Recollection
from memory.model import Memory, Message, Scope, Shelf
from memory.search.corpus import Query
from memory.text.lexicon import LIGHT
from memory.text.offloading import offload_if_long
from memory.text.tokens import tokenize
from memory.text.words import read

_WORTH_SHOWING = 0.002
"""The chance of being the answer from which a model is shown a message. It can tell better than a ranking can."""
_SURE = 0.7
_LOOK_ALIKE = 0.05
"""Below this chance, a group's memory that shares words with a question is about something else."""


@dataclass(frozen=True, slots=True)
class Findings:
    view: View
    """The turn's view, opened to the members that the message asks about."""
    memories: Recollection
    given: Sequence[Hit] = ()
    """What to quote where there is no model, in order."""
    earlier: Sequence[Message] = ()
    """What to show a model, the best first. Some may be in the recent window."""
    query: Query | None = None
    """What they were searched for."""
    excerpts: Mapping[Source, str] = field(default_factory=dict)
    """The words to quote of a source, where it is known which of them answer."""
    one_person: Sequence[str] = ()
    """The names by which the message and what was found call the member that it asks about, if they differ."""
    standings: Sequence[Standing] = ()
    unlisted: int = 0
    """How many more there are than are given, where all were asked for."""


async def find(turn: Turn, query: Query | None) -> Findings:
    """Retrieve what bears on a message. With no query, as for a greeting, nothing is recalled."""
    core, chat = turn.core, turn.settings.chat
    if query is None:
        return Findings(turn.view, await core.reading.recall(turn.view, None))
    view = await with_members_asked_about(core, turn.view, turn.message.text)
    recalled = await core.reading.recall(view, query, limit=chat.relevant_memories, members=view is not turn.view)
    if not questions.asks(query.text):
        earlier = await core.history.search(
            view, turn.topic, query, limit=chat.earlier_messages, before=turn.message.number
        )
        given = [Hit(memory, 1) for memory in recalled.in_point] + [Hit(each, 1) for each in earlier if each.author]
        return Findings(view, recalled, given[:MOST_GIVEN], earlier, query)

    answer = await Answering(turn, view).answer(query)
    given = [hit for hit in answer.given if not _is_unconfirmed(hit, answer, recalled)]
    recalled = _in_the_light_of(replace(answer, given=given), query.text, recalled, chat.relevant_memories)
    given = given or [Hit(memory, 1) for memory in recalled.in_point[:MOST_GIVEN]]
    texts = (hit.source.text for hit in answer.weighed)
    shown = [*answer.given, *await offload_if_long(texts, lambda: list(filter(_is_worth_showing, answer.weighed)))]
    talk = [each for hit in shown for each in (hit.source, hit.asked) if isinstance(each, Message)]
    return Findings(view, recalled, given, list(dict.fromkeys(talk)), query)


async def with_members_asked_about(core: Core, view: View, text: str) -> View:
    if view.group is None:
        return view
    if grammar.asks_about_members(text):
        return await core.gate.with_everyone(view)
    namings = await core.members.named(view, without_mentions(text))
    named = [person for naming in namings if not naming.is_speaker for person in naming.people]
    return await core.gate.with_owners(view, [Shelf(Scope.PUBLIC, person.key) for person in named])


def _is_worth_showing(hit: Hit) -> bool:
    return hit.chance >= _WORTH_SHOWING and (hit.asked is not None or not grammar.is_filler(hit.source.text))


def _is_unconfirmed(hit: Hit, answer: Answer, recalled: Recollection) -> bool:
    """Among memories alone, recall is the better judge. One that it passed over needs a sure word from the ranker."""
    passed_over = isinstance(hit.source, Memory) and answer.self_contained and hit.source not in recalled.in_point
    return passed_over and hit.chance < _SURE


def _is_look_alike(memory: Memory, question: str, answer: Answer) -> bool:
    """Whether it is about something else. Words that go with any subject, such as "we decided", make two texts seem close."""
    chance = sum(hit.chance for hit in answer.weighed if memory.text in hit.source.text)
    tokens = set(tokenize(memory.text))
    shared = [word for word in read(question).words if not tokens.isdisjoint(word.forms)]
    return chance < _LOOK_ALIKE or (bool(shared) and all(word.weight <= LIGHT for word in shared))


def _in_the_light_of(answer: Answer, question: str, recalled: Recollection, limit: int) -> Recollection:
    """The memories that answer a question, and then those that bear on it without doing so: a diet, on where to eat."""
    answering = [hit.source for hit in answer.given if isinstance(hit.source, Memory)]
    bearing = [
        memory
        for memory in (recalled.in_point if answer.self_contained else ())
        if memory.shelf.owner or memory.disputes or not _is_look_alike(memory, question, answer)
    ]
    in_point = tuple(dict.fromkeys([*answering, *bearing]))
    relevant = tuple(memory for memory in in_point if memory not in recalled.standing)[: max(limit, len(answering))]
    return replace(recalled, relevant=relevant, in_point=in_point)
