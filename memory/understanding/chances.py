"""Between scores and chances."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]


def sigmoid(odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2), np.float32)


def softmax(scores: Floats) -> Floats:
    """Of a table, each column by itself."""
    raised = np.exp(scores - scores.max(axis=0))
    return np.asarray(raised / raised.sum(axis=0), np.float32)


def log_odds(chances: ArrayLike, least: float) -> Floats:
    """No chance is taken to be closer to 0 or 1 than `least`."""
    bounded = np.clip(chances, least, 1 - least)
    return np.asarray(np.log(bounded / (1 - bounded)), np.float32)
