"""A head on the frozen reader and judge, for a job that they were not trained for. `training/kernel.py` fits one.

It is a kernel regression on the two models' vectors, whichever embedder is configured, and on the words. The words alone
give a rougher score, which needs no model and takes no time.
"""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from memory.text.folding import fold_characters
from memory.understanding.chances import Floats

BUCKETS = 2**15

_TOKEN = re.compile(r"[^\W\u2e80-\uffff]+|\S")


@dataclass(frozen=True, slots=True)
class Head:
    centre: Floats
    spread: Floats
    anchors: Floats
    """The examples' vectors, by model and then by example."""
    by_anchor: Floats
    by_word: Floats
    by_word_alone: Floats

    def scores(self, texts: Sequence[str], features: Floats | None) -> Floats:
        """A row for each text and a column for each label: near 1 where it holds, and near 0 where it does not.

        `features` are the texts' from `Understanding.features`. Without them the words alone decide.
        """
        if features is None:
            return _weighed(texts, self.by_word_alone)
        near = likeness((features - self.centre) / self.spread, self.anchors)
        return near @ self.by_anchor + _weighed(texts, self.by_word)


@cache
def load_head(file: Path) -> Head:
    with np.load(file) as stored:
        return Head(**{name: stored[name].astype(np.float32) for name in stored})


def rough_scores(file: Path, texts: Sequence[str]) -> Floats:
    """What `Head.scores` gives without features. The examples' vectors, which are most of the file, are not read."""
    return _weighed(texts, _by_word_alone(file))


@cache
def _by_word_alone(file: Path) -> Floats:
    with np.load(file) as stored:
        return np.asarray(stored["by_word_alone"], np.float32)


def likeness(some: Floats, others: Floats) -> Floats:
    """How alike each of some texts is to each of the others, summed over the models."""
    lengths = [np.sqrt(np.einsum("mtd,mtd->mt", each, each)) for each in (some, others)]
    cosines = some @ others.transpose(0, 2, 1) / lengths[0][:, :, None] / lengths[1][:, None, :]
    return np.asarray(np.exp(cosines - 1).sum(axis=0))


def word_buckets(text: str) -> list[int]:
    """Its words and pairs of words, hashed. In Chinese and Japanese each character counts as a word."""
    words = ["", *_TOKEN.findall(fold_characters(text)), ""]
    grams = {*words, *map(" ".join, pairwise(words))}
    return sorted({zlib.crc32(gram.encode(errors="replace")) % BUCKETS for gram in grams})


def _weighed(texts: Sequence[str], weights: Floats) -> Floats:
    """The last row of the weights is the intercept."""
    return np.array([weights[each].sum(axis=0) / len(each) ** 0.5 + weights[-1] for each in map(word_buckets, texts)])
