"""Reads `training/examples`, whose README has the formats."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from memory.text.folding import Span
from memory.understanding.labels import COMMANDS, Act, Bearing, Fit

FOLDER = Path(__file__).parents[1] / "examples"
TESTER = "test"

_MARKED = re.compile(r"\[(.+)\]", re.DOTALL)
_EARLIER = " >> "


@dataclass(frozen=True)
class Example:
    label: Act | Bearing | Fit
    first: str
    """The memory, the text that may answer, or the earlier message."""
    second: str
    """The message or the question."""
    spans: tuple[Span | None, Span | None] = (None, None)
    language: str = ""

    @property
    def takes_span(self) -> bool:
        return self.label in COMMANDS or self.label in (Bearing.NEW, Bearing.ADD, Bearing.ENDS, Bearing.DROP)


class KindExample(NamedTuple):
    label: str
    kind: str
    text: str
    language: str


def messages(*, test: bool = False) -> Iterator[Example]:
    for language, _, line in _lines("messages", test):
        label, text = line.split(" | ")
        earlier, _, marked = text.rpartition(_EARLIER)
        message, span = _unmarked(marked)
        yield Example(Act(label), earlier, message, (None, span), language)


def changes(*, test: bool = False) -> Iterator[Example]:
    for language, memory, line in _lines("changes", test):
        label, *parts, marked = line.split(" | ")
        message, span = _unmarked(marked)
        yield Example(Bearing(label), memory, message, (_part(memory, *parts) if parts else None, span), language)


def questions(*, test: bool = False) -> Iterator[Example]:
    for language, text, line in _lines("questions", test):
        yield Example(Fit(line[0]), text, line[2:], language=language)


def replies(*, test: bool = False) -> Iterator[KindExample]:
    for language, heading, line in _lines("replies", test):
        yield KindExample(*heading.split(" | "), line, language)


def clauses() -> Iterator[KindExample]:
    for language, heading, line in _lines("clauses", test=False):
        yield KindExample(*heading.split(" | "), line, language)


def _lines(kind: str, test: bool) -> Iterator[tuple[str, str, str]]:
    """Each example's line, with its language and the heading that it stands under."""
    for file in sorted((FOLDER / kind).glob("*.txt")):
        author, language, _ = file.stem.split("-")
        heading = ""
        for line in file.read_text(encoding="utf-8").splitlines() if (author == TESTER) is test else ():
            if line.startswith("# "):
                heading = line[2:].replace("\\n", "\n")
            else:
                yield language, heading, line.replace("\\n", "\n")


def _part(memory: str, part: str) -> Span:
    start = 0 if part == "*" else memory.index(part)
    return start, len(memory) if part == "*" else start + len(part)


def _unmarked(text: str) -> tuple[str, Span | None]:
    marked = _MARKED.search(text)
    return _MARKED.sub(r"\1", text), marked and (marked.start(), marked.end() - 2)
