"""The embedders: a model in this process, or an OpenAI-compatible endpoint."""

from typing import TYPE_CHECKING

from memory.search.embedders.settings import EmbedderSettings

if TYPE_CHECKING:
    from memory.search.embedder import Embedder

__all__ = ["EmbedderSettings", "make_embedder"]


def make_embedder(settings: EmbedderSettings) -> "Embedder":
    """Nothing is downloaded or loaded until the embedder is prepared or first used."""
    if settings.url:
        from memory.search.embedders.endpoint import EndpointEmbedder

        return EndpointEmbedder(settings)

    from memory.search.embedders.local import LocalEmbedder

    return LocalEmbedder(settings)
