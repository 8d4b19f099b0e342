"""How time grows with the store, beside the peers."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import filling, workload
from benchmarks.peers.client import PEERS, Peer, open_peer
from benchmarks.player import PRESENT, open_player
from benchmarks.report import Figure
from benchmarks.stage import ASKER, GROUP, PLATFORM, Stage, alternate, milliseconds, open_stage
from memory.embedding.embedder import Embedder
from memory.search.corpus import Query

Curves = dict[str, list[tuple[int, float]]]
"""For each system, its median search in milliseconds at each size."""

_RECALLED = 6


async def memories(
    folder: Path, embedder: Embedder, sizes: Sequence[int], asked: int, curves: Curves
) -> AsyncIterator[Figure]:
    """`sizes` are a small, a middling and a large one. The peers are not taken to the large one."""
    small, middling, large = sizes
    async with open_stage(folder / "small", embedder) as few, open_stage(folder / "growing", embedder) as many:
        for stage in (few, many):
            questions = (await filling.fill_group(stage))[:asked]
        await filling.fill_others(few, small)
        for size in sorted({filling.GROUP_SIZE, *sizes}):
            await filling.fill_others(many, size)
            for name, took in (
                await _search(many, folder / f"peers{size}", size, questions, peers=size < large)
            ).items():
                curves.setdefault(name, []).append((size, took))
        ours = dict(curves["Omoide"])[middling]
        for name in PEERS:
            theirs = dict(curves[name])[middling]
            what, measured = (
                f"Search among {middling:,} memories, faster than {name}",
                f"{ours:.2f} ms; {name} {theirs:,.2f} ms",
            )
            yield Figure(what, measured, theirs / ours, at_least=None if name == "BM25" else 10)

        in_many, in_few = map(milliseconds, await alternate(questions, many.ask, few.ask))
        what = f"A question with {large:,} memories stored, against {small:,}"
        yield Figure(what, f"{in_many:.1f} ms; {in_few:.1f} ms", in_many / in_few, 1.3)


async def _search(stage: Stage, folder: Path, size: int, questions: Sequence[str], *, peers: bool) -> dict[str, float]:
    core = stage.app.core
    person, group = await core.directory.person(PLATFORM, ASKER), await core.directory.group(PLATFORM, GROUP)
    vectors = dict(zip(questions, await core.embedder.embed(questions), strict=True))

    async def ours(question: str) -> float:
        began = time.perf_counter()
        view = await core.gate.group(person, group, spoke=True, to_change=False)
        await core.reading.recall(view, Query(question, vectors[question]), limit=_RECALLED)
        return time.perf_counter() - began

    async def theirs(peer: Peer, question: str) -> float:
        return (await peer.search(question, vectors[question], GROUP, _RECALLED))[1]

    async with AsyncExitStack() as stack:
        running = {name: await stack.enter_async_context(open_peer(name, folder / name)) for name in PEERS if peers}
        texts = [statement for statement, _ in itertools.islice(workload.facts(0), size if peers else 0)]
        owners = [
            GROUP if row < filling.GROUP_SIZE else f"other{row // filling.OTHER_GROUP_SIZE}"
            for row in range(len(texts))
        ]
        real = await core.embedder.embed(texts[: filling.GROUP_SIZE])
        stored = np.concatenate([real, workload.synthetic_vectors(len(texts) - len(real), 0)])
        await asyncio.gather(*(peer.add(texts, owners, stored) for peer in running.values()))
        times = await alternate(questions, ours, *(partial(theirs, peer) for peer in running.values()))
    return dict(zip(["Omoide", *running], map(milliseconds, times), strict=True))


async def warm_start(folder: Path, embedder: Embedder, starts: int) -> Figure:
    """From a new process to its first answer, with one group's memories stored and the files in the page cache."""
    our_folder, their_folder = folder / "omoide", folder / "mem0"
    async with open_stage(our_folder, embedder) as stage, open_peer("mem0", their_folder) as peer:
        question = (await filling.fill_group(stage))[0]
        texts = [statement for statement, _ in itertools.islice(workload.facts(0), filling.GROUP_SIZE)]
        await peer.add(texts, [GROUP] * len(texts), workload.synthetic_vectors(len(texts), 0))

    async def ours(question: str) -> float:
        began = time.perf_counter()
        async with open_player(PRESENT, our_folder) as bot:
            await bot.tell(question)
            return time.perf_counter() - began

    async def theirs(question: str) -> float:
        began = time.perf_counter()
        async with open_peer("mem0", their_folder) as peer:
            await peer.search(question, None, GROUP, _RECALLED)
            return time.perf_counter() - began

    us, them = map(milliseconds, await alternate([question] * starts, ours, theirs, warm_up=1))
    return Figure(
        "A warm start to the first reply, against mem0", f"{us / 1000:.1f} s; mem0 {them / 1000:.1f} s", us / them, 1
    )
