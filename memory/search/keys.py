"""The keys that a memory is filed under, and those that a question's words look for.

Keys are compared by their hashes, which never leave the process.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.text.words import AnalysedText, Word

_MOST_WORDS = 48
"""Of a long message, only the first and last words are looked up. The question is at one end or the other."""


class Closeness(IntEnum):
    """How a word of a question meets a memory, closest first."""

    FORM = 0
    SYNONYM = 1
    INSTANCE = 2  # "pet" meets "cat"
    RIVAL = 3  # "cat" meets "dog"
    ALTERNATIVE = 4  # "red" meets "blue"
    TOPIC = 5  # "cat" meets "pet" or "vet"
    HINT = 6  # "leash" meets "dog"


def keys_of(tokens: list[str], reading: AnalysedText) -> set[str]:
    keys = set(tokens)
    for word in reading.words:
        entry = word.entry
        keys.update(f"sense {sense}" for sense in entry.senses)
        keys.update(f"topic {topic}" for topic in entry.topics)
        keys.update(f"hint {topic}" for topic in entry.hints)
        keys.update(f"kind {topic}" for topic in entry.kind_of)
    return keys


def hashed(keys: Iterable[str]) -> bytes:
    """Return 64-bit hashes, packed so that a corpus is made by joining them."""
    return array("q", list(map(hash, keys))).tobytes()


class Lookup(NamedTuple):
    keys: NDArray[np.int64]
    shares: NDArray[np.float32]
    """By link, word and key: how much of that link finding the key makes."""
    weights: NDArray[np.float32]
    """By word."""
    known: NDArray[np.float32]
    """By word: 1 if the lexicon would recognise it in any language."""
    mentions: NDArray[np.bool_]
    """By word."""
    words: list[Word]

    @classmethod
    def of(cls, reading: AnalysedText) -> "Lookup":
        words = list({tuple(word.forms) or word.entry.senses: word for word in reading.words}.values())
        if len(words) > _MOST_WORDS:
            words = words[: _MOST_WORDS // 2] + words[-_MOST_WORDS // 2 :]
        kinds = Counter(topic for word in words for topic in set(word.entry.kind_of))
        columns: dict[int, int] = {}
        cells = [
            (link, row, columns.setdefault(hash(key), len(columns)), share)
            for row, word in enumerate(words)
            for link, key, share in _sought(word, kinds)
        ]
        shares = np.zeros((len(Closeness), len(words), len(columns)), np.float32)
        for link, row, column, share in cells:
            shares[link, row, column] = share
        weights = np.array([word.weight for word in words], np.float32)
        known = np.array([bool(word.entry.senses) for word in words], np.float32)
        mentions = np.array([word.is_mention for word in words], bool)
        return cls(np.array(list(columns), np.int64), shares, weights, known, mentions, words)


def _sought(word: Word, kinds: Counter[str]) -> Iterator[tuple[Closeness, str, float]]:
    entry = word.entry
    for token, share in word.forms.items():
        yield Closeness.FORM, token, share
    for sense in entry.senses:
        yield Closeness.SYNONYM, f"sense {sense}", 1.0
    for topic in entry.name_of:
        yield Closeness.INSTANCE, f"kind {topic}", 1.0
    for topic in entry.kind_of:
        if kinds[topic] == 1:  # "My cat and my dog" is about both.
            yield Closeness.RIVAL if topic in entry.subject_of else Closeness.ALTERNATIVE, f"kind {topic}", 1.0
    for topic in entry.topics:
        yield Closeness.TOPIC, f"topic {topic}", 1.0
        yield Closeness.HINT, f"hint {topic}", 0.5
    for topic in entry.hints:
        yield Closeness.HINT, f"topic {topic}", 1.0
        yield Closeness.HINT, f"hint {topic}", 0.5
