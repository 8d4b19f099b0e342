"""What the loopback platforms share: a small world of people and groups, and one way to drive it.

    async with SlackSimulator() as slack:          # or DiscordSimulator, TelegramSimulator
        ana = await slack.add_person("Ana")
        team = await slack.add_group("team", [ana])
        ...                                        # start a bot with slack.config() and slack.env
        await slack.connected()
        await slack.say(ana, "remember: we ship on Fridays", team)
        [reply] = await slack.replies(1)

People and groups are numbered alike on every simulator, so equal ids on two platforms come for free.
"""

import asyncio
import itertools
import json
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from aiohttp import web

BOT = "900"


@dataclass
class Person:
    id: str
    name: str
    admin: bool = False
    is_bot: bool = False
    takes_dms: bool = True
    deactivated: bool = False


@dataclass
class Group:
    id: str
    name: str
    members: set[str]
    """The bot is one of them, as `BOT`."""


@dataclass
class Message:
    """Something that a person said."""

    id: str
    user: str
    chat: str
    text: str
    thread: str = ""
    mention: bool = False
    quote: str = ""
    reply_to: str | None = None


@dataclass
class Sent:
    """Something that the bot said, as people see it."""

    id: str
    chat: str
    thread: str = ""
    text: str = ""
    buttons: list[tuple[str, str]] = field(default_factory=list)
    """Labels, with the platform's own data for each."""
    files: dict[str, bytes] = field(default_factory=dict)
    only_for: str = ""
    live: list[str] = field(default_factory=list)
    """Whatever in it would ping someone or be shown as markup."""
    links: list[tuple[str, str]] = field(default_factory=list)
    """The words in it that lead somewhere, with where."""
    raw: dict = field(default_factory=dict)


class Refusal(Exception):
    """Raised by a handler to answer with the platform's error."""

    def __init__(self, response):
        self.response = response


def json_response(body, status=200, headers=None):
    """With no charset in the content type, which discord.py insists on."""
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers, content_type="application/json")


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


async def until(condition, seconds=10):
    """Wait for a condition to hold, and return its value."""
    async with asyncio.timeout(seconds):
        while not (value := condition()):  # noqa: ASYNC110 - any state at all can be waited on
            await asyncio.sleep(0.005)
    return value


class Simulator(ABC):
    platform: str
    """The name that the adapter gives it."""
    env: dict[str, str]
    """The tokens, in the variables that `config()` names."""
    settings_type: type

    def __init__(self):
        self.people = {BOT: Person(BOT, "Omoide", is_bot=True)}
        self.groups = {}
        self.messages = {}
        self.sent = []
        self.typing = []
        self.calls = []
        self.faults = []
        """Rules of the platform that the bot broke."""
        self.throttled = 0
        """How many of the bot's next messages are answered with 429."""
        self.bad_gateways = 0
        """How many of the bot's next messages are answered with 502."""
        self.lookups_fail = False
        self.clock = time.time
        self.url = ""
        self._numbers = itertools.count(1001)
        self._tasks = set()

    async def __aenter__(self):
        app = web.Application(middlewares=[self._answer_refusals], client_max_size=64 << 20)
        self._route(app.router)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        for task in (tasks := list(self._tasks)):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._runner.cleanup()

    @web.middleware
    async def _answer_refusals(self, request, handler):
        try:
            return await handler(request)
        except Refusal as refusal:
            return refusal.response

    def _spawn(self, coroutine):
        self._tasks.add(task := asyncio.create_task(coroutine))
        task.add_done_callback(self._tasks.discard)

    def _is_throttled(self):
        """Asked for each message of the bot's, which may meet a failing gateway first."""
        if self.bad_gateways:
            self.bad_gateways -= 1
            raise web.HTTPBadGateway(text="<html>Bad Gateway</html>", content_type="text/html")
        self.throttled, was = max(0, self.throttled - 1), self.throttled
        return was > 0

    def _sent(self, id):
        return next((sent for sent in self.sent if sent.id == str(id)), None)

    def _group_id(self):
        return str(next(self._numbers))

    @abstractmethod
    def _route(self, router): ...

    @abstractmethod
    def config(self):
        """The section of a config that points a bot here."""

    def settings(self, **overrides):
        return self.settings_type(**self.config() | overrides)

    @abstractmethod
    def dm(self, user):
        """The id of a person's DM with the bot."""

    async def add_person(self, name, *, id=None, **traits):
        person = Person(id or str(next(self._numbers)), name, **traits)
        self.people[person.id] = person
        return person.id

    async def add_group(self, name, members, *, bot=True):
        group = Group(self._group_id(), name, {*members, BOT} if bot else set(members))
        self.groups[group.id] = group
        return group.id

    @abstractmethod
    async def add_thread(self, group):
        """Open a thread or forum topic, and return its id."""

    async def say(self, user, text, group=None, *, thread="", mention=True, quote="", reply_to=None):
        """Say something in a group or a DM, and return its id. `<@id>` in the text becomes a native mention."""
        message = Message(
            self._message_id(), user, group or self.dm(user), text, thread, mention and bool(group), quote, reply_to
        )
        self.messages[message.id] = message
        await self.redeliver(message.id)
        return message.id

    @abstractmethod
    def _message_id(self): ...

    @abstractmethod
    async def redeliver(self, message):
        """Deliver a message, perhaps for the second time."""

    @abstractmethod
    async def forward(self, user, text, group=None):
        """Forward someone else's words, adding none."""

    @abstractmethod
    async def send_file(self, user, group=None):
        """Send a file with no words."""

    @abstractmethod
    async def answer(self, user, sent, text):
        """Reply to something that the bot said."""

    @abstractmethod
    async def command(self, user, text, group=None):
        """Run a slash command, such as `/remember the office is on floor 3`."""

    @abstractmethod
    async def press(self, user, sent, index=0): ...

    @abstractmethod
    async def react(self, user, message, emoji=None):
        """React to a message, by default with the emoji that saves it."""

    @abstractmethod
    async def edit(self, message, text): ...

    @abstractmethod
    async def delete(self, message): ...

    @abstractmethod
    async def join(self, user, group):
        """A person, or `BOT`, joins."""

    @abstractmethod
    async def leave(self, user, group): ...

    @abstractmethod
    async def rename(self, group, name): ...

    @abstractmethod
    async def set_closed(self, group, closed):
        """Keep a group to its members, or open it to everyone."""

    @abstractmethod
    async def surprise(self):
        """Send a kind of event that no SDK knows."""

    @abstractmethod
    async def drop(self):
        """Break the bot's connections."""

    @property
    @abstractmethod
    def connections(self):
        """How many listeners are ready for events."""

    @property
    @abstractmethod
    def unacknowledged(self):
        """How many events still wait for the bot to acknowledge them."""

    async def connected(self, count=1, seconds=10):
        await until(lambda: self.connections >= count, seconds)

    async def acknowledged(self, seconds=10):
        await until(lambda: not self.unacknowledged, seconds)

    async def replies(self, count, seconds=10):
        """Wait until the bot has sent that many messages, and return all of them."""
        await until(lambda: len(self.sent) >= count, seconds)
        return list(self.sent)
