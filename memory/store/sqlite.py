"""The embedded database: one connection that writes, and a few that read."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import Executable

from memory.store import backups, drafts, migrations, private
from memory.store.database import Database, Statement, StoreError, Tx
from memory.store.lingering import UnclearedLog
from memory.store.sqlite_connection import IMMUTABLE, UNSHARED, Connection, connect, explained, pauses, uninterrupted
from memory.store.sqlite_log import LONG_BYTES, Log

FILE_NAME = "omoide.db"
MOVED_NAME = "moved-to-postgresql"
"""Left in the database's place, so that a config that was not changed does not quietly start an empty one."""

_READERS = 3
_SMALLEST_BYTES = 512
_OLDEST_VERSION = (3, 35)
_READER_SECONDS = 1
"""How long writers are held up for another program's read. Once it has outlasted that, it is not waited for again."""

_Result = TypeVar("_Result")


class Sqlite(Database):
    def __init__(self, path: Path, writer: Connection, readers: list[Connection], options: str = "") -> None:
        self.path = path
        self.reader = self._readers = _Readers(readers)
        self._writer = writer
        self._connections = [*readers, writer]
        self._options = options
        self._log: Log | None = None
        self._uncleared = UnclearedLog(path.parent)
        self._turn = asyncio.Lock()
        self._long_read = asyncio.Lock()

    @classmethod
    async def open(cls, path: Path, *, back_up: bool = True) -> Self:
        """Open the database, making or upgrading it. With `back_up`, an upgrade begins with a backup."""
        await asyncio.to_thread(_create_if_missing, path)
        database = await cls._connect(path, "")
        try:
            await database._bring_up_to_date(back_up)
        except BaseException:
            await database.close()
            raise
        return database

    @classmethod
    async def open_unchanged(cls, path: Path) -> Self:
        """Open the database as it is, to read it without writing a byte. The caller holds the data folder."""
        has_log = await asyncio.to_thread(_size, path.with_name(f"{path.name}-wal"))
        return await cls._connect(path, UNSHARED if has_log else IMMUTABLE)

    @classmethod
    async def _connect(cls, path: Path, options: str) -> Self:
        refuse_old_library()
        await asyncio.to_thread(_refuse_unusable, path)
        opened: list[Connection] = []
        try:
            for _ in range(1 + _READERS):
                opened.append(await Connection.open(path, options))
        except BaseException:
            for connection in opened:
                await connection.close()
            raise
        return cls(path, opened[0], opened[1:], options)

    async def revision(self) -> str | None:
        """Return the schema's version, or None if the database is empty."""
        found = await self._writer.call(migrations.current)
        if found is None and await self._writer.fetch("SELECT 1 FROM sqlite_master"):
            raise StoreError(f"{self.path} is not a store of Omoide's, and was left as it is")
        return found

    async def _bring_up_to_date(self, back_up: bool) -> None:
        found = await self.revision()
        behind = migrations.is_behind(found, str(self.path))
        if behind and found and back_up:
            await self.back_up(backups.new_path(self.path.parent, f"before-upgrade-from-{found}"))
        with _files_explained(self.path):
            self._log = await asyncio.to_thread(Log, self.path)
        [(journal,)] = await self._writer.fetch("PRAGMA journal_mode")
        if found and (behind or journal != "wal"):  # An earlier version wrote its pages, or a backup did.
            await self._scrub(every_page=True)
        await self._writer.fetch("PRAGMA journal_mode=WAL")
        await self._writer.fetch(f"PRAGMA journal_size_limit={LONG_BYTES}")
        if behind:
            async with self.write():
                await self._writer.call(migrations.upgrade)
        await self.scrub()  # The last process may have died between an erasure and its scrub.
        await self.compact()

    @asynccontextmanager
    async def write(self, *, durable: bool = True, alone: bool = True) -> AsyncIterator[Tx]:
        async with self._turn:
            if self._log and self._log.is_long() and not self._long_read.locked():
                await self._checkpoint()
            try:
                await self._writer.begin(durable=durable)
                yield self._writer
                await self._writer.commit()
            except BaseException:
                await asyncio.shield(self._writer.rollback())
                raise

    def hold(self, name: str, *, wait: bool = True) -> AbstractAsyncContextManager[bool]:
        return nullcontext(True)  # The lock on the data folder already keeps other processes out.

    async def scrub(self) -> None:
        """Clear the write-ahead log, which still has the old pages of rows that `secure_delete` has zeroed."""
        await self._scrub(every_page=False)

    async def compact(self) -> bool:
        """Finish a scrub that another program held up. It may have moved the log itself, so every page is looked at."""
        if self._uncleared and await self._scrub(every_page=False) and await self._scrub(every_page=True):
            self._uncleared.clear()
        return False

    async def _scrub(self, *, every_page: bool) -> bool:
        """Return False, having told the operator, if another program's read keeps the log from being cleared."""
        async with self._long_read, self._turn:  # A backup keeps the log in use. Writers go on while this waits for it.
            deadline = time.monotonic() + (0 if self._uncleared else _READER_SECONDS)
            for pause in pauses():
                only_others_read = self._readers.are_idle
                if await self._checkpoint(every_page=every_page) and await self._clear_log():
                    return True
                if only_others_read and time.monotonic() > deadline:
                    break
                await asyncio.sleep(pause)
            self._uncleared.set()
            return False

    async def _clear_log(self) -> bool:
        [(busy, _, _)] = await self._writer.fetch("PRAGMA wal_checkpoint(TRUNCATE)")
        return not busy

    async def _checkpoint(self, *, every_page: bool = False) -> bool:
        """Checkpoint the log, to the end even when cancelled, since the next write may begin the log afresh."""
        return await uninterrupted(self._checkpoint_under_lock(every_page))

    async def _checkpoint_under_lock(self, every_page: bool) -> bool:
        assert self._log
        await self._writer.begin(durable=True)
        try:
            with explained(self.path), _files_explained(self.path):
                return await asyncio.to_thread(self._log.checkpoint, every_page=every_page)
        finally:
            await self._writer.rollback()
            await self._writer.fetch("PRAGMA shrink_memory")  # Or its cache would write back what was zeroed.

    async def back_up(self, target: Path) -> None:
        async with self._long_read, backups.new_file(target) as file:
            with explained(self.path, writing=target):
                await self._read_apart(lambda source: source.execute("VACUUM INTO ?", (file.absolute().as_uri(),)))

    async def damage(self) -> list[str]:
        async with self._long_read:
            with explained(self.path):
                return await self._read_apart(_damage_in)

    async def _read_apart(self, read: Callable[[sqlite3.Connection], _Result]) -> _Result:
        """Read on a connection of its own, which is closed by the time this returns or is cancelled."""

        def work() -> _Result:
            with closing(connect(self.path, self._options)) as source:
                return read(source)

        return await uninterrupted(asyncio.to_thread(work))

    async def close(self) -> None:
        async with self._turn:
            try:
                if self._log:  # Or SQLite would make the last checkpoint itself.
                    with suppress(StoreError):
                        await self._checkpoint()
            finally:
                for connection in self._connections:
                    await connection.close()
                if log := self._log:
                    self._log = None
                    await asyncio.to_thread(log.close)


def refuse_old_library() -> None:
    """Raise if Python's SQLite lacks `RETURNING`. Backups need it too, whatever the store."""
    if sqlite3.sqlite_version_info < _OLDEST_VERSION:
        found, needed = (".".join(map(str, version)) for version in (sqlite3.sqlite_version_info, _OLDEST_VERSION))
        raise StoreError(
            f"this Python has SQLite {found}, and Omoide needs {needed} or later; "
            "use a Python from uv or conda, a newer system, or the container"
        )


def _create_if_missing(path: Path) -> None:
    """Make a private database. It takes its name once it has a header, so an empty file is always a damaged one."""
    with _files_explained(path):
        if not path.exists() and not path.with_name(MOVED_NAME).exists():
            (new := path.with_name(f"{path.name}.new")).unlink(missing_ok=True)
            new.touch(0o600)
            with explained(path), closing(sqlite3.connect(new)) as database:
                database.execute("PRAGMA journal_mode=WAL")
            drafts.publish(new, path)


def _refuse_unusable(path: Path) -> None:
    """Reject a damaged file before SQLite opens it, takes an empty one for a new database and deletes its log."""
    with _files_explained(path):
        if path.with_name(MOVED_NAME).exists():
            raise StoreError(f"the store in {path.parent} was moved to PostgreSQL; set store.database_url to reach it")
        if (size := path.stat().st_size) < _SMALLEST_BYTES:
            raise StoreError(f"{path} is damaged: it was cut to {size} bytes, and was left as it is; restore a backup")
    for suffix in ("", "-wal", "-shm"):
        private.close(path.with_name(path.name + suffix))


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0


@contextmanager
def _files_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"{path} cannot be used: {error.strerror}") from None


def _damage_in(source: sqlite3.Connection) -> list[str]:
    if broken := [line for (line,) in source.execute("PRAGMA integrity_check(10)") if line != "ok"]:
        return [" ".join(line.split()) for line in broken]
    dangling = 'SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2'
    return [f"{table} that refer to missing {parent}: {n}" for table, parent, n in source.execute(dangling)]


class _Readers(Tx):
    """Lends a connection for each statement, so that no reader keeps the log from being cleared."""

    def __init__(self, connections: list[Connection]) -> None:
        self._idle: asyncio.LifoQueue[Connection] = asyncio.LifoQueue(len(connections))
        for connection in connections:
            self._idle.put_nowait(connection)

    @property
    def are_idle(self) -> bool:
        return self._idle.full()

    async def all(self, statement: Statement, /, **params: Any) -> Sequence[Any]:
        connection = await self._idle.get()
        try:
            return await connection.all(statement, **params)
        finally:
            self._idle.put_nowait(connection)

    async def many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        raise TypeError("changes need a transaction")
