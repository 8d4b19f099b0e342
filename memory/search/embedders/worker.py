"""The thread that runs the model, one small batch at a time, urgent work first."""

import asyncio
import itertools
import queue
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from memory.search.embedder import Vectors, VectorsDown
from memory.search.embedders.encoder import Encoder

_BATCH_TOKENS = 64
"""A question waits for at most one batch, and larger batches are hardly faster."""
_SORTED_TOGETHER = 64
_STOP, _URGENT, _BACKGROUND = range(3)


@dataclass(order=True)
class _Job:
    priority: int
    turn: int
    steps: Generator[None, None, Vectors] = field(compare=False)
    result: asyncio.Future[Vectors] = field(compare=False)


class Worker:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._jobs: queue.PriorityQueue[_Job] = queue.PriorityQueue()
        self._turns = itertools.count()
        self._thread = threading.Thread(target=self._work, name="embedder", daemon=True)
        self._thread.start()

    async def embed(self, texts: Sequence[str], *, urgent: bool) -> Vectors:
        return await self._submit(_URGENT if urgent else _BACKGROUND, texts)

    async def close(self) -> None:
        """Stop after the batch under way. Whoever is still waiting gets `VectorsDown`."""
        self._submit(_STOP, ())
        await asyncio.to_thread(self._thread.join)
        while not self._jobs.empty():
            _settle(self._jobs.get().result, VectorsDown("the embedder is closed"))

    def _submit(self, priority: int, texts: Sequence[str]) -> asyncio.Future[Vectors]:
        job = _Job(priority, next(self._turns), self._steps(list(texts)), asyncio.get_running_loop().create_future())
        self._jobs.put(job)
        return job.result

    def _work(self) -> None:
        while (job := self._jobs.get()).priority != _STOP:
            if job.result.cancelled():
                continue
            try:
                next(job.steps)
            except StopIteration as finished:
                _deliver(job, finished.value)
            except Exception as error:  # Only its type is told: its message might quote the text.
                _deliver(job, VectorsDown(f"the search model failed ({type(error).__name__})"))
            else:
                job.turn = next(self._turns)  # Jobs of one priority take turns, so a long one holds up no other.
                self._jobs.put(job)

    def _steps(self, texts: list[str]) -> Generator[None, None, Vectors]:
        """Embed `texts`, pausing between batches."""
        vectors = np.empty((len(texts), self._encoder.dimensions), np.float32)
        for number, batch in enumerate(self._batches(texts)):
            if number:
                yield
            vectors[list(batch)] = self._encoder.encode(list(batch.values()))
        return vectors

    def _batches(self, texts: list[str]) -> Iterator[dict[int, list[int]]]:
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


def _deliver(job: _Job, outcome: Vectors | VectorsDown) -> None:
    with suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
        job.result.get_loop().call_soon_threadsafe(_settle, job.result, outcome)


def _settle(result: asyncio.Future[Vectors], outcome: Vectors | VectorsDown) -> None:
    if result.done():
        return
    if isinstance(outcome, VectorsDown):
        result.set_exception(outcome)
    else:
        result.set_result(outcome)
