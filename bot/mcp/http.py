"""MCP over HTTP, in the running bot. It keeps no session: every request shows its token, so revoking holds at once."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp.server.mcpserver import Context
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from yarl import URL

from bot.app.control import Json
from bot.app.wiring import App
from bot.auth import tokens
from bot.mcp import tools
from bot.mcp.server import make_server

_PERSON = "omoide.person"


@asynccontextmanager
async def open_route(app: App) -> AsyncIterator[Route]:
    async def dispatch(context: Context[Any, Any], tool: str, arguments: Json) -> Json:
        request: Any = context.request_context.request
        return await tools.call(app, request.scope[_PERSON], tool, arguments)

    server = make_server(dispatch)
    # Checking the host guards servers that trust whoever can reach them. A page that rebinds a name has no token,
    # and `_Guard` refuses its origin.
    any_host = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    inner = server.streamable_http_app(
        streamable_http_path=tokens.PATH, json_response=True, stateless_http=True, transport_security=any_host
    )
    ready, stop = asyncio.Event(), asyncio.Event()

    async def manage() -> None:
        """Run the session manager. It has its own task, or it would wrap the bot's errors in an exception group."""
        async with server.session_manager.run():
            ready.set()
            await stop.wait()

    managing = asyncio.create_task(manage())
    try:
        await ready.wait()
        yield Route(tokens.PATH, _Guard(app, inner))
    finally:
        stop.set()
        await managing


class _Guard:
    def __init__(self, app: App, inner: ASGIApp) -> None:
        self._app = app
        self._inner = inner

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, home = Headers(scope=scope), self._app.platforms.web_url
        if "origin" in headers and not (home and headers["origin"] == str(URL(home).origin())):
            await JSONResponse({"error": "pages of other sites may not call this server"}, 403)(scope, receive, send)
            return
        scheme, _, token = headers.get("authorization", "").partition(" ")
        person = await tokens.holder(self._app.core, self._app.platforms, token) if scheme.lower() == "bearer" else None
        answer: ASGIApp = self._inner
        if person is None:
            cause = tokens.REJECTED if token else "send “Authorization: Bearer TOKEN”; “/memory token” gives you one"
            body = {"error": "invalid_token", "error_description": cause}
            answer = JSONResponse(body, 401, {"WWW-Authenticate": 'Bearer realm="omoide"'})
        elif scope["method"] != "POST":  # A stream left open would outlive its token.
            answer = JSONResponse({"error": "only POST is served here"}, 405, {"Allow": "POST"})
        await answer({**scope, _PERSON: person}, receive, send)
