"""A group's talk as a page shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.commands.remember_this import checksum
from bot.turn import Turn
from bot.web.cards import labels_for
from bot.web.highlight import TextRun, stretches
from bot.web.turns import links_to
from bot.web.visit import Visit
from memory.answers import Hit
from memory.model import Memory, Message
from memory.text.normalize import shorten

_CONTEXT_LENGTH = 140
_SAME_EXCHANGE = timedelta(hours=2)


class ContextLine(NamedTuple):
    author: str
    text: str


@dataclass(frozen=True, slots=True)
class TalkCard:
    message: Message
    author: str
    when: str
    stretches: Sequence[TextRun]
    before: ContextLine | None
    after: ContextLine | None
    link: str | None
    saved_as: Memory | None
    seen: int
    """What a form sends back, to show which wording it was about."""


async def remarks(visit: Visit, turn: Turn, hits: Sequence[Hit], words: str = "") -> list[TalkCard]:
    talk = [(hit.source, hit) for hit in hits if isinstance(hit.source, Message)]
    around = [await _around(turn, message, hit.asked) for message, hit in talk]
    authors = [each.author for each in (*(message for message, _ in talk), *sum(around, ())) if each]
    labels, links = await labels_for(visit, (), authors), await links_to(turn, [message.key for message, _ in talk])

    async def neighbour(message: Message | None) -> ContextLine | None:
        if message is None:
            return None
        return ContextLine(labels.name(message.author), shorten(await visit.named(message.text), _CONTEXT_LENGTH))

    return [
        TalkCard(
            message,
            labels.name(message.author),
            f"{visit.t.day(turn.day_of(message.at))} {message.at.astimezone(ZoneInfo(visit.zone)):%H:%M}",
            stretches(await visit.named(message.text or message.quote), words),
            await neighbour(before),
            await neighbour(after),
            links.get(message.key),
            await visit.core.history.copy_of(visit.view, message),
            checksum(message),
        )
        for (message, _), (before, after) in zip(talk, around, strict=True)
    ]


async def _around(turn: Turn, message: Message, asked: Message | None) -> tuple[Message | None, Message | None]:
    """What a message answers or else follows, and what follows it."""
    whole_room = turn.settings.conversation.whole_room
    thread = await turn.core.history.thread(turn.view, turn.topic, message, whole_room=whole_room)
    near = [each for each in thread if each.text and abs(each.at - message.at) <= _SAME_EXCHANGE]
    before = [each for each in near if (each.at, each.key) < (message.at, message.key)]
    after = [each for each in near if (each.at, each.key) > (message.at, message.key)]
    return asked or next(reversed(before), None), next(iter(after), None)
