"""Replies, as Telegram messages."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from cachetools import LRUCache
from telegram import (
    Bot,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    Message,
    MessageEntity,
    ReplyParameters,
)
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from adapters.courier import Courier, Part
from adapters.port import Address, File, NotAlone
from adapters.telegram import whispers
from adapters.telegram.api import patiently
from adapters.telegram.events import PLATFORM, split_id
from adapters.text import utf16_length

MAX_TEXT = 4096
MAX_ENTITIES = 100
SHORT_LABEL = 12
BUTTONS_A_ROW = 5

_USERNAME = re.compile(r"(?<![A-Za-z0-9])@\w+", re.ASCII)
_URL = re.compile(
    r"(?<![^\s(])(?:https?://(?:[a-z0-9-]+\.)+[a-z]{2,}|(?:[a-z0-9-]+\.)+(?:com|net|org))/[\w/?#@=&%.~+:-]*",
    re.ASCII,
)
"""Only what Telegram is sure to take for an address. Within one, it looks for no @name."""


class TelegramCourier(Courier):
    platform = PLATFORM
    failures = (TelegramError,)

    def __init__(self, bot: Bot) -> None:
        super().__init__()
        self._bot = bot
        self._moved: LRUCache[str, int] = LRUCache(10_000)
        self._can_whisper: bool | None = None

    def fits(self, text: str) -> bool:
        return utf16_length(text) <= MAX_TEXT and len(_usernames(text)) <= MAX_ENTITIES

    def reason(self, error: Exception) -> str:
        return error.message if isinstance(error, BadRequest | Forbidden) else type(error).__name__

    async def post(self, to: Address, part: Part) -> str | None:
        # An anonymous admin has no account to be shown it, and a channel's direct messages are one subscriber's already.
        has_audience = to.chat.is_group and to.user.isdecimal() and not split_id(to.chat.id)[1]
        if has_audience and (part.quiet or to.token == whispers.ASIDE):
            await self._whisper(to, part)
            return None
        answers = to.chat.is_group and part.first and to.token.isdecimal()
        parent = ReplyParameters(int(to.token), allow_sending_without_reply=True) if answers else None
        return str((await self._send(to, self._bot.send_message, reply_parameters=parent, **_content(part))).id)

    async def edit(self, to: Address, message: str, part: Part) -> None:
        edit = partial(self._bot.edit_message_text, chat_id=self._chat(to), message_id=int(message), **_content(part))
        try:
            await patiently(edit)
        except BadRequest as error:
            if "not modified" not in error.message:
                raise

    async def delete(self, to: Address, message: str) -> None:
        await patiently(partial(self._bot.delete_message, self._chat(to), int(message)))

    async def upload(self, to: Address, file: File) -> None:
        if to.token == whispers.ASIDE:
            raise NotAlone("telegram would show this file to the group")
        if file.media_type in ("image/jpeg", "image/png", "image/webp"):
            with suppress(BadRequest):  # A photo has limits of size and shape that a document has not.
                await self._send(to, self._bot.send_photo, photo=file.content, filename=file.name)
                return
        await self._send(to, self._bot.send_document, document=file.content, filename=file.name)

    async def open_dm(self, user: str) -> str:
        # An anonymous sender's id is that of a group or a channel, which is negative and anything but private.
        if not user.isdecimal():
            raise Forbidden("only a person has a DM")
        return user

    async def typing(self, to: Address) -> None:
        if split_id(to.chat.id)[1]:  # A channel's direct messages have no such sign.
            return
        with suppress(TelegramError):
            await self._bot.send_chat_action(self._chat(to), "typing", message_thread_id=_thread(to))

    async def _whisper(self, to: Address, part: Part) -> None:
        if self._can_whisper is None:
            self._can_whisper = await patiently(partial(whispers.are_known, self._bot))
        if not self._can_whisper:
            raise NotAlone("this Bot API server has no messages for one person")
        try:
            await self._send(to, self._bot.send_message, api_kwargs=whispers.parameters(to.user), **_content(part))
        except BadRequest as error:  # It takes an admin's rights.
            raise NotAlone(f"telegram did not take a reply for one person: {self.reason(error)}") from None

    async def _send(self, to: Address, method: Callable[..., Awaitable[Message]], **content: Any) -> Message:
        content["direct_messages_topic_id"] = split_id(to.chat.id)[1]
        try:
            return await patiently(partial(method, self._chat(to), message_thread_id=_thread(to), **content))
        except ChatMigrated as moved:
            self._moved[to.chat.id] = moved.new_chat_id
            content.pop("reply_parameters", None)  # A supergroup numbers its messages afresh.
            return await patiently(partial(method, moved.new_chat_id, **content))

    def _chat(self, to: Address) -> int | str:
        return self._moved.get(to.chat.id) or split_id(to.chat.id)[0]


def _thread(to: Address) -> int | None:
    return int(to.chat.thread) if to.chat.thread else None


def _usernames(text: str) -> list[re.Match[str]]:
    return list(_USERNAME.finditer(_URL.sub(lambda url: " " * len(url[0]), text)))


def _content(part: Part) -> dict[str, Any]:
    """Build a message with no parse mode. An @name is set as code, or it would still ping."""
    text, links = "", []
    for span, url in part.spans():
        if url:
            links.append(MessageEntity(MessageEntity.TEXT_LINK, utf16_length(text), utf16_length(span), url=url))
        text += span
    names = [
        MessageEntity(MessageEntity.CODE, utf16_length(text[: name.start()]), len(name[0])) for name in _usernames(text)
    ]
    buttons = [InlineKeyboardButton(button.label, callback_data=button.data) for button in part.buttons]
    width = BUTTONS_A_ROW if all(len(button.text) <= SHORT_LABEL for button in buttons) else 1
    rows = [buttons[start : start + width] for start in range(0, len(buttons), width)]
    return {
        "text": text,
        "entities": [*names, *links],  # Past Telegram's limit the last are dropped.
        "reply_markup": InlineKeyboardMarkup(rows) if rows else None,
        "link_preview_options": LinkPreviewOptions(is_disabled=True),
    }
