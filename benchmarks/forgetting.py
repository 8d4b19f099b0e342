"""The time to forget or erase a memory or talk, against the length of the group's history, in each language."""

import argparse
import asyncio
import itertools
import re
import tempfile
import time
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks import filling, workload
from benchmarks.phrases import LANGUAGES
from benchmarks.report import HEADER, Figure
from benchmarks.stage import ASKER, GROUP, Stage, alternate, milliseconds, open_stage
from bot import logs
from bot.cli import collect_garbage_less_often
from bot.pipeline.process import Queued
from bot.turn import Outcome, Response
from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import Embedder

_THREAD = 20
_OUTCOMES = {"forget": Outcome.FORGOTTEN, "erase": Outcome.ERASED}
_OTHER_GROUP, _OTHER_ASKER = "neighbours", "ben"


async def measure(
    folder: Path, embedder: Embedder, sizes: Sequence[int], rounds: int, languages: Iterable[str] = LANGUAGES
) -> AsyncIterator[Figure]:
    """`sizes` are a small and a large one. Each statement is about something that the history often speaks of."""
    for language in languages:
        async for figure in _measure_in(language, folder / language, embedder, sizes, rounds):
            yield figure


async def _measure_in(
    language: str, folder: Path, embedder: Embedder, sizes: Sequence[int], rounds: int
) -> AsyncIterator[Figure]:
    (few, many), phrases = sizes, LANGUAGES[language]
    statements = (statement for statement, _ in workload.facts(1, phrases))
    async with AsyncExitStack() as stack:
        stages = [await stack.enter_async_context(open_stage(folder / str(size), embedder)) for size in sizes]
        for stage, size in zip(stages, sizes, strict=True):
            await filling.fill_topic(stage, "talk", size, size // _THREAD, phrases)
            await stage.ask("/memory set learning off")  # Or the talk would become a memory.
            await stage.join(_OTHER_GROUP, _OTHER_ASKER)
        trials = {
            f"{verb.title()} {what}": partial(trial, verb)
            for what, trial in (("a memory", _take_memory), ("talk", _take_talk))
            for verb in _OUTCOMES
        } | {"Another group's question during an erasure": _ask_meanwhile}
        for what, trial in trials.items():
            some, contenders = list(itertools.islice(statements, rounds)), (partial(trial, stage) for stage in stages)
            short, long = map(milliseconds, await alternate(some, *contenders, warm_up=0))
            yield Figure(
                f"{what}, at {many:,} messages in {language} against {few:,}",
                f"{long:.0f} ms; {short:.0f} ms",
                long / short,
                1.5,
            )


async def _take_memory(verb: str, stage: Stage, statement: str) -> float:
    return await _time(stage, f"/memory {verb} {await _remember(stage, statement)}", _OUTCOMES[verb])


async def _take_talk(verb: str, stage: Stage, statement: str) -> float:
    """Finding it and asking, and then taking it."""
    await _overhear(stage, statement)
    return await _time(stage, f"/memory {verb} {statement}", Outcome.AMBIGUOUS) + await _time(
        stage, "yes", _OUTCOMES[verb]
    )


async def _ask_meanwhile(stage: Stage, statement: str) -> float:
    erasing = _time(stage, f"/memory erase {await _remember(stage, statement)}", Outcome.ERASED)
    asking = _time(stage, "Who maintains the printer?", Outcome.ANSWERED, _OTHER_ASKER, _OTHER_GROUP)
    return (await asyncio.gather(erasing, asking))[1]


async def _overhear(stage: Stage, statement: str) -> None:
    await stage.say(ASKER, statement, GROUP, "talk", addressed=False)
    await stage.app.worker.lanes.idle()
    await stage.app.core.upkeep.embed()


async def _remember(stage: Stage, statement: str) -> str:
    """Have it said and saved, and return the memory's id."""
    await _overhear(stage, statement)
    await stage.ask(f"/memory remember {statement}")
    return str(re.findall(r"#\w+", stage.last_reply)[0])


async def _time(stage: Stage, text: str, expected: Outcome, user: str = ASKER, group: str = GROUP) -> float:
    ended = asyncio.Queue[tuple[Outcome, float]]()

    def observe(event: Queued, response: Response) -> None:
        if event.chat.id == group:
            ended.put_nowait((response.outcome, time.perf_counter()))

    stage.app.worker.observers.append(observe)
    began = time.perf_counter()
    await stage.say(user, text, group)
    outcome, at = await ended.get()
    stage.app.worker.observers.remove(observe)
    if outcome is not expected:
        raise RuntimeError(f"{text!r} was {outcome.value}, so its time means nothing")
    return at - began


async def run(sizes: Sequence[int], rounds: int, languages: Iterable[str]) -> None:
    embedder = make_embedder(EmbedderSettings())
    try:
        with tempfile.TemporaryDirectory() as folder:
            print(HEADER)
            async for figure in measure(Path(folder), embedder, sizes, rounds, languages):
                print(figure, flush=True)
    finally:
        await embedder.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.forgetting", description=__doc__)
    parser.add_argument(
        "--messages", nargs=2, type=int, default=[1_000, 10_000], help="the two sizes, the smaller first"
    )
    parser.add_argument("--rounds", type=int, default=15, help="how often to time each")
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES, help="those of the talk")
    options = parser.parse_args()
    logs.configure("warning")
    collect_garbage_less_often()
    asyncio.run(run(options.messages, options.rounds, options.languages))
