"""The one door to the search over earlier messages.

A topic's recent messages are scanned exactly, from memory. Older ones are proposed by a keyword index and by Chroma,
read from SQL with their neighbours, and ranked together with the recent ones.
"""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from sqlalchemy import delete, select

from memory.embedding.embedder import Embedder, VectorsDown
from memory.model import Topic
from memory.search.corpus import Query
from memory.search.history import filing
from memory.search.history.backlog import embed_waiting
from memory.search.history.chroma import Chroma
from memory.search.history.meanings import VectorIndex
from memory.search.history.ranker import rank
from memory.search.history.recent import LINES, RecentMessages, transcribe
from memory.search.history.scan import terms_of
from memory.search.history.transcript import Transcript
from memory.search.history.words import file_words, find_words
from memory.store.database import Database, Prepared, Tx, among
from memory.store.schema import messages
from memory.store.search_schema import postings, sentence_vectors

_PROPOSALS = 24
"""How many older messages each index proposes, unless more are asked for."""
_MOST_PROPOSALS = 1000
_NUMBERED = Prepared(LINES.where(among(messages.c.number, "numbers")))


class HistoryIndex:
    """It checks no access: the caller has, and reads the messages that it names from SQL."""

    def __init__(self, db: Database, embedder: Embedder, folder: Path, *, chroma_url: str = "") -> None:
        self._db = db
        self._embedder = embedder
        self._recent = RecentMessages(db)
        self._chroma = Chroma(folder, chroma_url)
        self._vectors = VectorIndex(db, self._chroma)

    async def search(
        self, topic: Topic, query: Query, *, limit: int, before: int | None = None, cutoff: bool = True
    ) -> list[int]:
        """The keys of the topic's best searchable messages numbered below `before`, best first.

        With `cutoff`, only those that bear on the question. `topic` must be fresh, since it vouches for the cache.
        """
        through = topic.length if before is None else min(topic.length, before - 1)
        terms = terms_of(query)
        recent = await self._recent.get(topic, through, self._embedder.name)
        matches = recent.transcript.match(terms, query.vector, through)
        if recent.after:
            older = await self._older(topic, query, terms, min(recent.after, through), limit)
            matches = older.match(terms, query.vector, through) + matches
        return rank(query, matches, limit, cutoff=cutoff)

    async def catch_up(self) -> bool:
        """Do a batch of each kind of background work, and say whether there was any.

        An outage of the embedder or of Chroma stops only its own work. `VectorsDown` is raised once no other is left.
        """
        topics = await filing.long_topics(self._db)
        worked = await file_words(self._db, topics)
        outage: VectorsDown | None = None
        for step in (
            partial(embed_waiting, self._db, self._embedder),
            partial(self._vectors.file, topics, self._embedder.name),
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
        affected = select(messages.c.topic_key, messages.c.searchable).where(among(messages.c.key, message_keys))
        found = await tx.all(affected.order_by(messages.c.key).with_for_update())
        await filing.queue(tx, message_keys)
        for table in (postings, sentence_vectors):
            await tx.run(delete(table).where(among(table.c.message_key, message_keys)))
        for topic in {row.topic_key for row in found if row.searchable}:
            self._recent.drop(topic)

    async def rebuild(self) -> None:
        """Make Chroma's contents afresh from SQL, so that erased vectors leave the disk. Searches carry on meanwhile."""
        await self._vectors.rebuild(self._embedder.name)

    async def close(self) -> None:
        await self._chroma.close()

    async def _older(self, topic: Topic, query: Query, terms: Sequence[str], through: int, limit: int) -> Transcript:
        count = min(max(limit, _PROPOSALS), _MOST_PROPOSALS)
        finders = [find_words(self._db, topic, terms, count)]
        if query.vector is not None:
            finders.append(self._vectors.find(topic.key, self._embedder.name, query.vector, count))
        proposed = [number for found in await asyncio.gather(*finders) for number in found]
        numbers = {near for number in proposed for near in (number - 1, number, number + 1) if near <= through}
        rows = await self._db.reader.all(_NUMBERED, topic=topic.key, numbers=sorted(numbers))
        return await transcribe(rows, self._embedder.name)
