"""Who is in a group. A channel has no list of members: they are the server's members who may view it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import discord

from adapters.discord.api import FAILURES
from adapters.port import MemberStatus, VisibleHistory

Cache = Callable[[int], discord.abc.GuildChannel | discord.Thread | None]

# The SDK waits out rate limits, and a reply should not wait that long to learn that it does not know.
MEMBERSHIP_SECONDS = 5
ROSTER_SECONDS = 15


def rights_to_read(channel: discord.abc.GuildChannel) -> discord.Permissions:
    """Return what it takes to scroll back in a channel. The text of a voice channel is for those who may connect."""
    is_vocal = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return discord.Permissions(view_channel=True, read_message_history=True, connect=is_vocal)


def reads_history(channel: discord.abc.GuildChannel, who: discord.Member | discord.Role) -> bool:
    return channel.permissions_for(who) >= rights_to_read(channel)


@dataclass(frozen=True, slots=True)
class GroupChannel:
    channel: discord.abc.GuildChannel
    private_thread: discord.Thread | None
    """A thread's permissions are its channel's, so a private one must be asked for its members too."""
    cached: bool

    async def member(self, user: int) -> discord.Member:
        guild = self.channel.guild
        return (guild.get_member(user) if self.cached else None) or await guild.fetch_member(user)

    async def standing(self, user: int) -> MemberStatus:
        member = await self.member(user)
        rights = self.channel.permissions_for(member)
        if not rights.view_channel:
            return MemberStatus.NO
        if self.private_thread:
            await self.private_thread.fetch_member(user)
        return MemberStatus.ADMIN if member.guild_permissions.manage_guild else MemberStatus.MEMBER

    async def members(self) -> set[int]:
        guild, viewers = self.channel.guild, set()
        everyone = list(guild.members) if self.cached else [member async for member in guild.fetch_members(limit=None)]
        for count, member in enumerate(everyone, 1):
            if self.channel.permissions_for(member).view_channel:
                viewers.add(member.id)
            if count % 1000 == 0:
                await asyncio.sleep(0)
        if self.private_thread:
            viewers &= {member.id for member in await self.private_thread.fetch_members()}
        return viewers


class DiscordRoster:
    """Answers from the gateway's cache where that is current, and over HTTP for another shard or during a drop."""

    def __init__(self, client: discord.Client, cache: Cache) -> None:
        assert client.user
        self._client = client
        self._me = client.user.id
        self._cache = cache

    async def membership(self, group: str, user: str) -> MemberStatus:
        if not (group.isdecimal() and user.isdecimal()):
            return MemberStatus.NO
        try:
            async with asyncio.timeout(MEMBERSHIP_SECONDS):
                found = await self.find(int(group))
                if found is None or await found.standing(self._me) is MemberStatus.NO:
                    return MemberStatus.NO
                return await found.standing(int(user))
        except discord.NotFound:
            return MemberStatus.NO
        except FAILURES:
            return MemberStatus.UNKNOWN

    async def visible_history(self, group: str, user: str) -> VisibleHistory:
        """Without Read Message History a member sees only what comes while they look, whenever they joined."""
        try:
            async with asyncio.timeout(MEMBERSHIP_SECONDS):
                found = await self.find(int(group)) if group.isdecimal() and user.isdecimal() else None
                reads = found and reads_history(found.channel, await found.member(int(user)))
        except FAILURES:
            return VisibleHistory.UNKNOWN
        return VisibleHistory.ALL if reads else VisibleHistory.NOTHING

    async def members(self, group: str) -> frozenset[str] | None:
        try:
            async with asyncio.timeout(ROSTER_SECONDS):
                found = await self.find(int(group)) if group.isdecimal() else None
                members = await found.members() if found else set()
        except FAILURES:
            return None
        return frozenset(map(str, members - {self._me})) if self._me in members else None

    async def find(self, id: int) -> GroupChannel | None:
        channel = self._cache(id) or await self._client.fetch_channel(id)
        thread = None
        if isinstance(channel, discord.Thread):
            thread = channel if channel.is_private() else None
            channel = self._cache(channel.parent_id) or await self._client.fetch_channel(channel.parent_id)
        if not isinstance(channel, discord.abc.GuildChannel):
            return None
        cached = channel is self._cache(channel.id)
        if not cached:  # A fetched channel comes with a blank server, which has no roles to judge by.
            guild = await self._client.fetch_guild(channel.guild.id, with_counts=False)
            cast(discord.TextChannel, channel).guild = guild
        return GroupChannel(channel, thread, cached)
