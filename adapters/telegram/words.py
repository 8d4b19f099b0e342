"""A Telegram message's text and entities, as the port's plain text."""

import re
from dataclasses import replace

from telegram import Message, MessageEntity, User

from adapters.setup import COMMANDS
from adapters.telegram.rich import RichReading
from adapters.text import Words, as_code

_QUOTES = (MessageEntity.BLOCKQUOTE, MessageEntity.EXPANDABLE_BLOCKQUOTE)
_CODE = (MessageEntity.CODE, MessageEntity.PRE)
_MENTIONS = (MessageEntity.MENTION, MessageEntity.TEXT_MENTION)
_COMMAND = re.compile(r"/(?P<name>(?a:\w+))(?:@(?P<bot>(?a:\w+)))?(?P<rest>\s.*)?", re.DOTALL)


def read(message: Message, me: User) -> Words:
    if rich := _rich(message, me):
        if message.forward_origin:
            return Words("", rich.whole)
        quotes = [message.quote.text if message.quote else "", rich.words.quote]
        return replace(rich.words, quote="\n".join(filter(None, quotes)))
    source = message.text or message.caption or ""
    if message.forward_origin:
        return Words("", source)
    units = source.encode("utf-16-le", "surrogatepass")  # Entities are measured in these.

    def between(start: int, end: int) -> str:
        return units[2 * start : 2 * end].decode("utf-16-le", "replace")

    own, mentions, done = [], [], 0
    quoted = [message.quote.text] if message.quote else []
    entities = [e for e in message.entities or message.caption_entities if e.type in _QUOTES + _CODE + _MENTIONS]
    for entity in sorted(entities, key=lambda e: (e.offset, -e.length, e.type not in _QUOTES, e.type not in _CODE)):
        if entity.offset < done:  # It lies inside a quote or code.
            continue
        own.append(between(done, entity.offset))
        done = entity.offset + entity.length
        inner = between(entity.offset, done)
        if entity.type in _QUOTES:
            quoted.append(inner)
        elif entity.type in _CODE:
            own.append(as_code(inner, block=entity.type == MessageEntity.PRE))
        elif user := entity.user or (me if inner.lower() == me.name.lower() else None):
            mentions.append(str(user.id))
            own.append("" if user.id == me.id else f"<@{user.id}>")
        else:  # Telegram will not say who is behind an @name.
            own.append(f"<@{inner}>")
    own.append(between(done, len(units)))
    return Words("".join(own).strip(), "\n".join(quoted), tuple(dict.fromkeys(mentions)))


def people(message: Message, me: User) -> list[User]:
    """Return the people whom a message mentions by their account."""
    if rich := _rich(message, me):
        return list(rich.people.values())
    return [entity.user for entity in message.entities or message.caption_entities if entity.user]


def _rich(message: Message, me: User) -> RichReading | None:
    content = message.api_kwargs.get("rich_message")
    return RichReading(content, me) if content and not (message.text or message.caption) else None


def for_another_bot(text: str, username: str) -> bool:
    command = _COMMAND.fullmatch(text)
    return bool(command and command["bot"] and command["bot"].lower() != username.lower())


def slash_text(text: str, *, in_dm: bool) -> str | None:
    """Return one of the bot's commands as the port spells it, or None for any other text."""
    if not (command := _COMMAND.fullmatch(text)):
        return None
    name = command["name"].lower()
    if name in COMMANDS:
        return f"/{name} {(command['rest'] or '').strip()}".strip()
    # Every bot has these two, so in a group they must name this one.
    return f"/memory {name}" if name in ("start", "help") and (in_dm or command["bot"]) else None
