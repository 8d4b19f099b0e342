"""A million memories, and a million messages in one group: the memory that it takes, and the time of a question.

`python -m benchmarks.million FOLDER` keeps its stores there, and times them again without filling.
"""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path
from uuid import uuid4

from benchmarks import filling, footprint
from benchmarks.long_history import History, Script
from benchmarks.player import PRESENT, Player, open_player
from benchmarks.report import HEADER, Figure
from benchmarks.stage import ASKER, GROUP, alternate, milliseconds, open_stage
from bot import logs
from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import Embedder

_GROUPS_VISITED = 600
"""Their shelves are then in the cache."""
_QUOTED = 30
"""A reply that holds this many of a line's first characters gives that line."""


async def measure(folder: Path, embedder: Embedder, *, tiny: bool = False) -> AsyncIterator[Figure]:
    small, large, stories = (4_000, 8_000, 1) if tiny else (100_000, 1_000_000, 8)
    script, stores = Script.read(stories), {size: folder / str(size) for size in (small, large)}
    if missing := [size for size, store in stores.items() if not store.exists()]:
        history = await script.embedded(embedder)
        for size in missing:
            await _fill(stores[size], embedder, history, size)

    answers = script.questions
    async with open_player(PRESENT, stores[small]) as short, open_player(PRESENT, stores[large]) as long:
        few, many = askers = [Asker(bot, answers) for bot in (short, long)]
        for asker in askers:
            await asker.begin()
        in_few, in_many = await alternate(list(answers), few.ask, many.ask)
        for percentile in 50, 99:
            took = milliseconds(in_few, percentile)
            what = f"A question answered from {small:,} messages of talk, p{percentile}"
            yield Figure(what, f"{len(answers)} questions; {few.summary()}", took, unit=" ms")
        for percentile in 50, 99:
            longer, shorter = milliseconds(in_many, percentile), milliseconds(in_few, percentile)
            what = f"The same with {large:,} in the group, against {small:,}, p{percentile}"
            yield Figure(what, f"{longer:.1f} ms; {many.summary()}", longer / shorter, 1.5)

        groups = [f"other{n}" for n in range(filling.GROUP_SIZE, large, filling.OTHER_GROUP_SIZE)[:_GROUPS_VISITED]]
        for group in groups:
            await long.tell("Who maintains the billing dashboard?", group)
        what = f"Resident memory with {large:,} memories and as many messages, Chroma's process included"
        peak = footprint.megabytes(long.process.pid, peak=True)
        yield Figure(what, f"Its peak over {len(groups) + 1} groups' questions", peak, 1000, unit=" MB")


class Asker:
    """Asks each question in a new thread, and keeps count of the right answers and the processor's time."""

    def __init__(self, bot: Player, answers: Mapping[str, Sequence[str]]) -> None:
        self._bot = bot
        self._answers = answers
        self._right: list[bool] = []
        self._cpu_before = 0.0

    async def begin(self) -> None:
        """A first question starts Chroma and loads the models."""
        await self._bot.play("join", group=GROUP, user=ASKER)
        await self._bot.tell("Where did we leave the spare keys?", thread=uuid4().hex)
        self._cpu_before = footprint.cpu_seconds(self._bot.process.pid)

    async def ask(self, question: str) -> float:
        began = time.perf_counter()
        said = await self._bot.play("say", user=ASKER, group=GROUP, thread=uuid4().hex, text=question)
        took = time.perf_counter() - began
        self._right.append(any(line[:_QUOTED] in (said["reply"] or "") for line in self._answers[question]))
        return took

    def summary(self) -> str:
        if not any(self._right):
            raise RuntimeError("no question was answered from the talk, so the times mean nothing")
        cpu = (footprint.cpu_seconds(self._bot.process.pid) - self._cpu_before) / len(self._right)
        return f"{sum(self._right) / len(self._right):.0%} answered from far back; {1000 * cpu:.0f} ms of CPU each"


async def _fill(store: Path, embedder: Embedder, history: History, size: int) -> None:
    """With as many memories as messages. The store gets its name once it is full."""
    draft = store.with_suffix(f".{uuid4().hex}")
    async with open_stage(draft, embedder) as stage:
        await filling.fill_group(stage)
        await filling.fill_others(stage, size)
        await history.fill(stage, size)
    draft.rename(store)


async def main(folder: Path) -> None:
    logs.configure("warning")
    embedder = make_embedder(EmbedderSettings())
    await embedder.prepare()
    try:
        print(HEADER)
        async for figure in measure(folder, embedder):
            print(figure, flush=True)
    finally:
        await embedder.close()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
