"""A PostgreSQL server, which several processes may share."""

import hashlib
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Self, cast

from sqlalchemy import Executable, func, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from memory.store import migrations
from memory.store.database import Database, Prepared, Statement, StoreError, Tx


class Postgres(Database):
    def __init__(self, engine: AsyncEngine, locks: AsyncEngine) -> None:
        self.reader = _Readers(engine.execution_options(isolation_level="AUTOCOMMIT"))
        self._engine = engine
        self._locks = locks  # A pool of its own, or the holders could take every connection and then wait for one.

    @classmethod
    async def open(cls, url: str) -> Self:
        try:
            address = make_url(url).set(drivername="postgresql+asyncpg")
            engine = create_async_engine(address, hide_parameters=True, pool_size=10, max_overflow=10)
        except ArgumentError:
            raise StoreError("the database URL should look like postgresql://user@host/name") from None
        except ImportError:
            raise StoreError("PostgreSQL needs asyncpg: install omoide with its `postgres` extra") from None
        database = cls(engine, create_async_engine(address, isolation_level="AUTOCOMMIT", pool_size=8, max_overflow=-1))
        try:
            with _explained():
                async with database.hold("migrations"), engine.begin() as connection:
                    if migrations.is_behind(await connection.run_sync(migrations.current), "the database"):
                        await connection.run_sync(migrations.upgrade)
        except BaseException:
            await database.close()
            raise
        return database

    @asynccontextmanager
    async def write(self, *, durable: bool = True) -> AsyncIterator[Tx]:
        with _explained():
            async with self._engine.begin() as connection:
                if not durable:
                    await connection.execute(text("SET LOCAL synchronous_commit = off"))
                yield _Connection(connection)

    @asynccontextmanager
    async def hold(self, name: str) -> AsyncIterator[None]:
        lock = int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)
        with _explained():
            async with self._locks.connect() as connection:
                await connection.execute(select(func.pg_advisory_lock(lock)))
                try:
                    yield
                finally:
                    await connection.execute(select(func.pg_advisory_unlock(lock)))

    async def scrub(self) -> None:
        """Dead rows and the write-ahead log are the server's to recycle."""

    async def close(self) -> None:
        await self._engine.dispose()
        await self._locks.dispose()


class _Connection(Tx):
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def all(self, statement: Statement, /, **params: Any) -> Sequence[Any]:
        executable = cast(Executable, statement.statement) if isinstance(statement, Prepared) else statement
        result = await self._connection.execute(executable, params)
        return result.all() if result.returns_rows else ()

    async def many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            await self._connection.execute(statement, rows)


class _Readers(Tx):
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine

    async def all(self, statement: Statement, /, **params: Any) -> Sequence[Any]:
        with _explained():
            async with self._engine.connect() as connection:
                return await _Connection(connection).all(statement, **params)

    async def many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        raise TypeError("changes need a transaction")


@contextmanager
def _explained() -> Iterator[None]:
    """Name the kind of failure only: the server's own message can quote a row."""
    import asyncpg

    try:
        yield
    except (IntegrityError, ProgrammingError):
        raise
    except (DBAPIError, OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        cause = error.orig.__cause__ or error.orig if isinstance(error, DBAPIError) and error.orig else error
        raise StoreError(f"PostgreSQL cannot be used just now ({type(cause).__name__})") from None
