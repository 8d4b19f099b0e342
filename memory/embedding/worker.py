"""Runs the model off the event loop, with two queues, so that a question never waits behind a backlog."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from memory.embedding.embedder import Vectors, VectorsDown
from memory.embedding.encoder import Encoder

_BATCH_TOKENS = 256
"""Larger batches are hardly faster, and keep a core busy for longer after a question has come in."""
_SORTED_TOGETHER = 128

_Result = TypeVar("_Result")


class Worker:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._urgent = ThreadPoolExecutor(1, "embedder-urgent")
        self._background = ThreadPoolExecutor(1, "embedder-background")
        self._background_turn = asyncio.Lock()
        self._closed = False

    async def embed(self, texts: Sequence[str], *, urgent: bool) -> Vectors:
        vectors = np.empty((len(texts), self._encoder.dimensions), np.float32)
        batches = self._batches(texts)

        def step() -> int:
            batch = next(batches)
            vectors[list(batch)] = self._encoder.encode(list(batch.values()))
            return len(batch)

        done = 0
        while done < len(texts):  # Callers take turns batch by batch, so a long job holds up no other.
            done += await (self._run(self._urgent, step) if urgent else self._run_when_idle(step))
        return vectors

    async def close(self) -> None:
        """Stop after the batches under way. Whoever needs more gets `VectorsDown`."""
        self._closed = True
        for lane in self._urgent, self._background:
            await asyncio.to_thread(lane.shutdown)

    async def _run_when_idle(self, step: Callable[[], int]) -> int:
        async with self._background_turn:
            await self._run(self._urgent, lambda: None)  # Comes back once the urgent work ahead of it is done.
            return await self._run(self._background, step)

    async def _run(self, lane: ThreadPoolExecutor, step: Callable[[], _Result]) -> _Result:
        if self._closed:
            raise VectorsDown("the embedder is closed")
        try:
            return await asyncio.wrap_future(lane.submit(step))
        except Exception as error:  # Only its type is told: its message might quote the text.
            raise VectorsDown(f"the search model failed ({type(error).__name__})") from None

    def _batches(self, texts: Sequence[str]) -> Iterator[dict[int, list[int]]]:
        """Tokens by row, with texts of like length together so that little is spent on padding."""
        for start in range(0, len(texts), _SORTED_TOGETHER):
            rows = enumerate(map(self._encoder.tokenize, texts[start : start + _SORTED_TOGETHER]), start)
            batch: dict[int, list[int]] = {}
            for row, tokens in sorted(rows, key=lambda pair: len(pair[1])):
                if batch and (len(batch) + 1) * len(tokens) > _BATCH_TOKENS:
                    yield batch
                    batch = {}
                batch[row] = tokens
            yield batch
