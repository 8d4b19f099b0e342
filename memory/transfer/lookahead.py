"""Embeds a list's statements in batches, each while the one before it is compared and stored."""

import asyncio
from collections.abc import Iterable

from memory.search.compare import Comparer

_BATCH = 50


class Lookahead:
    def __init__(self, comparer: Comparer, coming: Iterable[str]) -> None:
        self._comparer = comparer
        self._places = {text: place for place, text in enumerate(dict.fromkeys(coming))}
        self._texts = list(self._places)
        self._batches: list[asyncio.Task[object]] = []

    async def wait_for(self, text: str) -> None:
        """Wait until the comparer has a text's vectors, if the text was expected."""
        if text not in self._places:
            return
        number = self._places[text] // _BATCH
        while len(self._batches) <= number + 1:
            start = len(self._batches) * _BATCH
            self._batches.append(asyncio.create_task(self._comparer.vectors(self._texts[start : start + _BATCH])))
        await self._batches[number]
