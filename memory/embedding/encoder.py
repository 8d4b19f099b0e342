"""A loaded ONNX model and its tokenizer. Everything here blocks."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from memory.embedding.embedder import Vectors
from memory.embedding.files import GRAPH, MANIFEST, PIECES, TOKENIZER
from memory.embedding.vectors import normalized

_LONGEST_TOKEN = 16
"""Characters. Text beyond a window of such tokens is cut before the tokenizer spends time on it."""


class Encoder:
    def __init__(self, folder: Path, threads: int) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        self._window: int = manifest["window"]
        self._first_token: bool = manifest["first_token"]
        self._ids = _sentencepiece(folder / PIECES) if (folder / PIECES).exists() else _tokenizer(folder / TOKENIZER)

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # Failures are raised, so they need not be printed too.
        options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(str(folder / GRAPH), options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0].name
        self.dimensions: int = self.encode([self.tokenize("")]).shape[1]

    def tokenize(self, text: str) -> list[int]:
        ids = self._ids(text[: self._window * _LONGEST_TOKEN].encode(errors="replace").decode())
        return ids if len(ids) <= self._window else [*ids[: self._window - 1], ids[-1]]

    def encode(self, batch: Sequence[Sequence[int]]) -> Vectors:
        ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        (output,) = self._session.run([self._output], {name: known[name] for name in self._inputs})
        if output.ndim == 3:  # A vector for each token, still to be pooled.
            output = output[:, 0] if self._first_token else (mask[:, None, :].astype(np.float32) @ output)[:, 0]
        return normalized(output)


def _tokenizer(path: Path) -> Callable[[str], list[int]]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(path)).compile()
    return lambda text: list(tokenizer.encode(text, encode_special_tokens=True, padding=None, truncation=None).ids)


def _sentencepiece(path: Path) -> Callable[[str], list[int]]:
    """Load the default model's tokenizer, with far less memory and time than its tokenizer.json takes."""
    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(model_file=str(path))
    start, end, unknown = 0, 2, 3  # XLM-R renumbers these, and counts all other pieces from one higher.
    return lambda text: [start, *(piece + 1 if piece else unknown for piece in pieces.encode(text)), end]
