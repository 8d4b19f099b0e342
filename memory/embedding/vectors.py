"""Unit vectors, and their stored form of one byte a dimension."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory.embedding.embedder import Vectors


def normalized(vectors: NDArray[np.floating] | NDArray[np.int8]) -> Vectors:
    """One vector or rows of them, scaled to unit length. A zero vector stays zero."""
    floats = np.asarray(vectors, np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", floats, floats))[..., None]
    return np.asarray(floats / np.maximum(lengths, 1e-12), np.float32)


def quantized(vectors: Vectors) -> NDArray[np.int8]:
    """Return the stored form. Only direction matters, so a vector is scaled to fill a byte's range."""
    peaks = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-12)
    return np.asarray(np.rint(vectors * (127 / peaks)), np.int8)


def pack(vector: Vectors) -> bytes:
    return quantized(vector).tobytes()


def unpack(packed: bytes) -> Vectors:
    return normalized(np.frombuffer(packed, np.int8))


def unpack_all(packed: Sequence[bytes]) -> Vectors:
    """A row for each. They are of one size, and there is at least one."""
    return normalized(np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1))
