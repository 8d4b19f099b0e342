"""The present code against the last release, each in a process of its own and on a store that it wrote itself."""

import itertools
import time
from collections.abc import AsyncIterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import player, workload
from benchmarks.player import PRESENT, RELEASE, Player, open_player
from benchmarks.report import Figure
from benchmarks.stage import ASKER, GROUP, PLATFORM, alternate, milliseconds

_ROUNDS = 5
"""Talk is taken in by turns, so that a slow moment of the machine falls on both."""


async def measure(folder: Path, *, memories: int, asked: int, talk: int, starts: int) -> AsyncIterator[Figure]:
    stores = {PRESENT: folder / "present", RELEASE: folder / "release"}
    questions = questions_on(memories)
    for program in stores:  # Each fetches its models, if it has none yet.
        await _start(program, folder / f"first-{stores[program].name}", questions[0])

    ours, theirs = [await import_facts(*each, memories) for each in stores.items()]
    yield _against(f"Importing {memories:,} memories", ours, theirs, "s", at_most=0.2)

    times = await alternate([questions[0]] * starts, *(partial(_start, *each) for each in stores.items()), warm_up=1)
    ours, theirs = (milliseconds(each) / 1000 for each in times)
    yield _against("A warm start to the first reply", ours, theirs, "s", at_most=0.6)

    async with open_player(PRESENT, stores[PRESENT]) as new, open_player(RELEASE, stores[RELEASE]) as old:
        for each in new, old:
            await each.play("join", group=GROUP, user=ASKER)
            await each.play("settle")
        ours, theirs = map(milliseconds, await alternate(questions[:asked], new.tell, old.tell))
        yield _against(f"A question answered from one of {memories:,} memories, p50", ours, theirs, "ms", at_most=1.25)

        ours, theirs = [await each.tell("/memory tidy") for each in (new, old)]
        yield _against(f"`tidy` on {memories:,} memories", ours, theirs, "s", at_most=0.2)

        said = workload.talk(1)
        rounds = [list(itertools.islice(said, talk // _ROUNDS)) for _ in range(_ROUNDS)]
        took = [[await _take_in(each, texts) for each in (new, old)] for texts in rounds]
        ours, theirs = (talk / sum(column) for column in zip(*took, strict=True))
        yield _against("Taking in group talk: stored, embedded, learned from", ours, theirs, "a second", at_least=2)


async def import_facts(program: Path, store: Path, count: int) -> float:
    """Returns the seconds that it took."""
    notes = _write(store.with_name("notes.txt"), [text for text, _ in itertools.islice(workload.facts(0), count)])
    return await player.run(
        program, "import", notes, "--platform", PLATFORM, "--group", GROUP, "--keep-both", "--data", store
    )


def questions_on(facts: int) -> list[str]:
    return [question for _, question in itertools.islice(workload.facts(0), facts)]


def _against(what: str, ours: float, theirs: float, unit: str, **target: float) -> Figure:
    measured = f"{ours:.1f} {unit}; the release {theirs:.1f}"
    return Figure(what, measured, ours / theirs, target.get("at_most"), target.get("at_least"))


def _write(file: Path, lines: Sequence[str]) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join(lines), encoding="utf-8")
    return file


async def _start(program: Path, store: Path, question: str) -> float:
    began = time.perf_counter()
    async with open_player(program, store) as started:
        await started.tell(question)
        return time.perf_counter() - began


async def _take_in(bot: Player, texts: Sequence[str]) -> float:
    began = time.perf_counter()
    for number, text in enumerate(texts):
        await bot.play(
            "say", user=f"talker{number % 7}", group=GROUP, thread=f"talk{number % 8}", text=text, addressed=False
        )
    await bot.play("settle")
    return time.perf_counter() - began
