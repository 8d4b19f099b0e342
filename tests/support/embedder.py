from memory.embedding import EmbedderSettings, files
from memory.embedding.worker import Worker


class SharedEmbedder(Worker):
    """The real model, loaded once for all tests and not once for each."""

    name = files.model_name(EmbedderSettings())

    async def prepare(self, progress=None):
        pass

    async def embed(self, texts, *, urgent=True):
        return await super().embed(texts, urgent=urgent)
