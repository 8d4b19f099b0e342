"""What the bot knows that bears on a message: memories, and earlier messages of the topic."""

from dataclasses import dataclass

from bot.language import grammar
from bot.language.mentions import without_mentions
from bot.turn import Turn
from memory.access import View
from memory.core import Core
from memory.memories.reading import Recollection
from memory.model import Message, Role, Scope, Shelf
from memory.search.corpus import Query


@dataclass(frozen=True, slots=True)
class Findings:
    view: View
    """The turn's view, opened to the members that the message asks about."""
    memories: Recollection
    earlier: tuple[Message, ...] = ()
    """From the whole topic, its recent window too."""
    query: Query | None = None
    """What they were searched for."""


async def find(turn: Turn, query: Query | None) -> Findings:
    """Retrieve what bears on a message. With no query, as for a greeting, nothing is recalled."""
    core, view, chat = turn.core, turn.view, turn.settings.chat
    if query is None:
        return Findings(view, await core.reading.recall(view, None))
    if grammar.is_follow_up(turn.message.text):
        query = await _with_last_question(turn, query)
    view = await with_members_asked_about(core, view, turn.message.text)
    memories = await core.reading.recall(view, query, limit=chat.relevant_memories, members=view is not turn.view)
    earlier = await core.history.search(
        view, turn.topic, query, limit=chat.earlier_messages, before=turn.message.number
    )
    return Findings(view, memories, tuple(earlier), query)


async def with_members_asked_about(core: Core, view: View, text: str) -> View:
    if view.group is None:
        return view
    if grammar.asks_about_members(text):
        return await core.gate.with_everyone(view)
    named = await core.directory.named_in(view.group, without_mentions(text))
    return await core.gate.with_owners(view, [Shelf(Scope.PUBLIC, person.key) for person in named])


async def _with_last_question(turn: Turn, query: Query) -> Query:
    """Add the previous question to a follow-up such as "and on staging?"."""
    talk = [message for message in await turn.core.history.window(turn.view, turn.topic) if message.role is Role.TALK]
    asked = [
        message.text for message in talk if grammar.is_question(message.text) and not grammar.is_follow_up(message.text)
    ]
    return await turn.core.query(f"{asked[-1]} {query.text}") if asked else query
