"""A message as a quotation with its source."""

from bot.language.labels import Labels
from bot.turn import Turn
from memory.model import Message


async def quotation(turn: Turn, labels: Labels, message: Message, words: str) -> str:
    """Quote these words of a message, with who said it, when, and its link if it has one.

    `labels` must know its author, and the reply must name the message as `quoted`.
    """
    about = [labels.name(message.author), turn.t.day(turn.day_of(message.at)), await turn.link(message)]
    return turn.t("“{text}” — {about}", text=words, about=" · ".join(filter(None, about)))
