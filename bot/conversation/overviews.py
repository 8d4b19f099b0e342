"""Questions with no subject to search by: "who am I?", "what's on next week?", "what did Tom say yesterday?"."""

from collections.abc import Sequence

from bot.language import grammar, questions
from bot.language.mentions import without_mentions
from bot.language.words import particulars, telling
from bot.turn import Turn
from memory.access import View
from memory.answers import Hit
from memory.model import Kind, Memory, Message, Person
from memory.search.history import Days
from memory.text.normalize import plain

MOST_LISTED = 5


async def asked_for(turn: Turn, view: View, text: str, days: Days | None) -> list[Hit] | None:
    """What such a question lists, in order. None for any other question."""
    if questions.shows("myself", text):
        return await _about_the_asker(turn, view)
    if days is None:
        return None
    people = [
        *turn.mentions,
        *(await turn.core.directory.named_in(view.group, without_mentions(text)) if view.group else ()),
    ]
    if questions.subject(without_mentions(text)) - telling(" ".join(person.name for person in people)):
        return None
    if not questions.shows("said", text):
        return await _planned(turn, view, days, people)
    speakers = people or [view.asker] * questions.shows("mine", text)
    return await _said(turn, view, days, speakers)


async def _about_the_asker(turn: Turn, view: View) -> list[Hit]:
    """People begin with who they are, so the oldest come first."""
    theirs = [memory for memory in await turn.core.reading.listing(view, owner=view.asker.key) if view.uses(memory)]
    theirs.sort(key=lambda memory: (memory.kind is not Kind.PROFILE, memory.key))
    return [Hit(memory, 1) for memory in theirs[:MOST_LISTED]]


async def _planned(turn: Turn, view: View, days: Days, people: Sequence[Person]) -> list[Hit]:
    """The dated memories of those days, and then the talk that names them and has not been overtaken since."""
    core = turn.core
    dated = [memory for memory in await core.reading.during(view, days.first, days.last) if _concerns(memory, people)]
    hits = [Hit(memory, 1) for memory in dated]
    naming = await core.history.naming(view, turn.topic, days, whole_room=turn.settings.conversation.whole_room)
    for message in _statements(turn, naming):
        if len(hits) >= MOST_LISTED:
            break
        is_kept = any(plain(memory.text) in plain(message.text) for memory in dated)
        if not is_kept and _concerns(message, people) and not await _overtaken(turn, view, message):
            hits.append(Hit(message, 1))
    return hits[:MOST_LISTED]


async def _said(turn: Turn, view: View, days: Days, speakers: Sequence[Person]) -> list[Hit]:
    """The messages of those days that say the most, in the order said."""
    by, whole_room = [person.key for person in speakers], turn.settings.conversation.whole_room
    said = _statements(turn, await turn.core.history.said_on(view, turn.topic, days, by, whole_room=whole_room))
    said.sort(key=lambda message: -min(len(telling(message.text)), 8) - 2 * bool(particulars(message.text)))
    return [Hit(message, 1) for message in sorted(said[:MOST_LISTED], key=lambda message: (message.at, message.key))]


async def _overtaken(turn: Turn, view: View, message: Message) -> bool:
    query, whole_room = await turn.core.query(message.text), turn.settings.conversation.whole_room
    hits = await turn.core.answers.search(view, turn.topic, query, MOST_LISTED, whole_room=whole_room)
    return any(message in hit.outdates for hit in hits)


def _statements(turn: Turn, messages: Sequence[Message]) -> list[Message]:
    others = (message for message in messages if message.key != turn.message.key)
    return [each for each in others if not grammar.is_question(each.text) and not grammar.is_filler(each.text)]


def _concerns(source: Memory | Message, people: Sequence[Person]) -> bool:
    words = telling(source.text)
    return not people or any(
        person.key == source.author or f"<@{person.id}>" in source.text or telling(person.name) & words
        for person in people
    )
