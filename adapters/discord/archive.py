"""Listing what was said in a Discord channel, and in its open threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

import discord
from discord.utils import snowflake_time

from adapters.archive import EVER, ArchivePage, NotNow, Unlistable
from adapters.discord import events
from adapters.discord.api import FAILURES, reason
from adapters.discord.roster import DiscordRoster, reads_history
from adapters.port import Chat

PAGE = 100

_THREADS = "threads"
"""The cursor of a channel's last page, which has its threads and no messages."""
_UNKNOWN_CHANNEL = 10003

_Place = discord.abc.GuildChannel | discord.Thread


class DiscordArchive:
    """The SDK keeps to Discord's rate limits, which are per channel, so no call is more urgent than another."""

    def __init__(self, client: discord.Client, roster: DiscordRoster) -> None:
        assert client.user
        self._client = client
        self._me = client.user.id
        self._roster = roster

    def sent_at(self, id: str) -> datetime | None:
        return snowflake_time(int(id)) if id.isdecimal() else None

    async def group(self, id: str) -> Chat:
        with _asking():
            return events.chat_of(await self._readable(self._roster, id))

    async def page(self, chat: Chat, since: datetime, cursor: str = "", *, urgent: bool = False) -> ArchivePage:
        with _asking():
            group = await self._readable(self._roster, chat.id)
            if chat.thread:
                return await self._thread(group, chat, since, cursor)
            if cursor == _THREADS or not isinstance(group, discord.abc.Messageable):  # A forum has only threads.
                return ArchivePage(threads=await self._threads(group, since))
            page = await self._messages(group, chat, since, cursor)
            return replace(page, next=page.next or (_THREADS if isinstance(group, discord.TextChannel) else None))

    async def _readable(self, roster: DiscordRoster, id: str) -> _Place:
        found = await roster.find(int(id)) if id.isdecimal() else None
        if found is None or not reads_history(found.channel, await found.member(self._me)):
            raise Unlistable("no Read Message History")
        if found.private_thread:  # Manage Threads would let the bot list one that it is not in.
            await found.private_thread.fetch_member(self._me)
            found.private_thread.guild = found.channel.guild
        return found.private_thread or found.channel

    async def _thread(self, group: _Place, chat: Chat, since: datetime, cursor: str) -> ArchivePage:
        try:
            return await self._messages(group, chat, since, cursor)
        except discord.NotFound as error:
            if error.code != _UNKNOWN_CHANNEL or chat.thread in await self._threads(group, EVER[0]):
                raise NotNow(reason(error)) from None
            return ArchivePage(complete=EVER)
        except discord.Forbidden:
            return ArchivePage()

    async def _messages(self, group: _Place, chat: Chat, since: datetime, before: str) -> ArchivePage:
        state = group._state  # The SDK has no public way to read a thread's messages as its server's without a call.
        raw = await self._client.http.logs_from(int(chat.thread or chat.id), PAGE, before=int(before or 0) or None)
        if (
            not raw
        ):  # That is also the answer to a bot that has lost the right to read, which the cache may not show yet.
            await self._readable(DiscordRoster(self._client, lambda _: None), chat.id)
        messages = [discord.Message(state=state, channel=group, data=data) for data in raw]  # type: ignore[arg-type]
        recent = [message for message in messages if message.created_at >= since]
        oldest = min((message.id for message in messages), default=0) if len(messages) == PAGE else 0
        return ArchivePage(
            tuple(filter(None, (events.said(message, chat, self._me) for message in recent))),
            {str(message.id): message.edited_at for message in recent if message.edited_at},
            (snowflake_time(oldest) if oldest else EVER[0], snowflake_time(int(before)) if before else EVER[1]),
            frozenset(str(message.id) for message in messages),
            next=str(oldest) if len(recent) == PAGE else None,
        )

    async def _threads(self, group: _Place, since: datetime) -> dict[str, datetime]:
        """A channel's open threads: all that are active, and those archived since a time."""
        if not isinstance(group, discord.TextChannel | discord.ForumChannel):
            return {}
        threads = [thread for thread in await group.guild.active_threads() if thread.parent_id == group.id]
        async for thread in group.archived_threads(limit=None):
            if thread.archive_timestamp < since:
                break
            threads.append(thread)
        return {str(t.id): snowflake_time(t.last_message_id or t.id) for t in threads if not t.is_private()}


@contextmanager
def _asking() -> Iterator[None]:
    try:
        yield
    except (discord.Forbidden, discord.NotFound) as error:
        raise Unlistable(reason(error)) from None
    except FAILURES as error:
        raise NotNow(reason(error)) from None
