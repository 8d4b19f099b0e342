"""Reaching the Bot API."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import TypeVar

from telegram import Bot
from telegram.error import RetryAfter, TelegramError
from telegram.request import HTTPXRequest

from adapters.logs import silence
from adapters.port import Misconfigured
from adapters.settings import TelegramSettings

T = TypeVar("T")

FAILURES = (TelegramError, TypeError)
"""The SDK raises the second on an answer that lacks a field, as one from an older self-hosted server may."""
RATE_LIMIT_WAITS = 8


def make_bot(settings: TelegramSettings) -> Bot:
    silence("telegram")
    for name in ("httpx", "httpcore"):  # Below this they log each URL, and the token is part of it.
        logging.getLogger(name).setLevel(logging.WARNING)
    try:
        token = settings.token.reveal()
    except Misconfigured as error:
        raise Misconfigured(f"Telegram: {error}") from None
    request = HTTPXRequest(read_timeout=15, media_write_timeout=120)
    return Bot(token, base_url=f"{settings.api_url.rstrip('/')}/bot", request=request, get_updates_request=request)


def wrong_token(settings: TelegramSettings) -> Misconfigured:
    return Misconfigured(
        f"Telegram rejects the token in {settings.token}. Send /token to @BotFather for the right one."
    )


async def patiently(call: Callable[[], Awaitable[T]]) -> T:
    """Wait out rate limits, which the SDK leaves to its caller."""
    for _ in range(RATE_LIMIT_WAITS):
        try:
            return await call()
        except RetryAfter as limit:
            wait = limit.retry_after
            await asyncio.sleep(wait.total_seconds() if isinstance(wait, timedelta) else wait)
    return await call()
