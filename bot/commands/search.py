"""`search`: the nearest memories and talk, however far they are."""

from bot.commands.phrasing import labels_for, lines, numbered
from bot.commands.quotations import lead_up, quotation
from bot.language import grammar, questions
from bot.language.labels import Labels
from bot.turn import Outcome, Request, Response, Turn
from memory.answers import Hit
from memory.model import Memory, Message
from memory.text.normalize import shorten

MOST_FOUND = 8
_LINE = 180


async def search(turn: Turn, request: Request) -> Response:
    core, t = turn.core, turn.t
    asked = await core.history.own_message(turn.view, request.asked_in) if request.asked_in else None
    if request.asked_in and asked is None:
        return Response(Outcome.NOT_FOUND, t("That button was for someone else, or its time has passed."), quiet=True)
    query = await core.query(asked.text if asked else request.command.text)
    whole_room = turn.settings.conversation.whole_room
    hits = await core.answers.search(turn.view, turn.topic, query, 2 * MOST_FOUND, whole_room=whole_room)
    hits = [hit for hit in hits if hit.source != asked and not _is_own_question(turn, hit)][:MOST_FOUND]
    if not hits:
        return Response(Outcome.LISTED, t("I have nothing like that here."), listed=(), quiet=True)

    memories = tuple(hit.source for hit in hits if isinstance(hit.source, Memory))
    talk = [(hit.source, hit) for hit in hits if isinstance(hit.source, Message)]
    labels = await labels_for(turn, memories, (message.author for message, _ in talk))
    text = lines(
        t("The nearest memories:") if memories else "",
        numbered(labels, memories),
        t("The nearest messages:") if talk else "",
        *[await _line(turn, labels, message, hit) for message, hit in talk],
    )
    quoted = tuple(each.key for message, hit in talk for each in (hit.asked, message) if each)
    listed = tuple(memory.id for memory in memories)
    return Response(Outcome.LISTED, text, shown=memories, quoted=quoted, listed=listed, quiet=True)


def _is_own_question(turn: Turn, hit: Hit) -> bool:
    """People search after asking in vain, and what they asked is the nearest of all."""
    source = hit.source
    return (
        isinstance(source, Message)
        and source.author == turn.view.asker.key
        and grammar.is_question(source.text)
        and not questions.tells(source.text)
    )


async def _line(turn: Turn, labels: Labels, message: Message, hit: Hit) -> str:
    words = message.text if len(message.text) <= _LINE else hit.passage or message.text
    question = lead_up(turn, [hit.asked])
    return "• " + " → ".join([*question, await quotation(turn, labels, message, shorten(words, _LINE))])
