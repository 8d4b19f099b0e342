"""Gradient descent, the same for each model."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import TypeVar

import torch
from torch import Tensor

from training.models.network import Network

Part = TypeVar("Part")

_CORES = 2
_WARMING = 0.05
_ADDED_RATE = 1e-3
_REPORTS = 10


def descend(
    network: Network, batches: Sequence[Sequence[Part]], loss_of: Callable[[Part], Tensor], rate: float
) -> None:
    """The parts of a batch each get a core, which is quicker than sharing every small product between the cores."""
    torch.set_num_threads(max(_CORES // len(batches[0]), 1))
    weights = [*network.layers.values(), *network.added.values()]

    def slopes(part: Part) -> tuple[float, Sequence[Tensor]]:
        loss = loss_of(part)
        return loss.item(), torch.autograd.grad(loss, weights, materialize_grads=True)

    groups = [{"params": [*network.layers.values()], "lr": rate}, {"params": [*network.added.values()]}]
    optimizer = torch.optim.AdamW(groups, _ADDED_RATE, betas=(0.9, 0.98), weight_decay=0, fused=True)
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARMING * steps), (1 - step / steps) / (1 - _WARMING))
    )
    began, losses, cores = time.monotonic(), [], ThreadPoolExecutor(_CORES)
    for step, batch in enumerate(batches, 1):
        loss, gradients = zip(*cores.map(slopes, batch), strict=True)
        for weight, by_part in zip(weights, zip(*gradients, strict=True), strict=True):
            weight.grad = reduce(Tensor.add_, by_part).contiguous()
        optimizer.step()
        schedule.step()
        losses.append(sum(loss))
        if len(losses) >= steps / _REPORTS or step == steps:
            print(
                f"{step} of {steps}: loss {sum(losses) / len(losses):.3f}, {time.monotonic() - began:.0f} s", flush=True
            )
            losses.clear()
