"""Runs the bot on the configured platforms, each in a task of its own, so that one's failure leaves the others."""

import asyncio
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

import structlog

from adapters.port import Adapter
from adapters.settings import AllowList
from bot.app.wiring import App
from bot.auth.admission import Admission
from bot.config import Settings
from bot.logs import failure

log = structlog.get_logger()

_GRACE_SECONDS = 20
"""How long a shutdown waits for what is under way. Whatever is left stays in the inbox."""


def configured_adapters(settings: Settings) -> list[tuple[Adapter, AllowList]]:
    """Make an adapter for each platform in the config. SDKs are slow to import, so only those in use are."""
    return [(resolve_name(spec.adapter)(section), section) for spec, section in settings.platforms()]


async def run_adapters(app: App, adapters: list[tuple[Adapter, AllowList]], stop: asyncio.Event) -> bool:
    """Listen until `stop` is set, then finish what is under way. False if every platform failed first."""
    listening = asyncio.gather(
        *(_listen(app, adapter, audience) for adapter, audience in adapters), return_exceptions=True
    )
    stopping: asyncio.Future[Any] = asyncio.ensure_future(stop.wait())
    try:
        await asyncio.wait([listening, stopping], return_when=asyncio.FIRST_COMPLETED)
    finally:
        stopping.cancel()
        listening.cancel()
        with suppress(asyncio.CancelledError):
            await listening
        with suppress(TimeoutError):
            await asyncio.wait_for(app.worker.lanes.idle(), _GRACE_SECONDS)
        await app.worker.lanes.close()
        await app.gaps.close()
        await asyncio.gather(*(adapter.close() for adapter, _ in adapters), return_exceptions=True)
    return stop.is_set()


async def _listen(app: App, adapter: Adapter, audience: AllowList) -> None:
    try:
        await adapter.connect()
        app.platforms.add(adapter, audience)
        await Admission(app.core, app.platforms, app.settings.language).place_all(adapter.platform)
        log.info("connected", platform=adapter.platform)
        await app.worker.recover()
        await adapter.listen(app.bot)
    except Exception as error:
        app.platforms.stopped.add(adapter.platform)
        log.error("platform stopped", platform=adapter.platform, **failure(error))
