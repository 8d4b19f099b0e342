"""A message or a memory, analysed once for ranking."""

import re
import sys
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.search.corpus import Document
from memory.search.ranking.cues import CHANGE, VALUES, count_cues, is_wide
from memory.search.ranking.sentences import split_questions
from memory.text.tokens import KATAKANA, MENTION, fold, tokenize

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

_READ = 1_000
"""Characters. The slower signs are looked for only so far."""
_LONG = 4_000
_UNIT = re.compile(r"[^\w\s](?=\d)|(?<=\d) ?(?:[a-z]+|[^\d\s.,:])")
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_NAME = re.compile(rf"(?<=[\w,] )[A-ZÀ-Þ]\w+|[{KATAKANA}]{{3,}}|(?<=[^\x00-\u2fff]) ?[A-Za-z]{{2,}}|{MENTION.pattern}")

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
    next: "Line | None" = field(default=None, repr=False)
    opener: "Line | None" = field(default=None, repr=False)
    """The first line of its thread, or in the unthreaded flow, of its sitting. None for that line itself."""
    parent: "Line | None" = field(default=None, repr=False)
    """The line of `reply_to`."""
    turn: int = 0
    """Its place in its sitting, which is a run of one topic's messages with no long pause."""

    def __post_init__(self) -> None:
        statements, questions = split_questions(self.text)
        self.told, self.asked = (tuple(map(sys.intern, tokenize(part))) for part in (statements, questions))
        self.asking = len(questions) / max(len(statements) + len(questions), 1)
        if len(self.text) > _LONG:  # It is made in a thread, but ranked on the event loop.
            _ = self.traits, self.document

    @property
    def size(self) -> int:
        return len(self.told) + len(self.asked)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def tokens(self) -> frozenset[str]:
        return frozenset((*self.told, *self.asked))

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
    def traits(self) -> Floats:
        """What is known of it whatever the question, in the order of `TRAITS`."""
        of_self, of_other, of_time = count_cues(self.folded)
        counts = np.log1p([min(self.size, 40), min(of_self, 5), min(of_other, 5), min(len(self.numbers), 3)])
        size, of_self, of_other, numbers = counts
        long = np.log(min(max(self.size / 30, 1), 3))
        values = (
            size,
            long,
            self.asking,
            of_self,
            of_other,
            of_time > 0,
            numbers,
            bool(self.names),
            is_wide(self.folded),
        )
        cues = (cue.search(self.folded, 0, _READ) is not None for cue in (CHANGE, *VALUES.values()))
        return np.array([*values, *cues], np.float32)

    @cached_property
    def document(self) -> Document:
        """For comparing its words with a question's through the lexicon."""
        return Document(self.text[:_READ], None)


def names_in(text: str) -> frozenset[str]:
    """The tokens of what look like proper names."""
    return frozenset(tokenize(" ".join(_NAME.findall(text))))
