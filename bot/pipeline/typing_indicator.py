"""The sign that a reply is on its way, for work that turns out to be slow."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from adapters.port import Adapter, Address

PATIENCE_SECONDS = 1.0
_RENEW_SECONDS = 4.0
"""Telegram takes the sign down after five."""


@contextmanager
def typing_if_slow(adapter: Adapter, to: Address) -> Iterator[None]:
    showing = asyncio.create_task(_show(adapter, to))
    try:
        yield
    finally:
        showing.cancel()


async def _show(adapter: Adapter, to: Address) -> None:
    await asyncio.sleep(PATIENCE_SECONDS)
    while True:
        await adapter.typing(to)
        await asyncio.sleep(_RENEW_SECONDS)
