"""One channel, as DiscordChatExporter writes it in JSON."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from adapters.discord import words as discord_words
from adapters.discord.api import PLATFORM
from bot.config import DEFAULT_PERSONA
from bot.formats.documents import InputFile
from bot.formats.items import DIRECT, FROM_A_BOT, SERVICE, ImportSource, Item, Options, Unreadable
from bot.formats.readers.chat import each_message
from bot.formats.values import BadValue, fields, identifier, instant, keyword, shown, words
from memory.transfer.records import GroupRecord, MessageRecord, PersonRecord

# The exporter writes a name where it knows one, and else Discord's number.
_REPLIES = ("reply", "19")
_SPOKEN = ("default", "0", *_REPLIES)
_OPEN_THREADS = ("guildnewsthread", "guildpublicthread", "10", "11")
_DIRECT = ("directtextchat", "1")
_GROUPS = ("guildtextchat", "guildvoicechat", "directgrouptextchat", "guildnews", "guildprivatethread")
_GROUPS_TOO = ("guildstagevoice", "guildforum", "0", "2", "3", "5", "12", "13", "15")


@dataclass(frozen=True, slots=True)
class _Channel:
    group: GroupRecord
    thread: str
    direct: bool


def source(document: InputFile, options: Options, *, alone: bool) -> ImportSource:
    """Return a channel's export as a source. A direct chat that is imported `alone` needs no flag."""
    options = options.model_copy(update={"direct": options.direct or alone})
    return ImportSource(document.name, "a Discord export", partial(_read, document, options))


def _read(document: InputFile, options: Options) -> Iterator[Item]:
    try:
        chat = _chat(options.platform or PLATFORM, fields(document.value("channel"), "channel"))
    except BadValue as bad:
        raise Unreadable(f"{document.name}: {bad}") from None
    yield chat.group
    yield from each_message(document.name, document.values("messages.item"), partial(_message, chat, options), options)


def _chat(platform: str, channel: dict[str, Any]) -> _Channel:
    id, type = identifier(channel.get("id"), "channel's id"), keyword(identifier(channel.get("type"), "channel's type"))
    if type in _OPEN_THREADS:  # For a thread, the exporter gives its channel as the category.
        parent = identifier(channel.get("categoryId"), "thread's categoryId")
        return _Channel(GroupRecord(platform, parent, str(channel.get("category") or "")), id, False)
    if type not in _DIRECT + _GROUPS + _GROUPS_TOO:
        raise BadValue(f"its channel's type, {shown(channel['type'])}, is not known")
    return _Channel(GroupRecord(platform, id, str(channel.get("name") or "")), "", type in _DIRECT)


def _message(chat: _Channel, options: Options, message: dict[str, Any]) -> Iterator[Item]:
    platform, author = chat.group.platform, fields(message.get("author"), "author")
    if keyword(identifier(message.get("type", "default"), "type")) not in _SPOKEN:
        yield SERVICE
    elif _is_bot(author):
        yield FROM_A_BOT
    elif chat.direct and not options.direct:
        yield DIRECT
    else:
        sender = _person(platform, author)
        mentioned = [_person(platform, account) for account in message.get("mentions") or () if not _is_bot(account)]
        said = discord_words.read(_with_ids(words(message.get("content"), "content"), mentioned), me="")
        forwarded = words((message.get("forwardedMessage") or {}).get("content"))
        yield from (sender, *mentioned)
        yield MessageRecord(
            platform=platform,
            chat=chat.group.id,
            dm=chat.direct,
            persona=DEFAULT_PERSONA if chat.direct else "",
            thread=chat.thread,
            id=identifier(message.get("id"), "id"),
            author=sender.id,
            at=instant(message.get("timestamp")),
            text=said.text,
            quote="\n".join(filter(None, [said.quote, forwarded])),
            reply_to=_answered(message, chat),
        )


def _answered(message: dict[str, Any], chat: _Channel) -> str | None:
    """Return what a message replies to, or else its thread's first message, whose id is the thread's own."""
    parent = (message.get("reference") or {}).get("messageId")
    if parent and keyword(identifier(message.get("type", "default"), "type")) in _REPLIES:
        return identifier(parent, "reference's messageId")
    return chat.thread if chat.thread not in ("", identifier(message.get("id"), "id")) else None


def _is_bot(account: dict[str, Any]) -> bool:
    flag = keyword(account.get("isBot"))
    if flag not in ("true", "1", "yes", "false", "0", "no", ""):
        raise BadValue(f"its isBot, {shown(account['isBot'])}, is neither true nor false")
    return flag in ("true", "1", "yes")


def _person(platform: str, account: dict[str, Any]) -> PersonRecord:
    username = str(account.get("name") or "")
    id = identifier(account.get("id"), "author's id")
    return PersonRecord(platform, id, str(account.get("nickname") or username), username)


def _with_ids(content: str, mentioned: list[PersonRecord]) -> str:
    """Turn mentions back into ids. By default the exporter writes them as @Name."""
    ids = {person.name: person.id for person in mentioned if person.name}
    if not ids or "@" not in content:
        return content
    names = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
    return re.sub(rf"(?<![<A-Za-z0-9])@({names})(?![A-Za-z0-9_])", lambda found: f"<@{ids[found[1]]}>", content)
