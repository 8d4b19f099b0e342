"""The embedded database: one connection that writes, and a few that read."""

import asyncio
import functools
import json
import sqlite3
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self

import aiosqlite
from sqlalchemy import URL, CursorResult, Executable, NullPool
from sqlalchemy.dialects.sqlite import dialect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from memory.store import backups, migrations
from memory.store.database import Database, Prepared, Statement, StoreError, Tx

FILE_NAME = "omoide.db"
MOVED_NAME = "moved-to-postgresql"
"""Left in the database's place, so that a config that was not changed does not quietly start an empty one."""

_READERS = 3
_BUSY_SECONDS = 10
_PRAGMAS = "PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY;"
_TROUBLES = {
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be read or written; the disk may be full or failing",
    sqlite3.SQLITE_BUSY: "is locked by another program",
    sqlite3.SQLITE_READONLY: "is not writable",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check its permissions",
    sqlite3.SQLITE_CORRUPT: "is corrupt, and was left as it is; restore a backup",
    sqlite3.SQLITE_NOTADB: "is corrupt or is not a database, and was left as it is; restore a backup",
}


class Sqlite(Database):
    def __init__(self, path: Path, engine: AsyncEngine, writer: "_Connection", readers: "list[_Connection]") -> None:
        self.path = path
        self.reader = _Readers(readers)
        self._engine = engine
        self._writer = writer
        self._connections = [*readers, writer]
        self._turn = asyncio.Lock()
        self._long_read = asyncio.Lock()

    @classmethod
    async def open(cls, path: Path) -> Self:
        if await asyncio.to_thread(path.with_name(MOVED_NAME).exists):
            raise StoreError(f"the store in {path.parent} was moved to PostgreSQL; set store.database_url to reach it")
        engine = create_async_engine(
            URL.create("sqlite+aiosqlite", database=str(path)),
            isolation_level="AUTOCOMMIT",  # Transactions are begun by hand, so that they can be IMMEDIATE.
            poolclass=NullPool,
            hide_parameters=True,
            connect_args={"timeout": _BUSY_SECONDS, "cached_statements": 256},
        )
        opened: list[_Connection] = []
        try:
            with explained(path):
                for _ in range(1 + _READERS):
                    opened.append(await _Connection.open(engine, path))
                database = cls(path, engine, opened[0], opened[1:])
                await database._bring_up_to_date()
        except BaseException:
            for connection in opened:
                await connection.alchemy.close()
            raise
        return database

    async def _bring_up_to_date(self) -> None:
        found = await self._writer.alchemy.run_sync(migrations.current)
        if found is None and await self._writer.driver.execute_fetchall("SELECT 1 FROM sqlite_master"):
            raise StoreError(f"{self.path} is not a store of Omoide's, and was left as it is")
        behind = migrations.is_behind(found, str(self.path))
        await self._writer.script("PRAGMA journal_mode=WAL")
        if behind:
            if found:
                await self.back_up(backups.beside(self.path.parent, f"before-upgrade-from-{found}"))
            async with self.write():
                await self._writer.alchemy.run_sync(migrations.upgrade)
        await self.scrub()  # The last process may have died between an erasure and its scrub.

    @asynccontextmanager
    async def write(self, *, durable: bool = True, alone: bool = True) -> AsyncIterator[Tx]:
        async with self._turn:
            try:
                await self._writer.script(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}; BEGIN IMMEDIATE")
                yield self._writer
                await self._writer.commit()
            except BaseException:
                await asyncio.shield(self._writer.driver.rollback())
                raise

    def hold(self, name: str) -> AbstractAsyncContextManager[None]:
        return nullcontext()  # The lock on the data folder already keeps other processes out.

    async def scrub(self) -> None:
        """`secure_delete` has zeroed the rows, but their old pages are still in the write-ahead log."""
        async with self._long_read, self._turn:  # A backup keeps the log in use. Writers go on while this waits for it.
            with explained(self.path):
                [(busy, _, _)] = await self._writer.driver.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
        if busy:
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
                await connection.alchemy.close()
            await self._engine.dispose()


async def damage_in(source: aiosqlite.Connection) -> list[str]:
    if broken := [line for (line,) in await source.execute_fetchall("PRAGMA integrity_check(10)") if line != "ok"]:
        return [" ".join(line.split()) for line in broken]
    dangling = 'SELECT "table", parent, count(*) FROM pragma_foreign_key_check GROUP BY 1, 2'
    return [
        f"{table} that refer to missing {parent}: {n}" for table, parent, n in await source.execute_fetchall(dangling)
    ]


class _Connection(Tx):
    def __init__(self, alchemy: AsyncConnection, driver: aiosqlite.Connection, path: Path) -> None:
        self.alchemy = alchemy
        self.driver = driver
        self._path = path

    @classmethod
    async def open(cls, engine: AsyncEngine, path: Path) -> Self:
        alchemy = await engine.connect()
        driver = (await alchemy.get_raw_connection()).driver_connection
        assert driver is not None
        await driver.executescript(_PRAGMAS)
        return cls(alchemy, driver, path)

    async def script(self, sql: str) -> None:
        with explained(self._path):
            await self.driver.executescript(sql)

    async def commit(self) -> None:
        with explained(self._path):
            await self.driver.commit()

    async def all(self, statement: Statement, /, **params: Any) -> Sequence[Any]:
        with explained(self._path):
            if isinstance(statement, Prepared):
                sql, constants = _compile(statement)
                values = {name: json.dumps(value) if type(value) is list else value for name, value in params.items()}
                return [statement.row(row) for row in await self.driver.execute_fetchall(sql, constants | values)]
            result = await self._execute(statement, params)
            return result.all() if result.returns_rows else ()

    async def many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            with explained(self._path):
                await self._execute(statement, rows)

    async def _execute(self, statement: Executable, params: Any) -> CursorResult[Any]:
        """Run to the end even when cancelled: SQLAlchemy would discard the connection, and ours are never replaced."""
        running = asyncio.ensure_future(self.alchemy.execute(statement, params))
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            await asyncio.gather(running, return_exceptions=True)
            raise


class _Readers(Tx):
    """Lends a connection for each statement, so that no reader keeps the log from being cleared."""

    def __init__(self, connections: list[_Connection]) -> None:
        self._idle: asyncio.LifoQueue[_Connection] = asyncio.LifoQueue()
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


@functools.cache
def _compile(prepared: Prepared) -> tuple[str, dict[str, Any]]:
    compiled: Any = prepared.statement.compile(dialect=dialect(paramstyle="named"))
    constants = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
    return str(compiled), constants


@contextmanager
def explained(path: Path, *, writing: Path | None = None) -> Iterator[None]:
    """Turn what is the machine's fault, and not the statement's, into a line that says what to do."""
    try:
        yield
    except (sqlite3.Error, DBAPIError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if trouble := _TROUBLES.get(code):
            out_of_room = code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
            raise StoreError(f"{writing if writing and out_of_room else path} {trouble}") from error
        raise
