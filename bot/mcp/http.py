"""MCP over HTTP, in the running bot. It keeps no session: every request shows its token, so revoking holds at once."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from yarl import URL

from bot.app.wiring import App
from bot.auth import tokens

_PERSON = "omoide.person"


@asynccontextmanager
async def open_route(app: App) -> AsyncIterator[Route]:
    async with AsyncExitStack() as stack:
        yield Route(tokens.PATH, _Guard(app, stack))


class _Guard:
    def __init__(self, app: App, stack: AsyncExitStack) -> None:
        self._app = app
        self._stack = stack
        self._inner: ASGIApp | None = None
        self._starting = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, home = Headers(scope=scope), self._app.platforms.web_url
        if "origin" in headers and not (home and headers["origin"] == str(URL(home).origin())):
            await JSONResponse({"error": "pages of other sites may not call this server"}, 403)(scope, receive, send)
            return
        scheme, _, token = headers.get("authorization", "").partition(" ")
        person = await tokens.holder(self._app.core, self._app.platforms, token) if scheme.lower() == "bearer" else None
        answer: ASGIApp
        if person is None:
            cause = tokens.REJECTED if token else "send “Authorization: Bearer TOKEN”; “/memory token” gives you one"
            body = {"error": "invalid_token", "error_description": cause}
            answer = JSONResponse(body, 401, {"WWW-Authenticate": 'Bearer realm="omoide"'})
        elif scope["method"] != "POST":  # A stream left open would outlive its token.
            answer = JSONResponse({"error": "only POST is served here"}, 405, {"Allow": "POST"})
        else:
            answer = await self._server()
        await answer({**scope, _PERSON: person}, receive, send)

    async def _server(self) -> ASGIApp:
        """Started for the first caller with a token, since importing the SDK takes half as long as the bot's start."""
        async with self._starting:
            if self._inner is None:
                streamable = await asyncio.to_thread(import_module, "bot.mcp.streamable")
                self._inner = await self._stack.enter_async_context(streamable.open_server(self._app, _PERSON))
            return self._inner
