"""A run of a topic's messages, held in the form that the ranker scans."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.search.embedder import Vectors
from memory.search.history.sentences import is_question, sentences
from memory.search.tokens import fold, tokenize
from memory.search.vectors import normalized

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

FACTS = np.dtype(
    [
        ("key", "i8"),
        ("number", "i8"),
        ("author", "i8"),
        ("at", "f8"),
        ("size", "f4"),
        ("asking", "f4"),
        ("embedded", "?"),
    ],
    align=True,
)
"""What is known of a message whatever the question. `size` counts its tokens, and `asking` is the share that asks."""


class Line(NamedTuple):
    """A message, cut into the tokens of its statements and those of its questions."""

    key: int
    number: int
    author: int
    name: str
    at: float
    told: list[str]
    asked: list[str]
    asking: float

    @classmethod
    def of(cls, key: int, number: int, author: int | None, name: str | None, at: float, text: str) -> "Line":
        statements: list[str] = []
        questions: list[str] = []
        for sentence in sentences(text):
            (questions if is_question(sentence) else statements).append(sentence)
        told, asked = "\n".join(statements), "\n".join(questions)
        asking = len(asked) / max(len(told) + len(asked), 1)
        return cls(key, number, author or 0, name or "", at, tokenize(told), tokenize(asked), asking)


@dataclass(frozen=True, slots=True)
class Matches:
    """How each of some messages, in order, meets one question."""

    facts: NDArray[np.void]
    told: Floats
    """For each term of the question, how often each message states it."""
    asked: Floats
    """The same, for the message's own questions."""
    cosine: Floats
    """Zero where either has no vector."""
    speakers: dict[int, str]
    packed: list[bytes]
    """The vectors of each message's pieces, end to end."""

    def __len__(self) -> int:
        return len(self.facts)

    def __add__(self, later: "Matches") -> "Matches":
        return Matches(
            np.concatenate([self.facts, later.facts]),
            np.hstack([self.told, later.told]),
            np.hstack([self.asked, later.asked]),
            np.concatenate([self.cosine, later.cosine]),
            self.speakers | later.speakers,
            self.packed + later.packed,
        )


class Transcript:
    """It only grows. Vectors may arrive after their messages."""

    def __init__(self) -> None:
        self._length = 0
        self._tokens = 0
        self._facts = np.zeros(0, FACTS)
        self._vectors: Vectors = np.zeros((0, 0), np.float32)
        self._packed: list[bytes] = []
        self._packed_bytes = 0
        self._speakers: dict[int, str] = {}
        # Each use of a token, as twice the row, plus one if it is in a question.
        self._uses: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))

    @property
    def facts(self) -> NDArray[np.void]:
        return self._facts[: self._length]

    @property
    def weight(self) -> int:
        """Roughly how many bytes it holds."""
        arrays = self._facts.nbytes + self._vectors.nbytes + self._packed_bytes
        return 2000 + arrays + 4 * self._tokens + 200 * len(self._uses)

    def extend(self, lines: Sequence[Line]) -> None:
        self._make_room(self._length + len(lines), self._vectors.shape[1])
        for row, line in enumerate(lines, self._length):
            size = len(line.told) + len(line.asked)
            self._facts[row] = (line.key, line.number, line.author, line.at, size, line.asking, False)
            self._speakers[line.author] = fold(line.name)
            self._tokens += size
            for token in line.told:
                self._uses[token].append(2 * row)
            for token in line.asked:
                self._uses[token].append(2 * row + 1)
        self._packed += [b""] * len(lines)
        self._length += len(lines)

    def set_vectors(self, stored: Sequence[tuple[int, bytes, bytes | None]]) -> None:
        """Take each message's number, its packed vector, and those of its pieces if it has several."""
        waiting = self.facts["number"][~self.facts["embedded"]]
        wanted = set(waiting.tolist())
        if not (stored := [entry for entry in stored if entry[0] in wanted]):
            return
        numbers, wholes, parts = zip(*stored, strict=True)
        rows = np.searchsorted(self.facts["number"], numbers)
        self._make_room(self._length, len(wholes[0]))
        self._vectors[rows] = normalized(np.frombuffer(b"".join(wholes), np.int8).reshape(len(rows), -1))
        self._facts["embedded"][rows] = True
        for row, whole, part in zip(rows.tolist(), wholes, parts, strict=True):
            self._packed[row] = part or whole
            self._packed_bytes += len(part or whole)

    def match(self, terms: Sequence[str], vector: Vectors | None, before: int) -> Matches:
        length = int(np.searchsorted(self.facts["number"], before))
        counts = np.zeros((len(terms), self._length, 2), np.float32)
        for row, term in enumerate(terms):
            if uses := self._uses.get(term):
                counts[row] = np.bincount(uses, minlength=2 * self._length).reshape(-1, 2)
        if vector is None or len(vector) != self._vectors.shape[1]:
            cosine = np.zeros(length, np.float32)
        else:
            cosine = np.vecdot(self._vectors[:length], vector)  # `@` would wake a pool of threads, which costs more.
        told, asked = counts[:, :length, 0], counts[:, :length, 1]
        return Matches(self._facts[:length], told, asked, cosine, self._speakers, self._packed[:length])

    def _make_room(self, length: int, width: int) -> None:
        if length > len(self._facts):
            self._facts = np.concatenate([self.facts, np.zeros(length + length // 4 - self._length, FACTS)])
        if self._vectors.shape != (len(self._facts), width):
            held, self._vectors = self._vectors, np.zeros((len(self._facts), width), np.float32)
            self._vectors[: len(held), : held.shape[1]] = held
