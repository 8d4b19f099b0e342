"""The interface of an embedder."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Progress = Callable[[str], None]


class VectorsDown(Exception):
    """Search by meaning is unavailable. The message says why, and holds no user text."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """The name stored with each vector. Vectors stored under another name are recomputed."""

    async def prepare(self, progress: Progress | None = None) -> None:
        """Get ready, however long that takes, or raise `VectorsDown`. `progress` is told of a download, line by line.

        Without this, `embed` gets ready on first use, but does not wait for a download.
        """

    async def embed(self, texts: Sequence[str], *, urgent: bool = True) -> Vectors:
        """One row of unit length for each text, or `VectorsDown`.

        Work that is not `urgent` gives way to work that is, so that a backlog does not hold up a question.
        """

    async def close(self) -> None: ...
