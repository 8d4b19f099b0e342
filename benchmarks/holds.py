"""How long the event loop is held while the longest messages come in, against the time of a short question."""

import argparse
import asyncio
import itertools
import random
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path

from benchmarks import filling, workload
from benchmarks.report import HEADER, Figure
from benchmarks.stage import ASKER, GROUP, Stage, alternate, milliseconds, open_stage
from bot import logs
from bot.cli import collect_garbage_less_often
from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import Embedder

Clock = Callable[[], float]

_TICK_SECONDS = 0.001
_LINES = {
    "English prose": "{name} said that the {subject} moves to room {n} on Friday, but I think we should wait. ",
    "French prose": "{name} a dit que la réunion {n} était déplacée à vendredi, mais je préfère attendre l’équipe. ",
    "Chinese prose": "{name}说第{n}次评审改到周五下午了，不过我觉得我们应该先等测试结果。",
    "Japanese prose": "{name}さんは第{n}回の会議が金曜日に変わったと言っていましたが、私は結果を待つべきだと思います。",
    "a log": "2026-03-14T09:26:53.{n}Z WARN [{name}] GET /api/v2/items/{n}?token=none took {n} ms from 10.0.3.7\n",
    "a stack trace": '  File "/srv/app/{name}/views.py", line {n}, in handle\n    return self.{name}(request, key={n})\n',
    "a table": "| {subject} | {name} | {n} | 2026-03-14 | open |\n",
    "one long token": "{name}{n}",
}
_WAYS = {"overheard": "", "asked about": "What do you make of this? ", "to remember": "remember: "}


async def measure(
    folder: Path, embedder: Embedder, characters: int, asked: int, clock: Clock = time.perf_counter
) -> AsyncIterator[Figure]:
    """One figure for each way in which a message comes. Each message is followed by its background work and a question."""
    async with open_stage(folder, embedder) as stage:
        await stage.app.prepare()
        questions = (await filling.fill_group(stage, 100))[:asked]
        for way, text in itertools.product(_WAYS, _texts(200).values()):  # What is loaded on first use is not counted.
            await _take_in(stage, way, text, questions[0])
        [times] = await alternate(questions, stage.ask)
        short = milliseconds(times)
        for way in _WAYS:
            holds = {
                kind: 1000 * await _longest_hold(asyncio.create_task(_take_in(stage, way, text, questions[0])), clock)
                for kind, text in _texts(characters - len(_WAYS[way])).items()
            }
            worst = max(holds, key=holds.__getitem__)
            what = f"The event loop's longest hold, with {characters:,} characters {way}"
            yield Figure(
                what, f"{holds[worst]:.0f} ms, for {worst}; a short question {short:.0f} ms", holds[worst] / short, 2
            )


def _texts(characters: int) -> dict[str, str]:
    def lines(template: str) -> Iterator[str]:
        chance = random.Random(characters)
        for name in workload.full_names(characters // 6):
            subject, n = chance.choice(workload.SUBJECTS), chance.randrange(1_000)
            yield template.format(name=name.split()[0], subject=subject, n=n)

    return {kind: "".join(lines(template))[:characters] for kind, template in _LINES.items()}


async def _take_in(stage: Stage, way: str, text: str, question: str) -> None:
    await stage.say(ASKER, _WAYS[way] + text, GROUP, addressed=bool(_WAYS[way]))
    await stage.app.worker.lanes.idle()
    await stage.app.background.settle(timed=False)
    await stage.ask(question)


async def _longest_hold(work: asyncio.Task[None], clock: Clock) -> float:
    longest = 0.0
    while not work.done():
        began = clock()
        await asyncio.sleep(_TICK_SECONDS)
        longest = max(longest, clock() - began)
    work.result()
    return longest


async def run(characters: int, clock: Clock) -> None:
    embedder = make_embedder(EmbedderSettings())
    try:
        with tempfile.TemporaryDirectory() as folder:
            print(HEADER)
            async for figure in measure(Path(folder), embedder, characters, 30, clock):
                print(figure, flush=True)
    finally:
        await embedder.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.holds", description=__doc__)
    parser.add_argument("--characters", type=int, default=16_000, help="the length of each message")
    parser.add_argument("--cpu", action="store_true", help="count only the loop's processor time, for a busy machine")
    options = parser.parse_args()
    logs.configure("warning")
    collect_garbage_less_often()
    asyncio.run(run(options.characters, time.thread_time if options.cpu else time.perf_counter))
