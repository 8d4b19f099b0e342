"""Telling real edits from the other events that platforms report as edits."""

from cachetools import LRUCache

from adapters.port import Edited, Event, Said


class Wordings:
    """Tells an edit from a link preview or a pin, which platforms report as edits too. It keeps hashes, not text."""

    def __init__(self) -> None:
        self._hashes: LRUCache[tuple[str, str], int] = LRUCache(10_000)

    def note(self, event: Event) -> None:
        if isinstance(event, Said | Edited):
            self._hashes[event.chat.id, event.id] = hash((event.text, event.quote))

    def unchanged(self, event: Event) -> bool:
        if not isinstance(event, Edited):
            return False
        return self._hashes.get((event.chat.id, event.id)) == hash((event.text, event.quote))
