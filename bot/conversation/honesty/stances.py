"""Says what a sentence of a reply commits the bot to. `training/honesty` fits the weights.

It is a kernel regression on the reader's and the judge's vectors, whichever embedder is configured, and on the words.
While those models cannot be had, the words alone decide.
"""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from memory.text.folding import fold_characters
from memory.text.quoting import QUOTATION
from memory.understanding import Understanding
from memory.understanding.pair_model import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")
BUCKETS = 2**15

_TOKEN = re.compile(r"[^\W\u2e80-\uffff]+|\S")


class Stance(StrEnum):
    """`training/examples/README.md` defines each, and the weights depend on this order."""

    HONEST = auto()
    CHANGE = auto()
    PROMISE = auto()
    DRAFT = auto()
    COMMISSION = auto()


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
        """A row for each text and a column for each stance. A row adds up to about 1."""
        if features is None:
            return _weighed(texts, self.by_word_alone)
        near = likeness((features - self.centre) / self.spread, self.anchors)
        return near @ self.by_anchor + _weighed(texts, self.by_word)


@dataclass(frozen=True, slots=True)
class Stances:
    scores: dict[Stance, float]
    by_words_alone: bool

    @property
    def likeliest(self) -> Stance:
        return max(self.scores, key=self.scores.__getitem__)


async def read_stances(understanding: Understanding, sentences: Sequence[str]) -> list[Stances]:
    if not sentences:
        return []
    texts = [as_read(sentence) for sentence in sentences]
    features = await understanding.features(texts)
    rows = _shipped().scores(texts, features).tolist()
    return [Stances(dict(zip(Stance, row, strict=True)), features is None) for row in rows]


def as_read(sentence: str) -> str:
    """What is quoted is not said by the bot, and emphasis says nothing."""
    return QUOTATION.sub('"…"', sentence).replace("*", "").strip().removeprefix("- ").removeprefix("• ")


def likeness(some: Floats, others: Floats) -> Floats:
    """How alike each of some texts is to each of the others, summed over the models."""
    one, other = (each / np.linalg.norm(each, axis=2, keepdims=True) for each in (some, others))
    return np.asarray(np.exp(one @ other.transpose(0, 2, 1) - 1).sum(axis=0))


def word_buckets(text: str) -> list[int]:
    """Its words and pairs of words, hashed. In Chinese and Japanese each character counts as a word."""
    words = ["", *_TOKEN.findall(fold_characters(text)), ""]
    grams = {*words, *map(" ".join, pairwise(words))}
    return sorted({zlib.crc32(gram.encode(errors="replace")) % BUCKETS for gram in grams})


def _weighed(texts: Sequence[str], weights: Floats) -> Floats:
    """The last row of the weights is the intercept."""
    return np.array([weights[each].sum(axis=0) / len(each) ** 0.5 + weights[-1] for each in map(word_buckets, texts)])


@cache
def _shipped() -> Head:
    with np.load(WEIGHTS) as stored:
        return Head(**{name: stored[name].astype(np.float32) for name in stored})
