"""A network with one hidden layer beside a linear path. `training/history` fits its weights."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from memory.search.history.signals import Signals
from memory.search.history.transcript import Floats


def table(signals: Signals, names: tuple[str, ...], length: int) -> Floats:
    """A row for each message and a column for each name."""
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


@cache
def fitted(name: str) -> Network:
    weights = json.loads(files(__package__).joinpath(f"{name}.json").read_text(encoding="utf-8"))
    names = tuple(weights.pop("names"))
    return Network(names, **{part: np.array(values, np.float32) for part, values in weights.items()})
