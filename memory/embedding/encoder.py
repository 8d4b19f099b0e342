"""A loaded ONNX model and its tokenizer. Everything here blocks."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from memory.embedding.embedder import Vectors
from memory.embedding.files import GRAPH, MANIFEST, PIECES, TOKENIZER
from memory.embedding.pieces import pieces_in
from memory.embedding.session import Session
from memory.embedding.vectors import normalized

_LONGEST_TOKEN = 16
"""Characters. Text beyond a window of such tokens is cut before the tokenizer spends time on it."""


class Encoder:
    def __init__(self, folder: Path, threads: int) -> None:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        self._window: int = manifest["window"]
        self._first_token: bool = manifest["first_token"]
        self._ids = pieces_in(folder / PIECES).ids if (folder / PIECES).exists() else _tokenizer(folder / TOKENIZER)

        self._session = Session(folder / GRAPH, threads)
        self.dimensions: int = self.encode([self.tokenize("")]).shape[1]

    def tokenize(self, text: str) -> list[int]:
        ids = self._ids(text[: self._window * _LONGEST_TOKEN].encode(errors="replace").decode())
        return ids if len(ids) <= self._window else [*ids[: self._window - 1], ids[-1]]

    def encode(self, batch: Sequence[Sequence[int]]) -> Vectors:
        output = self._session.run(batch)
        if output.ndim == 3:  # A vector for each token, still to be pooled.
            taken = [1 if self._first_token else len(tokens) for tokens in batch]
            output = np.array([rows[:count].sum(axis=0) for rows, count in zip(output, taken, strict=True)])
        return normalized(output)


def _tokenizer(path: Path) -> Callable[[str], list[int]]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(path)).compile()
    return lambda text: list(tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=None).ids)
