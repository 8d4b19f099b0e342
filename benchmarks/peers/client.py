"""Our end of the pipe to a peer."""

import asyncio
import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import PIPE
from typing import Any

import numpy as np

from memory.embedding.embedder import Vectors

ROOT = Path(__file__).parents[2]
PYTHON = ROOT / ".cache/peers/bin/python"
PEERS = ("mem0", "Chroma", "BM25")


class Peer:
    def __init__(self, process: asyncio.subprocess.Process, folder: Path) -> None:
        self._process = process
        self._folder = folder

    async def add(self, texts: Sequence[str], owners: Sequence[str], vectors: Vectors) -> None:
        np.save(file := self._folder / "vectors.npy", vectors)
        await self._ask(texts=texts, owners=owners, vectors=str(file))

    async def search(self, text: str, vector: Vectors | None, owner: str, count: int) -> tuple[list[int], float]:
        """The best rows, and the seconds that it took."""
        answer = await self._ask(
            text=text, vector=None if vector is None else vector.tolist(), owner=owner, count=count
        )
        return answer["rows"], answer["seconds"]

    async def _ask(self, **request: Any) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        if line := await self._process.stdout.readline():
            return json.loads(line)
        raise RuntimeError(f"the peer failed:\n{(self._folder / 'log').read_text()[-2000:]}")


@asynccontextmanager
async def open_peer(name: str, folder: Path, language: str = "en") -> AsyncIterator[Peer]:
    await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
    with (folder / "log").open("ab") as log:
        worker = ("-m", "benchmarks.peers.worker", name, folder, language)
        process = await asyncio.create_subprocess_exec(PYTHON, *worker, stdin=PIPE, stdout=PIPE, stderr=log, cwd=ROOT)
    try:
        yield Peer(process, folder)
    finally:
        await process.communicate(b"")
