"""The base model's tokenizer. SentencePiece loads it with far less memory and time than its tokenizer.json takes."""

import hashlib
import threading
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
    def __init__(self, model: bytes) -> None:
        self._model = SentencePieceProcessor(model_proto=model)

    def ids(self, text: str) -> list[int]:
        return [START, *map(_renumbered, self._model.encode(text)), END]

    def cut(self, text: str) -> list[WordPiece]:
        found = self._model.encode(text, return_type="offset_mapping")
        return [WordPiece(_renumbered(id), *span) for id, span in zip(found["ids"], found["offsets"], strict=True)]


_loaded: dict[bytes, Pieces] = {}
_loading = threading.Lock()


def pieces_in(file: Path) -> Pieces:
    """One for all the models with the same vocabulary, since it takes longer to load than they do."""
    model = file.read_bytes()
    digest = hashlib.sha256(model).digest()
    with _loading:
        if digest not in _loaded:
            _loaded[digest] = Pieces(model)
        return _loaded[digest]


def _renumbered(id: int) -> int:
    """XLM-R numbers its special tokens anew, and counts all other pieces from one higher."""
    return id + 1 if id else _UNKNOWN
