"""A run of a topic's messages, held in the form that the ranker scans."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.embedding.embedder import Vectors
from memory.embedding.vectors import normalized
from memory.search.history.cues import count_cues, is_wide
from memory.search.history.sentences import split_questions
from memory.text.tokens import fold, tokenize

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
        ("fresh", "f4"),
        ("self", "f4"),
        ("other", "f4"),
        ("time", "f4"),
        ("sitting", "i4"),
        ("turn", "i4"),
        ("wide", "?"),
        ("embedded", "?"),
    ],
    align=True,
)
"""What is known of a message whatever the question.

`size` counts its tokens, and `fresh` those that had not been used lately. `asking` is the share of it that asks. The
next three count cues. A sitting is a run of messages with no long pause, and `turn` is the place in it.
"""

_PAUSE_SECONDS = 3600
_LONGEST_SITTING = 48
_LATELY = 100


class Line(NamedTuple):
    """One message, as the table holds it."""

    key: int
    number: int
    author: int | None
    name: str | None
    id: str | None
    at: float
    text: str


@dataclass(frozen=True, slots=True)
class Matches:
    """How each of some messages, in order, meets one question."""

    terms: Sequence[str]
    facts: NDArray[np.void]
    told: Floats
    """For each term of the question, how often each message states it."""
    asked: Floats
    """The same, for the message's own questions."""
    cosine: Floats
    """Zero where either has no vector."""
    speakers: dict[int, tuple[str, ...]]
    pieces: list[bytes]
    """For a message of several pieces, their packed vectors end to end."""

    def __len__(self) -> int:
        return len(self.facts)

    def __add__(self, later: "Matches") -> "Matches":
        return Matches(
            self.terms,
            np.concatenate([self.facts, later.facts]),
            np.hstack([self.told, later.told]),
            np.hstack([self.asked, later.asked]),
            np.concatenate([self.cosine, later.cosine]),
            self.speakers | later.speakers,
            self.pieces + later.pieces,
        )


class Transcript:
    """It only grows. Vectors may arrive after their messages."""

    def __init__(self) -> None:
        self._length = 0
        self._tokens = 0
        self._number, self._at, self._sitting, self._turn = -_LONGEST_SITTING, 0.0, 0, 0  # Of the last message.
        self._facts = np.zeros(0, FACTS)
        self._vectors: Vectors = np.zeros((0, 0), np.float32)
        self._pieces: list[bytes] = []
        self._piece_bytes = 0
        self._speakers: dict[int, tuple[str, ...]] = {}
        # Each use of a token, as twice the row, plus one if it is in a question.
        self._uses: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))

    @property
    def facts(self) -> NDArray[np.void]:
        return self._facts[: self._length]

    @property
    def weight(self) -> int:
        """Roughly how many bytes it holds."""
        arrays = self._facts.nbytes + self._vectors.nbytes + self._piece_bytes
        return 2000 + arrays + 4 * self._tokens + 200 * len(self._uses)

    def extend(self, lines: Sequence[Line]) -> None:
        self._make_room(self._length + len(lines), self._vectors.shape[1])
        for line in lines:
            self._append(line)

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
        for row, pieces in zip(rows.tolist(), parts, strict=True):
            self._pieces[row] = pieces or b""
            self._piece_bytes += len(self._pieces[row])

    def match(self, terms: Sequence[str], vector: Vectors | None, through: int) -> Matches:
        length = int(np.searchsorted(self.facts["number"], through, "right"))
        counts = np.zeros((2, len(terms), self._length), np.float32)
        for row, term in enumerate(terms):
            if uses := self._uses.get(term):
                counts[:, row] = np.bincount(uses, minlength=2 * self._length).reshape(-1, 2).T
        if vector is None or len(vector) != self._vectors.shape[1]:
            cosine = np.zeros(length, np.float32)
        else:
            cosine = np.vecdot(self._vectors[:length], vector)  # `@` would wake a pool of threads, which costs more.
        told, asked = counts[:, :, :length]
        return Matches(terms, self._facts[:length], told, asked, cosine, self._speakers, self._pieces[:length])

    def _append(self, line: Line) -> None:
        row, author, folded = self._length, line.author or 0, fold(line.text)
        statements, questions = split_questions(line.text)
        told, asked = tokenize(statements), tokenize(questions)
        fresh = 0
        for place, tokens in enumerate((told, asked)):
            for token in tokens:
                uses = self._uses[token]
                fresh += not uses or uses[-1] // 2 < row - _LATELY
                uses.append(2 * row + place)
        if line.number > self._number + _LONGEST_SITTING or abs(line.at - self._at) > _PAUSE_SECONDS:
            self._turn = 0
        else:
            self._turn = (self._turn + 1) % _LONGEST_SITTING
        self._sitting = self._sitting if self._turn else line.number
        size, asking = len(told) + len(asked), len(questions) / max(len(statements) + len(questions), 1)
        said, cues = (line.key, line.number, author, line.at), count_cues(folded)
        self._facts[row] = (*said, size, asking, fresh, *cues, self._sitting, self._turn, is_wide(folded), False)
        if author and author not in self._speakers:
            self._speakers[author] = _names(line)
        self._pieces.append(b"")
        self._length, self._tokens, self._number, self._at = row + 1, self._tokens + size, line.number, line.at

    def _make_room(self, length: int, width: int) -> None:
        if length > len(self._facts):
            self._facts = np.concatenate([self.facts, np.zeros(length + length // 4 - self._length, FACTS)])
        if self._vectors.shape != (len(self._facts), width):
            held, self._vectors = self._vectors, np.zeros((len(self._facts), width), np.float32)
            self._vectors[: len(held), : held.shape[1]] = held


def _names(line: Line) -> tuple[str, ...]:
    """What a question may call the author: a part of their name, all of it, or a mention."""
    name = fold(line.name or "")
    return tuple(each for each in dict.fromkeys([*name.split(), name, fold(f"<@{line.id}>")]) if len(each) > 1)
