"""Keeps uvicorn from logging a failed request's exception, whose message can quote what a person wrote."""

import structlog
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.logs import failure

log = structlog.get_logger()


def logging_faults(site: ASGIApp) -> ASGIApp:
    """Wrap the site to log its exceptions. It has already answered them with status 500."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await site(scope, receive, send)
        except Exception as error:
            log.error("a web request failed", **failure(error))

    return serve
