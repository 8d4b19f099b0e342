"""An ONNX model in this process."""

import time
from collections.abc import Callable, Sequence

import numpy as np

from memory.embedding import files
from memory.embedding.embedder import Progress, Vectors
from memory.embedding.encoder import Encoder
from memory.embedding.lanes import ModelLanes
from memory.embedding.loading import Loader
from memory.embedding.settings import EmbedderSettings


class LocalEmbedder:
    def __init__(self, settings: EmbedderSettings, clock: Callable[[], float] = time.monotonic) -> None:
        self.name = files.model_name(settings)
        self._loader = Loader(settings, Encoder, clock)
        self._lanes = ModelLanes()

    async def prepare(self, progress: Progress | None = None) -> None:
        await self._loader.prepare(progress)

    async def embed(self, texts: Sequence[str], *, urgent: bool = True) -> Vectors:
        encoder = await self._loader.model()
        vectors = await self._lanes.map(texts, encoder.tokenize, encoder.encode, urgent=urgent)
        return np.array(vectors, np.float32).reshape(len(texts), encoder.dimensions)

    async def close(self) -> None:
        await self._lanes.close()
        await self._loader.close()
