"""Questions with no subject to search by: "who am I?", "what's on next week?", "what did Tom say yesterday?"."""

from collections.abc import Sequence
from datetime import timedelta

from bot.language import grammar, questions
from bot.language.cues import CuedText
from bot.language.mentions import without_mentions
from bot.language.words import particulars, telling
from bot.turn import Turn
from memory.access import View
from memory.answers import MOST_GIVEN, Hit, Source, said_at
from memory.model import Kind, Memory, Message, Person
from memory.search.history import Days
from memory.text.normalize import plain

MOST_LISTED = 5
_SOON, _LATELY = timedelta(days=30), timedelta(days=7)


async def asked_for(turn: Turn, view: View, text: str, days: Days | None, earlier: str = "") -> list[Hit] | None:
    """What such a question lists, in order. None for any other question.

    A follow-up ("and today?") asks what the `earlier` question did, and about the same people unless it names others.
    """
    if questions.shows("myself", text):
        return [Hit(memory, 1) for memory in (await _the_askers(turn, view))[:MOST_LISTED]]
    if days is None and questions.shows("soon", text):
        today = turn.day_of(view.now)
        days = Days(today, today + _SOON, turn.zone)
    if days is None or await has_subject(turn, view, text):
        return None
    people = await _named(turn, view, text) or await _named(turn, view, earlier)
    if not questions.shows("said", whole := f"{earlier} {text}"):
        planned, status = await _planned(turn, view, days, people), questions.status(whole)
        return [hit for hit in planned if status & questions.status(hit.source.text)] or planned
    return await _said(turn, view, days, people or [view.asker] * questions.shows("mine", whole))


async def family(turn: Turn, view: View) -> list[Hit]:
    """The asker's memories that name a relative."""
    return [Hit(memory, 1) for memory in await _the_askers(turn, view) if CuedText.of(memory.text).has("kin")]


def told_by_the_asker(view: View, text: str, near: Sequence[Hit]) -> list[Hit]:
    """For "what did I tell you about the kitchen?": their own words on that subject, among those that came near."""
    if not (questions.shows("told", text) and (subject := questions.subject(text))):
        return []
    theirs = (hit for hit in near if hit.source.author == view.asker.key)
    return [hit for hit in theirs if 3 * len(subject & telling(hit.source.text)) >= len(subject)][:MOST_GIVEN]


async def said_lately(turn: Turn, view: View, text: str) -> list[Hit]:
    """For "what did Tom say?", with neither a subject nor days. Empty for any other question."""
    if not questions.shows("said", text) or await has_subject(turn, view, text):
        return []
    today, people = turn.day_of(view.now), await _named(turn, view, text)
    return await _said(turn, view, Days(today - _LATELY, today, turn.zone), people) if people else []


async def has_subject(turn: Turn, view: View, text: str) -> bool:
    """Whether it is about more than days and people."""
    names = " ".join(person.name for person in await _named(turn, view, text))
    return bool(questions.subject(without_mentions(text)) - telling(names))


async def _named(turn: Turn, view: View, text: str) -> list[Person]:
    namings = await turn.core.members.named(view, text)
    return [person for naming in namings if not naming.is_speaker for person in naming.people]


async def _the_askers(turn: Turn, view: View) -> list[Memory]:
    """People begin with who they are, so the oldest come first."""
    theirs = [memory for memory in await turn.core.reading.listing(view, owner=view.asker.key) if view.uses(memory)]
    return sorted(theirs, key=lambda memory: (memory.kind is not Kind.PROFILE, memory.key))


async def _planned(turn: Turn, view: View, days: Days, people: Sequence[Person]) -> list[Hit]:
    """The dated memories of those days, and then the talk that names them and has not been overtaken since.

    Talk that has overtaken a memory leads in its stead, so that an update can be offered.
    """
    core = turn.core
    dated = [memory for memory in await core.reading.during(view, days.first, days.last) if _concerns(memory, people)]
    hits: list[Hit] = []
    for memory in dated[:MOST_LISTED]:
        news = _overtaking(memory, await _near(turn, view, memory))
        hits = [Hit(news.source, 1, news.asked, (memory,)), *hits] if news else [*hits, Hit(memory, 1)]
    naming = await core.history.naming(view, turn.topic, days, whole_room=turn.settings.conversation.whole_room)
    for message in _statements(turn, naming):
        if len(hits) >= MOST_LISTED:
            break
        is_kept = any(plain(memory.text) in plain(message.text) for memory in dated)
        if is_kept or any(hit.source == message for hit in hits) or not _concerns(message, people):
            continue
        near = await _near(turn, view, message)
        asked = next((hit.asked for hit in near if hit.source == message), None)
        makes_sense = asked or questions.subject(message.text) or grammar.is_clause(message.text)
        if makes_sense and not _overtaking(message, near):
            hits.append(Hit(message, 1, asked))
    return hits


async def _said(turn: Turn, view: View, days: Days, speakers: Sequence[Person]) -> list[Hit]:
    """The messages of those days that say the most, in the order said."""
    by, whole_room = [person.key for person in speakers], turn.settings.conversation.whole_room
    said = _statements(turn, await turn.core.history.said_on(view, turn.topic, days, by, whole_room=whole_room))
    said.sort(key=lambda message: -min(len(telling(message.text)), 8) - 2 * bool(particulars(message.text)))
    return [Hit(message, 1) for message in sorted(said[:MOST_LISTED], key=lambda message: (message.at, message.key))]


async def _near(turn: Turn, view: View, source: Source) -> list[Hit]:
    query, whole_room = await turn.core.query(source.text), turn.settings.conversation.whole_room
    return await turn.core.answers.search(view, turn.topic, query, MOST_LISTED, whole_room=whole_room)


def _overtaking(source: Source, near: Sequence[Hit]) -> Hit | None:
    """What replaces it or calls it off. Only talk overtakes a memory."""
    since = said_at(source)
    for hit in near:
        if isinstance(talk := hit.source, Message):
            if source in hit.outdates or (talk.at > since and questions.calls_off(talk.text, source.text)):
                return hit
        elif isinstance(source, Message) and source in hit.outdates:
            return hit
    return None


def _statements(turn: Turn, messages: Sequence[Message]) -> list[Message]:
    return [message for message in messages if message.key != turn.message.key and questions.tells(message.text)]


def _concerns(source: Memory | Message, people: Sequence[Person]) -> bool:
    words = telling(source.text)
    return not people or any(
        person.key == source.author or f"<@{person.id}>" in source.text or telling(person.name) & words
        for person in people
    )
