"""Slack on loopback: the Web API and Socket Mode. It sends only the events that the manifest subscribes to."""

import asyncio
import html
import itertools
import re

from aiohttp import web

from adapters.settings import SlackSettings
from adapters.setup import slack_manifest
from tests.simulators.base import BOT, Simulator
from tests.simulators.slack_api import APP_TOKEN, BOT_TOKEN, SlackApi
from tests.simulators.slack_archive import SlackArchive

RETRIES = 3


class SlackSimulator(SlackArchive, SlackApi, Simulator):
    settings_type = SlackSettings

    def __init__(self, team="T1"):
        super().__init__()
        self.team = team
        self.platform = f"slack:{team}"
        self.env = {f"SIMULATED_SLACK_BOT_{team}": BOT_TOKEN, f"SIMULATED_SLACK_APP_{team}": APP_TOKEN}
        self.ack_seconds = 3.0
        self.acks = []
        self.events_sent = set()
        self._sockets = []
        self._turn = itertools.count()
        self._envelopes = {}
        self._waiting = 0
        self._has_socket = asyncio.Event()

    def config(self):
        bot, app = self.env
        return {"bot_token": f"env:{bot}", "app_token": f"env:{app}", "api_url": f"{self.url}/api/"}

    def _route(self, router):
        super()._route(router)
        router.add_get("/socket/{ticket}", self._socket)

    async def _socket(self, request):
        if request.match_info["ticket"] not in self.tickets:
            raise web.HTTPUnauthorized
        self.tickets.remove(request.match_info["ticket"])
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self._sockets) + 1})
        self._sockets.append(socket)
        self._has_socket.set()
        try:
            async for frame in socket:
                self.acks.append(ack := frame.json())
                if (waiting := self._envelopes.get(ack["envelope_id"])) and not waiting[1].done():
                    waiting[1].set_result(True)
        finally:
            self._sockets.remove(socket)
            if not self._sockets:
                self._has_socket.clear()
            for via, acknowledged in self._envelopes.values():
                if via is socket and not acknowledged.done():
                    acknowledged.set_result(False)
        return socket

    async def push(self, kind, payload):
        """Send an envelope over one connection. An event that is not acknowledged in time is sent again."""
        self._waiting += 1
        self._spawn(self._deliver(kind, payload))

    async def _deliver(self, kind, payload):
        try:
            for attempt in range(1 + RETRIES if kind == "events_api" else 1):
                if await self._offer({"type": kind, "payload": payload, "retry_attempt": attempt}):
                    return
        finally:
            self._waiting -= 1

    async def _offer(self, envelope):
        while not self._sockets:
            await self._has_socket.wait()
        socket = self._sockets[(turn := next(self._turn)) % len(self._sockets)]
        acknowledged = asyncio.get_running_loop().create_future()
        self._envelopes[id := f"envelope-{turn}"] = (socket, acknowledged)
        try:
            async with asyncio.timeout(self.ack_seconds):
                await socket.send_json(envelope | {"envelope_id": id})
                return await acknowledged
        except (TimeoutError, ConnectionError):
            await asyncio.sleep(0.05)
            return False
        finally:
            del self._envelopes[id]

    async def event(self, event, *, installed_in=None):
        name = event["type"]
        if name == "message":
            self.keep(event)
            name += "." + {"channel": "channels", "group": "groups"}.get(event["channel_type"], event["channel_type"])
        assert name in slack_manifest()["settings"]["event_subscriptions"]["bot_events"], f"not subscribed to {name}"
        self.events_sent.add(name)
        if not self.deaf:
            await self.push("events_api", self._callback(event, installed_in or self.team))

    def _callback(self, event, team):
        return {
            "type": "event_callback",
            "team_id": event.get("team", team),
            "event_id": f"Ev{next(self._numbers)}",
            "authorizations": [{"team_id": team, "user_id": BOT, "is_bot": True, "is_enterprise_install": False}],
            "is_ext_shared_channel": self.is_shared(str(event.get("channel"))),
            "event": event,
        }

    async def message(self, chat, **fields):
        await self.event({"type": "message", "channel": chat, "channel_type": self.kind(chat), **fields})

    def dm(self, user):
        return f"D{user}"

    def _group_id(self):
        return f"C{next(self._numbers)}"

    async def add_thread(self, group):
        return self._message_id()

    def _body(self, message):
        text = f"<@{BOT}> {message.text}" if message.mention else message.text
        pieces = list(enumerate(re.split(r"<@(\w+)>", text)))
        inline = [{"type": "user", "user_id": p} if i % 2 else {"type": "text", "text": p} for i, p in pieces if p]
        parts = [{"type": "rich_text_section", "elements": inline}]
        if message.quote:
            parts.insert(0, {"type": "rich_text_quote", "elements": [{"type": "text", "text": message.quote}]})
        body = {"user": message.user, "ts": message.id, "text": _marked_up(text)}
        body["blocks"] = [{"type": "rich_text", "elements": parts}]
        if self.people[message.user].is_bot:
            body["bot_id"] = f"B{message.user}"
        return body | ({"thread_ts": message.thread} if message.thread else {})

    async def redeliver(self, message):
        await self.message(self.messages[message].chat, **self._body(self.messages[message]))

    async def forward(self, user, text, group=None):
        shared = [{"is_share": True, "text": _marked_up(text)}]
        await self.message(group or self.dm(user), user=user, ts=self._message_id(), text="", attachments=shared)

    async def send_file(self, user, group=None):
        fields = {"subtype": "file_share", "text": "", "files": [{"id": "F1"}]}
        await self.message(group or self.dm(user), user=user, ts=self._message_id(), **fields)

    async def answer(self, user, sent, text):
        await self.message(
            sent.chat, user=user, ts=self._message_id(), text=text, thread_ts=sent.id, parent_user_id=BOT
        )

    async def command(self, user, text, group=None):
        name, _, rest = text.partition(" ")
        assert name in [command["command"] for command in slack_manifest()["features"]["slash_commands"]]
        fields = {"command": name, "text": _marked_up(rest), "user_id": user, "channel_id": group or self.dm(user)}
        await self.push("slash_commands", fields | {"team_id": self.team, "trigger_id": f"t{next(self._numbers)}"})

    async def press(self, user, sent, index=0):
        block = sent.raw["blocks"][-1]
        body = {"type": "block_actions", "channel": {"id": sent.chat}}
        value = html.escape(html.unescape(block["elements"][index]["value"]), quote=False)
        body["actions"] = [block["elements"][index] | {"block_id": block["block_id"], "value": value}]
        await self._interact(user, body)

    async def react(self, user, message, emoji="pushpin"):
        self.scopes_used.add("reactions:read")
        said = self.messages[message]
        item = {"type": "message", "channel": said.chat, "ts": said.id}
        event = {"type": "reaction_added", "user": user, "reaction": emoji, "item": item, "item_user": said.user}
        if "reactions:read" in self.scopes:
            await self.event(event | {"event_ts": self._message_id()})

    async def pick_from_menu(self, user, message):
        [shortcut], said = slack_manifest()["features"]["shortcuts"], self.messages[message]
        assert shortcut["type"] == "message"
        body = {"type": "message_action", "callback_id": shortcut["callback_id"], "message": self._body(said)}
        await self._interact(user, body | {"channel": {"id": said.chat}})

    async def open_home(self, user, tab="home"):
        assert slack_manifest()["features"]["app_home"]["home_tab_enabled"]
        await self.event({"type": "app_home_opened", "user": user, "channel": self.dm(user), "tab": tab})

    async def press_at_home(self, user, button):
        await self._interact(user, {"type": "block_actions", "view": self.homes[user], "actions": [button]})

    async def _interact(self, user, body):
        sender = {"user": {"id": user}, "team": {"id": self.team}, "trigger_id": f"t{next(self._numbers)}"}
        await self.push("interactive", body | sender)

    async def edit(self, message, text):
        before = self._body(message := self.messages[message])
        message.text = text
        change = {"subtype": "message_changed", "message": self._body(message), "previous_message": before}
        await self.message(message.chat, ts=self._message_id(), **change)

    async def delete(self, message):
        message = self.messages[message]
        change = {"subtype": "message_deleted", "deleted_ts": message.id, "previous_message": self._body(message)}
        await self.message(message.chat, ts=self._message_id(), **change)

    async def join(self, user, group):
        self.groups[group].members.add(user)
        await self.report_join(user, group, self.clock())

    async def report_join(self, user, group, at):
        fields = {"user": user, "channel": group, "channel_type": "C", "event_ts": f"{at:.6f}"}
        await self.event({"type": "member_joined_channel", **fields})

    async def leave(self, user, group):
        self.groups[group].members.discard(user)
        if user == BOT:
            await self.event({"type": f"{self.kind(group)}_left", "channel": group})
        else:
            await self.event({"type": "member_left_channel", "user": user, "channel": group, "channel_type": "C"})

    async def rename(self, group, name):
        self.groups[group].name = name
        await self.event({"type": f"{self.kind(group)}_rename", "channel": {"id": group, "name": name}})

    async def set_closed(self, group, closed):
        self.kinds[group] = "group" if closed else "channel"
        await self.message(
            group, subtype=f"channel_convert_to_{'private' if closed else 'public'}", ts=self._message_id()
        )

    async def post_through_app(self, user, text, group):
        """Post with the account's own token, as a scheduling app does."""
        await self.message(group, user=user, ts=self._message_id(), text=text, bot_id="BAPP", app_id="AAPP")

    async def surprise(self):
        await self.push("events_api", self._callback({"type": "hologram_shared"}, self.team))
        await self.push("interactive", {"type": "hologram_waved"})

    async def drop(self):
        for socket in list(self._sockets):
            await socket.close()

    async def refresh(self):
        """Ask for new connections, as Slack does every few hours."""
        for socket in list(self._sockets):
            await socket.send_json({"type": "disconnect", "reason": "refresh_requested"})

    @property
    def connections(self):
        return sum(not socket.closed for socket in self._sockets)

    @property
    def unacknowledged(self):
        return self._waiting


def _marked_up(text):
    return re.sub(r"&lt;@(\w+)&gt;", r"<@\1>", html.escape(text, quote=False))
