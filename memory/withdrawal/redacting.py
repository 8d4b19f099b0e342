"""Cuts a fact out of a stored message that says other things too."""

from collections.abc import Collection, Mapping
from datetime import timedelta
from difflib import get_close_matches

from sqlalchemy import case, update

from memory.limits import Limits
from memory.model import Clock
from memory.search.history import HistoryIndex
from memory.store import erasures, jobs
from memory.store.database import Tx, among
from memory.store.erasures import ErasureAct
from memory.store.schema import messages
from memory.text.facts import Fact, facts, without
from memory.text.words import read
from memory.withdrawal.withdrawal import touch_topics

OMISSION = " [⋯]"
"""Ends a text that something was cut from."""

_STILL_ALIKE = 0.6


def rest_of(text: str, taken: Collection[Fact]) -> str:
    """Return the text less some of its facts, or nothing if what is left says nothing."""
    if not taken:
        return text
    rest = without(text, taken).removesuffix(OMISSION)
    return rest + OMISSION if read(rest).weight > 1 else ""


def as_edited(old: str, new: str) -> str:
    """Return what is stored for an edit. A platform sends the whole text again, with whatever was cut from it.

    No trace of that is kept, so only the nearest likeness of each fact that was left gets through.
    """
    if not old.endswith(OMISSION):
        return new
    said = facts(new)
    texts = [fact.statement for fact in said]
    kept = {
        nearest
        for fact in facts(old.removesuffix(OMISSION))
        for nearest in get_close_matches(fact.statement, texts, 1, _STILL_ALIKE)
    }
    return without(new, [fact for fact in said if fact.statement not in kept]) + OMISSION


class Redactor:
    def __init__(self, index: HistoryIndex, limits: Limits, clock: Clock) -> None:
        self._index = index
        self._limits = limits
        self._clock = clock

    async def redact(self, tx: Tx, rests: Mapping[int, tuple[str, str]]) -> None:
        """Give each message the text and the quote that are left of it. To a backup or an import this is an edit."""
        await erasures.note_messages(tx, ErasureAct.EDITED, rests, self._clock())
        await self.unindex(tx, rests)
        waiting = case((messages.c.searchable, ""))
        for key, (text, quote) in rests.items():
            await tx.run(update(messages).where(messages.c.key == key).values(text=text, quote=quote, embedder=waiting))

    async def unindex(self, tx: Tx, keys: Collection[int]) -> None:
        """Drop the summaries, keywords and vectors of messages whose words are about to change."""
        if not keys:
            return
        await touch_topics(tx, keys)
        await self._index.purge(tx, list(keys))
        embedded = among(messages.c.key, keys), messages.c.vector.is_not(None)
        if await tx.all(update(messages).where(*embedded).values(vector=None).returning(messages.c.key)):
            await self.schedule_rebuild(tx)

    async def schedule_rebuild(self, tx: Tx) -> None:
        # Halfway, to leave time for the rebuild itself and for a retry.
        due = self._clock() + timedelta(hours=self._limits.vector_erasure_hours / 2)
        await jobs.ask(tx, jobs.REBUILD_VECTORS, due=due)
