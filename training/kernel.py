"""Fits a `Head` on the frozen models' vectors."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from memory.understanding import Understanding
from memory.understanding.chances import Floats
from memory.understanding.head import BUCKETS, Head, likeness, word_buckets

_ROOT = Path(__file__).parents[1]
_RIDGE, _RIDGE_OF_WORDS_ALONE = 0.15, 0.5
_WORDS = 0.6
"""The weight of the words in the kernel, where each model's is 1."""
_LEVELS = 4
"""Of a stored vector, for each standard deviation. Few levels compress well."""


async def features_of(texts: Sequence[str]) -> Floats:
    """The texts' vectors. They are cached in `.cache/` for as long as the models stay the same."""
    adapters = b"".join(file.read_bytes() for file in sorted(_ROOT.glob("memory/embedding/adapters/*.npz")))
    file = _ROOT / ".cache" / f"features-{hashlib.sha256(adapters).hexdigest()[:12]}.npz"
    known: dict[str, Floats] = {}
    if file.exists():
        with np.load(file) as stored:
            known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
    if new := sorted(set(texts) - known.keys()):
        understanding = Understanding()
        await understanding.prepare(print)
        known.update(zip(new, (await understanding.features(new)).swapaxes(0, 1), strict=True))
        await understanding.close()
        file.parent.mkdir(exist_ok=True)
        np.savez(file, texts=list(known), vectors=list(known.values()))
    return np.stack([known[text] for text in texts], axis=1)


def fit(texts: Sequence[str], features: Floats, wanted: Floats) -> Head:
    """`wanted` has a row for each text, with a 1 for each label that holds."""
    centre, spread = features.mean(axis=1, keepdims=True), features.std(axis=1, keepdims=True)
    anchors = np.rint(_LEVELS * (features - centre) / spread)
    words = _words(texts)
    shared = (words @ words.T).toarray()

    def solve(kernel: Floats, ridge: float) -> Floats:
        return np.linalg.solve(kernel + ridge * np.eye(len(texts), dtype=np.float32), wanted)

    by_anchor = solve(likeness(anchors, anchors) + _WORDS * shared, _RIDGE)
    alone = solve(shared, _RIDGE_OF_WORDS_ALONE)
    return Head(centre, spread, anchors, by_anchor, _WORDS * words.T @ by_anchor, words.T @ alone)


def held_out(texts: Sequence[str], features: Floats, wanted: Floats, folds: Sequence[int]) -> Floats:
    """Each text's scores from a head that saw nothing of its fold."""
    scores = np.zeros_like(wanted)
    for fold in set(folds):
        held, rest = (np.flatnonzero(np.equal(folds, fold) == side) for side in (True, False))
        head = fit([texts[row] for row in rest], features[:, rest], wanted[rest])
        scores[held] = head.scores([texts[row] for row in held], features[:, held])
    return scores


def save(head: Head, file: Path) -> None:
    small = {"anchors": np.int8, "by_word": np.float16, "by_word_alone": np.float16}
    np.savez_compressed(
        file, **{name: getattr(head, name).astype(small.get(name, np.float32)) for name in Head.__slots__}
    )


def _words(texts: Sequence[str]) -> csr_array:
    """A row of unit length for each text, and a last column of ones."""
    cells = [
        (value, row, column)
        for row, buckets in enumerate(map(word_buckets, texts))
        for column, value in [*((bucket, len(buckets) ** -0.5) for bucket in buckets), (BUCKETS, 1)]
    ]
    values, rows, columns = zip(*cells, strict=True)
    return csr_array((values, (rows, columns)), dtype=np.float32)
