"""Loads the reader, the judge and the tokenizer ahead, while the process is still importing the rest of its code."""

import threading
from contextlib import suppress

from memory.embedding import files
from memory.embedding.adapters import ModelAdapter
from memory.embedding.pieces import pieces_in
from memory.embedding.settings import EmbedderSettings
from memory.understanding import base_settings, pair_model


def preload(settings: EmbedderSettings) -> None:
    """Return at once. Loading releases the interpreter's lock, so it runs on another core. Nothing is downloaded."""
    # No daemon, since a process that exits while a thread is inside the runtime aborts.
    threading.Thread(target=_load, args=[settings], name="model-preload").start()


def _load(settings: EmbedderSettings) -> None:
    folder = files.model_folder(base_settings(settings))
    files.model_name(settings)  # It hashes the embedder's weights, once for the process.
    with suppress(Exception):  # A model that is missing or damaged is dealt with when it is needed.
        pieces_in(folder / files.PIECES)
        for adapter in ModelAdapter.READER, ModelAdapter.JUDGE:
            pair_model.load(adapter, folder, settings.threads)
