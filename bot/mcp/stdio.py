"""MCP over standard input and output.

An editor keeps this process for days, so it holds the data folder only for the length of a call, and a bot can start or
stop at any time in between. While one runs, the calls go to it.
"""

import asyncio
from contextlib import aclosing, suppress
from typing import Any

import stamina
from mcp.server.mcpserver import Context

from bot.app import control
from bot.app.control import Json
from bot.config import Settings
from bot.mcp.server import make_server
from memory.embedding import make_embedder
from memory.embedding.embedder import VectorsDown
from memory.store.folder import FolderBusy

_PATIENCE_SECONDS = 10
"""The folder may be held for a moment by something that does not answer: another editor, or a bot that is starting."""
_RETRY_SECONDS = 0.2


class Store:
    def __init__(self, settings: Settings, who: Json) -> None:
        self._settings = settings
        self._who = who
        self._embedder = make_embedder(settings.embedder)
        self._turn = asyncio.Lock()

    async def check(self) -> None:
        await self._perform({})

    async def dispatch(self, context: Context[Any, Any], tool: str, arguments: Json) -> Json:
        # The model takes seconds to load, so that is done before the folder is taken, and not at all beside a bot.
        if not (self._settings.data / control.SOCKET_NAME).exists():
            with suppress(VectorsDown):
                await self._embedder.prepare()
        return await self._perform({"tool": tool, "arguments": arguments})

    async def aclose(self) -> None:
        await self._embedder.close()

    async def _perform(self, call: Json) -> Json:
        retrying = stamina.AsyncRetryingCaller(attempts=None, timeout=_PATIENCE_SECONDS, wait_max=_RETRY_SECONDS)
        call = call | {"who": self._who}
        async with self._turn:
            return await retrying(FolderBusy, control.perform, self._settings, "mcp", call, embedder=self._embedder)


async def serve(settings: Settings, who: Json) -> None:
    stamina.instrumentation.set_on_retry_hooks([])  # Its own would log each wait for the folder.
    async with aclosing(Store(settings, who)) as store:
        await store.check()
        await make_server(store.dispatch).run_stdio_async()
