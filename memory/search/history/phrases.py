"""Vectors for the words of questions. A team asks about the same things again and again, so they are kept."""

from collections.abc import Sequence
from contextlib import suppress

from cachetools import LRUCache

from memory.embedding.embedder import Embedder, Vectors, VectorsDown

_KEPT = 4096


class PhraseVectors:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._kept: LRUCache[tuple[str, str], Vectors] = LRUCache(_KEPT)

    async def of(self, phrases: Sequence[str]) -> dict[str, Vectors]:
        """During an outage, only those that are at hand."""
        model = self._embedder.name
        found = {phrase: self._kept[model, phrase] for phrase in phrases if (model, phrase) in self._kept}
        if new := [phrase for phrase in phrases if phrase not in found]:
            with suppress(VectorsDown):
                for phrase, vector in zip(new, await self._embedder.embed(new), strict=True):
                    found[phrase] = self._kept[model, phrase] = vector
        return found
