"""An embedder that remembers whether it is down, so that replies can say so."""

from collections.abc import Sequence

from memory.embedding.embedder import Embedder, Progress, Vectors, VectorsDown


class MonitoredEmbedder:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._failed = False
        self._switched_off = False

    @property
    def name(self) -> str:
        return self._embedder.name

    @property
    def down(self) -> bool:
        """Whether the last attempt failed."""
        return self._failed or self._switched_off

    def switch_off(self, off: bool) -> None:
        """Simulate an outage."""
        self._switched_off, self._failed = off, False

    async def prepare(self, progress: Progress | None = None) -> None:
        self._failed = True
        await self._embedder.prepare(progress)
        self._failed = False

    async def embed(self, texts: Sequence[str], *, urgent: bool = True) -> Vectors:
        if self._switched_off:
            raise VectorsDown("an outage is being simulated")
        try:
            vectors = await self._embedder.embed(texts, urgent=urgent)
        except VectorsDown:
            self._failed = True
            raise
        self._failed = False
        return vectors

    async def close(self) -> None:
        await self._embedder.close()
