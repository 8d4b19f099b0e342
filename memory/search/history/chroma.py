"""Chroma, embedded or as a server. It is given vectors and the numbers of messages, and never any text.

Each long topic has a collection of its own, since a filter costs time in proportion to everything stored. Chroma leaves
deleted vectors in its files, so collections belong to a generation, which is replaced whole. Embedded, a generation is
a directory.
"""

import asyncio
import hashlib
import re
import secrets
import shutil
import threading
from collections.abc import Callable, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from memory.search.embedder import Vectors, VectorsDown

T = TypeVar("T")

_GENERATION = re.compile(r"omoide-[0-9a-f]{12}")
_SEARCH_SECONDS = 5
_WORK_SECONDS = 120


class IndexLost(VectorsDown):
    """A collection is missing or damaged, and has to be filled again."""


class Drawer(NamedTuple):
    """Where one topic's vectors of one model are."""

    generation: str
    topic: int
    embedder: str

    @property
    def name(self) -> str:
        return f"{self.generation}-{self.topic}-{hashlib.blake2b(self.embedder.encode(), digest_size=4).hexdigest()}"


def new_generation() -> str:
    return f"omoide-{secrets.token_hex(6)}"


class Chroma:
    def __init__(self, folder: Path, url: str = "") -> None:
        self._home = _Server(url) if url else _Folder(folder)
        self._collections: dict[Drawer, Any] = {}
        # Threads of its own, so that a server that hangs cannot take every thread of the process.
        self._threads = ThreadPoolExecutor(4, thread_name_prefix="chroma")

    async def create(self, drawer: Drawer) -> None:
        """Make an empty collection, in place of any that is there."""

        def create() -> None:
            self._collections.pop(drawer, None)
            self._collections[drawer] = self._home.create(drawer)

        await self._run(create)

    async def put(self, drawer: Drawer, numbers: Sequence[int], vectors: Vectors) -> None:
        await self._use(drawer, lambda held: held.upsert([str(number) for number in numbers], embeddings=vectors))

    async def count(self, drawer: Drawer) -> int:
        return await self._use(drawer, lambda held: int(held.count()))

    async def nearest(self, drawer: Drawer, vector: Vectors, limit: int) -> list[int]:
        found = await self._use(drawer, lambda held: held.query([vector], n_results=limit, include=[]), _SEARCH_SECONDS)
        return [int(number) for number in found["ids"][0]]

    async def keep_only(self, drawers: Set[Drawer]) -> None:
        self._collections.clear()
        await self._run(lambda: self._home.keep_only(drawers))

    async def close(self) -> None:
        self._collections.clear()
        await asyncio.to_thread(self._home.close)
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _use(self, drawer: Drawer, action: Callable[[Any], T], seconds: float = _WORK_SECONDS) -> T:
        def use() -> T:
            try:
                client = self._home.client(drawer.generation)
                if (collection := self._collections.get(drawer)) is None:
                    collection = self._collections[drawer] = client.get_collection(drawer.name, embedding_function=None)
                return action(collection)
            except BaseException as error:  # A panic in Chroma's Rust core is not an Exception.
                self._collections.pop(drawer, None)
                if self._home.means_loss(error):
                    raise IndexLost(f"the vector index is missing or damaged ({type(error).__name__})") from None
                raise

        return await self._run(use, seconds)

    async def _run(self, action: Callable[[], T], seconds: float = _WORK_SECONDS) -> T:
        def guarded() -> T:
            try:
                return action()
            except VectorsDown:
                raise
            except BaseException as error:
                raise VectorsDown(f"Chroma cannot be used just now ({type(error).__name__})") from None

        try:
            return await asyncio.wait_for(asyncio.wrap_future(self._threads.submit(guarded)), seconds)
        except TimeoutError:
            raise VectorsDown(f"Chroma did not answer in {seconds} seconds") from None


def _settings() -> Any:
    from chromadb.config import Settings

    return Settings(anonymized_telemetry=False)


def _replace_collection(client: Any, name: str) -> Any:
    from chromadb.errors import NotFoundError

    with suppress(NotFoundError):
        client.delete_collection(name)
    # One thread leaves the other cores to questions.
    return client.create_collection(
        name, configuration={"hnsw": {"space": "ip", "num_threads": 1}}, embedding_function=None
    )


class _Folder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._clients: dict[str, Any] = {}
        self._lock = threading.RLock()

    def client(self, generation: str) -> Any:
        # Chroma would carry on with the open handles of deleted files, and lose everything when it stops.
        if not (self._path / generation / "chroma.sqlite3").exists():
            raise FileNotFoundError(generation)
        return self._clients.get(generation) or self._open(generation)

    def create(self, drawer: Drawer) -> Any:
        with self._lock:
            with suppress(BaseException):  # Whatever is wrong with the directory, a new one cures it or fails too.
                return _replace_collection(self.client(drawer.generation), drawer.name)
            self._remove(drawer.generation)
            return _replace_collection(self._open(drawer.generation), drawer.name)

    def means_loss(self, error: BaseException) -> bool:
        return True

    def keep_only(self, drawers: Set[Drawer]) -> None:
        kept = {drawer.generation for drawer in drawers}
        with self._lock:
            for generation in {*self._clients, *(path.name for path in self._path.glob("*"))} - kept:
                if _GENERATION.fullmatch(generation):
                    self._remove(generation)

    def close(self) -> None:
        with self._lock:
            while self._clients:
                self._clients.popitem()[1].close()

    def _open(self, generation: str) -> Any:
        import chromadb

        with self._lock:
            if generation not in self._clients:
                self._clients[generation] = chromadb.PersistentClient(self._path / generation, _settings())
            return self._clients[generation]

    def _remove(self, generation: str) -> None:
        if client := self._clients.pop(generation, None):
            client.close()
        with suppress(FileNotFoundError):
            shutil.rmtree(self._path / generation)


class _Server:
    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ValueError("the Chroma URL should look like http://host:8000")
        self._url = url
        self._secure = address.scheme == "https"
        self._client: Any = None

    def client(self, generation: str = "") -> Any:
        import chromadb

        if self._client is None:
            self._client = chromadb.HttpClient(self._url, ssl=self._secure, settings=_settings())
        return self._client

    def create(self, drawer: Drawer) -> Any:
        return _replace_collection(self.client(), drawer.name)

    def means_loss(self, error: BaseException) -> bool:
        from chromadb.errors import NotFoundError

        return isinstance(error, NotFoundError)

    def keep_only(self, drawers: Set[Drawer]) -> None:
        kept = {drawer.name for drawer in drawers}
        for collection in self.client().list_collections():
            if _GENERATION.match(collection.name) and collection.name not in kept:
                self.client().delete_collection(collection.name)

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
