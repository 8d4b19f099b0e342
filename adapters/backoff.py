"""Trying again after a connection fails."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import structlog

from adapters.logs import describe
from adapters.port import Misconfigured

T = TypeVar("T")

FIRST_WAIT = 0.25
LONGEST_WAIT = 60.0

log = structlog.get_logger()


async def keep_trying(platform: str, attempt: Callable[[], Awaitable[T]]) -> T:
    """Repeat until it returns or only the operator can help, waiting twice as long after each quick failure."""
    wait = FIRST_WAIT
    while True:
        began = time.monotonic()
        try:
            return await attempt()
        except Misconfigured:
            raise
        except Exception as error:
            if time.monotonic() - began > LONGEST_WAIT:
                wait = FIRST_WAIT
            log.warning("platform_retry", platform=platform, error=describe(error), wait=wait)
        await asyncio.sleep(random.uniform(wait / 2, wait))
        wait = min(wait * 2, LONGEST_WAIT)
