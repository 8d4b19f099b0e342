"""What was learned unasked and waits for someone's word, with the talk that it came from."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from memory.access import View
from memory.memories.cache import ShelfCache
from memory.memories.reading import Reading
from memory.messages.history import History
from memory.model import Memory, Message, Origin, Role, Topic
from memory.store import messages as rows
from memory.store import provenance
from memory.store.database import Database, among
from memory.store.provenance import Thing
from memory.store.schema import messages, topics


class Contradiction(NamedTuple):
    learned: Memory
    asked: Memory
    """The older of the two, which learning may not overwrite."""


class Review:
    def __init__(self, db: Database, cache: ShelfCache, reading: Reading, history: History) -> None:
        self._db = db
        self._cache = cache
        self._reading = reading
        self._history = history

    async def unconfirmed(self, view: View) -> list[Memory]:
        """The learned memories that may be seen here and have not expired, the last learned first."""
        listed = await self._reading.listing(view)
        learned = (memory for memory in listed if memory.origin is Origin.LEARNED and not memory.expired(view.now))
        return sorted(learned, key=lambda memory: (memory.changed_at, memory.key), reverse=True)

    async def contradictions(self, view: View) -> list[Contradiction]:
        """Those of which both sides may be seen here, the latest first."""
        loaded = await self._cache.get(list(view.grants))
        found = (Contradiction(*pair) for cached in loaded.values() for pair in cached.contradictions)
        seen = (pair for pair in found if all(view.sees(memory) and not memory.expired(view.now) for memory in pair))
        return sorted(seen, key=lambda pair: (pair.learned.changed_at, pair.learned.key), reverse=True)

    async def sources(self, view: View, memories: Sequence[Memory]) -> dict[int, list[Message]]:
        """For each memory's key, the talk that stated it, oldest first, as far as a search here could show that."""
        reader, m = self._db.reader, messages.c
        stating = await provenance.sources(reader, Thing.MEMORY, [memory.key for memory in memories], Thing.MESSAGE)
        talk = select(m.key, m.text, topics.c.persona, *rows.TOPIC_COLUMNS).select_from(messages).join(topics)
        talk = talk.where(among(m.key, set().union(*stating.values())), m.searchable, m.role == Role.TALK)
        any_persona = view.group or view.asker.preferences.sharing
        here = {
            key: text
            for key, text, persona, *topic in await reader.all(talk.order_by(m.at, m.key))
            if view.opens(Topic(*topic)) and (any_persona or persona == view.persona)
        }
        readable = await self._history.readable(view, here)
        return {key: [message for message in readable if message.key in keys] for key, keys in stating.items()}
