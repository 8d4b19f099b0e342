"""What the ranker reads from a text, whatever the question. That is most of a search's work, so it can be kept."""

import math
import re
import sys
import zlib
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from memory.search.corpus import Document
from memory.search.keys import hashed, keys_of
from memory.search.ranking.cues import CHANGE, VALUES, count_cues, is_wide
from memory.search.ranking.sentences import split_questions
from memory.text.language import likeliest_language
from memory.text.tokens import HAN, HIRAGANA, KATAKANA, MENTION, fold, tokenize
from memory.text.words import read

TRAITS = (
    "size",
    "long",
    "asking",
    "of_self",
    "of_other",
    "tells_time",
    "numbers",
    "names",
    "wide",
    "change_words",
    *VALUES,
)
BUCKETS = 1 << 15

_READ = 1_000
"""Characters. The slower signs are looked for only so far."""
_READ_FOR_GRAMS = 300
_LONG = 4_000
_UNIT = re.compile(r"[^\w\s](?=\d)|(?<=\d) ?(?:[a-z]+|[^\d\s.,:])")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_NAME = re.compile(rf"(?<=[\w,] )[A-ZÀ-Þ]\w+|[{KATAKANA}]{{3,}}|(?<=[^\x00-\u2fff]) ?[A-Za-z]{{2,}}|{MENTION.pattern}")
_WORD_OR_CHARACTER = re.compile(rf"[^\W{HAN}{HIRAGANA}{KATAKANA}]+|\S")
_DIGITS = re.compile(r"\d+")


class Analysis:
    def __init__(self, text: str) -> None:
        self.text = text
        statements, questions = split_questions(text)
        self.told, self.asked = (tuple(map(sys.intern, tokenize(part))) for part in (statements, questions))
        self.asking = len(questions) / max(len(statements) + len(questions), 1)
        if len(text) > _LONG:  # It is made in a thread, but ranked on the event loop.
            _ = self.traits, self.keys

    @classmethod
    def of_memory(cls, document: Document) -> Self:
        analysis = cls(document.text)
        analysis.language, analysis.keys = document.language, document.keys
        return analysis

    @classmethod
    def unpack(cls, text: str, packed: bytes) -> Self:
        analysis, (lists, _, arrays) = cls.__new__(cls), packed.partition(b"\0")
        analysis.text, (asking, analysis.language, *rest) = text, lists.decode().split("\n")
        told, asked, numbers, units, names, keys = [each.split("\t") if each else [] for each in rest]
        analysis.told, analysis.asked, analysis.asking = tuple(told), tuple(asked), float(asking)
        analysis.numbers, analysis.units, analysis.names = frozenset(numbers), frozenset(units), frozenset(names)
        analysis.traits = np.frombuffer(arrays, "<f4", len(TRAITS))
        analysis.grams = np.frombuffer(arrays, "<u2", offset=analysis.traits.nbytes)
        analysis.keys = hashed(keys)
        return analysis

    def pack(self) -> bytes:
        """Its stored form. A change to that, or to how a text is read, needs a migration that has them filed again."""
        lists = self.told, self.asked, self.numbers, self.units, self.names, self._keys()
        lines = repr(self.asking), self.language, *map("\t".join, lists)
        arrays = self.traits.astype("<f4").tobytes() + self.grams.astype("<u2").tobytes()
        return "\n".join(lines).encode() + b"\0" + arrays

    @property
    def size(self) -> int:
        return len(self.told) + len(self.asked)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def tokens(self) -> frozenset[str]:
        return frozenset(self.told + self.asked)

    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(_NUMBER.findall(MENTION.sub("", self.folded)))

    @cached_property
    def units(self) -> frozenset[str]:
        """What its numbers count."""
        return frozenset(map(str.strip, _UNIT.findall(self.folded, 0, _READ)))

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.text)

    @cached_property
    def traits(self) -> NDArray[np.float32]:
        """In the order of `TRAITS`."""
        of_self, of_other, of_time = count_cues(self.folded)
        size, long = math.log1p(min(self.size, 40)), math.log(min(max(self.size / 30, 1), 3))
        persons, numbers = (math.log1p(min(each, 5)) for each in (of_self, of_other)), min(len(self.numbers), 3)
        values = size, long, self.asking, *persons, of_time > 0, math.log1p(numbers), bool(self.names)
        cues = (cue.search(self.folded, 0, _READ) is not None for cue in (CHANGE, *VALUES.values()))
        return np.array([*values, is_wide(self.folded), *cues], np.float32)

    @cached_property
    def grams(self) -> NDArray[np.uint16]:
        """The buckets of its words or characters, alone and in twos. Small words stay, since they show its role."""
        units = _WORD_OR_CHARACTER.findall(_DIGITS.sub("0", MENTION.sub("@", self.folded[:_READ_FOR_GRAMS])))
        pairs = map(" ".join, pairwise(["^", *units, "$"]))
        return np.array(sorted({zlib.crc32(gram.encode()) % BUCKETS for gram in (*units, *pairs)}), np.uint16)

    @cached_property
    def language(self) -> str:
        return likeliest_language(self.text[:_READ])

    @cached_property
    def keys(self) -> bytes:
        """For comparing its words with a question's through the lexicon."""
        return hashed(self._keys())

    def _keys(self) -> set[str]:
        return keys_of(tokenize(self.text[:_READ]), read(self.text[:_READ]))


def names_in(text: str) -> frozenset[str]:
    """The tokens of what look like proper names."""
    return frozenset(tokenize(" ".join(_NAME.findall(text))))
