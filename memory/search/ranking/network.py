"""A network with one hidden layer beside a linear path. `training/answers` fits its weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.search.ranking.line import Floats

Signals = dict[str, NDArray[Any] | float]
"""By name, a value for each row, or one for them all."""


def table(signals: Signals, names: tuple[str, ...], length: int) -> Floats:
    """A row for each line and a column for each name."""
    columns = np.empty((len(names), length), np.float32)
    for column, name in enumerate(names):
        columns[column] = signals[name]
    return columns.T


@dataclass(frozen=True)
class Network:
    names: tuple[str, ...]
    hidden: Floats
    thresholds: Floats
    output: Floats
    linear: Floats
    bias: Floats

    def __call__(self, inputs: Floats) -> Floats:
        scores: Floats = np.maximum(inputs @ self.hidden + self.thresholds, 0) @ self.output
        return scores + inputs @ self.linear + self.bias

    def score(self, signals: Signals, length: int) -> Floats:
        return self(table(signals, self.names, length))
