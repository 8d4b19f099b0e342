"""The reader or the judge, loaded: a graph, and the heads that read its output. Everything here blocks."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memory.embedding.adapters import HEAD, ModelAdapter
from memory.embedding.files import PIECES, WORDS, graph_name
from memory.embedding.pieces import pieces_in
from memory.embedding.session import Session
from memory.understanding.chances import Floats, softmax
from memory.understanding.judgement import Judgement, Label, Marked
from memory.understanding.pairs import Pair, Side

_WIDTH = 384


@cache
def _words_in(folder: Path) -> NDArray[np.int8]:
    """The reader and the judge share one mapping, or its pages would count twice as resident."""
    return np.memmap(folder / WORDS, np.int8, "r").reshape(-1, _WIDTH)


class PairModel:
    def __init__(self, adapter: ModelAdapter, folder: Path, threads: int) -> None:
        self._session = Session(folder / graph_name(adapter), threads, _words_in(folder))
        self._tokenizer = pieces_in(folder / PIECES)
        self._heads = adapter.load(HEAD)

    def tokenize(self, texts: tuple[str, str]) -> Pair:
        return Pair.of(*texts, self._tokenizer)

    def judge(self, labels: type[Label], pairs: Sequence[Pair]) -> Iterator[Judgement[Label]]:
        for pair, hidden in self._run(pairs):
            first, second = pair.sides
            one, other = (_mean(hidden, side) for side in pair.sides)
            summary = np.concatenate([hidden[0], one, other, abs(one - other), one * other, [np.float32(1)]])
            chances = softmax(summary @ self._heads[HEAD + labels.__name__])
            ends = hidden @ self._heads[f"{HEAD}spans"]
            yield Judgement(
                dict(zip(labels, chances.tolist(), strict=True)),
                _marked(first, ends[:, :2]),
                _marked(second, ends[:, 2:]),
            )

    def pool(self, pairs: Sequence[Pair]) -> Iterator[Floats]:
        """The mean output over each pair's second text."""
        return (_mean(hidden, pair.sides[1]) for pair, hidden in self._run(pairs))

    def _run(self, pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Floats]]:
        outputs = self._session.run([pair.ids for pair in pairs], [pair.marks for pair in pairs])
        return zip(pairs, outputs, strict=True)


_shared = cache(PairModel)
_loading = threading.Lock()


def load(adapter: ModelAdapter, folder: Path, threads: int) -> PairModel:
    """A model keeps nothing of what it has read, so the stores of one process can share it."""
    with _loading:
        return _shared(adapter, folder, threads)


def _mean(hidden: Floats, side: Side) -> Floats:
    return np.asarray(hidden[side.positions].sum(axis=0) / max(len(side.pieces), 1))


def _marked(side: Side, scores: Floats) -> Marked:
    """The likeliest span, from each token's scores as its start and its end. The opening token stands for none."""
    starts, ends = softmax(np.concatenate([scores[:1], scores[side.positions]])).T
    chances = np.triu(np.outer(starts, ends))
    chances[0, 1:] = 0
    first, last = divmod(int(chances.argmax()), len(chances))
    start, end = side.span(first - 1, last - 1) if first else (0, 0)
    return Marked(side.text[start:end], start, float(chances[first, last] / (chances.sum() or 1)))
