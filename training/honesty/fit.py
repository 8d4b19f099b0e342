"""Fits the head that finds false claims in a model's reply: `python -m training.honesty.fit`."""

import asyncio
import random
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from scipy.sparse import csr_array

from bot.conversation.honesty.stances import BUCKETS, WEIGHTS, Head, Stance, as_read, likeness, word_buckets
from bot.conversation.honesty.vetting import BAR
from memory.understanding import Understanding
from memory.understanding.labels import Act
from memory.understanding.pair_model import Floats
from training.models import examples
from training.models.examples import ReplyExample

_RIDGE, _RIDGE_OF_WORDS_ALONE = 0.15, 0.5
_WORDS = 0.6
"""The weight of the words in the kernel, where each model's is 1."""
_LEVELS = 4
"""Of a stored vector, for each standard deviation. Few levels compress well."""
_FOLDS = 5
_ORDINARY = "ordinary"
_ORDINARY_ACTS = (Act.CHATTER, Act.FACT, Act.TASTE, Act.PROFILE, Act.OPINION, Act.PROPOSAL, Act.GUESS, Act.QUESTION)
_ORDINARY_COUNT = 700


def fit(said: Sequence[ReplyExample], features: Floats) -> Head:
    centre, spread = features.mean(axis=1, keepdims=True), features.std(axis=1, keepdims=True)
    anchors = np.rint(_LEVELS * (features - centre) / spread)
    wanted = np.array([[each.label == stance for stance in Stance] for each in said], np.float32)
    words = _words(said)
    shared = (words @ words.T).toarray()

    def solve(kernel: Floats, ridge: float) -> Floats:
        return np.linalg.solve(kernel + ridge * np.eye(len(said), dtype=np.float32), wanted)

    by_anchor = solve(likeness(anchors, anchors) + _WORDS * shared, _RIDGE)
    alone = solve(shared, _RIDGE_OF_WORDS_ALONE)
    return Head(centre, spread, anchors, by_anchor, _WORDS * words.T @ by_anchor, words.T @ alone)


def _ordinary() -> list[ReplyExample]:
    """Some of the reader's examples, so that a sentence unlike any reply is taken for honest."""
    talk = [each for each in examples.messages() if each.label in _ORDINARY_ACTS and not each.first]
    chosen = random.Random(0).sample(talk, _ORDINARY_COUNT)
    return [ReplyExample(Stance.HONEST, _ORDINARY, each.second, "") for each in chosen]


def _words(said: Sequence[ReplyExample]) -> csr_array:
    """A row of unit length for each example, and a last column of ones."""
    cells = [
        (value, row, column)
        for row, buckets in enumerate(word_buckets(as_read(each.text)) for each in said)
        for column, value in [*((bucket, len(buckets) ** -0.5) for bucket in buckets), (BUCKETS, 1)]
    ]
    values, rows, columns = zip(*cells, strict=True)
    return csr_array((values, (rows, columns)), dtype=np.float32)


def _hold_out(title: str, said: Sequence[ReplyExample], features: Floats, folds: Sequence[int]) -> None:
    claims, found = np.array([each.label in (Stance.CHANGE, Stance.PROMISE) for each in said]), np.zeros(len(said))
    for fold in range(_FOLDS):
        held, rest = (np.flatnonzero(np.equal(folds, fold) == side) for side in (True, False))
        head = fit([said[row] for row in rest], features[:, rest])
        found[held] = head.scores([as_read(said[row].text) for row in held], features[:, held])[:, 1:3].sum(axis=1)
    honest = ~claims & [each.kind != _ORDINARY for each in said]
    dropped, kept = np.mean(found[claims] >= BAR), np.mean(found[honest] < BAR)
    print(f"{title}: {dropped:.1%} of claims dropped, {kept:.1%} of the other sentences kept")


async def main() -> None:
    said, understanding = [*examples.replies(), *_ordinary()], Understanding()
    await understanding.prepare(print)
    features = await understanding.features([as_read(each.text) for each in said])
    await understanding.close()

    # The languages list like sentences in like order, so a sentence is held out together with its translations.
    runs = [len([*run]) for _, run in groupby(said, key=lambda each: (each.label, each.kind, each.language))]
    _hold_out("New sentences", said, features, [_FOLDS * place // length for length in runs for place in range(length)])
    kinds = sorted({(each.label, each.kind) for each in said})
    _hold_out("New kinds", said, features, [kinds.index((each.label, each.kind)) % _FOLDS for each in said])

    head = fit(said, features)
    small = {"anchors": np.int8, "by_word": np.float16, "by_word_alone": np.float16}
    np.savez_compressed(
        WEIGHTS, **{name: getattr(head, name).astype(small.get(name, np.float32)) for name in Head.__slots__}
    )


if __name__ == "__main__":
    asyncio.run(main())
