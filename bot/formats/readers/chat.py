"""What the readers of chat history share."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from bot.formats.items import NO_TEXT, Item, Options, Skipped
from bot.formats.values import BadValue, fields
from bot.language import slash
from memory.transfer.records import MessageRecord, PersonRecord

_COMMAND = Skipped("messages", "a command to the bot")
_LEFT_OUT = Skipped("messages", "sent by the bot, or by someone named with --without")


def each_message(
    name: str, found: Iterable[Any], read: Callable[[dict[str, Any]], Iterable[Item]], options: Options
) -> Iterator[Item]:
    """Read each message. One that cannot be read is counted, with its place, and the rest go on."""
    introduced: set[str] = set()
    for number, message in enumerate(found, 1):
        where = f"{name}, message {number}"
        try:
            items = list(read(fields(message, "entry")))
        except BadValue as bad:
            items = [Skipped("messages", "unreadable", f"{where}: {bad}")]
        except (AttributeError, KeyError, TypeError, ValueError):
            items = [Skipped("messages", "unreadable", f"{where}: it is not laid out as that platform's messages are")]
        for item in items:
            if not isinstance(item, PersonRecord):
                yield _screened(item, options) if isinstance(item, MessageRecord) else item
            elif item.id not in introduced:
                introduced.add(item.id)
                yield replace(item, name=_composed(item.name))


def _screened(message: MessageRecord, options: Options) -> Item:
    if message.author in options.without:
        return _LEFT_OUT
    if not (message.text.strip() or message.quote.strip()):
        return NO_TEXT
    if message.text.startswith("/") and slash.split(message.text):
        return _COMMAND
    return replace(message, text=_composed(message.text), quote=_composed(message.quote))


def _composed(text: str) -> str:
    """What was pasted on a Mac may have each accent apart from its letter."""
    return unicodedata.normalize("NFC", text)
