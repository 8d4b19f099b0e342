"""Deletes what is past its retention. Nobody took it back, so what was learned from it stays."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime, timedelta

import structlog
from sqlalchemy import ColumnElement, Select, delete, exists, false, select, update

from memory.limits import Limits
from memory.memories.erasure import Erasure
from memory.messages import retention
from memory.model import Origin, Role, Shelf, State
from memory.search.history import HistoryIndex
from memory.store import memories as memory_rows
from memory.store.database import Database, Tx, among
from memory.store.dialogue import NO_QUESTION
from memory.store.provenance import Thing, made_from
from memory.store.schema import dialogues, memories, messages, provenance
from memory.withdrawal import learning_bar, withdrawal

log = structlog.get_logger()

FLEETING_FOR = timedelta(days=1)
"""The longest that a message is kept for someone with `history` off."""

_AT_ONCE = 2_000
_TAUGHT = exists().where(
    provenance.c.source_type.in_([Thing.MESSAGE, Thing.ORIGINAL]),
    provenance.c.source_key == messages.c.key,
    provenance.c.made_type == Thing.MEMORY,
    provenance.c.made_key == memories.c.key,
    (memories.c.origin == Origin.LEARNED) | (provenance.c.source_type == Thing.ORIGINAL),
)
_HAS_TEXT = messages.c.role != Role.WIPED
_WIPED = {
    "role": Role.WIPED.value,
    "text": "",
    "quote": "",
    "withheld": True,
    "searchable": False,
    "fleeting": True,
    "learned": None,
    "vector": None,
    "embedder": None,
}


class Expiry:
    def __init__(self, db: Database, erasure: Erasure, index: HistoryIndex, limits: Limits) -> None:
        self._db = db
        self._erasure = erasure
        self._index = index
        self._limits = limits

    async def sweep(self, now: datetime) -> None:
        """Wipe the messages and the forgotten memories whose time is up, and log how many."""
        counts: Counter[str] = Counter()
        while batch := await self._sweep_batch(now):
            counts += batch
        if counts:
            log.info("expired", messages=counts["messages"], forgotten_memories=counts["memories"])

    async def let_go(self, tx: Tx, keys: Collection[int]) -> None:
        """Wipe messages that are no longer kept. Then call `Erasure.scrub`.

        One that a memory was learned or copied from leaves its id and its link, so that its deletion is followed.
        """
        if not keys:
            return
        sources = await tx.column(select(messages.c.key).where(among(messages.c.key, keys), _TAUGHT))
        replies = await made_from(tx, Thing.MESSAGE, Thing.MESSAGE, sources)
        await self._erasure.wipe_messages(tx, {*keys, *replies}.difference(sources))
        if not sources:
            return
        await withdrawal.touch_topics(tx, sources)
        await self._index.purge(tx, sources)
        await tx.run(update(dialogues).where(among(dialogues.c.message_key, sources)).values(NO_QUESTION))
        await tx.run(
            delete(provenance).where(provenance.c.made_type == Thing.MESSAGE, among(provenance.c.made_key, sources))
        )
        if await tx.first(_messages(among(messages.c.key, sources), messages.c.vector.is_not(None))):
            await self._erasure.redactor.schedule_rebuild(tx)
        await tx.run(update(messages).where(among(messages.c.key, sources)).values(_WIPED))

    async def _sweep_batch(self, now: datetime) -> Counter[str]:
        reader = self._db.reader
        said_before, forgotten_before = await retention.cutoffs(reader, self._limits, now)
        forgotten = (
            memories.c.state == State.FORGOTTEN,
            false() if forgotten_before is None else memories.c.changed_at < forgotten_before,
        )
        shelves = await reader.column(select(memories.c.shelf).where(*forgotten).limit(_AT_ONCE))
        passing = messages.c.fleeting, messages.c.at < (now - FLEETING_FOR).timestamp(), _HAS_TEXT | ~_TAUGHT
        old = set(await reader.column(_messages(*passing)))
        if said_before is not None:
            old.update(await reader.column(_messages(messages.c.at < said_before, _HAS_TEXT)))
        if not (shelves or old):
            return Counter()
        async with self._db.write() as tx:
            await memory_rows.lock(tx, [Shelf.parse(shelf) for shelf in shelves])
            lapsed = await memory_rows.where(tx, *forgotten, among(memories.c.shelf, shelves))
            await self._erasure.wipe_memories(tx, lapsed)
            for memory in lapsed:
                await learning_bar.note_time(tx, memory.shelf, memory.changed_at, learning_bar.wordless)
            await self.let_go(tx, old)
        await self._erasure.scrub()
        return Counter(messages=len(old), memories=len(lapsed))


def _messages(*conditions: ColumnElement[bool]) -> Select[int]:
    return select(messages.c.key).where(*conditions).limit(_AT_ONCE)
