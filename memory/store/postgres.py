"""A PostgreSQL server, which several processes may share.

The core is written for one writer at a time. Here each transaction starts by taking one advisory lock: exclusively if it
runs `alone`, and otherwise shared. So messages are recorded side by side, but never while something is being withdrawn.
"""

import asyncio
import functools
import hashlib
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import BigInteger, Executable, Insert, NullPool, bindparam, delete, exc, func, select, text
from sqlalchemy.dialects.postgresql.asyncpg import PGDialect_asyncpg
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from memory.store import backups, copying, migrations
from memory.store.database import Database, Prepared, Statement, StoreError, Tx, upsert
from memory.store.postgres_connecting import POOLED_BY_TRANSACTION, Connector
from memory.store.schema import marks, metadata

_READERS = 6
_WRITERS = 4
_HOLDERS = 20
_DEAD_ROWS = "dead rows"
_MAY_CHECKPOINT = text(
    "SELECT bool_or(pg_has_role(oid, 'USAGE')) FROM pg_roles WHERE rolname = 'pg_checkpoint' OR rolsuper AND rolname = user"
)
_TRY_LOCK = Prepared(select(func.pg_try_advisory_lock(bindparam("lock", type_=BigInteger)).label("held")))
_TROUBLES = {  # By SQLSTATE, or by its first two characters.
    "08": "cannot be reached",
    "25": "is read-only, or ended a transaction that took too long",
    "26000": POOLED_BY_TRANSACTION,
    "28000": "refused the user; check its name, that this machine is allowed, and whether it needs sslmode=require",
    "28": "refused the user or the password",
    "3D": "has no database of that name; create it first",
    "40": "ended a transaction to break a deadlock",
    "42501": "denied a permission; the user should own the database",
    "42P05": POOLED_BY_TRANSACTION,
    "53100": "cannot grow, because its disk is full",
    "53": "is out of connections or of memory",
    "55P03": "is locked by another program",
    "57": "is stopping or starting, or ended the connection",
    "58": "cannot read or write its files",
    "XX": "reports damage or a fault of its own; see its log",
}


class Postgres(Database):
    def __init__(self, url: str) -> None:
        self._connector = Connector(url)
        # Apart, so that those who wait for a lock cannot take the connection that its holder needs to finish.
        self._pools = readers, self._writers, self._holders = [
            _engine(self._connector, isolation_level="AUTOCOMMIT", pool_size=size, max_overflow=more)
            for size, more in ((_READERS, 0), (_WRITERS, 0), (_HOLDERS, -1))
        ]
        self._holding: dict[object, _Connection] = {}
        self._backing_up = asyncio.Lock()  # Alembic makes a backup's tables, and keeps its state in globals.
        self.reader = _Readers(readers, self._holding)

    @classmethod
    async def open(cls, url: str, folder: Path) -> Self:
        """Connect, and make or upgrade the schema. Before an upgrade, a backup is put beside the data `folder`."""
        database = cls(url)
        try:
            async with database.hold("migrations"):
                await database._bring_up_to_date(folder)
        except BaseException:
            await database.close()
            raise
        return database

    async def revision(self) -> str | None:
        """Return the schema's version, or None if the database is empty."""
        async with self._connection() as connection:
            with _explained():
                return await connection.alchemy.run_sync(migrations.current)

    async def _bring_up_to_date(self, folder: Path) -> None:
        found = await self.revision()
        async with self._connection() as connection:
            if migrations.is_behind(found, "the database"):
                if found:
                    await self.back_up(backups.new_path(folder, f"before-upgrade-from-{found}"))
                async with self.write():
                    with _explained():
                        await connection.alchemy.run_sync(migrations.upgrade)

    @asynccontextmanager
    async def write(self, *, durable: bool = True, alone: bool = True) -> AsyncIterator[Tx]:
        async with self._connection() as connection:
            try:
                await connection.script(
                    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '30s';"
                    f"{'' if durable else 'SET LOCAL synchronous_commit = off;'}"
                    f"SELECT pg_advisory_xact_lock{'' if alone else '_shared'}({_lock('writing')})"
                )
                yield connection
                await connection.script("COMMIT")
            except BaseException:
                await connection.release("ROLLBACK")
                raise

    @asynccontextmanager
    async def hold(self, name: str, *, wait: bool = True) -> AsyncIterator[bool]:
        """Take an advisory lock. The task's transactions use its connection, so none outlives the lock."""
        task = asyncio.current_task()
        outermost = task not in self._holding
        async with self._connection(self._holders) as connection:
            self._holding[task], held = connection, True
            try:
                if wait:
                    await connection.script(f"SELECT pg_advisory_lock({_lock(name)})")
                else:
                    held = await connection.value(_TRY_LOCK, lock=_lock(name))
                yield held
            finally:
                if outermost:
                    del self._holding[task]
                unlocked = held and await connection.release(f"SELECT WHERE pg_advisory_unlock({_lock(name)})")
            if unlocked == "SELECT 0":  # It reached another server process than the lock did.
                raise StoreError(f"PostgreSQL {POOLED_BY_TRANSACTION}")

    async def scrub(self) -> None:
        """Note that there are dead rows. Only `compact` takes them off the disk, and it is too slow to run each time."""
        again = {"count": marks.c["count"] + 1}
        async with self.write(durable=False, alone=False) as tx:
            await tx.run(
                upsert(marks)
                .values(name=_DEAD_ROWS, count=1)
                .on_conflict_do_update(index_elements=["name"], set_=again)
            )

    async def compact(self) -> bool:
        """Rewrite the tables, one at a time, and then the planner's statistics, which hold samples of their values."""
        noted = marks.c.name == _DEAD_ROWS
        async with self.hold("compacting"), self._connection() as connection:
            if (count := await connection.value(select(marks.c["count"]).where(noted))) is None:
                return False
            # Others queue behind a lock that is waited for, so give way to a long reader such as a backup.
            await connection.script("SET lock_timeout = '5s'")
            try:
                for table in metadata.tables:
                    await connection.script(f'VACUUM (FULL, ANALYZE) "{table}"')
                await connection.script("VACUUM FULL pg_statistic")
                if await connection.value(_MAY_CHECKPOINT):
                    await connection.script("CHECKPOINT")  # The old files are removed, and the log may be recycled.
            finally:
                await connection.release("RESET lock_timeout")
            await connection.run(delete(marks).where(noted, marks.c["count"] == count))
        return True

    async def back_up(self, target: Path) -> None:
        async def save(file: Path) -> None:
            async with _one_transaction(self._connector) as connection:
                await connection.run_sync(copying.to_file, file)

        async with self._backing_up, backups.new_file(target) as file:
            await asyncio.to_thread(asyncio.run, save(file))  # Half of the work is SQLite's, which blocks.

    async def damage(self) -> list[str]:
        return []  # The server holds the constraints, and its files are its own to check.

    async def close(self) -> None:
        for pool in self._pools:
            await pool.dispose()

    @asynccontextmanager
    async def _connection(self, pool: AsyncEngine | None = None) -> AsyncIterator["_Connection"]:
        if held := self._holding.get(asyncio.current_task()):
            yield held
        else:
            async with _Connection.borrow(pool or self._writers) as connection:
                yield connection


async def load(url: str, file: Path) -> dict[str, int]:
    """Copy a backup into an empty database, wholly or not at all. Returns how many rows each table has."""
    async with _one_transaction(Connector(url)) as connection:
        return await connection.run_sync(copying.from_file, file)


class _Connection(Tx):
    def __init__(self, alchemy: AsyncConnection, driver: Any) -> None:
        self.alchemy = alchemy
        self._driver = driver

    @classmethod
    @asynccontextmanager
    async def borrow(cls, pool: AsyncEngine) -> AsyncIterator[Self]:
        while True:
            with _explained():
                alchemy = await pool.connect()
            try:
                driver: Any = (await alchemy.get_raw_connection()).driver_connection
                if not driver.is_closed():
                    yield cls(alchemy, driver)
                    return
                await alchemy.invalidate()  # The server has restarted since it was last used.
            finally:
                await asyncio.shield(alchemy.close())

    @property
    def is_free(self) -> bool:
        """Whether it is open, and in no transaction."""
        return not (self._driver.is_closed() or self._driver.is_in_transaction())

    async def script(self, sql: str) -> None:
        with _explained():
            await self._driver.execute(sql)

    async def release(self, sql: str) -> str | None:
        """Let go of a lock or a transaction, and return the status. Failing that, drop the connection and so everything."""
        try:
            return str(await self._driver.execute(sql))
        except BaseException as error:
            self._driver.terminate()
            if not isinstance(error, Exception):
                raise
            return None

    async def all(self, statement: Statement, /, **params: Any) -> Sequence[Any]:
        with _explained():
            if isinstance(statement, Prepared):
                sql, names, constants = _compile(statement)
                values = constants | params
                return [statement.row(row) for row in await self._driver.fetch(sql, *(values[name] for name in names))]
            result = await self.alchemy.execute(statement, params)
            return result.all() if result.returns_rows else ()

    async def many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            with _explained():
                await self.alchemy.execute(statement, rows)


class _Readers(Tx):
    """Borrowing a connection costs more than a lookup, so a task that holds a lock reads on that one where it can.

    Only prepared statements do. SQLAlchemy answers a cancellation by dropping the connection, and the lock with it.
    """

    def __init__(self, pool: AsyncEngine, holding: Mapping[object, _Connection]) -> None:
        self._pool = pool
        self._holding = holding

    async def all(self, statement: Statement, /, **params: Any) -> Sequence[Any]:
        held = self._holding.get(asyncio.current_task())
        if held and held.is_free and isinstance(statement, Prepared):
            return await held.all(statement, **params)
        async with _Connection.borrow(self._pool) as connection:
            return await connection.all(statement, **params)

    async def many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        raise TypeError("changes need a transaction")


def _engine(connector: Connector, **options: Any) -> AsyncEngine:
    try:
        return create_async_engine(
            "postgresql+asyncpg://", async_creator=connector.connect, hide_parameters=True, **options
        )
    except ImportError:
        raise StoreError("PostgreSQL needs asyncpg: install omoide with its `postgres` extra") from None


@asynccontextmanager
async def _one_transaction(connector: Connector) -> AsyncIterator[AsyncConnection]:
    """Open a long transaction on its own connection, which sees one snapshot of the database."""
    engine = _engine(connector, isolation_level="REPEATABLE READ", poolclass=NullPool)
    with _explained():
        async with engine.begin() as connection:
            await connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield connection


def _lock(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest()) >> 1


@functools.cache
def _compile(prepared: Prepared) -> tuple[str, list[str], dict[str, Any]]:
    statement = prepared.statement
    statement = statement.inline() if isinstance(statement, Insert) else statement  # Or it returns its key unasked.
    compiled: Any = statement.compile(dialect=PGDialect_asyncpg(paramstyle="numeric_dollar"))  # type: ignore[no-untyped-call]
    constants = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
    return str(compiled), compiled.positiontup, constants


@contextmanager
def _explained() -> Iterator[None]:
    """Turn a server failure into a `StoreError` in our own words, since the server's can quote a row."""
    import asyncpg

    try:
        yield
    except Exception as error:
        cause = error.orig.__cause__ or error if isinstance(error, exc.DBAPIError) and error.orig else error
        state = getattr(cause, "sqlstate", None) or ""
        if isinstance(cause, exc.TimeoutError):
            raise StoreError("PostgreSQL is not keeping up") from None
        lost = (
            OSError,
            asyncpg.InterfaceError,
            asyncpg.InternalClientError,
            exc.InterfaceError,
            exc.PendingRollbackError,
        )
        if isinstance(cause, lost) and not isinstance(cause, ValueError):
            state = "08"
        if trouble := _TROUBLES.get(state) or _TROUBLES.get(state[:2]):
            raise StoreError(f"PostgreSQL {trouble} ({type(cause).__name__})") from None
        raise
