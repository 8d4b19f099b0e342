"""Telegram Desktop's `result.json`: one chat, or a whole account's."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from functools import partial
from itertools import islice
from typing import Any

from cachetools import FIFOCache

from bot.config import DEFAULT_PERSONA
from bot.formats.documents import InputFile
from bot.formats.items import DIRECT, FROM_A_BOT, SERVICE, ImportSource, Item, Options, Skipped, Unreadable
from bot.formats.readers import telegram_text
from bot.formats.readers.chat import each_message
from bot.formats.values import BadValue, identifier, instant, keyword, shown
from memory.store.erasures import FOREIGN
from memory.transfer.records import GroupRecord, MessageRecord, PersonRecord

PLATFORM = "telegram"

_SUPERGROUPS = ("private_supergroup", "public_supergroup")
_DIRECT = ("personal_chat", "bot_chat", "saved_messages")
_NO_BOT_READS = ("private_channel", "public_channel", "replies", "verification_codes")
_SENDER = re.compile(r"(?P<kind>user|channel|chat)?(?P<number>\d+)")
_CHANNEL_IDS = 10**12
_GENERAL = "1"
_REPLIES_FOLLOWED = 200_000
_IN_A_CHANNEL = Skipped("messages", "in a channel, where the bot takes no part")


def one_chat(document: InputFile, options: Options, zone: tzinfo) -> ImportSource:
    def read() -> Iterator[Item]:
        head = {key: document.value(key) for key in ("id", "type", "name")}
        direct = options.model_copy(update={"direct": True})
        return _ChatReader(document.name, head, direct, zone).read(document.values("messages.item"))

    return ImportSource(document.name, "a Telegram chat", read)


def account(document: InputFile, options: Options, zone: tzinfo) -> ImportSource:
    return ImportSource(document.name, "a Telegram account's chats", partial(_account, document, options, zone))


def _account(document: InputFile, options: Options, zone: tzinfo) -> Iterator[Item]:
    """Read an account's chats in two passes, details and then messages, since one may not fit in RAM."""
    heads: dict[str, list[dict[str, Any]]] = {"chats.list.item": [], "left_chats.list.item": []}
    for path, event, value in document.events():
        if path in heads:
            if event == "start_map":
                heads[path].append({"length": 0})
        elif path.endswith(".messages.item"):
            if event not in ("map_key", "end_map", "end_array") and (chat := path.rsplit(".", 2)[0]) in heads:
                heads[chat][-1]["length"] += 1
        elif (parts := path.rpartition("."))[0] in heads and parts[2] in ("id", "type", "name"):
            heads[parts[0]][-1][parts[2]] = value
    for path, chats in heads.items():
        found = document.values(f"{path}.messages.item")
        for number, head in enumerate(chats, 1):
            yield from _ChatReader(f"{document.name}, chat {number}", head, options, zone).read(
                islice(found, head["length"])
            )


class _ChatReader:
    def __init__(self, name: str, head: dict[str, Any], options: Options, zone: tzinfo) -> None:
        self._name = name
        self._options = options
        self._zone = zone
        self._platform = options.platform or PLATFORM
        self._type = keyword(head.get("type"))
        self._title = str(head.get("name") or "")
        self._threads: FIFOCache[str, str] = FIFOCache(_REPLIES_FOLLOWED)
        self._stored_ids: FIFOCache[str, str] = FIFOCache(_REPLIES_FOLLOWED)
        self._topics: set[str] = set()
        try:
            self._number = identifier(head.get("id"), "id")
            self._id = self._bot_api_id()
        except BadValue as bad:
            raise Unreadable(f"{name}: {bad}") from None

    def read(self, found: Iterator[Any]) -> Iterator[Item]:
        yield GroupRecord(self._platform, self._id, self._title)
        yield from each_message(self._name, found, self._message, self._options)

    def _bot_api_id(self) -> str:
        """Return the id that bots know a chat by: negative for a group, and beginning -100 for a supergroup."""
        if not self._number.removeprefix("-").isdecimal():
            raise BadValue(f"its id, {shown(self._number)}, is not a number")
        if self._type not in (*_SUPERGROUPS, "private_group", *_DIRECT, *_NO_BOT_READS):
            raise BadValue(f"its type, {shown(self._type)}, is not a kind of Telegram chat")
        if self._number.startswith("-") or self._type in _DIRECT:
            return self._number
        return str(-int(self._number) - (0 if self._type == "private_group" else _CHANNEL_IDS))

    def _message(self, message: dict[str, Any]) -> Iterator[Item]:
        id, type = identifier(message.get("id"), "id"), keyword(message.get("type"))
        thread, direct = self._thread(id, message), self._type in _DIRECT
        if type not in ("message", "service", "unsupported"):
            raise BadValue(f"its type is {shown(message.get('type'))}")
        if type != "message":
            yield SERVICE
            return
        author = _sender(message.get("from_id"))
        if self._type in _NO_BOT_READS:
            yield _IN_A_CHANNEL
        elif message.get("via_bot") or (self._type == "bot_chat" and author == self._number):
            yield FROM_A_BOT
        elif direct and not self._options.direct:
            yield DIRECT
        elif author.startswith("-"):
            yield Skipped("messages", "sent in the name of a chat, so that it has no author")
        else:
            said = telegram_text.read(message)
            text, quote = said.text, said.quote
            if "forwarded_from" in message:
                text, quote = "", "\n".join(filter(None, [text, quote]))
            at = instant(message.get("date_unixtime") or message.get("date"), self._zone, self._options.dates)
            # Outside supergroups, each account numbers messages in its own way, and the bot is another account.
            if self._type not in _SUPERGROUPS:
                self._stored_ids[id] = f"{FOREIGN}{id}@{at.timestamp():.0f}"
            yield PersonRecord(self._platform, author, str(message.get("from") or ""))
            yield MessageRecord(
                platform=self._platform,
                chat=author if direct else self._id,
                dm=direct,
                persona=DEFAULT_PERSONA if direct else "",
                thread=thread,
                id=self._stored_ids.get(id, id),
                author=author,
                at=at,
                text=text,
                quote=quote,
                reply_to=self._answered(message),
            )

    def _answered(self, message: dict[str, Any]) -> str | None:
        """Return the stored id of what a message replies to, unless that is its forum topic's opening notice."""
        if (parent := _parent(message)) is None or parent in self._topics:
            return None
        return parent if self._type in _SUPERGROUPS else self._stored_ids.get(parent)

    def _thread(self, id: str, message: dict[str, Any]) -> str:
        """Return a message's forum topic. It replies to the topic's opening notice, or to another message in it."""
        if keyword(message.get("action")) == "topic_created" and id != _GENERAL:
            self._topics.add(id)
        if not self._topics or (parent := _parent(message)) is None:
            return ""
        if thread := parent if parent in self._topics else self._threads.get(parent, ""):
            self._threads[id] = thread
        return thread


def _parent(message: dict[str, Any]) -> str | None:
    """Return the number of the message that this one replies to, if that is in the same chat."""
    if message.get("reply_to_message_id") is None or message.get("reply_to_peer_id"):
        return None
    return identifier(message["reply_to_message_id"], "reply_to_message_id")


def _sender(value: object) -> str:
    found = _SENDER.fullmatch(keyword(identifier(value, "from_id")))
    if found is None:
        raise BadValue(f"its from_id, {shown(value)}, is not an id")
    return found["number"] if found["kind"] in (None, "user") else f"-{found['number']}"
