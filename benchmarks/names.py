"""The cost of telling who is named, against the size of the group."""

import argparse
import asyncio
import tempfile
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks import filling, workload
from benchmarks.report import HEADER, Figure
from benchmarks.stage import ASKER, GROUP, PLATFORM, alternate, milliseconds, open_stage
from bot import logs
from memory.access import View
from memory.core import Core
from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import Embedder


async def measure(folder: Path, embedder: Embedder, sizes: Sequence[int], asked: int) -> Figure:
    """Both groups are asked about members of the smaller one, by full name and by mention."""
    few, many = sizes
    names = workload.full_names(many)
    async with AsyncExitStack() as stack:
        contenders = []
        for size in sizes:
            stage = await stack.enter_async_context(open_stage(folder / str(size), embedder))
            await filling.add_members(stage, names[:size])
            core = stage.app.core
            asker, group = await core.directory.person(PLATFORM, ASKER), await core.directory.group(PLATFORM, GROUP)
            contenders.append(partial(_resolve, core, await core.gate.group(asker, group)))
        questions = [f"Did {names[n % few]} give <@member{(n + 1) % few}> the key to my desk?" for n in range(asked)]
        small, large = map(milliseconds, await alternate(questions, *contenders))
    what = f"Resolving a question's names among {many:,} members, against {few:,}"
    return Figure(what, f"{large:.2f} ms; {small:.2f} ms", large / small, 1.5)


async def _resolve(core: Core, view: View, question: str) -> float:
    began = time.perf_counter()
    found = await core.members.named(view, question)
    took = time.perf_counter() - began
    if len([naming for naming in found if naming.person]) != 3:
        raise RuntimeError("the names were not resolved")
    return took


async def run(sizes: Sequence[int], asked: int) -> None:
    embedder = make_embedder(EmbedderSettings())
    try:
        with tempfile.TemporaryDirectory() as folder:
            print(HEADER, await measure(Path(folder), embedder, sizes, asked), sep="\n")
    finally:
        await embedder.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.names", description=__doc__)
    parser.add_argument("--members", nargs=2, type=int, default=[30, 3_000], help="the two sizes, the smaller first")
    parser.add_argument("--asked", type=int, default=400, help="how often to ask")
    options = parser.parse_args()
    logs.configure("warning")
    asyncio.run(run(options.members, options.asked))
