"""Trains the encoder to put a question near its answer, and a message near the memory that it changes."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from memory.embedding.adapters import ModelAdapter
from memory.embedding.pieces import Pieces
from memory.understanding.labels import Bearing, Fit
from training.models.descent import descend
from training.models.examples import Example
from training.models.network import Network

_BATCH = 48
_PASSES = 4
_RATE = 4e-5
_SHARPNESS = 15.0
_CENTRED_ON = 2_000
_NEAR = (Fit.ANSWERS, Bearing.SAME, Bearing.MORE, Bearing.NEW, Bearing.ENDS, Bearing.DROP)


class Triple(NamedTuple):
    text: str
    near: str
    look_alike: str


def train(
    questions: Sequence[Example], changes: Sequence[Example], tokenizer: Pieces, chance: random.Random
) -> Network:
    network = Network(ModelAdapter.ENCODER, {})
    batches = [
        batch for turn in range(_PASSES) for batch in _batches([*questions, *(changes if turn % 2 else ())], chance)
    ]
    chance.shuffle(batches)
    texts = chance.sample([text for batch in batches for triple in batch for text in triple[:2]], _CENTRED_ON)
    _centre(network, texts, tokenizer)
    descend(network, [[batch] for batch in batches], partial(_loss, network, tokenizer), _RATE)
    _centre(network, texts, tokenizer)
    return network


def _batches(examples: Sequence[Example], chance: random.Random) -> Iterator[list[Triple]]:
    """Each text once, among others of its language, which are harder to tell from it."""
    by_text: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for example in examples:
        by_text[example.language, example.first].append(example)
    by_language: dict[str, list[Triple]] = defaultdict(list)
    for (language, text), own in by_text.items():
        near = [each.second for each in own if each.label in _NEAR]
        far = [each.second for each in own if each.label in (Fit.MISSES, Bearing.OTHER)]
        if near and far:
            by_language[language].append(Triple(text.replace(" >> ", " "), chance.choice(near), chance.choice(far)))
    for triples in by_language.values():
        chance.shuffle(triples)
        yield from (triples[start : start + _BATCH] for start in range(0, len(triples), _BATCH))


def _vectors(network: Network, texts: Sequence[str], tokenizer: Pieces) -> Tensor:
    return network([tokenizer.ids(text) for text in texts])[:, 0]


def _loss(network: Network, tokenizer: Pieces, batch: list[Triple]) -> Tensor:
    texts, near, look_alikes = (
        functional.normalize(_vectors(network, column, tokenizer)) for column in zip(*batch, strict=True)
    )
    own = torch.arange(len(batch))
    finding = functional.cross_entropy(_SHARPNESS * near @ texts.T, own)
    return finding + functional.cross_entropy(_SHARPNESS * texts @ torch.cat([near, look_alikes]).T, own)


@torch.no_grad()
def _centre(network: Network, texts: Sequence[str], tokenizer: Pieces) -> None:
    """Take out what all vectors share, so that unrelated texts get a cosine near 0."""
    parts = [_vectors(network, texts[start : start + _BATCH], tokenizer) for start in range(0, len(texts), _BATCH)]
    network.rescale(torch.cat(parts).mean(0))
