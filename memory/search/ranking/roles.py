"""What a line does in a conversation, whatever the question: informs, changes a value, replies, or awaits a reply."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from memory.search.ranking.line import TRAITS, Floats, Line, Rows
from memory.text.tokens import HAN, HIRAGANA, KATAKANA, MENTION

ROLES = ("informs", "changes", "replies", "awaits")
BUCKETS = 1 << 15

_UNITS = re.compile(rf"[^\W{HAN}{HIRAGANA}{KATAKANA}]+|\S")
_DIGITS = re.compile(r"\d+")
_READ = 300


@lru_cache(maxsize=4096)
def grams(folded: str) -> Rows:
    """The buckets of a text's words or characters, alone and in twos. Small words stay, since they show the role."""
    units = ["^", *_UNITS.findall(_DIGITS.sub("0", MENTION.sub("@", folded[:_READ]))), "$"]
    pairs = map(" ".join, pairwise(units))
    return np.array(sorted({zlib.crc32(gram.encode()) % BUCKETS for gram in (*units[1:-1], *pairs)}), np.intp)


@dataclass(frozen=True)
class RoleModel:
    """Logistic models, with a column for each role. The second of each pair is for a line with a vector of `embedder`."""

    embedder: str
    by_gram: Floats
    by_trait: Floats
    """The last row is the bias."""
    by_vector: Floats

    def odds(self, lines: Sequence[Line], vectors: Floats | None) -> Floats:
        """Log odds, by line and role."""
        buckets = [grams(line.folded) for line in lines]
        sizes = np.array([len(each) for each in buckets])
        odds = (
            np.add.reduceat(self.by_gram[np.concatenate(buckets)], np.cumsum(sizes) - sizes) / np.sqrt(sizes)[:, None]
        )
        odds += np.array([line.traits for line in lines]) @ self.by_trait[: len(TRAITS)] + self.by_trait[-1]
        plain, embedded = np.hsplit(odds.astype(np.float32), 2)
        if vectors is None:
            return plain
        return np.where(vectors.any(axis=1, keepdims=True), embedded + vectors @ self.by_vector, plain)
