"""Two texts as the reader and the judge take them, in training and in use."""

import re
from dataclasses import dataclass

from memory.embedding.pieces import END, START, Pieces, WordPiece
from memory.text.folding import Span, fold_characters

WINDOW = 96
"""The tokens that are read of each text."""
MARK_COUNT = 4

_LONGEST_TOKEN = 16
_BRACKETED_MENTION = re.compile(r"<(@[^\s>]+)>")
_UNREADABLE = re.compile("[\ud800-\udfff]")
_FIRST_IDEOGRAPH = "\u2e80"


@dataclass(frozen=True, slots=True)
class Side:
    text: str
    pieces: list[WordPiece]
    first: int
    """The position of its first token in the pair."""
    is_cut: bool

    @property
    def positions(self) -> slice:
        return slice(self.first, self.first + len(self.pieces))

    def span(self, first: int, last: int) -> Span:
        """Where a run of its tokens lies in the text. One that reaches the window's end goes on to the text's."""
        start = self.pieces[first].start
        end = len(self.text) if self.is_cut and last == len(self.pieces) - 1 else self.pieces[last].end
        words = self.text[start:end]
        return end - len(words.lstrip()), start + len(words.rstrip())


@dataclass(frozen=True, slots=True)
class Pair:
    ids: list[int]
    marks: list[int]
    """For each token: 2 if it is of the text that is read last, and 1 more if the other text has it too.

    A small model takes very long to learn by itself which words differ, and that is most of what it is asked.
    """
    sides: tuple[Side, Side]

    @classmethod
    def of(cls, first: str, second: str, tokenizer: Pieces) -> "Pair":
        """The second text, a message or a question, is read first: that is where the base model expects a query."""
        query = _side(second, 1, tokenizer)
        text = _side(first, len(query.pieces) + 3, tokenizer)
        ids = [START, *(piece.id for piece in query.pieces), END, END, *(piece.id for piece in text.pieces), END]
        marks = [0, *_shared(query, text), 0, 2, *(2 + each for each in _shared(text, query)), 2]
        return cls(ids, marks, (text, query))

    def __len__(self) -> int:
        return len(self.ids)


def _side(text: str, first: int, tokenizer: Pieces) -> Side:
    """Every character keeps its place, so that a span can be cut from what was typed."""
    read = _UNREADABLE.sub(" ", _BRACKETED_MENTION.sub(r" \1 ", text[: WINDOW * _LONGEST_TOKEN]))
    pieces = tokenizer.cut("".join(each.lower()[0] for each in read).replace("\n", ";").replace("’", "'"))
    return Side(text, pieces[:WINDOW], first, len(pieces) > WINDOW or len(read) < len(text))


def _shared(ours: Side, theirs: Side) -> list[int]:
    words = _words(theirs)
    known, unspaced = set(words), "".join(words)
    return [
        int(word in unspaced if word >= _FIRST_IDEOGRAPH else word != "" and word in known) for word in _words(ours)
    ]


def _words(side: Side) -> list[str]:
    return [fold_characters(side.text[piece.start : piece.end]).strip() for piece in side.pieces]
