"""Turns evidence into a probability, by the weights that training/recall fits."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args

import numpy as np

from memory.search.evidence import SIGNALS, Evidence, Floats

Purpose = Literal["question", "target", "subject"]
Weights = dict[str, float]


@dataclass(frozen=True)
class LogisticModel:
    """Two logistic models: for rows that could be compared by vector, and for the rest."""

    weights: Floats
    biases: Floats

    @classmethod
    def of(cls, vectors: Weights, keywords: Weights) -> "LogisticModel":
        both = vectors, keywords
        weights = [[model.get(name, 0.0) for name in SIGNALS] for model in both]
        return cls(np.array(weights, np.float32), np.array([[model["bias"]] for model in both], np.float32))

    def probabilities(self, evidence: Evidence) -> Floats:
        by_vector, by_keyword = self.weights @ evidence.signals + self.biases
        return np.asarray((1 + np.tanh(np.where(evidence.has_vector, by_vector, by_keyword) / 2)) / 2)


@cache
def fitted() -> dict[Purpose, LogisticModel]:
    return {purpose: LogisticModel.of(**_stored()[purpose]) for purpose in get_args(Purpose)}


@cache
def judged_weights() -> Floats:
    """For the signals of `judging`."""
    return np.array(_stored()["judged"], np.float32)


def _stored() -> Any:
    return json.loads(files("memory.search").joinpath("data/recall.json").read_text(encoding="utf-8"))
