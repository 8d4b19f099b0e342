"""A whole bot on a real SDK, which can be stopped and started again on the same store."""

import time
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from memory.model import Role, State
from memory.store.schema import messages
from tests.simulators.base import until
from tests.support.chat import open_chat


class RunningClock:
    """The platform's time, and whatever a test has skipped."""

    skipped = timedelta()

    def __call__(self):
        return datetime.fromtimestamp(time.time(), UTC) + self.skipped


class Installation:
    def __init__(self, rig, folder, embedder):
        self.rig, self.sim, self.clock = rig, rig.sim, RunningClock()
        self._store = folder, embedder
        self._running = AsyncExitStack()
        self._responses = []

    async def start(self, lists=None, **settings):
        self.chat = await self._running.enter_async_context(open_chat(*self._store, self.clock, **settings))
        self.app, self.sim.deaf = self.chat.app, False
        self.app.worker.observers.append(lambda event, response: self._responses.append((event, response)))
        self.rig.adapter = adapter = self.rig.make()
        await adapter.connect()
        self.app.platforms.add(adapter, self.sim.settings(**lists or {}))
        await self.rig.listen(self.app.bot)
        self._running.push_async_callback(adapter.close)
        self._running.push_async_callback(self.app.gaps.close)
        self._running.push_async_callback(self.rig.stop_listening)

    async def stop(self):
        """From here on, events are lost."""
        await self._running.aclose()
        self.sim.deaf = True

    async def caught_up(self, **settings):
        await self.start(**settings)
        await self.app.gaps.wait(self.sim.platform, "")
        await self.app.gaps.idle()

    async def after(self, action):
        self._responses.clear()
        await action
        response = (await until(lambda: self._responses))[0][1]
        assert response.reason != "error"
        return response

    async def ask(self, who, text, group=None, **how):
        return await self.after(self.sim.say(who, text, group or self.rig.team, **how))

    async def talk(self, who, text, group=None, **how):
        """Say something to the group, and return its id once the bot, if it runs, has stored it."""
        saying = self.sim.say(who, text, group or self.rig.team, mention=False, **how)
        await (saying if self.sim.deaf else self.after(saying))
        return list(self.sim.messages)[-1]

    async def stored(self):
        """The talk that is in use, in the order of each topic."""
        in_use = select(messages.c.text).where(messages.c.role == Role.TALK.value, ~messages.c.withheld)
        return list(await self.app.core.db.reader.column(in_use.order_by(messages.c.topic_key, messages.c.number)))

    async def memories(self):
        await self.chat.settle()
        return [memory.text for memory in await self.app.core.dump(self.sim.platform) if memory.state is State.ACTIVE]
