"""A message or a memory, as the ranker takes it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

import numpy as np
from numpy.typing import NDArray

from memory.search.corpus import Document
from memory.search.ranking.analysis import Analysis
from memory.text.tokens import fold

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

_OF_MEMORIES: WeakKeyDictionary[Document, Analysis] = WeakKeyDictionary()
"""Each lasts as long as its memory is in a shelf's cache."""


class Speaker(NamedTuple):
    key: int
    names: tuple[str, ...]
    """What a text may call them, folded: a part of their name, all of it, or a mention."""

    @classmethod
    def of(cls, key: int, id: str, name: str) -> "Speaker":
        name = fold(name)
        forms = dict.fromkeys([*name.split(), name, fold(f"<@{id}>")])
        return cls(key, tuple(form for form in forms if len(form) > 1))


BOT = Speaker(0, ())


@dataclass(eq=False)
class Line:
    """A transcript fills in its links to other lines as they arrive."""

    key: int
    text: str
    at: float
    speaker: Speaker = BOT
    position: int = 0
    """Its place in its room."""
    topic: int = 0
    number: int = 0
    """Its place in its topic."""
    threaded: bool = False
    id: str | None = None
    reply_to: str | None = None
    """The id of the message that the platform says it answers."""
    is_memory: bool = False
    is_learned: bool = False
    """It is a memory that was taken word for word from some message."""
    vectors: bytes = b""
    """Packed end to end: that of the whole text, then those of its pieces if it has several."""

    previous: "Line | None" = field(default=None, repr=False)
    _next: "ref[Line] | None" = field(default=None, repr=False)
    opener: "Line | None" = field(default=None, repr=False)
    """The first line of its thread, or in the unthreaded flow, of its sitting. None for that line itself."""
    parent: "Line | None" = field(default=None, repr=False)
    """The line of `reply_to`."""
    turn: int = 0
    """Its place in its sitting, which is a run of one topic's messages with no long pause."""

    @property
    def next(self) -> "Line | None":
        """Held weakly. In cycles, the lines that each search reads would pile up for long pauses of the collector."""
        return self._next() if self._next else None

    @next.setter
    def next(self, line: "Line") -> None:
        self._next = ref(line)

    @cached_property
    def document(self) -> Document:
        return Document(self.text, None)

    @cached_property
    def analysis(self) -> Analysis:
        if not self.is_memory:
            return Analysis(self.text)
        if self.document not in _OF_MEMORIES:
            _OF_MEMORIES[self.document] = Analysis.of_memory(self.document)
        return _OF_MEMORIES[self.document]

    @property
    def asking(self) -> float:
        """The share of it that is questions."""
        return self.analysis.asking

    @property
    def size(self) -> int:
        return self.analysis.size

    @property
    def folded(self) -> str:
        return self.analysis.folded

    @property
    def tokens(self) -> frozenset[str]:
        return self.analysis.tokens
