"""How a command reaches the store: through the bot that holds the data folder, or else by holding the folder itself.

A running bot listens on a socket in that folder, which only its owner can open. A request is one line of JSON. The answer
is any number of `progress` and `output` lines, and then a `result` or an `error`.
"""

import asyncio
import base64
import importlib
import json
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any

import structlog

from bot.app.wiring import App, open_app
from bot.config import Settings
from bot.logs import failure
from memory.embedding.embedder import Embedder
from memory.store.database import StoreError
from memory.store.folder import FolderBusy
from memory.store.opening import Purpose

log = structlog.get_logger()

Json = dict[str, Any]
Progress = Callable[[str], None]
Output = Callable[[bytes], object]
Operation = Callable[[App, Json, Progress], Awaitable[Json]]
"""Paths in its arguments must be absolute, since it may run in another process.

Its result may have an `output`, which yields bytes for the caller to write.
"""

OPERATIONS: dict[str, str] = {
    "status": "bot.operations.care:status",
    "check": "bot.operations.care:check",
    "backup": "bot.operations.care:back_up",
    "list": "bot.operations.listing:operation",
    "erase": "bot.operations.erasing:erase",
    "export": "bot.operations.exporting:operation",
    "import": "bot.operations.importing:operation",
    "mcp": "bot.mcp.operation:operation",
}
"""By name, as `module:function`, imported when first asked for."""

SOCKET_NAME = "control.sock"
_LONGEST_LINE = 1 << 24
_OUTPUT_BYTES = 1 << 20
_LONGEST_PATH = 100


class OperationError(Exception):
    """The operator's to fix. The message is one line that names the cause."""


async def perform(
    settings: Settings,
    name: str,
    arguments: Json,
    progress: Progress = lambda _: None,
    *,
    embedder: Embedder | None = None,
    purpose: Purpose = Purpose.CHANGE,
    output: Output = lambda _: None,
) -> Json:
    """A caller that performs many operations passes its own `embedder`, so that the model is loaded once."""
    async with AsyncExitStack() as stack:
        try:
            app = await stack.enter_async_context(open_app(settings, embedder=embedder, purpose=purpose))
        except FolderBusy as busy:
            return await _ask(settings.data, name, arguments, progress, output, busy)
        result = await _operation(name)(app, arguments, progress)
        async for piece in _output_of(result):
            output(piece)
        if name == "erase":  # No bot may run here for a long time.
            await app.core.residue.clear()
        return result


async def _output_of(result: Json) -> AsyncIterator[bytes]:
    if pieces := result.pop("output", None):
        async for piece in pieces:
            for start in range(0, len(piece), _OUTPUT_BYTES):
                yield piece[start : start + _OUTPUT_BYTES]


@asynccontextmanager
async def listen(app: App) -> AsyncIterator[None]:
    path = app.settings.data / SOCKET_NAME
    answering: set[asyncio.Task[None]] = set()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        answering.add(task := asyncio.create_task(_answer(app, reader, writer)))
        task.add_done_callback(answering.discard)

    server = await asyncio.start_unix_server(accept, sock=_bind(path), limit=_LONGEST_LINE)
    try:
        yield
    finally:
        server.close()
        for task in answering:
            task.cancel()
        await asyncio.gather(*answering, return_exceptions=True)
        path.unlink(missing_ok=True)


def _bind(path: Path) -> socket.socket:
    """Nobody can connect before it listens, so its mode is set in time."""
    path.unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    with _short(path) as address:
        listener.bind(address)
    path.chmod(0o600)
    return listener


@contextmanager
def _short(path: Path) -> Iterator[str]:
    """A socket's address holds about a hundred bytes. On Linux a deeper one is reached through its open folder."""
    if len(os.fsencode(path)) <= _LONGEST_PATH:
        yield str(path)
        return
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        yield f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)


def _operation(name: str) -> Operation:
    module, _, function = OPERATIONS[name].partition(":")
    operation: Operation = getattr(importlib.import_module(module), function)
    return operation


async def _answer(app: App, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    def send(**fields: Any) -> None:
        if writer.is_closing():
            raise asyncio.CancelledError  # Whoever asked has been interrupted, and so is their operation.
        writer.write(json.dumps(fields).encode() + b"\n")

    try:
        request = json.loads(await reader.readline())
        operation = await asyncio.to_thread(_operation, request["operation"])
        result = await operation(app, request["arguments"], lambda line: send(progress=line))
        async for piece in _output_of(result):
            send(output=base64.b64encode(piece).decode())
            with suppress(ConnectionError):
                await writer.drain()
        send(result=result)
    except (OperationError, StoreError) as error:
        send(error=str(error))
    except Exception as error:
        log.error("operation failed", **failure(error))
        send(error=f"the running bot failed with {type(error).__name__}; its log says where")
    finally:
        app.background.wake()
        writer.close()


async def _ask(folder: Path, name: str, arguments: Json, progress: Progress, output: Output, busy: FolderBusy) -> Json:
    try:
        with _short(folder / SOCKET_NAME) as address:
            reader, writer = await asyncio.open_unix_connection(address, limit=_LONGEST_LINE)
    except OSError:
        raise busy from None
    try:
        writer.write(json.dumps({"operation": name, "arguments": arguments}).encode() + b"\n")
        with suppress(ConnectionError):
            while line := await reader.readline():
                match json.loads(line):
                    case {"progress": text}:
                        progress(text)
                    case {"output": piece}:
                        output(base64.b64decode(piece))
                    case {"error": text}:
                        raise OperationError(text)
                    case {"result": dict(result)}:
                        return result
        raise OperationError("the running bot stopped before it had finished; run the command again")
    finally:
        writer.close()
