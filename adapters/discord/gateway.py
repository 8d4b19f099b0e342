"""One session on the gateway, over this process's shards."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

import discord
import structlog
from cachetools import TTLCache
from discord.app_commands import Choice

from adapters.discord import commands, events
from adapters.discord.api import FAILURES, INTENTS, PLATFORM, proxy
from adapters.logs import describe
from adapters.port import Chat, Deleted, Event, Host, Joined, Left, MembershipChanged, Renamed, ThreadDeleted
from adapters.settings import DiscordSettings
from adapters.text import NOT_HERE, is_same_emoji, translate
from adapters.wordings import Wordings

RETRY_WAITS = (0.1, 0.5, 2, 5, 15)
SUGGEST_SECONDS = 2.5
DRAIN_SECONDS = 5
MAX_CHOICES = 25

T = TypeVar("T")

log = structlog.get_logger()


async def _insist(step: Callable[[], Awaitable[T]]) -> T:
    """Deliver an event, retrying on failure, since Discord does not redeliver."""
    for wait in RETRY_WAITS:
        try:
            return await step()
        except (discord.Forbidden, discord.NotFound):
            raise
        except Exception as error:
            log.warning("event_not_taken", platform=PLATFORM, error=describe(error))
            await asyncio.sleep(wait)
    return await step()


class Gateway(discord.AutoShardedClient):
    def __init__(self, settings: DiscordSettings, host: Host) -> None:
        super().__init__(
            intents=INTENTS,
            proxy=proxy(settings),
            shard_count=settings.shard_count,
            shard_ids=list(settings.shard_ids or range(settings.shard_count)),
            max_messages=None,  # Nobody's words stay in memory. The raw events need no cache.
            guild_ready_timeout=0.25,  # A server that arrives later than this is taken in all the same.
        )
        self._settings = settings
        self._host = host
        self._turn = asyncio.Lock()  # The SDK runs each event as a task. This keeps them in order.
        self._wordings = Wordings()
        self._live: set[int] = set()
        self._in_outage: set[int] = set()
        self._uninvited: TTLCache[int, bool] = TTLCache(10_000, ttl=60)

    @property
    def _me(self) -> int:
        assert self.user
        return self.user.id

    def current(self, channel_id: int) -> discord.abc.GuildChannel | discord.Thread | None:
        """Return a cached channel, but only while events keep its server's roles and members up to date."""
        channel = self.get_channel(channel_id)
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or self.is_closed():
            return None
        guild = channel.guild
        return channel if guild.shard_id in self._live and guild.chunked and not guild.unavailable else None

    async def drain(self) -> None:
        """Deliver the events that have arrived before stopping, since Discord does not redeliver."""
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS), self._turn:
                pass

    async def _is_invited(self, channel: object) -> bool:
        """False in a private thread that the bot was not added to, though Manage Threads lets it see one."""
        if not isinstance(channel, discord.Thread) or not channel.is_private() or channel.me:
            return True
        if self._uninvited.get(channel.id):
            return False
        try:
            channel.me = await channel.fetch_member(self._me)
        except (discord.Forbidden, discord.NotFound):
            self._uninvited[channel.id] = True
        return channel.me is not None

    async def _deliver(self, *batch: Event) -> None:
        async with self._turn:
            for event in batch:
                await _insist(partial(self._host.deliver, event))

    async def _deliver_from(
        self, channel: int, guild: int | None, read: Callable[[Chat], Iterable[Event | None]]
    ) -> None:
        async with self._turn:
            if guild is None:
                chat, invited = Chat(PLATFORM, str(channel), is_group=False), True
            else:  # An archived thread is not in the cache.
                place = self.get_channel(channel) or await _insist(partial(self.fetch_channel, channel))
                chat, invited = events.chat_of(place), await _insist(partial(self._is_invited, place))
            for event in read(chat):
                # A message may be from when the bot was in the thread, so its deletion always counts.
                if event and (invited or isinstance(event, Deleted)) and not self._wordings.unchanged(event):
                    await _insist(partial(self._host.deliver, event))
                    self._wordings.note(event)

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        if error := sys.exception():
            log.error("event_lost", platform=PLATFORM, handler=event_method, error=describe(error))

    async def on_message(self, message: discord.Message) -> None:
        guild = getattr(message.channel, "guild_id", None) or (message.guild.id if message.guild else None)
        await self._deliver_from(message.channel.id, guild, lambda chat: [events.said(message, chat, self._me)])

    async def on_raw_message_edit(self, raw: discord.RawMessageUpdateEvent) -> None:
        await self._deliver_from(
            raw.channel_id, raw.guild_id, lambda chat: [events.edited(raw.message, chat, self._me)]
        )

    async def on_raw_message_delete(self, raw: discord.RawMessageDeleteEvent) -> None:
        await self._deliver_from(raw.channel_id, raw.guild_id, lambda chat: [Deleted(chat, str(raw.message_id))])

    async def on_raw_bulk_message_delete(self, raw: discord.RawBulkMessageDeleteEvent) -> None:
        ids = sorted(raw.message_ids)
        await self._deliver_from(raw.channel_id, raw.guild_id, lambda chat: [Deleted(chat, str(id)) for id in ids])

    async def on_raw_reaction_add(self, raw: discord.RawReactionActionEvent) -> None:
        emoji = self._settings.save_reaction
        if emoji and is_same_emoji(raw.emoji.name or "", emoji) and raw.message_author_id != self._me:
            await self._deliver_from(raw.channel_id, raw.guild_id, lambda chat: [events.reacted(raw, chat)])

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Handle an interaction ahead of queued events, since Discord allows it three seconds."""
        chat = events.chat_of(interaction.channel)
        sees = not chat.is_group or interaction.app_permissions.view_channel
        is_present = sees and not self._settings.ignores(chat) and await self._is_invited(interaction.channel)
        if interaction.type is discord.InteractionType.autocomplete:
            await interaction.response.autocomplete(await self._suggestions(interaction) if is_present else [])
        elif not is_present:
            notice = translate(self._host, NOT_HERE, interaction.locale.value)
            await interaction.response.send_message(notice, ephemeral=True)
        elif event := events.invoked(interaction, self._me, self._host.menu):
            await self._host.deliver(event)
            # Who may see the answer is not known yet, and a public placeholder could not be made private.
            with suppress(*FAILURES):
                await interaction.response.defer(ephemeral=True)

    async def _suggestions(self, interaction: discord.Interaction) -> list[Choice[str]]:
        chat, user = events.chat_of(interaction.channel), events.user_of(interaction.user, interaction.locale.value)
        try:
            async with asyncio.timeout(SUGGEST_SECONDS):
                found = await self._host.suggest(
                    chat, user, commands.being_typed(cast(commands.Json, interaction.data))
                )
        except TimeoutError:
            return []
        usable = [(label, value) for label, value in found if label.strip() and len(value) <= commands.MAX_LABEL]
        return [Choice(name=label[: commands.MAX_LABEL], value=value) for label, value in usable[:MAX_CHOICES]]

    async def on_shard_connect(self, shard: int) -> None:
        """A new session, unlike a resumed one, is sent nothing of what happened before it."""
        await self._catch_up(lambda space: (int(space or 0) >> 22) % self._settings.shard_count == shard)

    async def _catch_up(self, in_space: Callable[[str], bool]) -> None:
        async with self._turn:
            await _insist(partial(self._host.catch_up, PLATFORM, in_space))

    async def on_shard_ready(self, shard: int) -> None:
        self._live.add(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self._live.add(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        if shard in self._live:
            self._live.remove(shard)
            await self._deliver(MembershipChanged(PLATFORM))

    async def on_guild_available(self, guild: discord.Guild) -> None:
        if guild.id in self._in_outage:
            self._in_outage.remove(guild.id)
            await self._catch_up(lambda space: space == str(guild.id))
        places = [*guild.channels, *(thread for thread in guild.threads if thread.is_private())]
        async with self._turn:
            await _insist(partial(self._host.describe, [events.chat_of(place) for place in places]))

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._in_outage.add(guild.id)
        await self._deliver(MembershipChanged(PLATFORM))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._deliver(*events.bot_joined(guild))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._deliver(*events.left(guild, None))

    async def on_member_join(self, member: discord.Member) -> None:
        await self._deliver(*events.member_joined(member))

    async def on_raw_member_remove(self, raw: discord.RawMemberRemoveEvent) -> None:
        if guild := self.get_guild(raw.guild_id):
            await self._deliver(*events.left(guild, None if raw.user.id == self._me else str(raw.user.id)))

    async def on_member_update(self, before: discord.Member, after: discord.Member) -> None:
        if before.roles != after.roles:
            await self._deliver(MembershipChanged(PLATFORM, user=None if after.id == self._me else str(after.id)))

    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        if before.permissions != after.permissions:
            await self._deliver(*events.role_changed(after))

    async def on_guild_role_delete(self, role: discord.Role) -> None:
        await self._deliver(MembershipChanged(PLATFORM))

    async def on_guild_channel_update(self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel) -> None:
        await self._deliver(*events.channel_changed(before, after))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._deliver(Left(PLATFORM, str(channel.id), None), MembershipChanged(PLATFORM))

    async def on_thread_join(self, thread: discord.Thread) -> None:
        if thread.is_private() and not thread.archived:
            await self._deliver_from(thread.id, thread.guild.id, lambda chat: [Joined(chat, None)])

    async def on_thread_remove(self, thread: discord.Thread) -> None:
        if thread.is_private():
            thread.me = None  # The SDK leaves it set.
            await self._deliver(Left(PLATFORM, str(thread.id), None))

    async def on_raw_thread_delete(self, raw: discord.RawThreadDeleteEvent) -> None:
        if raw.thread_type is discord.ChannelType.private_thread:
            await self._deliver(Left(PLATFORM, str(raw.thread_id), None))
        else:
            thread = Chat(PLATFORM, str(raw.parent_id), True, thread=str(raw.thread_id), space=str(raw.guild_id))
            await self._deliver(ThreadDeleted(thread, thread.thread))

    async def on_thread_update(self, before: discord.Thread, after: discord.Thread) -> None:
        if after.is_private() and before.name != after.name:
            await self._deliver(Renamed(PLATFORM, str(after.id), after.name))

    async def on_thread_member_join(self, joined: discord.ThreadMember) -> None:
        if joined.thread.is_private() and (member := joined.thread.guild.get_member(joined.id)):
            user = events.user_of(member)
            await self._deliver_from(joined.thread_id, member.guild.id, lambda chat: [Joined(chat, user)])

    async def on_raw_thread_member_remove(self, raw: discord.RawThreadMembersUpdate) -> None:
        thread = self.get_channel(raw.thread_id)
        if isinstance(thread, discord.Thread) and thread.is_private():
            gone = [str(user) for user in raw.data.get("removed_member_ids", ()) if int(user) != self._me]
            await self._deliver(*(Left(PLATFORM, str(thread.id), user) for user in gone))
