"""Runs the models off the event loop, with two queues, so that a question never waits behind a backlog."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from memory.embedding.embedder import VectorsDown

_BATCH_TOKENS = 96
"""Larger batches are hardly faster, and keep a core busy for longer after a question has come in."""
_SORTED_TOGETHER = 128
_BATCHES_AT_ONCE = 2

_Item = TypeVar("_Item")
_Tokens = TypeVar("_Tokens", bound=Sized)
_Result = TypeVar("_Result")

# All the models of a process share the lanes, as they share its cores.
_urgent = ThreadPoolExecutor(_BATCHES_AT_ONCE, "model-urgent")
_background = ThreadPoolExecutor(_BATCHES_AT_ONCE, "model-background")
_urgent_steps: set[Future[None]] = set()


class ModelLanes:
    def __init__(self) -> None:
        self._steps: set[Future[None]] = set()
        self._closed = False

    async def map(
        self,
        items: Sequence[_Item],
        tokenize: Callable[[_Item], _Tokens],
        run: Callable[[list[_Tokens]], Iterable[_Result]],
        *,
        urgent: bool,
    ) -> list[_Result]:
        results: dict[int, _Result] = {}

        async def work_through(rows: range) -> None:
            batches, left = _batches(items, rows, tokenize), set(rows)

            def step() -> None:
                batch = next(batches)
                results.update(zip(batch, run(list(batch.values())), strict=True))
                left.difference_update(batch)

            while left:  # Callers take turns batch by batch, so a long job holds up no other.
                await self._run(step, urgent)

        shares = (range(first, len(items), _BATCHES_AT_ONCE) for first in range(_BATCHES_AT_ONCE))
        await asyncio.gather(*map(work_through, shares))
        return [results[row] for row in range(len(items))]

    async def close(self) -> None:
        """Stop after the batches under way. Whoever needs more gets `VectorsDown`."""
        self._closed = True
        await asyncio.to_thread(wait, self._steps.copy())

    async def _run(self, step: Callable[[], None], urgent: bool) -> None:
        if self._closed:
            raise VectorsDown("the model is closed")
        running = _urgent.submit(step) if urgent else _background.submit(_after_urgent_work, step)
        for steps in (self._steps, _urgent_steps) if urgent else (self._steps,):
            steps.add(running)
            running.add_done_callback(steps.discard)
        try:
            await asyncio.wrap_future(running)
        except Exception as error:  # Only its type is told: its message might quote the text.
            raise VectorsDown(f"the model failed ({type(error).__name__})") from None


def _after_urgent_work(step: Callable[[], None]) -> None:
    wait(_urgent_steps.copy())
    step()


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
