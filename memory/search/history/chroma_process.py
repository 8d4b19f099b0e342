"""The program that talks to Chroma. `chroma.py` starts it, and it ends when its input does.

Chroma holds the interpreter's lock for as long as it indexes, keeps its index in memory, and may crash on a damaged
file, so it has a process of its own. This imports nothing of the project's, so as to start quickly.
"""

import os
import pickle
import shutil
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import chromadb
import numpy as np
from chromadb.api.shared_system_client import SharedSystemClient
from chromadb.config import Settings
from chromadb.errors import NotFoundError
from numpy.typing import NDArray

_OURS = "omoide-"
_FIRST_SLOTS = 100
"""The room that Chroma gives a new collection."""
_VISITED = 1024
"""How widely a search looks. With the default, it misses one in eight of the nearest answers among 100,000."""
_GRAPH = {"space": "ip", "num_threads": 1, "sync_threshold": _FIRST_SLOTS, "ef_search": _VISITED}


def _generation(name: str) -> str:
    return name.partition(".")[0]


def _replace(client: Any, name: str) -> None:
    with suppress(NotFoundError):
        client.delete_collection(name)
    client.create_collection(name, configuration={"hnsw": _GRAPH}, embedding_function=None)


class Folder:
    """Embedded, with a directory for each generation."""

    loss: type[BaseException] = BaseException

    def __init__(self, path: Path) -> None:
        self._path = path
        self._clients: dict[str, Any] = {}

    def client(self, name: str) -> Any:
        # Chroma would carry on with the open handles of deleted files, and lose everything when it stops.
        if not (self._path / _generation(name) / "chroma.sqlite3").exists():
            raise FileNotFoundError
        return self._open(_generation(name))

    def create(self, name: str) -> None:
        try:
            _replace(self.client(name), name)
        except BaseException:  # Whatever is wrong with the directory, a new one cures it or fails too.
            self._remove(_generation(name))
            _replace(self._open(_generation(name)), name)

    def keep_only(self, names: Collection[str]) -> None:
        present = {*self._clients, *(path.name for path in self._path.glob(f"{_OURS}*"))}
        for generation in present - set(map(_generation, names)):
            self._remove(generation)

    def _open(self, generation: str) -> Any:
        if generation not in self._clients:
            path, settings = str(self._path / generation), Settings(anonymized_telemetry=False)
            # Chroma keeps what it once failed to start, and would hand it out again for the repaired directory.
            SharedSystemClient._identifier_to_system.pop(path, None)
            self._clients[generation] = chromadb.PersistentClient(path, settings)
        return self._clients[generation]

    def _remove(self, generation: str) -> None:
        if client := self._clients.pop(generation, None):
            client.close()
        with suppress(FileNotFoundError):
            shutil.rmtree(self._path / generation)


class Server:
    loss: type[BaseException] = NotFoundError

    def __init__(self, url: str) -> None:
        self._url = url
        self._client: Any = None

    def client(self, name: str = "") -> Any:
        if self._client is None:
            settings = Settings(anonymized_telemetry=False)
            self._client = chromadb.HttpClient(self._url, ssl=self._url.startswith("https:"), settings=settings)
        return self._client

    def create(self, name: str) -> None:
        _replace(self.client(), name)

    def keep_only(self, names: Collection[str]) -> None:
        for collection in self.client().list_collections():
            if collection.name.startswith(_OURS) and collection.name not in names:
                self.client().delete_collection(collection.name)


class Collections:
    """Its public methods are the requests that the process takes."""

    def __init__(self, home: Folder | Server) -> None:
        self._home = home
        self._sound: dict[str, Any] = {}

    def create(self, name: str, dimensions: int) -> None:
        """Fill the first slots with noise, under ids that are no message's.

        Chroma's files begin as a copy of memory that it never cleared, which may have held erased vectors.
        """
        self._sound.pop(name, None)
        self._home.create(name)
        noise = np.random.default_rng(0).normal(0, dimensions**-0.5, (_FIRST_SLOTS, dimensions))
        self._get(name).add([str(-slot) for slot in range(_FIRST_SLOTS)], embeddings=noise)

    def check(self, name: str) -> None:
        self._get(name)

    def put(self, name: str, numbers: list[int], vectors: NDArray[np.float32]) -> None:
        self._use(name).upsert(list(map(str, numbers)), embeddings=vectors)

    def nearest(self, name: str, vector: NDArray[np.float32], limit: int) -> list[int]:
        [ids] = self._use(name).query([vector], n_results=limit, include=[])["ids"]
        return [number for number in map(int, ids) if number > 0]

    def keep_only(self, names: Collection[str]) -> None:
        self._sound.clear()
        self._home.keep_only(names)

    def answer(self, request: str, arguments: tuple[Any, ...]) -> tuple[str, Any]:
        try:
            return "done", getattr(self, request)(*arguments)
        except BaseException as error:  # A panic in Chroma's Rust core is not an Exception.
            self._sound.clear()
            return "lost" if isinstance(error, self._home.loss) else "failed", type(error).__name__

    def _get(self, name: str) -> Any:
        return self._home.client(name).get_collection(name, embedding_function=None)

    def _use(self, name: str) -> Any:
        """Where the files of a graph are gone, Chroma starts an empty one without a word. The noise shows that up."""
        self._home.client(name)
        if name not in self._sound:
            collection = self._get(name)
            if not len(collection.get("0", include=["embeddings"])["embeddings"]):
                raise NotFoundError
            self._sound[name] = collection
        return self._sound[name]


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever Chroma prints must not be taken for an answer.
    with suppress(EOFError, BrokenPipeError):
        folder, url = pickle.load(sys.stdin.buffer)
        collections = Collections(Server(url) if url else Folder(folder))
        while True:
            pickle.dump(collections.answer(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    main()
