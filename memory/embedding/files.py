"""Downloads a model's files into the cache, once and atomically."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from memory.embedding import hub
from memory.embedding.adapters import ModelAdapter
from memory.embedding.embedder import Progress, VectorsDown
from memory.embedding.settings import EmbedderSettings

GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"
PIECES = "sentencepiece.bpe.model"
MANIFEST = "manifest.json"
WORDS = "words.bin"

_FORMAT = 1
"""Part of the embedder's name. Raise it when a change to the graph changes the vectors."""
_DEFAULT_WINDOW = 256
_TUNED_WINDOW = 128
"""A longer text also gets a vector for each sentence, so reading further would only cost time."""

_Fetch = Callable[[str], Path | None]


def model_name(settings: EmbedderSettings) -> str:
    name = f"{settings.model}@{settings.pinned_revision[:12]}/{_FORMAT}"
    return f"{name}+{ModelAdapter.ENCODER.digest}" if settings.is_default else name


def _adapters(settings: EmbedderSettings) -> list[ModelAdapter]:
    return [adapter for adapter in ModelAdapter if adapter.base == (settings.model, settings.pinned_revision)]


def graph_name(adapter: ModelAdapter) -> str:
    return GRAPH if adapter is ModelAdapter.ENCODER else f"{adapter}.onnx"


def model_folder(settings: EmbedderSettings) -> Path:
    label = re.sub(r"[^\w.-]", "-", Path(settings.model).name)
    contents = [model_name(settings), *(adapter.digest for adapter in _adapters(settings))]
    digest = hashlib.sha256("".join(contents).encode()).hexdigest()[:12]
    return settings.cache_folder / "models" / f"{label}-{digest}"


def install(settings: EmbedderSettings, progress: Progress) -> Path:
    """Return the model's folder, downloading it first if need be. This can block for minutes."""
    folder = model_folder(settings)
    if folder.is_dir():
        return folder

    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():  # Another process may have filled it while this one waited.
            downloads, draft = Path(f"{folder}.downloads"), Path(f"{folder}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            _fill(draft, _source(settings, downloads, progress), settings, progress)
            draft.rename(folder)
            shutil.rmtree(downloads, ignore_errors=True)
    return folder


def _fill(draft: Path, fetch: _Fetch, settings: EmbedderSettings, progress: Progress) -> None:
    name = PIECES if _adapters(settings) else TOKENIZER
    tokenizer = fetch(name)
    if tokenizer is None:
        raise VectorsDown(f"{settings.model} does not exist, or has no {name}")
    shutil.copyfile(tokenizer, draft / name)
    window = _read(fetch("sentence_bert_config.json")).get("max_seq_length") or _DEFAULT_WINDOW
    pooling = _read(fetch("1_Pooling/config.json"))
    manifest = {
        "window": _TUNED_WINDOW if settings.is_default else window,
        "first_token": pooling.get("pooling_mode_cls_token", settings.is_default),
    }
    (draft / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    if _adapters(settings) or not _copy_graph(draft, fetch):
        _build_graphs(draft, fetch, settings, progress)
    for file in draft.iterdir():
        with file.open("rb+") as written:
            os.fsync(written.fileno())


def _copy_graph(draft: Path, fetch: _Fetch) -> bool:
    for name in (GRAPH, f"onnx/{GRAPH}"):
        if graph := fetch(name):
            shutil.copyfile(graph, draft / GRAPH)
            if weights := fetch(f"{name}_data"):
                shutil.copyfile(weights, draft / f"{GRAPH}_data")
            return True
    return False


def _build_graphs(draft: Path, fetch: _Fetch, settings: EmbedderSettings, progress: Progress) -> None:
    model, config = settings.model, fetch("config.json")
    weights = fetch("model.safetensors") if _read(config).get("model_type") in ("bert", "xlm-roberta") else None
    if config is None or weights is None:
        raise VectorsDown(f"{model} has neither {GRAPH} nor the safetensors of a BERT or XLM-R model")
    progress("Preparing the model")
    # Building takes several times the memory that running does. A process of its own gives it all back.
    command = [sys.executable, "-m", "memory.embedding.graph", str(weights), str(config), str(draft)]
    command += _adapters(settings)
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise VectorsDown(f"{model} could not be converted: {cause}")


def _read(path: Path | None) -> dict[str, Any]:
    return dict(json.loads(path.read_text(encoding="utf-8"))) if path else {}


def _source(settings: EmbedderSettings, downloads: Path, progress: Progress) -> _Fetch:
    folder = Path(settings.model).expanduser()
    if folder.is_dir():
        return lambda name: folder / name if (folder / name).is_file() else None
    if folder.is_absolute() or settings.model.startswith("."):
        raise VectorsDown(f"the model's folder {folder} does not exist")
    return lambda name: hub.fetch(settings.model, settings.pinned_revision, name, downloads, progress)
