"""Chroma, embedded or as a server. It is given vectors and the positions of messages, and never any text.

Each long room has a collection of its own, since a filter costs time in proportion to everything stored. Chroma leaves
deleted vectors in its files, so collections belong to a generation, which is replaced whole.
"""

import asyncio
import hashlib
import pickle
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from memory.embedding.embedder import Vectors, VectorsDown

_PROGRAM = Path(__file__).with_name("chroma_process.py")
_SEARCH_SECONDS = 10
_HUNG_SECONDS = 120


class IndexLost(VectorsDown):
    """A collection is missing or damaged, and has to be filled again."""


class CollectionId(NamedTuple):
    """Where one room's vectors of one model are."""

    generation: str
    room: int
    embedder: str

    @property
    def name(self) -> str:
        return f"{self.generation}.{self.room}.{hashlib.blake2b(self.embedder.encode(), digest_size=4).hexdigest()}"


def new_generation() -> str:
    return f"omoide-{secrets.token_hex(6)}"


class Chroma:
    """Requests go one at a time to a child process, which starts on first use and again if it dies."""

    def __init__(self, folder: Path, url: str = "") -> None:
        address = urlsplit(url)
        if url and (address.scheme not in ("http", "https") or not address.hostname):
            raise ValueError("the Chroma URL should look like http://host:8000")
        self._folder = folder
        self._url = url
        self._child: subprocess.Popen[bytes] | None = None
        self._busy_since: float | None = None
        self._closed = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="chroma")

    async def create(self, drawer: CollectionId, dimensions: int) -> None:
        """Make an empty collection, in place of any that is there."""
        await self._ask("create", drawer.name, dimensions)

    async def check(self, drawer: CollectionId) -> None:
        """Raise `IndexLost` unless the collection is there. It is not loaded."""
        await self._ask("check", drawer.name)

    async def put(self, drawer: CollectionId, positions: list[int], vectors: Vectors) -> None:
        await self._ask("put", drawer.name, positions, vectors)

    async def nearest(self, drawer: CollectionId, vector: Vectors, limit: int) -> list[int]:
        """The positions of the nearest vectors."""
        waited = time.monotonic() - (self._busy_since or time.monotonic())
        try:
            async with asyncio.timeout(_SEARCH_SECONDS - waited):  # Only the first question waits for one that hangs.
                return list(await self._ask("nearest", drawer.name, vector, limit))
        except TimeoutError:
            raise VectorsDown(f"Chroma has not answered for {_SEARCH_SECONDS} seconds") from None

    async def keep_only(self, drawers: Set[CollectionId]) -> None:
        """The child is then ended, since Chroma does not give back the memory of the collections that it drops."""
        if self._url or self._folder.exists():
            await self._ask("keep_only", {drawer.name for drawer in drawers})
            if not self._closed:
                await asyncio.wrap_future(self._thread.submit(self._stop))

    async def close(self) -> None:
        """A request under way is given a moment to finish, since a write cut short would cost a rebuild."""
        if self._closed:
            return
        self._closed = True
        stopping = asyncio.wrap_future(self._thread.submit(self._stop))
        await asyncio.wait([stopping], timeout=_SEARCH_SECONDS)
        self._kill()
        await stopping
        self._thread.shutdown()

    async def _ask(self, request: str, *arguments: Any) -> Any:
        if self._closed:
            raise VectorsDown("the vector index is closed")
        outcome, value = await asyncio.wrap_future(self._thread.submit(self._exchange, request, arguments))
        if outcome == "lost":
            raise IndexLost(f"Chroma's index is missing or damaged ({value})")
        if outcome == "failed":
            raise VectorsDown(f"Chroma cannot be used just now ({value})")
        return value

    def _exchange(self, request: str, arguments: tuple[Any, ...]) -> Any:
        watchdog = threading.Timer(_HUNG_SECONDS, self._kill)
        watchdog.start()
        self._busy_since = time.monotonic()
        try:
            child = self._child if self._child and self._child.poll() is None else self._start()
            assert child.stdout
            _send(child, (request, arguments))
            return pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._stop()
            return "failed" if self._url else "lost", "its process ended"
        finally:
            self._busy_since = None
            watchdog.cancel()

    def _start(self) -> "subprocess.Popen[bytes]":
        self._stop()
        pipe = subprocess.PIPE
        # In a session of its own, Ctrl-C does not reach it halfway through a write.
        self._child = subprocess.Popen(
            [sys.executable, "-P", _PROGRAM], stdin=pipe, stdout=pipe, start_new_session=True
        )
        _send(self._child, (self._folder, self._url))
        return self._child

    def _kill(self) -> None:
        if child := self._child:
            child.kill()

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:
                child.kill()


def _send(child: "subprocess.Popen[bytes]", message: object) -> None:
    assert child.stdin
    child.stdin.write(pickle.dumps(message))
    child.stdin.flush()
