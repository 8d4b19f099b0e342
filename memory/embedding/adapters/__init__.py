"""What training added to a base model, in one file for each job. `make train` writes them.

A matrix is kept as its difference from the base, in a few levels with a scale for each row, which compresses well.
"""

import hashlib
from collections.abc import Mapping
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.embedding.settings import DEFAULT_MODEL, DEFAULT_REVISION, READING_MODEL, READING_REVISION

Weights = Mapping[str, NDArray[np.float32]]

MARKS = "marks"
"""A row to add to each token for its `token_type_ids`, before the first layer that is changed."""
HEAD = "head."
"""Begins the names of the weights that read the graph's output."""

_SCALE = ":scale"
_LEVELS = 7


class ModelAdapter(StrEnum):
    ENCODER = auto()
    READER = auto()
    JUDGE = auto()

    @property
    def base(self) -> tuple[str, str]:
        """The model that it is added to, and its revision."""
        return (DEFAULT_MODEL, DEFAULT_REVISION) if self is ModelAdapter.ENCODER else (READING_MODEL, READING_REVISION)

    @property
    def layers(self) -> range:
        """The layers that it changes. Those above them are left out."""
        return _LAYERS[self]

    @property
    def file(self) -> Path:
        return Path(__file__).with_name(f"{self}.npz")

    @property
    def digest(self) -> str:
        return _digest(self.file)

    def load(self, prefix: str = "") -> Weights:
        with np.load(self.file) as stored:
            names = [name for name in stored if name.startswith(prefix) and not name.endswith(_SCALE)]
            return {name: (stored[name] * stored.get(name + _SCALE, 1)).astype(np.float32) for name in names}

    def save(self, weights: Weights) -> None:
        stored: dict[str, Any] = {}
        for name, values in weights.items():
            if values.ndim == 1 or name == MARKS or name.startswith(HEAD):
                stored[name] = values.astype(np.float16)
            else:
                scale = np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-12) / _LEVELS
                stored[name], stored[name + _SCALE] = np.rint(values / scale).astype(np.int8), scale
        np.savez_compressed(self.file, **stored)


_LAYERS = {ModelAdapter.ENCODER: range(6), ModelAdapter.READER: range(8), ModelAdapter.JUDGE: range(4, 12)}


@cache
def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:8]
