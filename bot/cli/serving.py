"""What runs beside the conversations for as long as the bot does, whichever platforms it is on."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import structlog

from bot.app import control
from bot.app.wiring import App
from bot.logs import failure
from memory.store import folder
from memory.store.database import StoreError

log = structlog.get_logger()

_RECOVER_SECONDS = 5


@asynccontextmanager
async def serving(app: App, *, background: bool = True) -> AsyncIterator[None]:
    """Run the bot's services. Without `background`, that work is left for the caller to settle."""
    folder.note_live(app.settings.data)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(control.listen(app))
        if app.settings.web.enabled:
            from bot.mcp.http import open_route
            from bot.web import server

            await stack.enter_async_context(server.listen(app, await stack.enter_async_context(open_route(app))))
        tasks = [asyncio.create_task(_keep_recovering(app))]
        if background:
            tasks.append(asyncio.create_task(app.background.run()))
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_recovering(app: App) -> None:
    while True:
        try:
            await app.worker.recover()
        except StoreError as error:
            log.error("the inbox cannot be read", **failure(error))
        await asyncio.sleep(_RECOVER_SECONDS)
