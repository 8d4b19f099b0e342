"""Fitting a `Network` by gradient descent, with Adam and weight decay."""

from collections.abc import Callable

import numpy as np

from memory.search.history.network import Network
from memory.search.history.transcript import Floats

Slope = Callable[[Floats, Floats], Floats]
"""The gradient of a loss by the scores, given the scores and the targets."""

_BATCH = 32
_RATE = 0.01


def listwise(scores: Floats, targets: Floats) -> Floats:
    """Cross-entropy of a softmax over each question's shortlist."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    slope: Floats = odds / odds.sum(axis=1, keepdims=True) * targets.sum(axis=1, keepdims=True) - targets
    return slope


def logistic(scores: Floats, targets: Floats) -> Floats:
    """A target's size is its weight and its sign is the label, so zero is left out."""
    return np.asarray((0.5 + 0.5 * np.tanh(scores / 2) - (targets > 0)) * np.abs(targets), np.float32)


def fit(
    names: tuple[str, ...], inputs: Floats, targets: Floats, slope: Slope, *, width: int, decay: float, epochs: int = 20
) -> Network:
    """`inputs` is questions by messages by signals, and `targets` is questions by messages."""
    random = np.random.default_rng(0)
    mean, spread = inputs.mean(axis=(0, 1)), inputs.std(axis=(0, 1)) + 1e-3
    inputs = (inputs - mean) / spread
    start = random.normal(0, 0.5 / len(names) ** 0.5, (len(names), width))
    parts = [start, np.zeros(width), random.normal(0, 0.05, width), np.zeros(len(names)), np.zeros(1)]
    hidden, thresholds, output, linear, bias = weights = [part.astype(np.float32) for part in parts]
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in weights]

    count = len(inputs) // _BATCH + 1
    batches = [batch for _ in range(epochs) for batch in np.array_split(random.permutation(len(inputs)), count)]
    for step, batch in enumerate(batches, 1):
        rows = inputs[batch].reshape(-1, len(names))
        active = np.maximum(rows @ hidden + thresholds, 0)
        scores = (active @ output + rows @ linear + bias).reshape(len(batch), -1)
        by_score = slope(scores, targets[batch]).ravel() / len(batch)
        by_active = np.outer(by_score, output) * (active > 0)
        gradients = (
            rows.T @ by_active + decay * hidden,
            by_active.sum(axis=0),
            by_score @ active + decay * output,
            by_score @ rows + 0.3 * decay * linear,
            by_score.sum(),
        )
        rate = _RATE * (1 - step / len(batches))
        for part, gradient, (first, second) in zip(weights, gradients, moments, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            part -= rate * first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)

    # Fold the scaling into the weights, so that the network takes signals as they come.
    hidden, linear = hidden / spread[:, None], linear / spread
    return Network(names, hidden, thresholds - mean @ hidden, output, linear, bias - mean @ linear)
