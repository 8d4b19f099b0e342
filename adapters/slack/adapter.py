"""The Slack adapter."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack

from adapters.backoff import keep_trying
from adapters.courier import SendsByCourier
from adapters.port import Address, Chat, Finding, Host, MemberStatus, Reply, Said, VisibleHistory
from adapters.settings import SlackSettings
from adapters.slack import doctor
from adapters.slack.api import FAILURES, Api, Identity
from adapters.slack.archive import SlackArchive
from adapters.slack.courier import SlackCourier
from adapters.slack.directory import SlackDirectory
from adapters.slack.events import SlackReader
from adapters.slack.home import SlackHome
from adapters.slack.listener import Listener
from adapters.slack.rosters import KEPT_SECONDS
from adapters.slack.status import ThinkingStatus

_READ_SECONDS = 5


class SlackAdapter(SendsByCourier):
    roster_lag = KEPT_SECONDS
    archive: SlackArchive
    _courier: SlackCourier
    _directory: SlackDirectory
    _reader: SlackReader

    def __init__(self, settings: SlackSettings, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._settings = settings
        self._api: Api | None = None
        self._me: Identity | None = None
        self._home: SlackHome | None = None
        self._status: ThinkingStatus | None = None
        self._closing = AsyncExitStack()

    @property
    def platform(self) -> str:
        return self._me.platform if self._me else "slack"

    async def connect(self) -> None:
        self._api = api = Api(self._settings)
        self._closing.push_async_callback(api.close)
        self._me = await keep_trying(self.platform, api.identify)
        await keep_trying(self.platform, api.socket_url)
        self._courier = SlackCourier(api.patient)
        self._directory = SlackDirectory(api.patient, self._me, self._clock)
        self._closing.push_async_callback(self._directory.close)
        self.archive = SlackArchive(api.prompt, self._me, self._directory)
        self._reader = SlackReader(self._me, self._directory, self._settings.save_reaction)

    async def listen(self, host: Host) -> None:
        assert self._api, "connect() comes first"
        assert self._me, "connect() comes first"
        self._home = SlackHome(self._api.prompt, self._me, self._directory, host)
        self._status = ThinkingStatus(self._api.prompt, self._directory, host)
        await Listener(self._api, self._me, self._directory, self._reader, self._home, host).run(
            self._settings.connections
        )

    async def close(self) -> None:
        await self._closing.aclose()

    async def send(self, to: Address, reply: Reply) -> str | None:
        try:
            return await super().send(to, reply)
        finally:
            if self._status and self._home:
                await asyncio.gather(self._status.clear(to), self._home.answered(to))

    async def typing(self, to: Address) -> None:
        if self._status:
            await self._status.show(to)

    async def read_message(self, chat: Chat, id: str) -> Said | None:
        assert self._api, "connect() comes first"
        try:
            async with asyncio.timeout(_READ_SECONDS):  # Unlike a channel's history, this finds one in a thread too.
                found = await self._api.prompt.conversations_replies(channel=chat.id, ts=id, latest=id, inclusive=True)
                place = {"type": "message", "channel": chat.id, "channel_type": "channel" if chat.is_group else "im"}
                message = next((each for each in found["messages"] if each["ts"] == id), None)
                said = message and await self._reader.event(message | place)
        except FAILURES:
            return None
        return said if isinstance(said, Said) else None

    def link(self, chat: Chat, id: str) -> str | None:
        if self._me is None or self.archive.sent_at(id) is None:
            return None
        url = f"{self._me.url}archives/{chat.id}/p{id.replace('.', '')}"
        return f"{url}?thread_ts={chat.thread}&cid={chat.id}" if chat.thread else url

    async def membership(self, group: str, user: str) -> MemberStatus:
        return await self._directory.membership(group, user)

    async def visible_history(self, group: str, user: str) -> VisibleHistory:
        """A channel shows all of it. Whoever adds someone to a group DM chooses, and Slack does not say how."""
        info = await self._directory.details(group)
        return VisibleHistory.ALL if info and not info.get("is_mpim") else VisibleHistory.UNKNOWN

    async def members(self, group: str) -> frozenset[str] | None:
        return await self._directory.members(group)

    async def is_outsider(self, user: str) -> bool | None:
        return await self._directory.is_outsider(user)

    async def has_outsiders(self, group: str) -> bool | None:
        return await self._directory.has_outsiders(group)

    async def is_active(self, user: str) -> bool | None:
        return await self._directory.is_active(user)

    async def check(self) -> list[Finding]:
        return await doctor.examine(self._settings)
