from functools import cache

from memory.embedding import EmbedderSettings, files
from memory.embedding.encoder import Encoder
from memory.embedding.loading import Loader
from memory.embedding.local import LocalEmbedder


class CachedEncoder(Encoder):
    """The real model, run once for each batch. Not for each text: its vector depends a little on the rest of the batch."""

    def __init__(self):
        self._encode = cache(super().encode)
        super().__init__(files.install(EmbedderSettings(), lambda _: None), threads=1)

    def encode(self, batch):
        return self._encode(tuple(map(tuple, batch))).copy()


class SharedEmbedder(LocalEmbedder):
    """The real model, loaded once for all tests and not once for each."""

    def __init__(self, encoder):
        super().__init__(EmbedderSettings())
        self._loader = Loader(EmbedderSettings(), lambda *_: encoder)
