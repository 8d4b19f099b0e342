"""Builds an int8 ONNX graph from a BERT encoder's safetensors, so that running it needs no PyTorch.

ONNX Runtime's `quantize_dynamic` gives a whole batch one scale, so a text's vector would depend on its neighbours.
Here every token has its own scale, which makes the vector independent of the batch and closer to full precision.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_CONTRIB = "com.microsoft"
# Without VNNI, x86 adds pairs of byte products in 16 bits, which eight-bit weights would overflow.
_WEIGHT_LEVELS = 63
_ROWS_AT_ONCE = 16_384


def build(weights: Path, config: Path, target: Path) -> None:
    """Write the graph to `target`, and beside it the weights, which the runtime maps instead of reading."""
    shape = json.loads(config.read_text(encoding="utf-8"))
    with safe_open(weights, "np") as tensors:
        model = _Bert(tensors, shape).model()
    onnx.save(model, target, save_as_external_data=True, location="weights.bin")


def _quantize_rows(matrix: NDArray[np.float32], levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = (np.maximum(np.abs(matrix).max(axis=1), 1e-12) / levels).astype(np.float32)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


class _Bert:
    def __init__(self, tensors: Any, shape: dict[str, Any]) -> None:
        self._tensors = tensors
        self._shape = shape
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        mask = self._node("Cast", "attention_mask", to=TensorProto.INT32)
        hidden = self._embeddings()
        for layer in range(self._shape["num_hidden_layers"]):
            hidden = self._layer(hidden, mask, f"encoder.layer.{layer}")
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"])
            for name in ("input_ids", "attention_mask")
        ]
        output = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, ["texts", "tokens", None])
        return helper.make_model(
            helper.make_graph(self._nodes, "bert", inputs, [output], self._constants),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_CONTRIB, 1)],
            ir_version=10,  # The runtime lags behind onnx's defaults.
        )

    def _embeddings(self) -> str:
        length = self._node("Shape", "input_ids", start=1)
        positions = self._tensor("embeddings.position_embeddings.weight")
        positions = positions + self._tensor("embeddings.token_type_embeddings.weight")[0]
        placed = self._node("Slice", self._constant(positions), self._constant(np.array([0], np.int64)), length)
        return self._normalize(self._node("Add", self._words(), placed), "embeddings.LayerNorm")

    def _words(self) -> str:
        table = self._tensors.get_slice("embeddings.word_embeddings.weight")
        size = table.get_shape()[0]
        parts = [
            _quantize_rows(table[start : min(start + _ROWS_AT_ONCE, size)], 127)
            for start in range(0, size, _ROWS_AT_ONCE)
        ]
        rows = self._node("Gather", self._constant(np.concatenate([rows for rows, _ in parts])), "input_ids")
        scales = np.concatenate([scales for _, scales in parts])[:, None]
        return self._node(
            "Mul",
            self._node("Cast", rows, to=TensorProto.FLOAT),
            self._node("Gather", self._constant(scales), "input_ids"),
        )

    def _layer(self, hidden: str, mask: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        quantized = self._quantize(hidden)
        attended = self._node(
            "MultiHeadAttention",
            *(self._multiply(quantized, part) for part in parts),
            self._constant(np.concatenate([self._tensor(f"{part}.bias") for part in parts])),
            mask,
            domain=_CONTRIB,
            num_heads=self._shape["num_attention_heads"],
        )
        hidden = self._add_and_normalize(attended, hidden, f"{name}.attention.output")
        wide = self._multiply(self._quantize(hidden), f"{name}.intermediate.dense")
        wide = self._node("BiasGelu", wide, self._weights(f"{name}.intermediate.dense.bias"), domain=_CONTRIB)
        return self._add_and_normalize(wide, hidden, f"{name}.output")

    def _add_and_normalize(self, update: str, residual: str, name: str) -> str:
        return self._node(
            "SkipLayerNormalization",
            self._multiply(self._quantize(update), f"{name}.dense"),
            residual,
            *(self._weights(f"{name}.{part}") for part in ("LayerNorm.weight", "LayerNorm.bias", "dense.bias")),
            domain=_CONTRIB,
            epsilon=self._shape["layer_norm_eps"],
        )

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
        return np.asarray(self._tensors.get_tensor(name), np.float32)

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
    build(*map(Path, sys.argv[1:]))
