"""A graph in ONNX Runtime. Loading and running it block."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

_SLOWER_FUSIONS = ["SkipLayerNormFusion"]
"""The fused operator takes five times as long as the three that it replaces."""


class Session:
    def __init__(self, graph: Path, threads: int, words: NDArray[np.int8] | None = None) -> None:
        """With `words`, the graph uses that table of words instead of mapping its file again."""
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # Failures are raised, so they need not be printed too.
        options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        if words is not None:
            self._words = onnxruntime.OrtValue.ortvalue_from_numpy(words)  # It must live as long as the session.
            options.add_initializer("words", self._words)
        self._session = onnxruntime.InferenceSession(
            str(graph), options, providers=["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSIONS
        )
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0].name

    def run(self, batch: Sequence[Sequence[int]], types: Sequence[Sequence[int]] = ()) -> NDArray[np.float32]:
        """Return the graph's first output for texts given as tokens, which are padded to the longest."""
        ids, mask, type_ids = np.zeros((3, len(batch), max(map(len, batch))), np.int64)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
            type_ids[row, : len(tokens)] = types[row] if types else 0
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": type_ids}
        (output,) = self._session.run([self._output], {name: known[name] for name in self._inputs})
        return np.asarray(output)
