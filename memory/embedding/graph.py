"""Builds an int8 ONNX graph from the safetensors of a BERT or XLM-R encoder, so that running it needs no PyTorch.

ONNX Runtime's `quantize_dynamic` gives a whole batch one scale, so a text's vector would depend on its neighbours.
Here every token has its own scale, which makes the vector independent of the batch and closer to full precision.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from memory.embedding.adapters import MARKS, ModelAdapter, Weights
from memory.embedding.files import GRAPH, WORDS, graph_name

_CONTRIB = "com.microsoft"
# Without VNNI, x86 adds pairs of byte products in 16 bits, which eight-bit weights would overflow.
_WEIGHT_LEVELS = 63
_ROWS_AT_ONCE = 16_384


def build(weights: Path, config: Path, folder: Path, adapters: Sequence[ModelAdapter]) -> None:
    """Write a graph for each adapter, or else one of the model as it is."""
    shape = json.loads(config.read_text(encoding="utf-8"))
    with safe_open(weights, "np") as tensors:
        words = _write_words(tensors, folder)
        for adapter in adapters:
            bert = _Bert(tensors, adapter.load(), shape, words)
            model = bert.model(adapter.layers, first_token=adapter is ModelAdapter.ENCODER)
            onnx.save(model, folder / graph_name(adapter))
        if not adapters:
            onnx.save(_Bert(tensors, {}, shape, words).model(range(shape["num_hidden_layers"])), folder / GRAPH)


def _stored(tensors: Any, name: str) -> str:
    """A model with a head of its own keeps its encoder's weights under a prefix."""
    return str(next(key for key in tensors.keys() if key.endswith(name)))  # noqa: SIM118


class _Words(NamedTuple):
    table: TensorProto
    scales: NDArray[np.float32]


def _write_words(tensors: Any, folder: Path) -> _Words:
    """The table of words is most of a model. The graphs share one file of it, which the runtime maps instead of reading."""
    table, scales = tensors.get_slice(_stored(tensors, "embeddings.word_embeddings.weight")), []
    size, width = table.get_shape()
    with (folder / WORDS).open("wb") as file:
        for start in range(0, size, _ROWS_AT_ONCE):
            rows, peaks = _quantize_rows(np.asarray(table[start : min(start + _ROWS_AT_ONCE, size)], np.float32), 127)
            file.write(rows.tobytes())
            scales.append(peaks)
    stored = TensorProto(
        name="words", data_type=TensorProto.INT8, dims=[size, width], data_location=TensorProto.EXTERNAL
    )
    stored.external_data.add(key="location", value=WORDS)
    return _Words(stored, np.concatenate(scales)[:, None])


def _quantize_rows(matrix: NDArray[np.float32], levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = (np.maximum(np.abs(matrix).max(axis=1), 1e-12) / levels).astype(np.float32)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


class _Bert:
    def __init__(self, tensors: Any, adapter: Weights, shape: dict[str, Any], words: _Words) -> None:
        self._tensors = tensors
        self._adapter = adapter
        self._words = words
        self._shape = shape
        self._nodes: list[onnx.NodeProto] = []
        self._constants = [words.table]

    def model(self, layers: range, *, first_token: bool = False) -> onnx.ModelProto:
        """With `first_token` only that one's output is wanted, which saves most of the last layer."""
        mask = self._node("Cast", "attention_mask", to=TensorProto.INT32)
        hidden = self._embeddings()
        for layer in range(layers.stop):
            if layer == layers.start and MARKS in self._adapter:
                marks = self._node("Gather", self._constant(self._adapter[MARKS]), "token_type_ids")
                hidden = self._node("Add", hidden, marks)
            wanted = self._first_token(hidden) if first_token and layer == layers[-1] else hidden
            hidden = self._layer(wanted, hidden, mask, f"encoder.layer.{layer}")
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"])
            for name in ("input_ids", "attention_mask", *(["token_type_ids"] if MARKS in self._adapter else []))
        ]
        output = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, ["texts", None, None])
        return helper.make_model(
            helper.make_graph(self._nodes, "bert", inputs, [output], self._constants),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_CONTRIB, 1)],
            ir_version=10,  # The runtime lags behind onnx's defaults.
        )

    def _embeddings(self) -> str:
        length = self._node("Shape", "input_ids", start=1)
        first = self._shape["pad_token_id"] + 1 if self._shape["model_type"] == "xlm-roberta" else 0
        positions = self._tensor("embeddings.position_embeddings.weight")[first:]
        positions = positions + self._tensor("embeddings.token_type_embeddings.weight")[0]
        placed = self._node("Slice", self._constant(positions), self._constant(np.array([0], np.int64)), length)
        rows = self._node("Cast", self._node("Gather", self._words.table.name, "input_ids"), to=TensorProto.FLOAT)
        words = self._node("Mul", rows, self._node("Gather", self._constant(self._words.scales), "input_ids"))
        return self._normalize(self._node("Add", words, placed), "embeddings.LayerNorm")

    def _first_token(self, hidden: str) -> str:
        return self._node("Gather", hidden, self._constant(np.array([0], np.int64)), axis=1)

    def _layer(self, wanted: str, hidden: str, mask: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        heard = self._quantize(hidden)
        asking = heard if wanted == hidden else self._quantize(wanted)
        attended = self._node(
            "MultiHeadAttention",
            *map(self._multiply, (asking, heard, heard), parts),
            self._constant(np.concatenate([self._tensor(f"{part}.bias") for part in parts])),
            mask,
            domain=_CONTRIB,
            num_heads=self._shape["num_attention_heads"],
        )
        hidden = self._add_and_normalize(attended, wanted, f"{name}.attention.output")
        wide = self._multiply(self._quantize(hidden), f"{name}.intermediate.dense")
        wide = self._node("BiasGelu", wide, self._weights(f"{name}.intermediate.dense.bias"), domain=_CONTRIB)
        return self._add_and_normalize(wide, hidden, f"{name}.output")

    def _add_and_normalize(self, update: str, residual: str, name: str) -> str:
        update = self._multiply(self._quantize(update), f"{name}.dense")
        update = self._node("Add", update, self._weights(f"{name}.dense.bias"))
        return self._normalize(self._node("Add", update, residual), f"{name}.LayerNorm")

    def _normalize(self, hidden: str, name: str) -> str:
        weights = self._weights(f"{name}.weight"), self._weights(f"{name}.bias")
        return self._node("LayerNormalization", hidden, *weights, epsilon=self._shape["layer_norm_eps"])

    def _quantize(self, hidden: str) -> tuple[str, str]:
        """Each token's values as bytes, and the peak that they are fractions of."""
        peak = self._node("ReduceMax", self._node("Abs", hidden), self._constant(np.array([2], np.int64)))
        return self._node("QuantizeLinear", self._node("Div", hidden, peak), *self._byte_scale()), peak

    def _multiply(self, quantized: tuple[str, str], name: str) -> str:
        values, peak = quantized
        rows, scales = _quantize_rows(self._tensor(f"{name}.weight"), _WEIGHT_LEVELS)
        step, zero = self._byte_scale()
        weights = self._constant(rows.T)
        product = self._node(
            "MatMulIntegerToFloat", values, weights, step, self._constant(scales), zero, domain=_CONTRIB
        )
        return self._node("Mul", product, peak)

    def _byte_scale(self) -> tuple[str, str]:
        return self._constant(np.array(1 / 127, np.float32)), self._constant(np.array(128, np.uint8))

    def _tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._tensors.get_tensor(_stored(self._tensors, name)), np.float32) + self._adapter.get(
            name, 0
        )

    def _weights(self, name: str) -> str:
        return self._constant(self._tensor(name))

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name


if __name__ == "__main__":
    weights, config, folder = map(Path, sys.argv[1:4])
    build(weights, config, folder, [*map(ModelAdapter, sys.argv[4:])])
