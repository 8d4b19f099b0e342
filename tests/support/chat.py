"""A whole bot on the simulated platform, with a clock that stands still until a test moves it."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from adapters.simulated import SimulatedAdapter
from bot.app.wiring import open_app
from bot.config import Settings
from bot.turn import IGNORED
from memory.model import State
from tests.support.stores import backend

START = datetime(2027, 2, 1, 9, tzinfo=UTC)  # A Monday.


class Clock:
    def __init__(self):
        self.now = START

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


class Chat:
    """Each way of speaking returns the bot's `Response`, once it has been sent."""

    def __init__(self, app, clock, platform="test"):
        self.app = app
        self.core = app.core
        self.clock = clock
        self.platform = SimulatedAdapter(platform, app.bot)
        self._responses = []
        app.platforms.add(self.platform)
        app.worker.observers.append(lambda _, response: self._responses.append(response))

    async def join(self, group, *users, admin=False):
        for user in users:
            await self.platform.join(group, user, user.title(), admin=admin)
        await self.app.worker.lanes.idle()

    async def dm(self, user, text, thread="", **details):
        return await self.after(self.platform.say(user, text, None, thread, **details))

    async def mention(self, user, group, text, thread="", **details):
        return await self.after(self.platform.say(user, text, group, thread, **details))

    async def talk(self, user, group, text, thread="", **details):
        """Say something in a group, and not to the bot."""
        return await self.mention(user, group, text, thread, addressed=False, **details)

    async def press(self, user, button, group=None, thread=""):
        return await self.after(self.platform.press(user, button.data, group, thread))

    async def after(self, action):
        self._responses.clear()
        await action
        await self.app.worker.lanes.idle()
        response = self._responses[-1] if self._responses else IGNORED
        assert response.reason != "error", "the pipeline raised: see the captured log"
        return response

    async def settle(self):
        """Do the background work, at whatever time the test has moved the clock to."""
        self.core.clock_watch.believe()
        await self.app.background.settle()

    async def memories(self, state=State.ACTIVE):
        return [memory for memory in await self.core.dump(self.platform.platform) if state in (None, memory.state)]

    async def texts(self, state=State.ACTIVE):
        return [memory.text for memory in await self.memories(state)]

    async def view(self, user, group=None):
        person = await self.core.directory.person(self.platform.platform, user)
        if group is None:
            return await self.core.gate.dm(person)
        return await self.core.gate.group(person, await self.core.directory.group(self.platform.platform, group))

    def files_holding(self, text):
        needle = text.encode().lower()
        files = (file for file in self.app.settings.data.rglob("*") if file.is_file())
        holding = [file.name for file in files if needle in file.read_bytes().lower()]
        return holding + ["PostgreSQL"] * backend.rows_hold(self.app.settings.data, text)


@asynccontextmanager
async def open_chat(folder, embedder, clock=None, **settings):
    """`settings` are tables of the config file, as dictionaries. There is no rate limit unless they set one."""
    clock = clock or Clock()
    settings["chat"] = {"messages_per_minute": 0} | settings.get("chat", {})
    settings = {name: value for name, value in ({"timezone": "UTC"} | settings).items() if value is not None}
    settings.setdefault("store", backend.settings(folder))
    async with open_app(Settings(data=folder, **settings), clock=clock, embedder=embedder) as app:
        yield Chat(app, clock)
