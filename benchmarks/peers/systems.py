"""The peers, as their own documentation sets them up. This runs in their environment.

Each holds texts with an owner and a vector, in rows numbered as they are added, and answers with the rows of one owner
that best match a question.
"""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

os.environ |= {"MEM0_TELEMETRY": "False", "ANONYMIZED_TELEMETRY": "False"}

_BATCH = 5_000
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+")


class Mem0:
    """With `infer=False`, on its Chroma store. It is handed the vectors that Omoide's embedder made."""

    def __init__(self, folder: Path, language: str) -> None:
        os.environ["MEM0_DIR"] = str(folder)
        from mem0 import Memory

        unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9"}}
        store = {"provider": "chroma", "config": {"collection_name": "memories", "path": str(folder / "chroma")}}
        self._memory = Memory.from_config(
            {"llm": unused, "embedder": unused, "vector_store": store, "history_db_path": str(folder / "history.db")}
        )
        self._memory.embedding_model = self
        self._vector: list[float] = []

    def embed(self, text: str, action: str | None = None) -> list[float]:
        return self._vector

    def add(self, texts: Sequence[str], owners: Sequence[str], vectors: Any) -> None:
        """In bulk, with the payload that `add(infer=False)` writes one memory at a time."""
        payloads = [{"data": text, "user_id": owner} for text, owner in zip(texts, owners, strict=True)]
        _add_rows(self._memory.vector_store.collection, vectors, payloads)

    def search(self, text: str, vector: list[float], owner: str, count: int) -> list[int]:
        self._vector = vector
        found = self._memory.search(text, filters={"user_id": owner}, top_k=count)
        return [int(hit["id"]) for hit in found["results"]]


class FilteredChroma:
    def __init__(self, folder: Path, language: str) -> None:
        import chromadb

        client = chromadb.PersistentClient(str(folder), chromadb.Settings(anonymized_telemetry=False))
        self._collection = client.create_collection(
            "memories", embedding_function=None, metadata={"hnsw:space": "cosine"}
        )

    def add(self, texts: Sequence[str], owners: Sequence[str], vectors: Any) -> None:
        _add_rows(self._collection, vectors, [{"owner": owner} for owner in owners])

    def search(self, text: str, vector: list[float], owner: str, count: int) -> list[int]:
        found = self._collection.query([vector], n_results=count, where={"owner": owner}, include=["distances"])
        return [int(row) for row in found["ids"][0]]


class Bm25:
    """One index in RAM, of which the owner's rows are kept.

    English and French have their stems and stop words. Chinese and Japanese are cut into pairs of characters.
    """

    def __init__(self, folder: Path, language: str) -> None:
        import bm25s
        import Stemmer

        language = "french" if language == "fr" else "english"
        stemmer = Stemmer.Stemmer(language)
        self._tokenize = lambda texts: bm25s.tokenize(
            list(map(_spaced, texts)), stopwords=language, stemmer=stemmer, return_ids=False, show_progress=False
        )
        self._index = bm25s.BM25()
        self._words: list[list[str]] = []
        self._rows: dict[str, list[int]] = {}

    def add(self, texts: Sequence[str], owners: Sequence[str], vectors: Any) -> None:
        for row, owner in enumerate(owners, len(self._words)):
            self._rows.setdefault(owner, []).append(row)
        self._words += self._tokenize(texts)
        self._index.index(self._words, show_progress=False)

    def search(self, text: str, vector: list[float], owner: str, count: int) -> list[int]:
        [words], rows = self._tokenize([text]), self._rows.get(owner)
        if not words or not rows:
            return []
        scores = self._index.get_scores(words)[rows]
        return [rows[best] for best in np.argsort(-scores)[:count] if scores[best] > 0]


def _add_rows(collection: Any, vectors: Any, metadata: list[dict[str, str]]) -> None:
    ids = [str(row) for row, _ in enumerate(metadata, collection.count())]
    for start in range(0, len(ids), _BATCH):
        batch = slice(start, start + _BATCH)
        collection.add(ids[batch], vectors[batch], metadata[batch])


def _spaced(text: str) -> str:
    return _UNSPACED.sub(lambda run: f" {' '.join(map(''.join, pairwise(run[0])))} ", text)


SYSTEMS = {"mem0": Mem0, "Chroma": FilteredChroma, "BM25": Bm25}
