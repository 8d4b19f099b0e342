"""A message as a quotation with its source."""

from collections.abc import Iterable

from bot.language.labels import Labels
from bot.turn import Turn
from memory.model import Message
from memory.text.normalize import shorten

LEAD_UP_LENGTH = 80


def lead_up(turn: Turn, messages: Iterable[Message | None]) -> list[str]:
    """Quote briefly what a message needs before it to make sense, such as the question that it answers."""
    return [turn.t("“{text}”", text=shorten(message.text, LEAD_UP_LENGTH)) for message in messages if message]


async def quotation(turn: Turn, labels: Labels, message: Message, words: str) -> str:
    """Quote these words of a message, with who said it, when, and its link if it has one.

    `labels` must know its author, and the reply must name the message as `quoted`.
    """
    about = [labels.name(message.author), turn.t.day(turn.day_of(message.at)), await turn.link(message)]
    return turn.t("“{text}” — {about}", text=words, about=" · ".join(filter(None, about)))
