"""How time and memory grow with the store, beside the peers."""

import asyncio
import itertools
import json
import re
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE
from uuid import uuid4

import numpy as np

from benchmarks import filling, workload
from benchmarks.peers.client import PEERS, Peer, open_peer
from benchmarks.report import Figure
from benchmarks.stage import ASKER, GROUP, PLATFORM, Stage, alternate, milliseconds, open_stage
from memory.embedding.embedder import Embedder
from memory.search.corpus import Query

Curves = dict[str, list[tuple[int, float]]]
"""For each system, its median search in milliseconds at each size."""

_OMOIDE = Path(sys.executable).with_name("omoide")
_RECALLED = 6
_THREAD = 20
_GROUPS_VISITED = 600
"""Enough to fill the cache of shelves."""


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

    others = range(filling.GROUP_SIZE, large, filling.OTHER_GROUP_SIZE)
    groups = [GROUP, *(f"other{first}" for first in others[:_GROUPS_VISITED])]
    _, megabytes = await _run_alone(folder / "growing", groups, questions[0])
    yield Figure(
        f"Resident memory at {large:,} memories",
        f"Its peak over {len(groups)} groups' questions",
        megabytes,
        900,
        unit=" MB",
    )


async def messages(folder: Path, embedder: Embedder, sizes: Sequence[int], asked: int) -> Figure:
    """`sizes` are a small and a large one. Each question is asked in a new thread."""
    async with open_stage(folder / "small", embedder) as few, open_stage(folder / "large", embedder) as many:
        for stage, size in zip((few, many), sizes, strict=True):
            await filling.fill_topic(stage, "talk", size, size // _THREAD)
        questions = [question for _, question in itertools.islice(workload.facts(0), asked)]
        asking = (partial(_in_a_new_thread, stage) for stage in (few, many))
        short, long = map(milliseconds, await alternate(questions, *asking))
    what = f"A question over {sizes[1]:,} messages in {sizes[1] // _THREAD:,} threads, against {sizes[0]:,}"
    return Figure(what, f"{long:.1f} ms; {short:.1f} ms", long / short, 1.5)


async def _in_a_new_thread(stage: Stage, question: str) -> float:
    return await stage.ask(question, uuid4().hex)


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
        times = await alternate(questions[:30], ours, *(partial(theirs, peer) for peer in running.values()))
    return dict(zip(["Omoide", *running], map(milliseconds, times), strict=True))


async def warm_start(folder: Path, embedder: Embedder, starts: int) -> Figure:
    """From a new process to its first answer, with one group's memories stored and the files in the page cache."""
    our_folder, their_folder = folder / "omoide", folder / "mem0"
    async with open_stage(our_folder, embedder) as stage, open_peer("mem0", their_folder) as peer:
        question = (await filling.fill_group(stage))[0]
        texts = [statement for statement, _ in itertools.islice(workload.facts(0), filling.GROUP_SIZE)]
        await peer.add(texts, [GROUP] * len(texts), workload.synthetic_vectors(len(texts), 0))

    async def ours(question: str) -> float:
        return (await _run_alone(our_folder, [GROUP], question))[0]

    async def theirs(question: str) -> float:
        began = time.perf_counter()
        async with open_peer("mem0", their_folder) as peer:
            await peer.search(question, None, GROUP, _RECALLED)
            return time.perf_counter() - began

    us, them = map(milliseconds, await alternate([question] * starts, ours, theirs, warm_up=1))
    return Figure(
        "A warm start to the first reply, against mem0", f"{us / 1000:.1f} s; mem0 {them / 1000:.1f} s", us / them, 1
    )


async def _run_alone(folder: Path, groups: Sequence[str], question: str) -> tuple[float, float]:
    """Ask in each group, through a process of its own. Returns the seconds that it all took, and the peak in megabytes."""
    began = time.perf_counter()
    process = await asyncio.create_subprocess_exec(
        _OMOIDE, "replay", "--data", folder, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, limit=1 << 22
    )
    assert process.stdin
    assert process.stdout
    for group in groups:
        line = {"do": "say", "platform": PLATFORM, "user": ASKER, "group": group, "thread": "alone", "text": question}
        process.stdin.write(json.dumps(line).encode() + b"\n")
        if json.loads(await process.stdout.readline())["outcome"] != "answered":
            raise RuntimeError("the question was not answered")
    took = time.perf_counter() - began
    status = await asyncio.to_thread(Path(f"/proc/{process.pid}/status").read_text)
    await process.communicate(b"")
    return took, int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
