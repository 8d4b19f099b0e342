"""The peers, as their own documentation sets them up. This runs in their environment.

Each holds texts with an owner and a vector, and answers with the rows of one owner that best match a question.
"""

import os
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

os.environ |= {"MEM0_TELEMETRY": "False", "ANONYMIZED_TELEMETRY": "False"}

_BATCH = 5_000


class Mem0:
    """With `infer=False` and its default local store. It is handed the vectors that Omoide's embedder made."""

    def __init__(self, folder: Path) -> None:
        os.environ["MEM0_DIR"] = str(folder)
        from mem0 import Memory

        unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9"}}
        store = {
            "provider": "qdrant",
            "config": {"path": str(folder / "qdrant"), "embedding_model_dims": 384, "on_disk": True},
        }
        self._memory = Memory.from_config(
            {"llm": unused, "embedder": unused, "vector_store": store, "history_db_path": str(folder / "history.db")}
        )
        self._memory.embedding_model = self
        self._vector: list[float] = []

    def embed(self, text: str, action: str | None = None) -> list[float]:
        return self._vector

    def add(self, texts: Sequence[str], owners: Sequence[str], vectors: Any) -> None:
        """In bulk, with the payload that `add(infer=False)` writes one memory at a time."""
        for start in range(0, len(texts), _BATCH):
            rows = range(start, min(start + _BATCH, len(texts)))
            payloads = [{"data": texts[row], "user_id": owners[row], "row": row} for row in rows]
            self._memory.vector_store.insert(vectors[rows].tolist(), payloads, [str(uuid.uuid4()) for _ in rows])

    def search(self, text: str, vector: list[float], owner: str, count: int) -> list[int]:
        self._vector = vector
        found = self._memory.search(text, filters={"user_id": owner}, top_k=count)
        return [hit["metadata"]["row"] for hit in found["results"]]


class FilteredChroma:
    def __init__(self, folder: Path) -> None:
        import chromadb

        client = chromadb.PersistentClient(str(folder), chromadb.Settings(anonymized_telemetry=False))
        self._collection = client.create_collection(
            "memories", embedding_function=None, metadata={"hnsw:space": "cosine"}
        )

    def add(self, texts: Sequence[str], owners: Sequence[str], vectors: Any) -> None:
        for start in range(0, len(texts), _BATCH):
            rows = range(start, min(start + _BATCH, len(texts)))
            self._collection.add([str(row) for row in rows], vectors[rows], [{"owner": owners[row]} for row in rows])

    def search(self, text: str, vector: list[float], owner: str, count: int) -> list[int]:
        found = self._collection.query([vector], n_results=count, where={"owner": owner}, include=["distances"])
        return [int(row) for row in found["ids"][0]]


class Bm25:
    """One index in RAM, with English stemming and stop words, and a mask for the owner."""

    def __init__(self, folder: Path) -> None:
        import bm25s
        import Stemmer

        stemmer = Stemmer.Stemmer("english")
        self._tokenize = lambda texts: bm25s.tokenize(
            texts, stopwords="en", stemmer=stemmer, return_ids=False, show_progress=False
        )
        self._index = bm25s.BM25()

    def add(self, texts: Sequence[str], owners: Sequence[str], vectors: Any) -> None:
        self._index.index(self._tokenize(list(texts)), show_progress=False)
        self._names, self._owners = np.unique(owners, return_inverse=True)

    def search(self, text: str, vector: list[float], owner: str, count: int) -> list[int]:
        [words] = self._tokenize([text])
        if not words:
            return []
        rows = np.flatnonzero(self._owners == self._names.searchsorted(owner))
        scores = self._index.get_scores(words)[rows]
        return [int(rows[best]) for best in np.argsort(-scores)[:count] if scores[best] > 0]


SYSTEMS = {"mem0": Mem0, "Chroma": FilteredChroma, "BM25": Bm25}
