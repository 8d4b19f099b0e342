"""The base model's tokenizer. SentencePiece loads it with far less memory and time than its tokenizer.json takes."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor

START, END = 0, 2
_UNKNOWN = 3


class WordPiece(NamedTuple):
    id: int
    start: int
    end: int


class Pieces:
    def __init__(self, file: Path) -> None:
        self._model = SentencePieceProcessor(model_file=str(file))

    def ids(self, text: str) -> list[int]:
        return [START, *map(_renumbered, self._model.encode(text)), END]

    def cut(self, text: str) -> list[WordPiece]:
        found = self._model.encode(text, return_type="offset_mapping")
        return [WordPiece(_renumbered(id), *span) for id, span in zip(found["ids"], found["offsets"], strict=True)]


@cache
def pieces_in(file: Path) -> Pieces:
    """One for all the models that share the file."""
    return Pieces(file)


def _renumbered(id: int) -> int:
    """XLM-R numbers its special tokens anew, and counts all other pieces from one higher."""
    return id + 1 if id else _UNKNOWN
