"""One web server, on the bot's own event loop."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import structlog
import uvicorn
from starlette.applications import Starlette
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import RedirectResponse
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from bot.app.wiring import App
from bot.auth.tickets import MOUNT
from bot.web import health
from bot.web.faults import logging_faults

log = structlog.get_logger()

BODY_BYTES = 256 << 10
_SHUTDOWN_SECONDS = 3


def make_site(app: App, *routes: BaseRoute) -> Starlette:
    """Everything that is served: the health endpoints, the given routes, and the Memory screen."""
    # Routes for programs go here, where the Memory screen's cookies, forms and error pages do not apply.
    site = Starlette(routes=[*health.routes(app), *routes])
    site.add_middleware(RequestBodyLimitMiddleware, max_body_size=BODY_BYTES)
    site.mount(MOUNT, _Screen(app))
    site.add_route("/", lambda request: RedirectResponse(f".{MOUNT}/"))
    return site


@asynccontextmanager
async def listen(app: App, *routes: BaseRoute) -> AsyncIterator[None]:
    """Serve the site, and say where in `app.platforms.web_url`. If the port cannot be had, the bot does without."""
    web = app.settings.web
    try:
        family = socket.AF_INET6 if ":" in web.host else socket.AF_INET
        listener = socket.create_server((web.host, web.port), family=family)
    except OSError as error:
        log.error(
            f"the web server is off, because it cannot listen on {web.host} port {web.port}: {_cause(error)}",
            fix="set another host or port under [web]",
        )
        yield
        return
    with listener:
        server = _Guest(make_site(app, *routes))
        running = asyncio.create_task(server.serve([listener]))
        app.platforms.web_url = web.public_url(listener.getsockname()[1])
        log.info("the web server is listening", url=app.platforms.web_url)
        try:
            yield
        finally:
            app.platforms.web_url = None
            server.should_exit = True
            await running


class _Screen:
    """The Memory screen, built at its first visit and off the event loop, so that a start does not wait for it."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._built: ASGIApp | None = None
        self._building = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._building:
            self._built = self._built or await asyncio.to_thread(self._build)
        await self._built(scope, receive, send)

    def _build(self) -> ASGIApp:
        from bot.web.screen import make_screen

        return make_screen(self._app)


class _Guest(uvicorn.Server):
    """Leaves signals and logging to the bot. It keeps no access log, since a URL can hold what someone searched for."""

    def __init__(self, site: Starlette) -> None:
        super().__init__(
            uvicorn.Config(
                logging_faults(site),
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def _cause(error: OSError) -> str:
    return os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "no such host"
