"""A run of a room's messages, linked to each other and laid out to be scanned."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

import numpy as np
from numpy.typing import NDArray

from memory.embedding.vectors import normalized
from memory.search.ranking.line import BOT, Floats, Line, Rows, Speaker

FACTS = np.dtype(
    [
        ("position", "i8"),
        ("topic", "i8"),
        ("number", "i8"),
        ("author", "i8"),
        ("at", "f8"),
        ("size", "f4"),
        ("previous", "i4"),
        ("sitting", "i4"),
        ("threaded", "?"),
        ("embedded", "?"),
    ],
    align=True,
)
"""`previous` is the row before it in its sitting, or else its own, and `sitting` is the first row of that."""

_PAUSE_SECONDS = 3600
_LONGEST_SITTING = 48
_SAME = 0.6
"""The share of their words that two askings of one question have in common."""


class Transcript:
    """It only grows, and vectors may arrive late. Lines numbered more than `widest_gap` apart are no neighbours."""

    def __init__(self, lines: Sequence[Line] = (), dimensions: int = 0, *, widest_gap: float = math.inf) -> None:
        self._widest_gap = widest_gap
        self.lines: list[Line] = []
        self.speakers: set[Speaker] = set()
        self._facts = np.zeros(0, FACTS)
        self._vectors: Floats = np.zeros((0, 0), np.float32)
        self._rows: dict[int, int] = {}
        self._by_id: dict[str, Line] = {}
        self._last_of_topic: dict[int, int] = {}
        self._uses: defaultdict[str, bytearray] = defaultdict(bytearray)
        """The rows that use each token, as 32-bit numbers."""
        self.weight = 2000
        """Roughly how many bytes it holds."""
        self.extend(lines, dimensions)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def facts(self) -> NDArray[np.void]:
        return self._facts[: len(self)]

    def extend(self, lines: Sequence[Line], dimensions: int = 0) -> None:
        self._make_room(len(self) + len(lines), self._vectors.shape[1])
        for line in lines:
            self._append(line)
        if dimensions:
            self.set_vectors([(line.key, line.vectors) for line in lines], dimensions)

    def set_vectors(self, stored: Iterable[tuple[int, bytes]], dimensions: int) -> None:
        if not (known := {self._rows[key]: vectors for key, vectors in stored if vectors and key in self._rows}):
            return
        self._make_room(len(self), dimensions)
        wholes = b"".join(vectors[:dimensions] for vectors in known.values())
        self._vectors[list(known)] = normalized(np.frombuffer(wholes, np.int8).reshape(-1, dimensions))
        self._facts["embedded"][list(known)] = True
        for row, vectors in known.items():
            self.lines[row].vectors = vectors
            self.weight += len(vectors) + 4 * dimensions

    def uses(self, terms: Sequence[str]) -> tuple[Rows, Rows]:
        """For each use of each term in turn, which term it is and the row that uses it."""
        rows = [self._uses.get(term, b"") for term in terms]
        used = np.arange(len(terms)).repeat(np.fromiter(map(len, rows), np.intp) // 4)
        return used, np.frombuffer(b"".join(rows), "<i4").astype(np.intp)

    def askings(self, tokens: Set[str]) -> list[int]:
        """The rows that only ask much the same, and that no colleague went on from."""
        rows = set(self.uses(self._rarest(tokens)[: len(tokens) // 2 + 1])[1].tolist())
        return [
            row
            for row in rows
            if (line := self.lines[row]).asking == 1 and len(line.tokens & tokens) > _SAME * len(line.tokens | tokens)
            if line.next is None or line.next.speaker in (BOT, line.speaker) or line.next.asking == 1
        ]

    def says(self, line: Line, among: NDArray[np.bool_]) -> bool:
        """Whether one of these messages holds a line's text."""
        rows = self.uses(self._rarest(line.tokens)[:1])[1].tolist()
        return any(among[row] and line.text in self.lines[row].text for row in rows)

    def cosines(self, vectors: Floats) -> Floats:
        """Of each vector with each message, and zero where a message has none."""
        if vectors.shape[1] != self._vectors.shape[1]:
            return np.zeros((len(vectors), len(self)), np.float32)
        return vectors @ self._vectors[: len(self)].T

    def _rarest(self, tokens: Set[str]) -> list[str]:
        return sorted(tokens, key=lambda token: len(self._uses.get(token, b"")))

    def _append(self, line: Line) -> None:
        row = previous = sitting = len(self.lines)
        tokens = line.analysis.told + line.analysis.asked
        line.parent = self._by_id.get(line.reply_to or "")
        if before := self._link(line):
            previous = self._rows[before.key]
            sitting, line.turn = int(self._facts["sitting"][previous]), before.turn + 1
        if line.id:
            self._by_id[line.id] = line
        uses, packed = self._uses, row.to_bytes(4, "little")
        for token in tokens:
            uses[token] += packed
        said = line.position, line.topic, line.number, line.speaker.key, line.at
        self._facts[row] = (*said, len(tokens), previous, sitting, line.threaded, False)
        self._rows[line.key], self._last_of_topic[line.topic] = row, row
        self.speakers.add(line.speaker)
        self.lines.append(line)
        self.weight += 1500 + 4 * len(line.text) + 70 * len(tokens)

    def _link(self, line: Line) -> Line | None:
        """Tie a new line to those before it, and return the one whose sitting it goes on with."""
        last = self._last_of_topic.get(line.topic)
        if last is None and line.threaded and (root := line.parent):  # A thread hangs from a message of the flow.
            line.previous, line.opener, root.next = root, root, line
            return root
        if last is None or line.is_memory:
            return None
        before = self.lines[last]
        adjacent = 0 < line.number - before.number <= self._widest_gap
        if adjacent:
            line.previous, before.next = before, before.next or line
        goes_on = adjacent and abs(line.at - before.at) <= _PAUSE_SECONDS and before.turn + 1 < _LONGEST_SITTING
        if line.threaded or goes_on:
            line.opener = before.opener or before
        if line.threaded and line.parent is line.opener:  # Slack says so of every message in a thread.
            line.parent = None
        return before if goes_on else None

    def _make_room(self, length: int, width: int) -> None:
        if length > len(self._facts):
            self._facts = np.concatenate([self.facts, np.zeros(length + length // 4 - len(self), FACTS)])
        if self._vectors.shape != (len(self._facts), width):
            held, self._vectors = self._vectors, np.zeros((len(self._facts), width), np.float32)
            self._vectors[: len(held), : held.shape[1]] = held
