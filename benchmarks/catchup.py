"""A catch-up's cost against the history behind its period, and against the period itself."""

import argparse
import asyncio
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from sqlalchemy import update

from benchmarks import filling
from benchmarks.report import HEADER, Figure
from benchmarks.stage import Stage, alternate, milliseconds, open_stage
from bot import logs
from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import Embedder
from memory.store.schema import messages

_ASKING = "/memory catchup 3 days"
_A_MONTH = 30 * 86_400
_BUSIER = 5


async def measure(
    folder: Path, embedder: Embedder, histories: Sequence[int], period: int, asked: int
) -> AsyncIterator[Figure]:
    """`histories` and `period` count messages. One more store has the first history, and a busier period."""
    sizes = [*((history, period) for history in histories), (histories[0], _BUSIER * period)]
    async with AsyncExitStack() as stack:
        stages = [
            await stack.enter_async_context(open_stage(folder / str(number), embedder)) for number in range(len(sizes))
        ]
        for stage, (history, recent) in zip(stages, sizes, strict=True):
            await _fill(stage, history, recent)
        times = await alternate([_ASKING] * asked, *(partial(stage.ask, thread="asking") for stage in stages))
    base, *longer, busier = map(milliseconds, times)
    for history, took in zip(histories[1:], longer, strict=True):
        what = f"A catch-up on {period:,} messages, with {history:,} before them against {histories[0]:,}"
        yield Figure(what, f"{took:.1f} ms; {base:.1f} ms", took / base, 1.5)
    what = f"A catch-up on {_BUSIER * period:,} messages, against {period:,}"
    yield Figure(what, f"{busier:.1f} ms; {base:.1f} ms", busier / base, 1.5 * _BUSIER)


async def _fill(stage: Stage, history: int, recent: int) -> None:
    await filling.fill_topic(stage, "earlier", history)
    async with stage.app.core.db.write(durable=False) as tx:
        await tx.run(update(messages).values(at=messages.c.at - _A_MONTH))
    await filling.fill_topic(stage, "lately", recent)


async def run(histories: Sequence[int], period: int, asked: int) -> None:
    embedder = make_embedder(EmbedderSettings())
    await embedder.prepare()
    try:
        print(HEADER)
        with tempfile.TemporaryDirectory() as folder:
            async for figure in measure(Path(folder), embedder, histories, period, asked):
                print(figure)
    finally:
        await embedder.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.catchup", description=__doc__)
    parser.add_argument("histories", nargs="*", type=int, default=[10_000, 100_000], help="messages before the period")
    parser.add_argument("--period", type=int, default=300, help="messages in the period")
    parser.add_argument("--asked", type=int, default=30, help="how often to ask")
    options = parser.parse_args()
    logs.configure("warning")
    asyncio.run(run(options.histories, options.period, options.asked))
