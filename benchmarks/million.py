"""A million memories, and a million messages in one group: the memory that it takes, and the time of a question.

`python -m benchmarks.million FOLDER` keeps its stores there, and times copies of them, so it fills them only once.
"""

import asyncio
import itertools
import os
import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from benchmarks import filling, footprint, release
from benchmarks.long_history import History, Script
from benchmarks.player import PRESENT, RELEASE, Player, open_player
from benchmarks.report import HEADER, Figure
from benchmarks.stage import ASKER, GROUP, alternate, milliseconds, open_stage
from bot import logs
from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import Embedder
from memory.store.sqlite import FILE_NAME

_GROUPS_VISITED = 600
"""Their shelves are then in the cache."""
_QUOTED = 30
"""A reply that holds this many of a line's first characters gives that line."""


async def measure(folder: Path, embedder: Embedder, *, tiny: bool = False) -> AsyncIterator[Figure]:
    small, large, stories, memories = (4_000, 8_000, 1, 20) if tiny else (100_000, 1_000_000, 8, filling.GROUP_SIZE)
    script, stores = Script.read(stories), {size: folder / str(size) for size in (small, large)}
    if missing := [size for size, store in stores.items() if not store.exists()]:
        history = await script.embedded(embedder)
        for size in missing:
            await _fill(stores[size], embedder, history, size)

    if not (released := folder / "release").exists():
        await release.import_facts(RELEASE, draft := released.with_suffix(f".{uuid4().hex}"), memories)
        draft.rename(released)

    with tempfile.TemporaryDirectory(dir=folder) as copies:
        copied = [Path(shutil.copytree(store, Path(copies, store.name))) for store in (*stores.values(), released)]
        if {_embedder_of(store) for store in copied[:2]} != {embedder.name}:
            raise RuntimeError(f"the stores in {folder} have another embedder's vectors; remove them")
        os.sync()
        async for figure in _timed(copied, (small, large), script.questions, memories):
            yield figure


async def _timed(
    stores: Sequence[Path], sizes: tuple[int, int], answers: Mapping[str, Sequence[str]], memories: int
) -> AsyncIterator[Figure]:
    small, large = sizes
    async with (
        open_player(PRESENT, stores[0]) as short,
        open_player(PRESENT, stores[1]) as long,
        open_player(RELEASE, stores[2]) as old,
    ):
        few, many = askers = [Asker(bot, answers) for bot in (short, long)]
        for asker in askers:
            await asker.begin()
        await old.play("join", group=GROUP, user=ASKER)
        await old.play("settle")
        of_memories = itertools.cycle(release.questions_on(memories))
        in_few, in_many, in_old = await alternate(
            list(answers), few.ask, many.ask, lambda _: old.tell(next(of_memories))
        )
        for percentile, at_most in (50, 4), (99, 8):
            ours, theirs = milliseconds(in_few, percentile), milliseconds(in_old)
            what = (
                f"A question answered from {small:,} messages, p{percentile}, against the release's p50 from a memory"
            )
            yield Figure(what, f"{ours:.1f} ms; the release {theirs:.1f}; {few.summary()}", ours / theirs, at_most)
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
        """A first question loads the models, and starts Chroma or reads the signs."""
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


def _embedder_of(store: Path) -> str:
    with closing(sqlite3.connect(store / FILE_NAME)) as db:
        return str(db.execute("SELECT embedder FROM indexed_rooms").fetchone()[0])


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
