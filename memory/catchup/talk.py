"""A stretch of talk, with what each line does in it and how alike two lines are."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from memory.embedding.vectors import normalized
from memory.languages import any_pattern, packs
from memory.search.ranking.cues import VALUES
from memory.search.ranking.line import Floats, Line
from memory.search.ranking.weights import fitted
from memory.text.patterns import lazy_re
from memory.text.tokens import fold
from memory.understanding.chances import sigmoid

_WORDS = packs.each("catchup")
_CUES = [
    lazy_re(fold(any_pattern(_WORDS, name))) for name in ("choice", "decided", "news", "speaker", "listener", "team")
]
_READ = 600


class LinePart(NamedTuple):
    """What a line does. The first four are the chances that the ranker's model of roles gives, and the rest are cues."""

    informs: float
    changes: float
    replies: float
    awaits: float
    offers_choice: bool
    decides: bool
    announces: bool
    of_speaker: bool
    of_listener: bool
    of_team: bool


@dataclass(frozen=True)
class Talk:
    lines: Sequence[Line]
    """In order, and linked by a transcript."""
    memories: Sequence[Line]
    """Those saved or changed meanwhile, which may replace a line's value or be replaced by it."""
    embedder: str
    dimensions: int
    """Of the lines' vectors, or 0 if none has any."""
    _: KW_ONLY
    dated: Collection[int] = ()
    """The keys of the lines that name a day which is not over."""
    learned: Collection[int] = ()
    """Of those that a memory was learned from."""
    put_to_bot: Collection[int] = ()

    @cached_property
    def parts(self) -> dict[Line, LinePart]:
        if not (lines := list(self._rows)):
            return {}
        roles = fitted().roles
        usable = self.embedder == roles.embedder and self.dimensions
        chances = sigmoid(roles.odds(lines, self._vectors if usable else None)).tolist()
        return {
            line: LinePart._make([*own, *(bool(cue.search(line.folded, 0, _READ)) for cue in _CUES)])
            for line, own in zip(lines, chances, strict=True)
        }

    def cosine(self, one: Line, other: Line) -> float:
        return float(self._vectors[self._rows[one]] @ self._vectors[self._rows[other]])

    def overlap(self, one: Line, other: Line) -> float:
        """The share of their words that two lines have in common, with rare words counting most."""
        shared = sum(map(self._rarity.__getitem__, one.tokens & other.tokens))
        return shared / math.sqrt(self._mass[one] * self._mass[other]) if shared else 0

    @cached_property
    def _rows(self) -> dict[Line, int]:
        return {line: row for row, line in enumerate((*self.lines, *self.memories))}

    @cached_property
    def _vectors(self) -> Floats:
        """Of each whole line, and zero where it has none."""
        width = self.dimensions
        packed = b"".join(line.vectors[:width] or bytes(width) for line in self._rows)
        return normalized(np.frombuffer(packed, np.int8).reshape(len(self._rows), width))

    @cached_property
    def _rarity(self) -> dict[str, float]:
        uses = Counter(token for line in self._rows for token in line.tokens)
        return {token: math.log((len(self._rows) + 20) / count) for token, count in uses.items()}

    @cached_property
    def _mass(self) -> dict[Line, float]:
        return {line: sum(map(self._rarity.__getitem__, line.tokens)) for line in self._rows}


def same_kind_of_value(one: Line, other: Line) -> bool:
    """Whether both give a weekday, a date, a time or a price."""
    return any(cue.search(one.folded, 0, _READ) and cue.search(other.folded, 0, _READ) for cue in VALUES.values())


def following(line: Line, most: int) -> Iterator[Line]:
    """The next lines of its thread or, in the unthreaded flow, of its sitting."""
    for _ in range(most):
        if line.next is None or not (line.threaded or line.next.turn):
            return
        yield (line := line.next)


def preceding(line: Line, most: int) -> Iterator[Line]:
    for _ in range(most):
        if line.previous is None or not (line.threaded or line.turn):
            return
        yield (line := line.previous)
