"""Runs a model off the event loop, with two queues, so that a question never waits behind a backlog."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from memory.embedding.embedder import VectorsDown

_BATCH_TOKENS = 256
"""Larger batches are hardly faster, and keep a core busy for longer after a question has come in."""
_SORTED_TOGETHER = 128
_URGENT_THREADS = 2

_Item = TypeVar("_Item")
_Tokens = TypeVar("_Tokens", bound=Sized)
_Result = TypeVar("_Result")


class ModelLanes:
    def __init__(self) -> None:
        self._urgent = ThreadPoolExecutor(_URGENT_THREADS, "model-urgent")
        self._urgent_steps: set[asyncio.Future[None]] = set()
        self._background = ThreadPoolExecutor(1, "model-background")
        self._background_turn = asyncio.Lock()
        self._closed = False

    async def map(
        self,
        items: Sequence[_Item],
        tokenize: Callable[[_Item], _Tokens],
        run: Callable[[list[_Tokens]], Iterable[_Result]],
        *,
        urgent: bool,
    ) -> list[_Result]:
        """What is urgent is shared out among the lane's threads."""
        results: dict[int, _Result] = {}

        async def work_through(rows: range) -> None:
            batches, left = _batches(items, rows, tokenize), set(rows)

            def step() -> None:
                batch = next(batches)
                results.update(zip(batch, run(list(batch.values())), strict=True))
                left.difference_update(batch)

            while left:  # Callers take turns batch by batch, so a long job holds up no other.
                await (self._run(self._urgent, step) if urgent else self._run_when_idle(step))

        shares = _URGENT_THREADS if urgent else 1
        await asyncio.gather(*(work_through(range(first, len(items), shares)) for first in range(shares)))
        return [results[row] for row in range(len(items))]

    async def close(self) -> None:
        """Stop after the batches under way. Whoever needs more gets `VectorsDown`."""
        self._closed = True
        for lane in self._urgent, self._background:
            await asyncio.to_thread(lane.shutdown)

    async def _run_when_idle(self, step: Callable[[], None]) -> None:
        async with self._background_turn:
            if self._urgent_steps:
                await asyncio.wait(self._urgent_steps)
            await self._run(self._background, step)

    async def _run(self, lane: ThreadPoolExecutor, step: Callable[[], None]) -> None:
        if self._closed:
            raise VectorsDown("the model is closed")
        running = asyncio.wrap_future(lane.submit(step))
        if lane is self._urgent:
            self._urgent_steps.add(running)
            running.add_done_callback(self._urgent_steps.discard)
        try:
            await running
        except Exception as error:  # Only its type is told: its message might quote the text.
            raise VectorsDown(f"the model failed ({type(error).__name__})") from None


def _batches(items: Sequence[_Item], rows: range, tokenize: Callable[[_Item], _Tokens]) -> Iterator[dict[int, _Tokens]]:
    """Tokens by row, with texts of like length together so that little is spent on padding."""
    for start in range(0, len(rows), _SORTED_TOGETHER):
        tokenized = [(row, tokenize(items[row])) for row in rows[start : start + _SORTED_TOGETHER]]
        batch: dict[int, _Tokens] = {}
        for row, tokens in sorted(tokenized, key=lambda pair: len(pair[1])):
            if batch and (len(batch) + 1) * len(tokens) > _BATCH_TOKENS:
                yield batch
                batch = {}
            batch[row] = tokens
        yield batch
