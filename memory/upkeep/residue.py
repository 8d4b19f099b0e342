"""The slow part of an erasure, done later: removing vectors from Chroma, and a server's dead rows."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

import structlog

from memory.embedding.embedder import VectorsDown
from memory.limits import Limits
from memory.search.history import HistoryIndex
from memory.store.database import Database, StoreError
from memory.store.jobs import REBUILD_VECTORS, Outbox

log = structlog.get_logger()

_RETRY = timedelta(hours=1)


class Residue:
    def __init__(self, db: Database, index: HistoryIndex, limits: Limits) -> None:
        self._db = db
        self._index = index
        self._outbox = Outbox(db)
        self._interval = timedelta(hours=limits.vector_erasure_hours / 2)
        self._resting: tuple[datetime, datetime] | None = None

    async def clear(self) -> None:
        """Remove all of it now. What cannot be reached stays noted, for the next time."""
        await self._compact()
        try:
            if job := await self._outbox.waiting(REBUILD_VECTORS):
                await self._index.rebuild()
                await self._outbox.finish(job)
        except (VectorsDown, StoreError) as error:
            log.warning("erased vectors are still on the disk", cause=str(error))

    async def compact_if_rested(self, now: datetime) -> None:
        """Remove dead rows. It holds others up, so erasures that come close together share one go."""
        if self._resting is None or not self._resting[0] <= now < self._resting[1]:
            self._resting = now, now + await self._compact()

    @asynccontextmanager
    async def cleared_regularly(self) -> AsyncIterator[None]:
        """Clear it now and then, and at the end, for a core that has no bot to run its jobs."""
        clearing = asyncio.create_task(self._keep_clearing())
        try:
            yield
        finally:
            clearing.cancel()
            await asyncio.wait([clearing])
            await self.clear()

    async def _keep_clearing(self) -> None:
        while True:
            await asyncio.sleep(self._interval.total_seconds())
            await self.clear()

    async def _compact(self) -> timedelta:
        """Compact the database, and return how long to wait before the next time."""
        try:
            return self._interval if await self._db.compact() else timedelta()
        except StoreError as error:
            log.warning("erased rows are still in the database's files", cause=str(error))
            return _RETRY
