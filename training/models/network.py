"""A base model in PyTorch. A batch's tokens lie end to end, so that only attention pays for padding."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from memory.embedding.adapters import MARKS, ModelAdapter, Weights

_FIRST_POSITION = 2


def base_file(adapter: ModelAdapter, name: str) -> Path:
    model, revision = adapter.base
    return Path(hf_hub_download(model, name, revision=revision))


class Network:
    """The adapter's layers are trained, and the table of words is not. `added` are weights that the base does not have."""

    def __init__(self, adapter: ModelAdapter, added: dict[str, Tensor]) -> None:
        self._shape = json.loads(base_file(adapter, "config.json").read_text(encoding="utf-8"))
        self._trained = adapter.layers
        stored = load_file(base_file(adapter, "model.safetensors"))
        self._base = {name.removeprefix("roberta."): values.float() for name, values in stored.items()}
        trained = tuple(f"encoder.layer.{layer}." for layer in adapter.layers)
        self.layers = {
            name: each.clone().requires_grad_() for name, each in self._base.items() if name.startswith(trained)
        }
        self.added = {name: values.requires_grad_() for name, values in added.items()}
        self._weights = self._base | self.layers

    def __call__(self, ids: Sequence[list[int]], marks: Sequence[list[int]] = ()) -> Tensor:
        """By text and position, padded with zeros."""
        sizes = torch.tensor([len(each) for each in ids])
        present = torch.arange(int(sizes.max())) < sizes[:, None]
        hidden = (
            self._weights["embeddings.word_embeddings.weight"][[id for each in ids for id in each]]
            + self._weights["embeddings.position_embeddings.weight"][present.nonzero()[:, 1] + _FIRST_POSITION]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        hidden = self._normalized(hidden, "embeddings")
        for layer in range(self._trained.stop):
            if marks and layer == self._trained.start:
                hidden = hidden + self.added[MARKS][[mark for each in marks for mark in each]]
            hidden = self._layer(hidden, present, f"encoder.layer.{layer}")
        return _padded(hidden, present)

    @torch.no_grad()
    def rescale(self, mean: Tensor, spread: Tensor | float = 1.0) -> None:
        """Take a mean out of every output, and divide what is left."""
        last = f"encoder.layer.{self._trained[-1]}.output.LayerNorm"
        self.layers[f"{last}.bias"].sub_(mean).div_(spread)
        self.layers[f"{last}.weight"].div_(spread)

    def adapter(self) -> Weights:
        changes = {name: values - self._base[name] for name, values in self.layers.items()}
        return {name: values.detach().numpy() for name, values in (changes | self.added).items()}

    def _layer(self, hidden: Tensor, present: Tensor, name: str) -> Tensor:
        def by_head(part: str) -> Tensor:
            values = _padded(self._linear(hidden, f"{name}.attention.self.{part}"), present)
            return values.unflatten(2, (self._shape["num_attention_heads"], -1)).transpose(1, 2)

        attended = functional.scaled_dot_product_attention(
            by_head("query"), by_head("key"), by_head("value"), present[:, None, None, :]
        )
        attended = attended.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, present.flatten().nonzero()[:, 0])
        hidden = self._updated(hidden, attended, f"{name}.attention.output")
        return self._updated(
            hidden, functional.gelu(self._linear(hidden, f"{name}.intermediate.dense")), f"{name}.output"
        )

    def _updated(self, hidden: Tensor, update: Tensor, name: str) -> Tensor:
        return self._normalized(hidden + self._linear(update, f"{name}.dense"), name)

    def _linear(self, hidden: Tensor, name: str) -> Tensor:
        return functional.linear(hidden, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _normalized(self, hidden: Tensor, name: str) -> Tensor:
        weight, bias = self._weights[f"{name}.LayerNorm.weight"], self._weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(hidden, weight.shape, weight, bias, self._shape["layer_norm_eps"])


def _padded(tokens: Tensor, present: Tensor) -> Tensor:
    rows = tokens.new_zeros(present.numel(), tokens.shape[1]).index_copy_(0, present.flatten().nonzero()[:, 0], tokens)
    return rows.unflatten(0, present.shape)
