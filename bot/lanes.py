"""Works off the inbox. The events of one lane, which is one thread of one chat, are taken in order; lanes run together."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import structlog

from bot.logs import failure
from memory.core import Core
from memory.store.database import StoreError
from memory.store.inbox import BATCH, Entry

log = structlog.get_logger()

_AT_ONCE = 16


class Lanes:
    def __init__(self, core: Core, work: Callable[[Entry], Awaitable[None]]) -> None:
        self._core = core
        self._work = work
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._woken: dict[str, bool] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.trouble: StoreError | None = None
        """Why the last lane to run had to stop. Its events stay in the inbox."""

    def wake(self, lane: str) -> None:
        running = lane in self._woken
        self._woken[lane] = True
        if not running:
            self.beside(self._drain(lane))

    def beside(self, work: Coroutine[Any, Any, None]) -> None:
        """Run something outside every lane's order. `idle` waits for it too."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def idle(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)

    async def close(self) -> None:
        """Drop what is under way. It stays in the inbox."""
        for task in self._tasks:
            task.cancel()
        await self.idle()

    async def _drain(self, lane: str) -> None:
        try:
            while self._woken[lane]:
                self._woken[lane] = False
                # A lane gives up its turn after each batch, so that a flood in one does not starve the rest.
                async with self._turns, self._core.db.hold(lane):
                    entries = await self._core.inbox.waiting(lane)
                    for entry in entries:
                        await self._work(entry)
                self._woken[lane] |= len(entries) == BATCH
            self.trouble = None
        except StoreError as error:
            self.trouble = error
            log.error("events must wait", **failure(error))
        finally:
            del self._woken[lane]
