"""Socket Mode: envelopes come in, and are acknowledged once their events are durable."""

import asyncio
import re
import time
from typing import Any
from weakref import WeakValueDictionary

import structlog
from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.error import BoltUnhandledRequestError
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse

from adapters.backoff import keep_trying
from adapters.logs import describe, silence
from adapters.port import Host, MembershipChanged, Reply
from adapters.setup import SLACK_SHORTCUT
from adapters.slack.api import Api, Identity, Json
from adapters.slack.courier import SlackCourier
from adapters.slack.directory import SlackDirectory
from adapters.slack.events import SlackReader
from adapters.slack.home import SlackHome
from adapters.text import NOT_HERE, translate

CONNECT_SECONDS = 15
REDELIVERY_SECONDS = 120
"""After a shorter drop Slack sends every event again, with time to spare."""

log = structlog.get_logger()


class _Socket(SocketModeClient):
    """Reports a drop instead of mending it: the SDK retries with no backoff, and for ever on a revoked token."""

    def __init__(self, api: Api, url: str) -> None:
        super().__init__("", logger=api.prompt.logger, web_client=api.prompt)
        self.wss_uri = url
        self.dropped = asyncio.Event()

    async def connect_to_new_endpoint(self, force: bool = False) -> None:
        self.dropped.set()


class Listener:
    def __init__(
        self, api: Api, me: Identity, directory: SlackDirectory, reader: SlackReader, home: SlackHome, host: Host
    ) -> None:
        self._api = api
        self._me = me
        self._directory = directory
        self._reader = reader
        self._home = home
        self._host = host
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._under_way: set[asyncio.Task[Any]] = set()
        self._has_dropped = False
        self._open: set[_Socket] = set()
        self._heard_at = 0.0

        async def signed_in() -> AuthorizeResult:
            """Spares Bolt its own `auth.test`, after whose failure it would acknowledge an event unread."""
            return AuthorizeResult(enterprise_id=None, team_id=me.team, bot_user_id=me.user)

        self._app = AsyncApp(
            name="omoide",
            client=api.prompt,
            logger=silence("slack_bolt"),
            authorize=signed_in,
            process_before_response=True,  # Otherwise Bolt acknowledges before the listener has run.
            raise_error_for_unhandled_request=True,
            ignoring_self_events_enabled=False,
        )
        anything = re.compile(".*")
        self._app.event("app_home_opened")(self._on_home_opened)
        self._app.event(anything)(self._on_event)
        self._app.command(anything)(self._on_command)
        self._app.action(anything)(self._on_press)
        self._app.message_shortcut(SLACK_SHORTCUT)(self._on_shortcut)
        self._app.error(self._on_error)

    async def run(self, connections: int) -> None:
        tasks = [asyncio.create_task(keep_trying(self._me.platform, self._hold)) for _ in range(connections)]
        try:
            await asyncio.gather(*tasks)
        finally:  # What is cut short was not acknowledged, so Slack sends it again.
            for task in (running := [*tasks, *self._under_way]):
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _hold(self) -> None:
        url = await self._api.socket_url()
        if not self._open and time.time() - self._heard_at > REDELIVERY_SECONDS:
            await self._host.catch_up(self._me.platform)
            self._heard_at = time.time()
        connection = _Socket(self._api, url)
        connection.socket_mode_request_listeners.append(self._on_envelope)
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await connection.connect()  # type: ignore[no-untyped-call]
            self._open.add(connection)
            if self._has_dropped:
                self._directory.doubt_members()
                await self._host.deliver(MembershipChanged(self._me.platform))
            await connection.dropped.wait()
            self._has_dropped = True
            raise ConnectionResetError
        finally:
            self._open.discard(connection)
            self._heard_at = max(self._heard_at, connection.last_ping_pong_time or 0)
            await connection.close()  # type: ignore[no-untyped-call]

    async def _on_envelope(self, connection: Any, envelope: SocketModeRequest) -> None:
        if task := asyncio.current_task():
            self._under_way.add(task)
            task.add_done_callback(self._under_way.discard)
        if not self._is_for_this_workspace(envelope.payload):
            log.error("slack_app_shared", platform=self._me.platform, fix="Create one Slack app for each workspace.")
            return
        conversation = _conversation(envelope.payload)
        if (is_shared := envelope.payload.get("is_ext_shared_channel")) is not None:
            self._directory.note_sharing(conversation, bool(is_shared))
        # Each envelope has a task of its own, and a lookup must not let a message overtake the one before it.
        async with self._turns.setdefault(conversation, asyncio.Lock()):
            response = await self._app.async_dispatch(AsyncBoltRequest(mode="socket_mode", body=envelope.payload))
        if response.status == 200:
            answer = {"text": response.body} if response.body else None
            await connection.send_socket_mode_response(SocketModeResponse(envelope.envelope_id, answer))

    def _is_for_this_workspace(self, body: Json) -> bool:
        """True if the event is for this installation. A connection carries all of the app's."""
        teams = {grant.get("team_id") for grant in body.get("authorizations") or ()} - {None}
        return not teams or self._me.team in teams

    async def _on_event(self, event: Json) -> None:
        try:
            read = await self._reader.event(event)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            log.warning("event_unreadable", platform=self._me.platform, error=describe(error))
            return
        if read:
            await self._host.deliver(read)

    async def _on_command(self, ack: AsyncAck, command: Json) -> None:
        if said := await self._reader.command(command):
            await self._host.deliver(said)
            await ack()
        else:
            await ack(await self._not_here(command["user_id"]))

    async def _on_shortcut(self, ack: AsyncAck, body: Json) -> None:
        if pointed := await self._reader.shortcut(body):
            await self._host.deliver(pointed)
        else:  # Slack shows no words that come with this acknowledgement.
            user = body["user"]["id"]
            await SlackCourier(self._api.prompt).send_private(user, Reply(await self._not_here(user)))
        await ack()

    async def _not_here(self, user: str) -> str:
        return translate(self._host, NOT_HERE, (await self._directory.person(user)).locale)

    async def _on_home_opened(self, event: Json) -> None:
        await self._home.opened(event)

    async def _on_press(self, ack: AsyncAck, body: Json) -> None:
        if body.get("view", {}).get("type") == "home":
            await self._home.pressed(body)
        elif pressed := await self._reader.press(body):
            await self._host.deliver(pressed)
        await ack()

    async def _on_error(self, error: Exception) -> BoltResponse:
        if isinstance(error, BoltUnhandledRequestError):  # Left unanswered, it would be sent again and again.
            return BoltResponse(status=200)
        log.warning("event_not_taken", platform=self._me.platform, error=describe(error))
        return BoltResponse(status=500)


def _conversation(body: Json) -> str:
    event = body.get("event", body)
    channel = event.get("item", event).get("channel") or body.get("channel_id") or ""
    return str(channel.get("id") if isinstance(channel, dict) else channel)
