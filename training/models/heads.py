"""Trains a model that labels a pair of texts and points at a span of each. `memory/understanding/pair_model.py` runs it."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from memory.embedding.adapters import HEAD, MARKS, ModelAdapter
from memory.embedding.pieces import Pieces
from memory.text.folding import Span
from memory.understanding.pairs import MARK_COUNT, Pair, Side
from training.models.descent import descend
from training.models.examples import Example
from training.models.network import Network

Batch = list[tuple[Example, Pair]]

_WIDTH = 384
_SUMMARIES = 5
_BATCH = 32
_RATE = 1.5e-4
_SMOOTHING = 0.02
_SPANS = 0.3
"""The weight of each end of a span in the loss, beside the label's."""


def train(adapter: ModelAdapter, examples: Sequence[Example], tokenizer: Pieces) -> Network:
    """Go through the examples once, in their order."""
    kinds = dict.fromkeys(type(example.label) for example in examples)
    added = {MARKS: torch.zeros(MARK_COUNT, _WIDTH), f"{HEAD}spans": torch.zeros(_WIDTH, 4)}
    added |= {HEAD + kind.__name__: torch.zeros(_SUMMARIES * _WIDTH + 1, len(kind)) for kind in kinds}
    network = Network(adapter, added)
    read = [(each, Pair.of(each.first, each.second, tokenizer)) for each in examples]
    batches = [_halves(read[start : start + _BATCH]) for start in range(0, len(read) - 1, _BATCH)]
    _standardize(network, [pair for _, pair in read[: 4 * _BATCH]])
    descend(network, batches, partial(_loss, network), _RATE)
    return network


def _halves(batch: Batch) -> list[Batch]:
    """With about as many tokens in each."""
    halves: list[Batch] = [[], []]
    for each in sorted(batch, key=lambda each: -len(each[1])):
        min(halves, key=lambda half: sum(len(pair) for _, pair in half)).append(each)
    return halves


def outputs(network: Network, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
    """What the label is read from, and the scores of each position as the start and the end of each side's span."""
    hidden = network([pair.ids for pair in pairs], [pair.marks for pair in pairs])
    inside = torch.zeros(len(pairs), 2, hidden.shape[1])
    for row, pair in enumerate(pairs):
        for number, side in enumerate(pair.sides):
            inside[row, number, side.positions] = 1
    one, other = (inside @ hidden / inside.sum(2, keepdim=True).clamp(min=1)).unbind(1)
    summary = torch.cat([hidden[:, 0], one, other, (one - other).abs(), one * other, torch.ones(len(pairs), 1)], 1)
    outside = inside.repeat_interleave(2, 1) == 0
    outside[:, :, 0] = False  # The opening token stands for no span.
    ends = (hidden @ network.added[f"{HEAD}spans"]).transpose(1, 2)
    return summary, ends.masked_fill(outside, -1e4)


@torch.no_grad()
def _standardize(network: Network, pairs: Sequence[Pair]) -> None:
    """The base gives all tokens much the same output, from which heads would learn very slowly."""
    hidden = network([pair.ids for pair in pairs])
    tokens = torch.cat([rows[: len(pair)] for rows, pair in zip(hidden, pairs, strict=True)])
    network.rescale(tokens.mean(0), tokens.std(0))


def _loss(network: Network, batch: Batch) -> Tensor:
    summary, ends = outputs(network, [pair for _, pair in batch])
    total = torch.zeros(())
    for kind in dict.fromkeys(type(example.label) for example, _ in batch):
        rows = [row for row, (example, _) in enumerate(batch) if isinstance(example.label, kind)]
        labels = torch.tensor([list(kind).index(batch[row][0].label) for row in rows])
        scores = summary[rows] @ network.added[HEAD + kind.__name__]
        total += functional.cross_entropy(scores, labels, reduction="sum", label_smoothing=_SMOOTHING)
    # Only a label that takes a span teaches where one lies, so a span does not depend on the label being sure.
    wanted = [
        [end for side, span in zip(pair.sides, example.spans, strict=True) for end in _ends(side, span)]
        if example.takes_span
        else [-1] * 4
        for example, pair in batch
    ]
    spans = functional.cross_entropy(
        ends.flatten(0, 1), torch.tensor(wanted).flatten(), reduction="sum", ignore_index=-1
    )
    return (total + _SPANS * spans) / _BATCH


def _ends(side: Side, span: Span | None) -> tuple[int, int]:
    covered = [
        at for at, piece in enumerate(side.pieces, side.first) if span and span[0] < piece.end and piece.start < span[1]
    ]
    return (covered[0], covered[-1]) if covered else (0, 0)
