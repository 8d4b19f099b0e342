"""The one door to the search over earlier messages."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import delete

from memory.model import Topic
from memory.search.embedder import Embedder
from memory.search.history.backlog import embed_waiting
from memory.search.history.chroma import Chroma
from memory.search.history.ranker import rank
from memory.search.history.recent import RecentMessages
from memory.store.database import Database, Tx
from memory.store.search_schema import sentence_vectors

if TYPE_CHECKING:
    from memory.search.corpus import Query


class HistoryIndex:
    def __init__(self, db: Database, embedder: Embedder, folder: Path, *, chroma_url: str = "") -> None:
        self._db = db
        self._embedder = embedder
        self._recent = RecentMessages(db)
        self._chroma = Chroma(folder, chroma_url)

    async def search(
        self, topic: Topic, query: "Query", *, limit: int, before: int | None = None, cutoff: bool = True
    ) -> list[int]:
        through = topic.length if before is None else min(topic.length, before - 1)
        stretch = await self._recent.get(topic, through, self._embedder.name)
        matches = stretch.transcript.match(list(dict.fromkeys(query.tokens))[:64], query.vector, through + 1)
        return rank(matches, limit, cutoff=cutoff)

    async def catch_up(self) -> bool:
        return await embed_waiting(self._db, self._embedder)

    async def purge(self, tx: Tx, message_keys: Sequence[int]) -> None:
        await tx.run(delete(sentence_vectors).where(sentence_vectors.c.message_key.in_(message_keys)))

    def drop_caches(self) -> None:
        self._recent.clear()

    async def rebuild(self) -> None:
        await self._chroma.keep_only(set())

    async def close(self) -> None:
        await self._chroma.close()
