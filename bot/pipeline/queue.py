"""Works off the inbox. The events of one lane, which is one thread of one chat, are taken in order; lanes run together."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any
from weakref import WeakValueDictionary

import structlog

from adapters.port import Chat
from bot.logs import failure
from bot.pipeline.metrics import Metrics
from memory.core import Core
from memory.store.database import StoreError
from memory.store.inbox import BATCH, InboxEntry

log = structlog.get_logger()

_AT_ONCE = 16
_AT_ONCE_IN_A_CHAT = 4


def lane_of(chat: Chat) -> str:
    return json.dumps([chat.platform, chat.id, chat.thread])


def prefix(*platform_and_chat: str) -> str:
    """Return the prefix shared by all the lanes of a platform, or of one of its chats."""
    return json.dumps(platform_and_chat).removesuffix("]") + ","


class Lanes:
    def __init__(
        self,
        core: Core,
        work: Callable[[InboxEntry], Awaitable[None]],
        ready: Callable[[str, str], Awaitable[None]],
        metrics: Metrics,
    ) -> None:
        """`ready` returns when the events of a platform's chat may be worked on."""
        self._ready = ready
        self._core = core
        self._metrics = metrics
        self._work = work
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._turns_in: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._woken: dict[str, bool] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.trouble: StoreError | None = None
        """Why the last lane to run had to stop. Its events stay in the inbox."""

    def wake(self, lane: str) -> None:
        running = lane in self._woken
        self._woken[lane] = True
        if not running:
            self.spawn(self._drain(lane))

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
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
        platform, chat, _ = json.loads(lane)
        chats_turn = self._turns_in.setdefault(prefix(platform, chat), asyncio.Semaphore(_AT_ONCE_IN_A_CHAT))
        try:
            while self._woken[lane]:
                await self._ready(platform, chat)
                self._woken[lane] = False
                # A chat has only a few of the turns, and gives each up after a batch, so its flood starves no other.
                async with chats_turn, self._turns, self._core.db.hold(lane):
                    entries = await self._core.inbox.waiting(lane)
                    for entry in entries:
                        await self._work(entry)
                self._woken[lane] |= len(entries) == BATCH
            self.trouble = None
        except StoreError as error:
            self.trouble = error
            self._metrics.store_failed()
            log.error("events must wait", **failure(error))
        finally:
            del self._woken[lane]
