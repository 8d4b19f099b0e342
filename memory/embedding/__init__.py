"""The embedders: a model in this process, or an OpenAI-compatible endpoint."""

from typing import TYPE_CHECKING

from memory.embedding.settings import EmbedderSettings

if TYPE_CHECKING:
    from memory.embedding.embedder import Embedder

__all__ = ["EmbedderSettings", "make_embedder"]


def make_embedder(settings: EmbedderSettings) -> "Embedder":
    """Return the configured embedder. It downloads and loads nothing until it is prepared or first used."""
    from memory.embedding.centred import CentredEmbedder

    if settings.url:
        from memory.embedding.endpoint import EndpointEmbedder

        return CentredEmbedder(EndpointEmbedder(settings))

    from memory.embedding.local import LocalEmbedder

    local = LocalEmbedder(settings)
    return local if settings.is_default else CentredEmbedder(local)
