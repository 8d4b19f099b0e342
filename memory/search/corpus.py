"""Memories and questions in the form that ranking needs: pure, and held in RAM."""

import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from memory.embedding.embedder import Embedder, Vectors, VectorsDown
from memory.embedding.vectors import normalized, quantized
from memory.languages import any_pattern
from memory.search.keys import Lookup, hashed, keys_of
from memory.text.sentences import sentence_spans
from memory.text.tokens import MENTION, WORDS, tokenize
from memory.text.words import AnalysedText, read

_HEADER = 2
"""Stored vectors begin with their number of dimensions, in this many bytes."""
_MOST_PASSAGES = 16
_SHORTEST_PASSAGE = 12
_READ_WHOLE = 300
"""Bytes."""
_NAMED = re.compile(f"{MENTION.pattern}(?:{any_pattern(WORDS, 'name_suffix')})?")


async def embed_statements(embedder: Embedder, texts: Sequence[str], *, urgent: bool = True) -> list[bytes]:
    """Return each memory's packed vectors: one of the whole and, if it has several sentences, one of each."""
    if not texts:
        return []
    cut = [passages(text) for text in texts]
    vectors = quantized(await embedder.embed([passage for some in cut for passage in some], urgent=urgent))
    header, rows = vectors.shape[1].to_bytes(_HEADER), iter(vectors)
    return [header + b"".join(row.tobytes() for row in islice(rows, len(some))) for some in cut]


def _without_mentions(text: str) -> str:
    """Drop mentions. An id means nothing to a model, and would pull together all texts that hold one."""
    return _NAMED.sub("", text).strip()


def passages(text: str) -> list[str]:
    """The whole text, then its parts. One vector of a long text blurs its subjects, and misses its end."""
    text = _without_mentions(text)
    shortest = max(_SHORTEST_PASSAGE, len(text) // _MOST_PASSAGES)
    parts: list[slice] = []
    for span in sentence_spans(text, semicolons=True):
        short = parts and parts[-1].stop - parts[-1].start < shortest
        parts.append(slice(parts.pop().start, span.stop) if short else span)
    return [text, *(text[part] for part in parts)] if len(parts) > 1 else [text]


class Document:
    """One memory, analysed once. Without `stored` it is still found by keyword."""

    __slots__ = ("__weakref__", "dimensions", "keys", "language", "names_relative", "packed", "text", "weight")

    def __init__(self, text: str, stored: bytes | None) -> None:
        self.text = text
        reading = read(text)
        self.language, self.weight, self.names_relative = reading.language, reading.weight, reading.names_relative
        self.keys = hashed(keys_of(tokenize(text), reading))
        dimensions, packed = int.from_bytes((stored or b"")[:_HEADER]), (stored or b"")[_HEADER:]
        whole = dimensions and packed and len(packed) % dimensions == 0
        self.dimensions, self.packed = (dimensions, packed) if whole else (0, b"")

    @property
    def vector(self) -> Vectors | None:
        """The unit vector of the whole text."""
        return normalized(np.frombuffer(self.packed, np.int8, self.dimensions)) if self.dimensions else None

    def passage_for(self, vector: Vectors | None) -> str:
        """The text, or of a long one the sentence that is closest to a vector."""
        if vector is None or len(vector) != self.dimensions or len(self.text.encode(errors="replace")) <= _READ_WHOLE:
            return self.text
        cosines = (_matrix([self.packed], self.dimensions) @ vector).tolist()
        return max([*zip(cosines, passages(self.text), strict=False)][1:], default=(0, self.text))[1]


def similarity(a: Document, b: Document) -> float | None:
    """The cosine of two whole texts, or None unless both have a vector."""
    first, second = a.vector, b.vector
    if first is None or second is None or first.shape != second.shape:
        return None
    return float(first @ second)


@dataclass(frozen=True, eq=False)
class Query:
    """What is asked. `text` is as it was given; its mentions are left out of `tokens` and `vector`."""

    text: str
    vector: Vectors | None

    @classmethod
    async def of(cls, text: str, embedder: Embedder) -> "Query":
        try:
            return cls(text, (await embedder.embed([_without_mentions(text)]))[0])
        except VectorsDown:
            return cls(text, None)

    def joined(self, follow_up: "Query") -> "Query":
        """This question and its follow-up as one."""
        vectors = self.vector, follow_up.vector
        vector = None if vectors[0] is None or vectors[1] is None else normalized(0.7 * vectors[0] + vectors[1])
        return Query(f"{self.text} {follow_up.text}", vector)

    @cached_property
    def fits(self) -> dict[str, float]:
        """What the judge has made of each text as its answer, so that one turn reads none twice."""
        return {}

    @cached_property
    def tokens(self) -> list[str]:
        return tokenize(_without_mentions(self.text))

    @cached_property
    def reading(self) -> AnalysedText:
        return read(self.text)

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup.of(self.reading)


class Corpus:
    """The documents of one shelf, laid out to be scanned. Rows are numbered as the documents were given."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = tuple(documents)
        rows = np.arange(len(documents), dtype=np.int32)

        keys = np.frombuffer(b"".join(document.keys for document in documents), np.int64)
        order = np.argsort(keys)
        self._keys = keys[order]
        self._key_rows = np.repeat(rows, np.array([len(document.keys) // 8 for document in documents], int))[order]

        # Vectors of another size are another model's, and count as missing.
        size = self._dimensions = int(np.bincount([d.dimensions for d in documents if d.dimensions] or [1]).argmax())
        packed = [document.packed if document.dimensions == size else b"" for document in documents]
        self._missing = np.flatnonzero([not vectors for vectors in packed])
        self._wholes = _matrix([vectors[:size] or bytes(size) for vectors in packed], size)
        self._parts = _matrix([vectors[size:] for vectors in packed], size)
        self._part_rows = np.repeat(rows, np.array([len(vectors[size:]) // size for vectors in packed], int))

    def __len__(self) -> int:
        return len(self.documents)

    def plus(self, document: Document) -> "Corpus":
        """Return a copy with one more row. It goes through none of the other documents again."""
        row, one = len(self), Corpus([document])
        if one._dimensions != self._dimensions:
            return Corpus([*self.documents, document])
        grown, places = copy(self), self._keys.searchsorted(one._keys)
        grown.documents = (*self.documents, document)
        grown._keys = np.insert(self._keys, places, one._keys)
        grown._key_rows = np.insert(self._key_rows, places, row)
        grown._missing = np.concatenate([self._missing, one._missing + row])
        grown._wholes = np.concatenate([self._wholes, one._wholes])
        grown._parts = np.concatenate([self._parts, one._parts])
        grown._part_rows = np.concatenate([self._part_rows, one._part_rows + row])
        return grown

    def cosines(self, vector: Vectors | None) -> NDArray[np.float32]:
        """For each row, the cosine of its closest passage. NaN where there is nothing to compare."""
        if vector is None or len(vector) != self._dimensions:
            return np.full(len(self), np.nan, np.float32)
        cosines = self._wholes @ vector
        if len(self._parts):
            np.maximum.at(cosines, self._part_rows, self._parts @ vector)
        if len(self._missing):
            cosines[self._missing] = np.nan
        return cosines

    def holders(self, keys: NDArray[np.int64]) -> list[tuple[int, NDArray[np.int32]]]:
        """The position of each of `keys` that some row holds, with those rows."""
        spans = zip(
            self._keys.searchsorted(keys).tolist(), self._keys.searchsorted(keys, "right").tolist(), strict=True
        )
        return [(position, self._key_rows[start:end]) for position, (start, end) in enumerate(spans) if start < end]


def _matrix(packed: list[bytes], dimensions: int) -> Vectors:
    return normalized(np.frombuffer(b"".join(packed), np.int8).reshape(-1, dimensions))
