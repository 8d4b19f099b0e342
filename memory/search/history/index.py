"""The one door to the search over a room's messages.

Its recent messages are scanned exactly, from memory. Older ones are proposed by a keyword index and by Chroma, read from
SQL with their neighbours, and ranked together with the recent ones.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlalchemy import case, delete, select, update

from memory.embedding.embedder import Embedder, VectorsDown
from memory.model import Role, Topic
from memory.search.history import days, filing
from memory.search.history.backlog import embed_waiting
from memory.search.history.chroma import Chroma
from memory.search.history.days import Dater, Days
from memory.search.history.meanings import VectorIndex
from memory.search.history.older import OlderMessages
from memory.search.history.phrases import PhraseVectors
from memory.search.history.recent import RecentMessages
from memory.search.history.words import file_words
from memory.search.ranking.cues import named_days
from memory.search.ranking.line import Line
from memory.search.ranking.question import Inquiry
from memory.search.ranking.ranker import Ranked, rank
from memory.search.ranking.scan import Reach
from memory.search.ranking.transcript import Transcript
from memory.store import links, rooms
from memory.store.database import Database, Tx, among
from memory.store.schema import messages
from memory.store.search_schema import analyses, postings, sentence_vectors
from memory.store.spelling import fold_waiting


class HistoryIndex:
    """It checks no access: the caller has, and reads the messages that it names from SQL."""

    def __init__(
        self, db: Database, embedder: Embedder, folder: Path, *, chroma_url: str = "", dater: Dater | None = None
    ) -> None:
        self.dater = dater
        self._phrases = PhraseVectors(embedder)
        self._db = db
        self._embedder = embedder
        self._recent = RecentMessages(db)
        self._chroma = Chroma(folder, chroma_url)
        self._vectors = VectorIndex(db, self._chroma)
        self._older = OlderMessages(db, self._vectors)

    async def rank(
        self,
        topic: Topic,
        inquiry: Inquiry,
        reach: Reach,
        limit: int,
        memories: Sequence[Line] = (),
        when: Days | None = None,
    ) -> list[Ranked]:
        """Rank the searchable messages in reach together with some memories, the best first."""
        room, embedder = await rooms.read(self._db.reader, topic.room), self._embedder.name
        recent = await self._recent.get(room, embedder)
        talk, inquiry = [recent.transcript], replace(inquiry, embedder=embedder)
        if when:
            naming = frozenset(await days.naming(self._db, room.key, when))
            inquiry = replace(inquiry, days=when.seconds, naming_days=naming)
        elif recent.transcript.lines:
            inquiry = replace(inquiry, days=named_days(inquiry.folded, recent.transcript.lines[-1].at))
        if recent.after:
            older = self._older.get(room, topic, inquiry, reach, when, recent.after, limit)
            talk.insert(0, (await asyncio.gather(older, self._embed_phrases(inquiry)))[0])
        else:
            await self._embed_phrases(inquiry)
        dimensions = 0 if inquiry.vector is None else len(inquiry.vector)
        return rank(inquiry, talk, Transcript(memories, dimensions), reach, limit)

    async def catch_up(self) -> bool:
        """Do a batch of each kind of background work, and say whether there was any.

        An outage of the embedder or of Chroma stops only its own work. `VectorsDown` is raised once no other is left.
        """
        long_rooms = await filing.long_rooms(self._db)
        worked = await file_words(self._db, long_rooms)
        worked |= await fold_waiting(self._db)
        if self.dater:
            worked |= await days.date_waiting(self._db, self.dater)
        outage: VectorsDown | None = None
        for step in (
            partial(embed_waiting, self._db, self._embedder),
            partial(self._vectors.file, long_rooms, self._embedder.name),
        ):
            try:
                worked |= await step()
            except VectorsDown as down:
                outage = down
        if outage and not worked:
            raise outage
        return worked

    async def purge(self, tx: Tx, message_keys: Sequence[int]) -> None:
        """Drop what was made from these messages, in the transaction that is about to edit or delete them."""
        # Locking them first makes background work on them either finish before this, or see the change.
        affected = select(messages.c.room_key, messages.c.searchable).where(among(messages.c.key, message_keys))
        found = await tx.all(affected.order_by(messages.c.key).with_for_update())
        await filing.queue(tx, message_keys)
        for table in (postings, sentence_vectors, analyses):
            await tx.run(delete(table).where(among(table.c.message_key, message_keys)))
        await links.unlink(tx, message_keys)
        undated = case((messages.c.role != Role.TALK, messages.c.last_day))
        unread = update(messages).values(first_day=None, last_day=undated, folded=None)
        await tx.run(unread.where(among(messages.c.key, message_keys)))
        for room in {row.room_key for row in found if row.searchable}:
            self._recent.drop(room)

    async def rebuild(self) -> None:
        """Make Chroma's contents afresh from SQL, so that erased vectors leave the disk. Searches carry on meanwhile."""
        await self._vectors.rebuild(self._embedder.name)

    async def close(self) -> None:
        await self._chroma.close()

    async def _embed_phrases(self, inquiry: Inquiry) -> None:
        if inquiry.vector is not None:
            inquiry.meanings.update(await self._phrases.of([phrase.text for phrase in inquiry.phrases]))
