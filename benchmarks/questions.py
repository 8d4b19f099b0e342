"""A question from event to reply, with no model: against the floor, among many members, and under a backlog."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from benchmarks import filling, workload
from benchmarks.report import Figure
from benchmarks.stage import GROUP, Stage, alternate, milliseconds, open_floor, open_stage
from memory.embedding.embedder import Embedder

_EARLIER_MESSAGES = 300
_BETWEEN_QUESTIONS = 0.03


async def measure(folder: Path, embedder: Embedder, *, asked: int, members: int, backlog: int) -> AsyncIterator[Figure]:
    async with open_stage(folder, embedder) as stage, open_floor(folder, embedder) as floor:
        # The other questions are about members, and are measured below.
        questions = [question for question in await filling.fill_group(stage) if not question.startswith("Who")]
        await _talk(stage, _take(workload.talk(1), _EARLIER_MESSAGES))
        await stage.app.background.settle()

        ours, least = await alternate(questions[:asked], stage.ask, floor)
        if "#" not in stage.last_reply:
            raise RuntimeError("the question recalled no memory, so its time means nothing")
        idle, low = milliseconds(ours), milliseconds(least)
        yield Figure("A question among 1,000 memories, p50", f"{idle:.1f} ms; the floor {low:.1f} ms", idle / low, 2)
        yield Figure("The same, p99", f"{milliseconds(ours, 99):.1f} ms", milliseconds(ours, 99) / low, 4)

        await stage.app.background.settle()
        yield await _intake(stage, embedder, backlog)
        busy = milliseconds(await _under_a_backlog(stage, questions, backlog), 99)
        yield Figure("A question while a backlog is worked off, p99", f"{busy:.1f} ms", busy / idle, 5)

        about_members = itertools.cycle(await filling.fill_members(stage, members))
        who, plain = await alternate(questions[: asked // 4], lambda _: stage.ask(next(about_members)), stage.ask)
        measured = f"{milliseconds(who):.1f} ms; a plain question {milliseconds(plain):.1f} ms"
        yield Figure(
            f'"Who should I ask" among {members:,} members', measured, milliseconds(who) / milliseconds(plain), 10
        )


async def _intake(stage: Stage, embedder: Embedder, count: int) -> Figure:
    texts = _take(workload.talk(2), count)
    began = time.perf_counter()
    await embedder.embed(texts, urgent=False)
    alone = count / (time.perf_counter() - began)

    began = time.perf_counter()
    talking = asyncio.create_task(_talk(stage, texts, threads=8))
    while not talking.done():
        await stage.app.background.settle(timed=False)
        await asyncio.sleep(0.01)
    await stage.app.background.settle(timed=False)
    rate = count / (time.perf_counter() - began)
    measured = f"{rate:.0f} a second; the embedder alone {alone:.0f}"
    return Figure("Taking in group talk: stored, embedded, learned from", measured, rate / alone, at_least=0.7)


async def _under_a_backlog(stage: Stage, questions: list[str], count: int) -> list[float]:
    await _talk(stage, _take(workload.talk(3), count), threads=8)
    working, times = asyncio.create_task(stage.app.background.settle(timed=False)), []
    for question in questions:
        times.append(await stage.ask(question))
        await asyncio.sleep(_BETWEEN_QUESTIONS)
        if working.done():
            break
    await working
    return times


async def _talk(stage: Stage, texts: list[str], threads: int = 0) -> None:
    for number, text in enumerate(texts):
        await stage.say(
            f"talker{number % 7}", text, GROUP, f"talk{number % threads}" if threads else "", addressed=False
        )
    await stage.app.worker.lanes.idle()


def _take(items: Iterator[str], count: int) -> list[str]:
    return list(itertools.islice(items, count))
