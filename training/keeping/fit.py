"""Fits the head that reads the clauses of a request to keep something: `python -m training.keeping.fit`."""

import asyncio
import random
import re
import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from bot.language.keeping.clauses import WEIGHTS, Roles, clause_spans
from memory.understanding.labels import LASTING, Act
from training import kernel
from training.models import examples
from training.models.examples import KindExample

_GAP = "…"
_FILLINGS, _HARD_FILLINGS = 4, 8
_FOLDS = 4
_BORROWED = {
    "fact": (1000, [Act.GUESS, Act.PRIVATE, *(act for act in LASTING if act is not Act.DECISION)]),
    "other": (500, [Act.QUESTION, Act.REQUEST, Act.FORGET, Act.ERASE, Act.LIST, Act.SEARCH, Act.CATCHUP, Act.UNDO]),
}
"""For a role, how many of the reader's examples are taken, and of which acts."""


def _borrowed(chance: random.Random) -> Iterator[KindExample]:
    """Those of the reader's examples that are one clause, so that the head has seen all sorts of subjects."""
    alone = [each for each in examples.messages() if not each.first and len(clause_spans(each.second)) == 1]
    for role, (count, acts) in _BORROWED.items():
        for each in chance.sample([each for each in alone if each.label in acts], count):
            yield KindExample(role, "borrowed", each.second[slice(*clause_spans(each.second)[0])], each.language)


def _composed(said: Sequence[KindExample], chance: random.Random) -> Iterator[tuple[KindExample, str]]:
    """Each example with the wording that it comes from. A frame is filled with several facts."""
    facts = [each for each in said if each.label == "fact" and each.kind != "fragment"]
    for each in said:
        if _GAP not in each.text:
            yield each, each.text
            continue
        own = [fact for fact in facts if fact.language == each.language]
        fillings = chance.sample(own, _FILLINGS)
        if each.kind == "reason":  # A fact that only says why is not the one to keep.
            yield from ((each._replace(text=each.text.replace(_GAP, fact.text)), each.text) for fact in fillings)
            continue
        if each.label == "keep":  # Words for the whole company, where they ask for nothing.
            fillings += chance.sample([fact for fact in own if fact.kind == "wide words"], _HARD_FILLINGS)
        for fact in fillings:
            yield each._replace(label=f"{each.label} fact", text=each.text.replace(_GAP, fact.text)), each.text
        yield each._replace(label="", text=_cut_badly(each.text, fillings[0].text)), each.text


def _cut_badly(frame: str, fact: str) -> str:
    """A fact with the nearest word of its frame still on it, which has no role."""
    before, _, after = frame.partition(_GAP)
    return fact + re.findall(r" \S+|\S", after)[0] if after else re.findall(r"\S+ |\S", before)[-1] + fact


async def main() -> None:
    chance = random.Random(0)
    said, wordings = zip(*_composed([*examples.clauses(), *_borrowed(chance)], chance), strict=True)
    texts = [each.text for each in said]
    wanted = np.array([[role in each.label.split() for role in Roles._fields] for each in said], np.float32)
    data = texts, await kernel.features_of(texts), wanted

    found = kernel.held_out(*data, [zlib.crc32(wording.encode()) % _FOLDS for wording in wordings]) >= 0.5
    for role, holds, taken in zip(Roles._fields, wanted.T == 1, found.T, strict=True):
        print(f"{role}: {taken[holds].mean():.1%} of new wordings found, {taken[~holds].mean():.1%} of the rest taken")
    kernel.save(kernel.fit(*data), WEIGHTS)


if __name__ == "__main__":
    asyncio.run(main())
