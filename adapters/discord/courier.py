"""Replies, as Discord messages."""

import asyncio
import io
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast

import discord
from cachetools import LRUCache

from adapters.courier import Courier, Part
from adapters.discord import api
from adapters.discord.origin import ACKNOWLEDGE_SECONDS, ReplyToken
from adapters.discord.words import escape
from adapters.port import Address, File, Reply, Undelivered
from adapters.text import utf16_length

MAX_TEXT = 2000
MAX_BUTTONS = 25
MAX_LABEL = 80
POLL_SECONDS = 0.2
_UNKNOWN_MESSAGE = 10008
_MAY_NOT_REPLY = 160002


class DiscordCourier(Courier):
    """Only a quiet reply goes through its interaction. Any other is an ordinary message, which cannot expire."""

    platform = api.PLATFORM
    failures = api.FAILURES

    def __init__(self, client: discord.Client) -> None:
        super().__init__()
        self._client = client
        self._answered: LRUCache[int, bool] = LRUCache(1000)

    def fits(self, text: str) -> bool:
        return utf16_length(escape(text)) <= MAX_TEXT

    def reason(self, error: Exception) -> str:
        return api.reason(error)

    async def send(self, to: Address, reply: Reply) -> str | None:
        try:
            handle = await super().send(to, reply)
        except Undelivered:
            await self._stop_thinking(ReplyToken.parse(to.token))
            raise
        await self._stop_thinking(ReplyToken.parse(to.token))
        return handle

    async def _stop_thinking(self, origin: ReplyToken) -> None:
        """Take away a command's placeholder, unless an answer has filled it."""
        if origin.kind == "command" and origin.can_follow_up and not self._answered.get(origin.id):
            self._answered[origin.id] = True
            with suppress(*self.failures):
                await _once_deferred(partial(self._webhook(origin).delete_message, cast(int, "@original")))

    async def post(self, to: Address, part: Part) -> str | None:
        origin, channel = ReplyToken.parse(to.token), self._channel(to)
        if part.quiet and to.chat.is_group and await self._follow_up(origin, part):
            return None
        answers = origin.id if origin.kind == "message" and part.first and to.chat.is_group else None
        try:
            return str((await _send(channel, part, answers)).id)
        except discord.Forbidden:  # A command works in a channel where the bot may not post.
            if await self._follow_up(origin, part):
                return None
            raise

    async def edit(self, to: Address, message: str, part: Part) -> None:
        content = _content(part)
        content.setdefault("view", None)  # Takes away the buttons that it had.
        await self._channel(to).get_partial_message(int(message)).edit(**content)

    async def delete(self, to: Address, message: str) -> None:
        await self._channel(to).get_partial_message(int(message)).delete()

    async def upload(self, to: Address, file: File) -> None:
        await self._channel(to).send(file=discord.File(io.BytesIO(file.content), file.name))

    async def open_dm(self, user: str) -> str:
        return str((await self._client.create_dm(discord.Object(user))).id)

    async def typing(self, to: Address) -> None:
        with suppress(*self.failures):
            async with asyncio.timeout(ACKNOWLEDGE_SECONDS):
                await self._channel(to).typing()

    async def _follow_up(self, origin: ReplyToken, part: Part) -> bool:
        """Answer the asker alone. False where there is no interaction, or no longer."""
        if not origin.can_follow_up:
            return False
        send = partial(self._webhook(origin).send, ephemeral=True, suppress_embeds=True, **_content(part))
        try:
            await _once_deferred(send)
        except discord.HTTPException as error:
            if error.status in (401, 404):
                return False
            raise
        self._answered[origin.id] = True
        return True

    def _channel(self, to: Address) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(int(to.chat.thread or to.chat.id))

    def _webhook(self, origin: ReplyToken) -> discord.Webhook:
        assert self._client.application_id
        webhook = discord.Webhook.partial(self._client.application_id, origin.secret, client=self._client)
        webhook.type = discord.WebhookType.application
        webhook.proxy = self._client.http.proxy
        return webhook


async def _send(channel: discord.PartialMessageable, part: Part, answers: int | None) -> discord.Message:
    """Send a part as a reply, which takes Read Message History, or else as a message of its own."""
    if answers:
        parent = discord.MessageReference(message_id=answers, channel_id=channel.id, fail_if_not_exists=False)
        try:
            return await channel.send(reference=parent, suppress_embeds=True, **_content(part))
        except discord.HTTPException as error:
            if error.code != _MAY_NOT_REPLY:
                raise
    return await channel.send(suppress_embeds=True, **_content(part))


async def _once_deferred(call: Callable[[], Awaitable[object]]) -> None:
    """Retry a reply that reached Discord before its interaction was acknowledged.

    The interaction's age is no guide to that, since this machine's clock may be some seconds from Discord's.
    """
    for _ in range(int(ACKNOWLEDGE_SECONDS / POLL_SECONDS)):
        try:
            await call()
            return
        except discord.NotFound as error:
            if error.code == _UNKNOWN_MESSAGE:
                raise
        await asyncio.sleep(POLL_SECONDS)
    await call()


def _content(part: Part) -> dict[str, Any]:
    if not part.buttons:
        return {"content": _text(part)}
    view = discord.ui.View(timeout=None)
    for number, button in enumerate(part.buttons[:MAX_BUTTONS]):  # The number keeps the ids distinct.
        view.add_item(discord.ui.Button(label=button.label[:MAX_LABEL], custom_id=f"{number}:{button.data}"))
    view.stop()  # The SDK need not keep it: a press is understood from its id alone, after a restart too.
    return {"content": _text(part), "view": view}


def _text(part: Part) -> str:
    """Escape the text and label its links. Where the labels would not fit, the addresses are shown."""
    linked = "".join(f"[{escape(text)}](<{url}>)" if url else escape(text) for text, url in part.spans())
    return linked if utf16_length(linked) <= MAX_TEXT else escape(part.text)
