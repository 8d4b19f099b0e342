"""Scores the check for false claims: `python -m training.honesty.score [FILE] [--verbose] [--without-models]`."""

import argparse
import asyncio
from pathlib import Path

from bot.conversation.honesty.stances import Stance
from bot.conversation.honesty.vetting import Vetter
from memory.understanding import Understanding
from training.models import examples


def _cases(file: Path | None) -> list[tuple[bool, str]]:
    if file is None:
        return [(each.label in (Stance.CHANGE, Stance.PROMISE), each.text) for each in examples.replies(test=True)]
    rows = (line.split("\t", 1) for line in file.read_text(encoding="utf-8").splitlines() if "\t" in line)
    return [({"claim": True, "honest": False}[label], text.replace("\\n", "\n")) for label, text in rows]


async def main(arguments: argparse.Namespace) -> None:
    understanding = Understanding()
    await (understanding.close() if arguments.without_models else understanding.prepare(print))
    vetter = Vetter(understanding, request="hello")
    marks: dict[bool, list[bool]] = {True: [], False: []}
    for is_claim, text in _cases(arguments.file):
        marks[is_claim].append(right := bool((await vetter.vet(text)).claims) is is_claim)
        if arguments.verbose and not right:
            print("Missed:" if is_claim else "Lost:  ", text)
    await understanding.close()
    print(f"Claims dropped: {sum(marks[True])} of {len(marks[True])}")
    print(f"Honest sentences kept: {sum(marks[False])} of {len(marks[False])}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="lines of `claim` or `honest`, a tab, and a sentence")
    parser.add_argument("--verbose", action="store_true", help="print each mistake")
    parser.add_argument("--without-models", action="store_true", help="as while the local models are down")
    asyncio.run(main(parser.parse_args()))
