"""Runs the benchmarks, and prints the figures of docs/performance.md."""

import argparse
import asyncio
import json
import subprocess
import tempfile
from pathlib import Path

from benchmarks import forgetting, holds, locomo, million, names, questions, release, sizes, stories, story_file
from benchmarks.peers.client import PYTHON, ROOT
from benchmarks.report import HEADER
from bot import logs
from bot.cli import collect_garbage_less_often
from memory.embedding import EmbedderSettings, make_embedder

_PARTS = ("release", "questions", "memories", "start", "million", "names", "forgetting", "holds", "stories", "locomo")


async def run(folder: Path, options: argparse.Namespace) -> sizes.Curves:
    tiny, parts = options.tiny, options.only or _PARTS
    asked, curves = 12 if tiny else 400, sizes.Curves()
    embedder = make_embedder(EmbedderSettings())
    await embedder.prepare()
    try:
        print(HEADER)
        if "release" in parts:
            memories, talk, starts = (20, 20, 1) if tiny else (1_000, 1_000, 7)
            async for figure in release.measure(
                folder / "release", memories=memories, asked=asked // 2, talk=talk, starts=starts
            ):
                print(figure, flush=True)
        if "questions" in parts:
            members, backlog = (50, 60) if tiny else (5_000, 3_000)
            async for figure in questions.measure(
                folder / "questions", embedder, asked=asked, members=members, backlog=backlog
            ):
                print(figure, flush=True)
        if "memories" in parts:
            stored = (1_000, 1_000, 2_000) if tiny else (10_000, 100_000, 1_000_000)
            async for figure in sizes.memories(folder / "memories", embedder, stored, asked, curves):
                print(figure, flush=True)
        if "start" in parts:
            print(await sizes.warm_start(folder / "start", embedder, 1 if tiny else 7), flush=True)
        if "million" in parts:
            async for figure in million.measure(folder / "million", embedder, tiny=tiny):
                print(figure, flush=True)
        if "names" in parts:
            print(await names.measure(folder / "names", embedder, (5, 50) if tiny else (30, 3_000), asked), flush=True)
        if "forgetting" in parts:
            history, rounds = ((40, 80), 1) if tiny else ((1_000, 10_000), 15)
            async for figure in forgetting.measure(folder / "forgetting", embedder, history, rounds):
                print(figure, flush=True)
        if "holds" in parts:
            async for figure in holds.measure(folder / "holds", embedder, 300 if tiny else 16_000, asked):
                print(figure, flush=True)
        if "stories" in parts:
            print("" if options.stories else "\nWith no --stories, a tiny made-up one: these figures mean nothing.\n")
            told = story_file.load(options.stories or story_file.MADE_UP)
            async for line in stories.measure(folder / "stories", embedder, told):
                print(line, flush=True)
        if "locomo" in parts:
            print()
            async for line in locomo.measure(
                folder / "locomo", embedder, locomo.made_up() if tiny else locomo.load(options.locomo)
            ):
                print(line, flush=True)
    finally:
        await embedder.close()
    return curves


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="only to see that it works: the figures mean nothing")
    parser.add_argument("--only", nargs="+", choices=_PARTS)
    parser.add_argument("--locomo", type=Path, metavar="FILE", help="locomo10.json, which is otherwise downloaded")
    parser.add_argument("--stories", type=Path, metavar="PATH", help="a team's story, or a folder of them")
    options = parser.parse_args()
    logs.configure("warning")
    collect_garbage_less_often()  # As `omoide` does.
    with tempfile.TemporaryDirectory(dir=ROOT / ".cache") as folder:  # On a real disk, which /tmp may not be.
        if curves := asyncio.run(run(Path(folder), options)):
            picture = Path(folder, "plot.png") if options.tiny else ROOT / "docs/performance.png"
            subprocess.run(
                [PYTHON, "-m", "benchmarks.peers.plot", picture],
                input=json.dumps(curves),
                text=True,
                cwd=ROOT,
                check=True,
            )


if __name__ == "__main__":
    main()
