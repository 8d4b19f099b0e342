"""A whole bot on the simulated platform, with a stopwatch from an event to its reply."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path

import numpy as np

from adapters.port import Address, Reply
from adapters.simulated import SimulatedAdapter
from bot.app.wiring import App, open_app
from bot.config import Settings
from memory.embedding.embedder import Embedder

PLATFORM = "terminal"
GROUP = "team"
ASKER = "ana"

Timed = Callable[[str], Awaitable[float]]
"""Does something with a question, and returns the seconds that it took."""


class Stage(SimulatedAdapter):
    def __init__(self, app: App) -> None:
        super().__init__(PLATFORM, app.bot)
        self.app = app
        self.last_reply = ""
        self._replied: asyncio.Future[float] | None = None
        app.platforms.add(self)

    async def send(self, to: Address, reply: Reply) -> str:
        if self._replied and not self._replied.done() and to.user == ASKER:
            self._replied.set_result(time.perf_counter())
            self.last_reply = reply.text
        return ""

    async def ask(self, question: str, thread: str = "") -> float:
        self._replied = asyncio.get_running_loop().create_future()
        began = time.perf_counter()
        await self.say(ASKER, question, GROUP, thread)
        took = await self._replied - began
        await self.app.worker.lanes.idle()  # What follows the reply must not count against the next contender.
        return took


@asynccontextmanager
async def open_stage(folder: Path, embedder: Embedder) -> AsyncIterator[Stage]:
    async with open_app(Settings(data=folder, timezone="UTC").without_rate_limit(), embedder=embedder) as app:
        stage = Stage(app)
        await stage.join(GROUP, ASKER)
        await app.worker.lanes.idle()
        yield stage


@asynccontextmanager
async def open_floor(folder: Path, embedder: Embedder) -> AsyncIterator[Timed]:
    """The least that any durable bot must do for a question: embed it, and commit one row with a sync."""
    with closing(sqlite3.connect(folder / "floor.db")) as db:
        db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE IF NOT EXISTS said (text)")

        async def floor(question: str) -> float:
            began = time.perf_counter()
            await embedder.embed([question])
            with db:
                db.execute("INSERT INTO said VALUES (?)", (question,))
            return time.perf_counter() - began

        yield floor


async def alternate(questions: Sequence[str], *contenders: Timed, warm_up: int = 5) -> list[list[float]]:
    """Each contender takes each question in turn, so that a slow moment of the machine falls on all alike."""
    times = [[await contender(question) for contender in contenders] for question in [*questions[:warm_up], *questions]]
    return [list(column) for column in zip(*times[min(warm_up, len(questions)) :], strict=True)]


def milliseconds(times: Sequence[float], percentile: int = 50) -> float:
    return 1000 * float(np.percentile(times, percentile))
