"""Cuts a message into clauses, and says what each does in a request to keep something. `training/keeping` fits the weights."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memory.text.folding import Span
from memory.text.quoting import QUOTATION
from memory.text.sentences import sentence_spans
from memory.understanding import Understanding
from memory.understanding.head import load_head, rough_scores

WEIGHTS = Path(__file__).with_name("weights.npz")

_WIDE = "[\u3040-\u9fff]"
_BREAK = re.compile(
    rf"""(?P<whole>{QUOTATION.pattern}|`[^`]*`|<[^<>\s]+>|\w+://\S+|\d[,:：]\d)
    | [,;:，；：、()（）\[\]【】—–…→←~～|] | \s[-/]+>?\s | \.{{2,}} | (?<={_WIDE})[ \u3000](?={_WIDE})
    | (?<!\S)\#(?=\S+$)""",
    re.VERBOSE,
)
_WORDS = re.compile(r"""[^\s.!。！*_](?:.*[^\s.!。！*_])?""", re.DOTALL)


class Roles(NamedTuple):
    """How far a clause does each, from about 0 to 1. `training/examples/README.md` defines them."""

    keep: float
    wide: float
    fact: float
    remark: float
    other: float

    @property
    def asks(self) -> float:
        return max(self.keep, self.wide)


class ReadClause(NamedTuple):
    span: Span
    roles: Roles


def clause_spans(text: str) -> list[Span]:
    """Return where each clause is, without the marks around it. A question mark stays."""
    spans = []
    for sentence in sentence_spans(text):
        marks = [mark for mark in _BREAK.finditer(text, sentence.start, sentence.stop) if not mark["whole"]]
        starts, ends = (
            [sentence.start, *(mark.end() for mark in marks)],
            [*(mark.start() for mark in marks), sentence.stop],
        )
        spans += [span for each in zip(starts, ends, strict=True) if (span := trimmed(text, each))]
    return spans


def trimmed(text: str, span: Span) -> Span | None:
    """Return a span less the spaces and stops at its ends, or None if it holds no word."""
    found = _WORDS.search(text, *span)
    return found.span() if found and any(map(str.isalnum, found[0])) else None


def roles_by_words(text: str, spans: Sequence[Span]) -> list[Roles]:
    """A rough reading, which takes no time."""
    return [Roles(*row) for row in rough_scores(WEIGHTS, [text[slice(*span)] for span in spans]).tolist()]


async def read_clauses(understanding: Understanding, text: str, spans: Sequence[Span]) -> list[ReadClause]:
    """Empty while the models cannot be had."""
    words = [text[slice(*span)] for span in spans]
    features = await understanding.features(words) if words else None
    if features is None:
        return []
    rows = load_head(WEIGHTS).scores(words, features).tolist()
    return [ReadClause(span, Roles(*row)) for span, row in zip(spans, rows, strict=True)]
