"""The answer that needs no model: what is known, quoted with whose it is."""

from dataclasses import replace

from bot.commands.phrasing import labels_for, lines
from bot.conversation.passages import excerpt, what_it_asks
from bot.conversation.retrieve import Findings
from bot.language import grammar
from bot.language.labels import Labels
from bot.turn import Outcome, Response, Turn
from memory.model import Memory, Message, Role
from memory.text.normalize import plain, shorten

_QUOTE_LENGTH = 600


async def quote(turn: Turn, findings: Findings) -> Response:
    response = await known(turn, findings)
    return response if response.text else replace(response, text=_nothing(turn))


async def known(turn: Turn, findings: Findings) -> Response:
    """Answer by quoting what was found. The text is empty if nothing bears on the message."""
    t, memories = turn.t, findings.memories.in_point
    earlier = [message for message in findings.earlier if not _repeats(message, memories)]
    labels = await labels_for(turn, memories, (message.author for message in earlier))
    text = lines(
        *(_memory(labels, memory) for memory in memories),
        *(
            t(
                "The first is newer, but the second was saved on request. To update it: /memory correct #{id} => …",
                id=older.id,
            )
            for newer in memories
            for older in memories
            if newer.contradicts == older.key
        ),
        *(_message(turn, labels, message) for message in earlier),
    )
    return Response(
        Outcome.ANSWERED,
        text,
        used=findings.memories.used,
        quoted=tuple(message.key for message in earlier),
        role=Role.ANSWER,
    )


def _repeats(message: Message, memories: tuple[Memory, ...]) -> bool:
    return any(plain(memory.text) in plain(message.text) for memory in memories)


def _memory(labels: Labels, memory: Memory) -> str:
    about = [labels.whose(memory), *([labels.days(memory.period)] if memory.period else []), f"#{memory.id}"]
    return labels.t("“{text}” — {about}", text=shorten(memory.text, _QUOTE_LENGTH), about=" · ".join(about))


def _message(turn: Turn, labels: Labels, message: Message) -> str:
    t, text = turn.t, excerpt(message.text or message.quote, what_it_asks(turn.message.text), _QUOTE_LENGTH)
    day = t.day(turn.day_of(message.at))
    if message.author is None:
        return t("On {day} I said: “{text}”", day=day, text=text)
    return t("On {day}, {name} said: “{text}”", day=day, name=labels.name(message.author), text=text)


def _nothing(turn: Turn) -> str:
    t, text = turn.t, what_it_asks(turn.message.text)
    if grammar.is_filler(text) or not text.strip():
        return t("I am here. Ask me about something that I know, or say “remember that…”.")
    if grammar.is_question(text):
        return t("I have nothing on that.")
    return t("I have nothing on that. If you want it kept, start with “remember that…”.")
