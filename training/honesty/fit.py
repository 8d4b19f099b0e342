"""Fits the head that finds false claims in a model's reply: `python -m training.honesty.fit`."""

import asyncio
import random
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from bot.conversation.honesty.stances import WEIGHTS, Stance, as_read
from bot.conversation.honesty.vetting import BAR
from memory.understanding.chances import Floats
from memory.understanding.labels import Act
from training import kernel
from training.models import examples
from training.models.examples import KindExample

_FOLDS = 5
_ORDINARY = "ordinary"
_ORDINARY_ACTS = (Act.CHATTER, Act.FACT, Act.TASTE, Act.PROFILE, Act.OPINION, Act.PROPOSAL, Act.GUESS, Act.QUESTION)
_ORDINARY_COUNT = 700


def _ordinary() -> list[KindExample]:
    """Some of the reader's examples, so that a sentence unlike any reply is taken for honest."""
    talk = [each for each in examples.messages() if each.label in _ORDINARY_ACTS and not each.first]
    chosen = random.Random(0).sample(talk, _ORDINARY_COUNT)
    return [KindExample(Stance.HONEST, _ORDINARY, each.second, "") for each in chosen]


def _report(title: str, said: Sequence[KindExample], scores: Floats) -> None:
    claims, found = (
        np.array([each.label in (Stance.CHANGE, Stance.PROMISE) for each in said]),
        scores[:, 1:3].sum(axis=1),
    )
    honest = ~claims & [each.kind != _ORDINARY for each in said]
    dropped, kept = np.mean(found[claims] >= BAR), np.mean(found[honest] < BAR)
    print(f"{title}: {dropped:.1%} of claims dropped, {kept:.1%} of the other sentences kept")


async def main() -> None:
    said = [*examples.replies(), *_ordinary()]
    texts = [as_read(each.text) for each in said]
    wanted = np.array([[each.label == stance for stance in Stance] for each in said], np.float32)
    data = texts, await kernel.features_of(texts), wanted

    # The languages list like sentences in like order, so a sentence is held out together with its translations.
    runs = [len([*run]) for _, run in groupby(said, key=lambda each: (each.label, each.kind, each.language))]
    by_place = [_FOLDS * place // length for length in runs for place in range(length)]
    _report("New sentences", said, kernel.held_out(*data, by_place))
    kinds = sorted({(each.label, each.kind) for each in said})
    _report("New kinds", said, kernel.held_out(*data, [kinds.index((each.label, each.kind)) % _FOLDS for each in said]))
    kernel.save(kernel.fit(*data), WEIGHTS)


if __name__ == "__main__":
    asyncio.run(main())
