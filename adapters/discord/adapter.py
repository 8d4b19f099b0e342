"""The Discord adapter."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

import discord
import structlog

from adapters.backoff import keep_trying
from adapters.courier import SendsByCourier
from adapters.discord import api, commands, doctor, events
from adapters.discord.archive import DiscordArchive
from adapters.discord.courier import DiscordCourier
from adapters.discord.gateway import Gateway
from adapters.discord.roster import DiscordRoster
from adapters.port import Address, Chat, Finding, Host, MemberStatus, Misconfigured, Said, VisibleHistory
from adapters.settings import DiscordSettings

_READ_SECONDS = 5
_AUTHENTICATION_FAILED = 4004
_WRONG_SHARDS = (4010, 4011)
_REFUSED_INTENTS = f"Discord refuses the bot's intents. {api.INTENTS_FIX}"
_SPARE_SESSIONS = 50

log = structlog.get_logger()


class DiscordAdapter(SendsByCourier):
    platform = api.PLATFORM
    archive: DiscordArchive
    _courier: DiscordCourier
    _roster: DiscordRoster

    def __init__(self, settings: DiscordSettings) -> None:
        self._settings = settings
        self._client: discord.Client | None = None
        self._gateway: Gateway | None = None

    async def connect(self) -> None:
        self._client = await keep_trying(self.platform, partial(api.http_client, self._settings))
        self._courier = DiscordCourier(self._client)
        self._roster = DiscordRoster(self._client, lambda id: self._gateway.current(id) if self._gateway else None)
        self.archive = DiscordArchive(self._client, self._roster)

    async def listen(self, host: Host) -> None:
        if 0 in (self._settings.shard_ids or (0,)):  # Commands belong to the application, so one process does this.
            await self._register_commands(host)
        await keep_trying(self.platform, partial(self._hold_gateway, host))

    async def _register_commands(self, host: Host) -> None:
        assert self._client, "connect() comes first"
        assert self._client.application_id
        definitions = cast(Any, commands.definitions(host.menu, host.translations))
        try:
            await self._client.http.bulk_upsert_global_commands(self._client.application_id, definitions)
        except api.FAILURES as error:  # Those of the last start stay, and mentions work without any.
            log.warning("commands_not_registered", platform=self.platform, error=api.reason(error))

    async def _hold_gateway(self, host: Host) -> None:
        """Run the gateway until the SDK stops resuming. The caller then retries, unless the error is permanent."""
        gateway = Gateway(self._settings, host)
        await api.sign_in(gateway, self._settings)
        self._gateway = gateway
        try:
            await self._check_before_identifying(gateway)
            await gateway.connect()
        except discord.PrivilegedIntentsRequired:
            raise Misconfigured(_REFUSED_INTENTS) from None
        except discord.ConnectionClosed as closed:
            if closed.code == _AUTHENTICATION_FAILED:
                raise api.wrong_token(self._settings) from None
            if closed.code in _WRONG_SHARDS:
                raise Misconfigured("Discord refuses these shards. Raise shard_count in every process.") from None
            raise
        finally:
            self._gateway = None
            await gateway.close()
            await gateway.drain()
        raise ConnectionResetError

    async def _check_before_identifying(self, gateway: Gateway) -> None:
        """Discord resets the token of a bot that starts too many sessions in a day, as one that keeps restarting does."""
        if gateway.application and api.intents_off(gateway.application):
            raise Misconfigured(_REFUSED_INTENTS)
        *_, limit = await gateway.http.get_bot_gateway()
        if limit["remaining"] < self._settings.shard_count + _SPARE_SESSIONS:
            fix = "Find out why the bot keeps reconnecting. It will connect by itself once Discord's count is reset."
            log.error("discord_sessions_spent", minutes_to_reset=limit["reset_after"] // 60_000, fix=fix)
            raise ConnectionRefusedError

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def typing(self, to: Address) -> None:
        await self._courier.typing(to)

    async def read_message(self, chat: Chat, id: str) -> Said | None:
        assert self._client, "connect() comes first"
        assert self._client.user
        # The message that a thread hangs from is in its channel, but a forum post's first is in the post.
        for place in (chat, replace(chat, thread="")) if id == chat.thread else (chat,):
            channel = self._client.get_partial_messageable(int(place.thread or place.id))
            with suppress(*api.FAILURES):
                async with asyncio.timeout(_READ_SECONDS):
                    return events.said(await channel.fetch_message(int(id)), place, self._client.user.id)
        return None

    def link(self, chat: Chat, id: str) -> str | None:
        server = chat.space if chat.is_group else "@me"
        return f"https://discord.com/channels/{server}/{chat.thread or chat.id}/{id}" if id.isdecimal() else None

    async def membership(self, group: str, user: str) -> MemberStatus:
        return await self._roster.membership(group, user)

    async def visible_history(self, group: str, user: str) -> VisibleHistory:
        return await self._roster.visible_history(group, user)

    async def members(self, group: str) -> frozenset[str] | None:
        return await self._roster.members(group)

    async def is_active(self, user: str) -> bool:
        """Always true: Discord marks no account as deactivated, and a deleted or banned one leaves its servers."""
        return True

    async def check(self) -> list[Finding]:
        return await doctor.examine(self._settings)
