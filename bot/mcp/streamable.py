"""The SDK's server for HTTP, which answers whoever `http` has let in."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp.server.mcpserver import Context
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp

from bot.app.control import Json
from bot.app.wiring import App
from bot.auth import tokens
from bot.mcp import tools
from bot.mcp.server import make_server


@asynccontextmanager
async def open_server(app: App, person_key: str) -> AsyncIterator[ASGIApp]:
    """Each request's scope holds its person under `person_key`."""

    async def dispatch(context: Context[Any, Any], tool: str, arguments: Json) -> Json:
        request: Any = context.request_context.request
        return await tools.call(app, request.scope[person_key], tool, arguments)

    server = make_server(dispatch)
    # Checking the host guards servers that trust whoever can reach them. A page that rebinds a name has no token,
    # and `http` refuses its origin.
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
        yield inner
    finally:
        stop.set()
        await managing
