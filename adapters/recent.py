"""The little that an adapter keeps in memory. All of it is bounded, and none of it is needed after a restart."""

import math
import time
from collections import OrderedDict
from typing import Generic, TypeVar

from adapters.port import Edited, Event, Said

K = TypeVar("K")
V = TypeVar("V")


class Recent(Generic[K, V]):
    """A mapping that keeps its latest entries, each for a time."""

    def __init__(self, size: int = 10_000, seconds: float = math.inf) -> None:
        self._size = size
        self._seconds = seconds
        self._entries: OrderedDict[K, tuple[float, V]] = OrderedDict()

    def get(self, key: K) -> V | None:
        entry = self._entries.get(key)
        return entry[1] if entry and time.monotonic() < entry[0] else None

    def put(self, key: K, value: V) -> None:
        self._entries[key] = (time.monotonic() + self._seconds, value)
        self._entries.move_to_end(key)
        if len(self._entries) > self._size:
            self._entries.popitem(last=False)

    def drop(self, key: K) -> None:
        self._entries.pop(key, None)


class Wordings:
    """Tells an edit from a link preview or a pin, which platforms report as edits too. It keeps hashes, not text."""

    def __init__(self) -> None:
        self._hashes: Recent[tuple[str, str], int] = Recent()

    def note(self, event: Event) -> None:
        if isinstance(event, Said | Edited):
            self._hashes.put((event.chat.id, event.id), hash((event.text, event.quote)))

    def unchanged(self, event: Event) -> bool:
        if not isinstance(event, Edited):
            return False
        return self._hashes.get((event.chat.id, event.id)) == hash((event.text, event.quote))
