"""A real adapter, its simulator, and a host that records what it is given."""

import asyncio
import socket
from contextlib import AsyncExitStack, suppress

from adapters.discord import DiscordAdapter
from adapters.port import Address, Said
from adapters.slack import SlackAdapter
from adapters.telegram import TelegramAdapter
from bot.commands.table import MENU
from tests.adapters.in_process import InProcess
from tests.simulators.base import until
from tests.simulators.discord import DiscordSimulator
from tests.simulators.slack import SlackSimulator
from tests.simulators.telegram import TelegramSimulator

PLATFORMS = {
    "slack": (SlackSimulator, SlackAdapter),
    "discord": (DiscordSimulator, DiscordAdapter),
    "telegram": (TelegramSimulator, TelegramAdapter),
}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def address(event):
    return Address(event.chat, event.user.id, event.token)


class Recorder:
    def __init__(self):
        self.events = []
        self.described = []
        self.gaps = []
        self.offered = 0
        self.failures = 0
        """How many of the next events are refused, as with a full disk."""
        self.open = asyncio.Event()
        self.open.set()
        self._taken = set()

    async def deliver(self, event):
        self.offered += 1
        await self.open.wait()
        if self.failures:
            self.failures -= 1
            raise OSError("no space left")
        self.events.append(event)

    async def describe(self, groups):
        self.described += groups

    async def catch_up(self, platform, in_space=None):
        self.gaps.append(in_space)

    async def suggest(self, chat, user, typed):
        return [(f"{typed} for {user.id} in {chat.id} " + "x" * 100, f"#{number}") for number in range(30)]

    async def home(self, dm, user, page):
        return None

    menu = MENU

    def translations(self, text):
        return {"fr": f"fr {text}", "zh_Hans": f"zh {text}", "zh_Hant": f"tw {text}"}

    async def next(self, *kinds):
        """The first event of these kinds that has not been asked for yet."""

        def waiting():
            return [at for at, event in enumerate(self.events) if isinstance(event, kinds) and at not in self._taken]

        self._taken.add(at := (await until(waiting))[0])
        return self.events[at]


class Rig(AsyncExitStack):
    """Ana, Bob and Cleo (an admin) are in the team's group. Dan is not."""

    def __init__(self, name):
        super().__init__()
        self.name = name
        self.host = Recorder()
        self.sim = PLATFORMS[name][0]() if name in PLATFORMS else InProcess(self.host)

    async def populate(self):
        sim = self.sim
        self.ana, self.bob, self.dan = [await sim.add_person(name) for name in ("Ana", "Bob", "Dan")]
        self.cleo = await sim.add_person("Cleo", admin=True)
        self.team = await sim.add_group("team", [self.ana, self.bob, self.cleo])

    def make(self, **settings):
        adapter = PLATFORMS[self.name][1](self.sim.settings(**settings))
        self.push_async_callback(adapter.close)
        return adapter

    async def start(self, host=None, **settings):
        """Start one more adapter, as another process would."""
        self.adapter = self.make(**settings)
        await self.adapter.connect()
        return await self.listen(host)

    async def listen(self, host=None):
        expected = self.sim.connections + 1
        self.listening = asyncio.create_task(self.adapter.listen(host or self.host))
        self.push_async_callback(_cancel, self.listening)
        await self.sim.connected(expected)
        return self.adapter

    async def stop_listening(self):
        await _cancel(self.listening)
        await until(lambda: not self.sim.connections)

    async def restart(self, host=None):
        await self.stop_listening()
        await self.adapter.close()
        await self.start(host)

    async def hear(self, text="hello", group=None, **how):
        await self.sim.say(self.ana, text, group, **how)
        return await self.host.next(Said)

    async def heard_so_far(self):
        """Every event up to now. A last message shows that those before it have been dealt with."""
        await self.sim.say(self.ana, "that is all", self.team)
        await until(lambda: any(getattr(event, "text", "") == "that is all" for event in self.host.events))
        await self.sim.acknowledged()
        return [event for event in self.host.events if getattr(event, "text", "") != "that is all"]

    async def lose_the_platform(self):
        if self.name in PLATFORMS:
            await self.stop_listening()  # While Discord's gateway is up, it needs no lookups.
            self.sim.lookups_fail = True
        else:
            await self.sim.adapter.set_membership_down(True)

    async def failed_checks(self, **settings):
        return [finding for finding in await self.make(**settings).check() if not finding.ok]


async def _cancel(task):
    if task.cancel():
        with suppress(asyncio.CancelledError):
            await task
