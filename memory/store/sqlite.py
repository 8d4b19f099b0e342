"""The embedded database: one connection that writes, and a few that read."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from pathlib import Path
from typing import Any, Self

import aiosqlite
from sqlalchemy import Executable

from memory.store import backups, migrations
from memory.store.database import Database, Statement, StoreError, Tx
from memory.store.sqlite_connection import Connection, explained

FILE_NAME = "omoide.db"
MOVED_NAME = "moved-to-postgresql"
"""Left in the database's place, so that a config that was not changed does not quietly start an empty one."""

_READERS = 3


class Sqlite(Database):
    def __init__(self, path: Path, writer: Connection, readers: list[Connection]) -> None:
        self.path = path
        self.reader = _Readers(readers)
        self._writer = writer
        self._connections = [*readers, writer]
        self._turn = asyncio.Lock()
        self._long_read = asyncio.Lock()

    @classmethod
    async def open(cls, path: Path) -> Self:
        if await asyncio.to_thread(path.with_name(MOVED_NAME).exists):
            raise StoreError(f"the store in {path.parent} was moved to PostgreSQL; set store.database_url to reach it")
        opened: list[Connection] = []
        try:
            for _ in range(1 + _READERS):
                opened.append(await Connection.open(path))
            database = cls(path, opened[0], opened[1:])
            await database._bring_up_to_date()
        except BaseException:
            for connection in opened:
                await connection.close()
            raise
        return database

    async def _bring_up_to_date(self) -> None:
        found = await self._writer.call(migrations.current)
        if found is None and await self._writer.fetch("SELECT 1 FROM sqlite_master"):
            raise StoreError(f"{self.path} is not a store of Omoide's, and was left as it is")
        behind = migrations.is_behind(found, str(self.path))
        await self._writer.fetch("PRAGMA journal_mode=WAL")
        if behind:
            if found:
                await self.back_up(backups.beside(self.path.parent, f"before-upgrade-from-{found}"))
            async with self.write():
                await self._writer.call(migrations.upgrade)
        await self.scrub()  # The last process may have died between an erasure and its scrub.

    @asynccontextmanager
    async def write(self, *, durable: bool = True, alone: bool = True) -> AsyncIterator[Tx]:
        async with self._turn:
            try:
                await self._writer.begin(durable=durable)
                yield self._writer
                await self._writer.commit()
            except BaseException:
                await asyncio.shield(self._writer.rollback())
                raise

    def hold(self, name: str) -> AbstractAsyncContextManager[None]:
        return nullcontext()  # The lock on the data folder already keeps other processes out.

    async def scrub(self) -> None:
        """`secure_delete` has zeroed the rows, but their old pages are still in the write-ahead log."""
        async with self._long_read, self._turn:  # A backup keeps the log in use. Writers go on while this waits for it.
            cleared = await self._writer.clear_log()
        if not cleared:
            raise StoreError(f"{self.path} is being read by another program, so its log could not be cleared")

    async def back_up(self, target: Path) -> None:
        async with self._long_read, backups.new_file(target) as file, aiosqlite.connect(self.path) as source:
            with explained(self.path, writing=target):
                await source.execute("VACUUM INTO ?", (str(file),))

    async def damage(self) -> list[str]:
        async with self._long_read, aiosqlite.connect(self.path) as source:
            with explained(self.path):
                return await damage_in(source)

    async def close(self) -> None:
        async with self._turn:
            for connection in self._connections:
                await connection.close()


async def damage_in(source: aiosqlite.Connection) -> list[str]:
    if broken := [line for (line,) in await source.execute_fetchall("PRAGMA integrity_check(10)") if line != "ok"]:
        return [" ".join(line.split()) for line in broken]
    dangling = 'SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2'
    return [
        f"{table} that refer to missing {parent}: {n}" for table, parent, n in await source.execute_fetchall(dangling)
    ]


class _Readers(Tx):
    """Lends a connection for each statement, so that no reader keeps the log from being cleared."""

    def __init__(self, connections: list[Connection]) -> None:
        self._idle: asyncio.LifoQueue[Connection] = asyncio.LifoQueue()
        for connection in connections:
            self._idle.put_nowait(connection)

    async def all(self, statement: Statement, /, **params: Any) -> Sequence[Any]:
        connection = await self._idle.get()
        try:
            return await connection.all(statement, **params)
        finally:
            self._idle.put_nowait(connection)

    async def many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        raise TypeError("changes need a transaction")
