from functools import cache

from memory.embedding import EmbedderSettings, files
from memory.embedding.encoder import Encoder
from memory.embedding.worker import Worker


class CachedEncoder(Encoder):
    """The real model, run once for each batch. Not for each text: its vector depends a little on the rest of the batch."""

    def __init__(self):
        self._encode = cache(super().encode)
        super().__init__(files.install(EmbedderSettings(), lambda _: None), threads=1)

    def encode(self, batch):
        return self._encode(tuple(map(tuple, batch))).copy()


class SharedEmbedder(Worker):
    """The real model, loaded once for all tests and not once for each."""

    name = files.model_name(EmbedderSettings())

    async def prepare(self, progress=None):
        pass

    async def embed(self, texts, *, urgent=True):
        return await super().embed(texts, urgent=urgent)
