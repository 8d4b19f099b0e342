"""Reaching the Bot API."""

import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from typing import TypeVar

import stamina
from telegram import Bot
from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError, TimedOut
from telegram.request import HTTPXRequest

from adapters.logs import silence
from adapters.port import Misconfigured
from adapters.settings import TelegramSettings

T = TypeVar("T")

FAILURES = (TelegramError, TypeError)
"""The SDK raises the second on an answer that lacks a field, as one from an older self-hosted server may."""
RATE_LIMIT_WAITS = 8
SERVER_ERROR_RETRIES = 3


def make_bot(settings: TelegramSettings) -> Bot:
    silence("telegram")
    stamina.instrumentation.set_on_retry_hooks([])  # Its own would log the text of each exception.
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
    """Wait out rate limits and brief outages, which the SDK leaves to its caller."""
    steadily = partial(
        stamina.AsyncRetryingCaller(attempts=SERVER_ERROR_RETRIES + 1, wait_initial=0.5), _is_outage, call
    )
    return await stamina.AsyncRetryingCaller(attempts=RATE_LIMIT_WAITS + 1, timeout=None)(_retry_after, steadily)


def _is_outage(error: BaseException) -> bool:
    """A call that timed out has most likely had its effect, and would have it twice."""
    return isinstance(error, NetworkError) and not isinstance(error, BadRequest | TimedOut)


def _retry_after(error: BaseException) -> float | timedelta | bool:
    return isinstance(error, RetryAfter) and error.retry_after
