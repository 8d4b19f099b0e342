"""Fitting a `Network` by gradient descent, with Adam and weight decay."""

from collections.abc import Callable, Sequence

import numpy as np

from memory.search.ranking.line import Floats, Rows
from memory.search.ranking.network import Network
from memory.understanding.chances import sigmoid

Slope = Callable[[Floats, Floats, Rows], Floats]
"""The gradient of a loss by the scores, given the scores, the targets and where each list of them starts."""

_BATCH = 48
_RATE = 0.008


def listwise(scores: Floats, targets: Floats, starts: Rows) -> Floats:
    """Cross-entropy of a softmax over each list and "none of these", whose score is 0 and whose target is what is left."""
    sizes = np.diff(starts, append=len(scores))
    peaks = np.maximum(np.maximum.reduceat(scores, starts), 0)
    odds = np.exp(scores - peaks.repeat(sizes))
    return np.asarray(odds / (np.add.reduceat(odds, starts) + np.exp(-peaks)).repeat(sizes) - targets, np.float32)


def logistic(scores: Floats, targets: Floats, starts: Rows) -> Floats:
    return sigmoid(scores) - targets


def fit(
    names: tuple[str, ...],
    lists: Sequence[tuple[Floats, Floats]],
    slope: Slope,
    *,
    width: int,
    decay: float,
    epochs: int,
    copies: int = 1,
) -> Network:
    """Each list is a table of signals and a target for each row. The mean of several networks is one wider network."""
    sample = np.concatenate([inputs for inputs, _ in lists[:: max(1, len(lists) // 2000)]])
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.05
    scaled = [((inputs - mean) / spread, targets) for inputs, targets in lists]
    fitted = [_descend(scaled, slope, width, decay, epochs, np.random.default_rng(seed)) for seed in range(copies)]
    hidden, thresholds, output = (np.concatenate([each[part] for each in fitted], axis=-1) for part in range(3))
    linear, bias = (np.mean([each[part] for each in fitted], axis=0) for part in (3, 4))
    # Fold the scaling into the weights, so that the network takes signals as they come.
    hidden, linear = hidden / spread[:, None], linear / spread
    return Network(names, hidden, thresholds - mean @ hidden, output / copies, linear, bias - mean @ linear)


def _descend(
    lists: Sequence[tuple[Floats, Floats]],
    slope: Slope,
    width: int,
    decay: float,
    epochs: int,
    random: np.random.Generator,
) -> list[Floats]:
    count = lists[0][0].shape[1]
    start = random.normal(0, 0.5 / count**0.5, (count, width))
    parts = [start, np.zeros(width), random.normal(0, 0.05, width), np.zeros(count), np.full(1, -3)]
    hidden, thresholds, output, linear, bias = weights = [part.astype(np.float32) for part in parts]
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in weights]
    batches = [
        b for _ in range(epochs) for b in np.array_split(random.permutation(len(lists)), len(lists) // _BATCH + 1)
    ]
    for step, batch in enumerate(batches, 1):
        rows, targets = (np.concatenate([lists[each][part] for each in batch]) for part in (0, 1))
        starts = np.cumsum([0, *(len(lists[each][1]) for each in batch[:-1])])
        active = np.maximum(rows @ hidden + thresholds, 0)
        by_score = slope(active @ output + rows @ linear + bias, targets, starts) / len(batch)
        by_active = np.outer(by_score, output) * (active > 0)
        gradients = (
            rows.T @ by_active + decay * hidden,
            by_active.sum(axis=0),
            by_score @ active + decay * output,
            by_score @ rows + decay * linear,
            by_score.sum(),
        )
        rate = _RATE * (1 - step / len(batches))
        for part, gradient, (first, second) in zip(weights, gradients, moments, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            part -= rate * first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
    return weights
