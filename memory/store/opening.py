"""Opening a folder's store for a purpose. Only one purpose may make a store, and one changes nothing."""

import os
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

import structlog

from memory.store import drafts, lingering, migrations, sqlite
from memory.store import folder as data_folder
from memory.store.database import Database, StoreError, Tx

if TYPE_CHECKING:
    from memory.store.postgres import Postgres

log = structlog.get_logger()


class Purpose(Enum):
    READ = auto()
    """Nothing is written, so it works on a full disk. A store of an earlier version is not upgraded."""
    CHANGE = auto()
    """The store must be there."""
    CREATE = auto()
    """A store is made in a folder that never had one."""


class NoStore(StoreError):
    """There is no store, and no sign that there ever was one."""


@asynccontextmanager
async def open_store(folder: Path, url: str, purpose: Purpose) -> AsyncIterator[Database]:
    """Hold the folder, and open the database at `url` or else the embedded one."""
    sqlite.refuse_old_library()
    if not url and purpose is not Purpose.CREATE:
        need_embedded_store(folder)
    async with AsyncExitStack() as stack:
        stack.enter_context(data_folder.hold(folder, reading=purpose is Purpose.READ))
        if not url:
            _refuse_lost(folder)
        file = folder / sqlite.FILE_NAME
        if purpose is not Purpose.CREATE and (url or purpose is Purpose.READ):
            async with AsyncExitStack() as looking:
                found = _postgres()(url) if url else await sqlite.Sqlite.open_unchanged(file)
                looking.push_async_callback(found.close)
                if (revision := await found.revision()) is None:
                    raise NoStore(f"{'the database' if url else file} holds no store of Omoide's")
                if purpose is Purpose.READ:
                    behind = migrations.is_behind(revision, "the database" if url else str(file))
                    current = await looking.enter_async_context(_upgraded_copy(found)) if behind else found
                    yield _Unchanged(found, current.reader)
                    return
        if purpose is Purpose.CREATE:
            for line in lingering.warnings(folder):
                log.warning(line)
        db = await (_postgres().open(url, folder) if url else sqlite.Sqlite.open(file))
        stack.push_async_callback(db.close)
        data_folder.note_store(folder)
        yield db


def _postgres() -> type["Postgres"]:
    """Imported only where it is used, since SQLAlchemy's asyncio layer brings the whole ORM with it."""
    from memory.store.postgres import Postgres

    return Postgres


def need_embedded_store(folder: Path) -> None:
    if not data_folder.had_store(folder):
        raise NoStore(f"there is no embedded store in {folder}; check --config or --data")


def _refuse_lost(folder: Path) -> None:
    """Raise if the folder had a store and its database is gone, rather than begin an empty one."""
    file = folder / sqlite.FILE_NAME
    if data_folder.had_store(folder) and not any(map(os.path.exists, (file, folder / sqlite.MOVED_NAME))):
        raise StoreError(
            f"{file} is missing, though the folder had a store; restore a backup, or set store.database_url if it is "
            "in PostgreSQL. To start afresh, use a new folder"
        )


@asynccontextmanager
async def _upgraded_copy(db: Database) -> AsyncIterator[Database]:
    with drafts.folder() as place:
        await db.back_up(file := place / sqlite.FILE_NAME)
        copy = await sqlite.Sqlite.open(file, back_up=False)
        try:
            yield copy
        finally:
            await copy.close()


class _Unchanged(Database):
    """A read-only database, which can still be checked and backed up."""

    def __init__(self, db: Database, reader: Tx) -> None:
        self._db = db
        self.reader = reader

    def write(self, *, durable: bool = True, alone: bool = True) -> AbstractAsyncContextManager[Tx]:
        raise TypeError("the store was opened for reading")

    def hold(self, name: str, *, wait: bool = True) -> AbstractAsyncContextManager[bool]:
        return self._db.hold(name, wait=wait)

    async def scrub(self) -> None:
        """Do nothing, since nothing was deleted."""

    async def compact(self) -> bool:
        return False

    async def back_up(self, target: Path) -> None:
        await self._db.back_up(target)

    async def damage(self) -> list[str]:
        return await self._db.damage()

    async def close(self) -> None:
        await self._db.close()
