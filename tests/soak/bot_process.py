"""The bot that the soak kills: the whole of it but for the models, on the simulated platform.

Each line of input is a time and a batch of events, and each event's number is printed once it is acknowledged.
An empty batch asks for all the work that is due, and is acknowledged with an empty line.
"""

import asyncio
import json
import sys
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

from adapters.simulated import BOT, SimulatedAdapter
from bot import logs
from bot.app import wiring
from bot.cli import collect_garbage_less_often
from bot.config import Settings
from memory.store import audit
from tests.soak.stand_ins import WordEmbedder, WordUnderstanding
from tests.soak.traffic import GROUPS, LEARNING, MEMBERS, Event

MOST_WAITING = 2_000


class Player:
    def __init__(self, now):
        self.now = now

    async def run(self, folder):
        settings = Settings(
            data=folder,
            timezone="UTC",
            limits={"message_days": 1, "restore_days": 1},
            chat={"messages_per_minute": 0},
            learning={"except_groups": set(GROUPS) - set(LEARNING)},
        )
        async with wiring.open_app(settings, clock=lambda: self.now, embedder=WordEmbedder()) as app:
            platform = SimulatedAdapter("test", app.bot)
            for group, members in MEMBERS.items():
                platform.groups[group].members = {BOT, *members}
            app.platforms.add(platform)
            await app.worker.recover()
            while await self._play_until_asked_to_settle(app, platform):
                await app.background.settle()
                print(flush=True)

    async def _play_until_asked_to_settle(self, app, platform):
        background = asyncio.create_task(app.background.run())
        try:
            while line := await asyncio.to_thread(sys.stdin.readline):
                now, batch = json.loads(line)
                self.now = datetime.fromisoformat(now)
                app.core.clock_watch.believe()
                await asyncio.gather(*(deliver(platform, Event.of(each)) for each in batch))
                await app.worker.lanes.idle()
                if not batch:
                    return True
                while max((await audit.backlog(app.core.db)).values()) > MOST_WAITING:  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
            return False
        finally:
            background.cancel()
            await asyncio.wait([background])


async def deliver(platform, event):
    user, where = event.user, (event.group, event.thread)
    match event.do:
        case "join":
            await platform.join(event.group, user)
        case "leave":
            await platform.leave(event.group, user)
        case "edit":
            await platform.edit(user, str(event.target), event.text, *where)
        case "delete":
            await platform.delete(user, str(event.target), *where)
        case _:
            addressed = event.do not in ("talk", "decide")
            await platform.say(user, event.text, *where, addressed=addressed, id=str(event.number), name=user.title())
    print(event.number, flush=True)


if __name__ == "__main__":
    collect_garbage_less_often()
    logs.configure("info")
    with patch.object(wiring, "Understanding", WordUnderstanding):
        asyncio.run(Player(datetime.fromisoformat(sys.argv[2])).run(Path(sys.argv[1])))
