"""The two ways that updates arrive. Either confirms one only after it has been taken."""

import asyncio
import hmac
import re
import warnings
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import structlog
from aiohttp import web
from telegram import Bot
from telegram.error import BadRequest, Conflict

from adapters.logs import describe
from adapters.port import Misconfigured
from adapters.settings import TelegramWebhook
from adapters.telegram.api import patiently
from adapters.telegram.events import UPDATES

Take = Callable[[dict[str, Any]], Awaitable[None]]

POLL_SECONDS = 25

log = structlog.get_logger()


async def poll(bot: Bot, take: Take) -> None:
    # `Bot.get_updates` parses a batch as a whole, so one update that it cannot read would block all that follow.
    warnings.filterwarnings("ignore", message=r"Please use 'Bot\.getUpdates'")
    await patiently(bot.delete_webhook)
    offset = None
    while True:
        query = {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": UPDATES}
        try:
            updates = await patiently(partial(bot.do_api_request, "getUpdates", query, read_timeout=POLL_SECONDS + 10))
        except Conflict:
            log.error("telegram_polled_twice", fix="Stop the other process that has this token, or use a webhook.")
            raise
        # An offset is sent once: after an idle week the numbering restarts, and an old one would skip new updates.
        offset = None
        for update in updates:
            await take(update)
            offset = update["update_id"] + 1


def webhook_secret(webhook: TelegramWebhook) -> str:
    try:
        secret = webhook.secret.reveal()
    except Misconfigured as error:
        raise Misconfigured(f"Telegram's webhook needs a secret. {error}") from None
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret):
        raise Misconfigured(f"Telegram cannot use the secret in {webhook.secret}. Use up to 256 of A-Z a-z 0-9 _ -.")
    return secret


async def serve(bot: Bot, webhook: TelegramWebhook, take: Take) -> None:
    """Receive updates by webhook. It stays set on exit, for the other processes and for the next start."""
    secret = webhook_secret(webhook)
    app = web.Application()
    app.router.add_post("/{path:.*}", partial(_receive, secret, take))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=5)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, webhook.host, webhook.port).start()
        except OSError as error:
            raise Misconfigured(
                f"Telegram's webhook cannot listen on {webhook.host}:{webhook.port} ({error.strerror}). "
                "Give it another host or port."
            ) from None
        try:
            await patiently(partial(bot.set_webhook, webhook.url, allowed_updates=UPDATES, secret_token=secret))
        except BadRequest as error:
            raise Misconfigured(
                f"Telegram refuses the webhook ({error.message}). Give a public HTTPS URL on port 443, 80, 88 or 8443."
            ) from None
        await asyncio.Event().wait()
    finally:
        await runner.cleanup()


async def _receive(secret: str, take: Take, request: web.Request) -> web.Response:
    given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
    if not (given.isascii() and hmac.compare_digest(given, secret)):
        return web.Response(status=403)
    try:
        update = await request.json()
    except ValueError:
        return web.Response(status=400)
    try:
        await take(update)
    except Exception as error:
        log.warning("event_not_taken", platform="telegram", error=describe(error))
        return web.Response(status=503)
    return web.Response()
