"""One connection to SQLite, which runs each statement either on the event loop or on its own thread.

A trip to the thread costs ten times a lookup by key, and on a busy machine a thousand times. So a prepared statement is
run on the spot and, if it reads, for a millisecond at most. What may take longer goes to the thread: a long read, every
other statement, and every commit that syncs or may be large. SQLite itself never waits for a lock; that is done here,
by sleeping.
"""

import asyncio
import functools
import json
import sqlite3
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Self, TypeVar

import sqlalchemy
from sqlalchemy import Executable, NullPool, create_engine
from sqlalchemy.dialects.sqlite import dialect
from sqlalchemy.exc import DBAPIError

from memory.store.database import Prepared, Statement, StoreError, Tx

BUSY_SECONDS = 10

IMMUTABLE = "immutable=1"
"""Reads a database that has no log, and makes no file."""
UNSHARED = "mode=ro&vfs=unix-none"
"""Reads a database and its log, keeping the log's index in memory. It takes no lock."""

_BRIEF_SECONDS = 0.001
_STEPS_BETWEEN_LOOKS = 1_000
_PRAGMAS = "PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY; PRAGMA wal_autocheckpoint=0;"
_TROUBLES = {
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be read or written; the disk may be full or failing",
    sqlite3.SQLITE_BUSY: "is locked by another program",
    sqlite3.SQLITE_READONLY: "is not writable",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check its permissions",
    sqlite3.SQLITE_CORRUPT: "is corrupt, and was left as it is; restore a backup",
    sqlite3.SQLITE_NOTADB: "is corrupt or is not a database, and was left as it is; restore a backup",
}

_OPENED: ContextVar[sqlite3.Connection] = ContextVar("opened")
_ENGINE = create_engine(
    "sqlite://",
    creator=lambda: _OPENED.get(),
    isolation_level="AUTOCOMMIT",  # Transactions are begun by hand, so that they can be IMMEDIATE.
    poolclass=NullPool,
    hide_parameters=True,
)
"""Wraps whichever connection was just opened. With one engine for all, each statement is compiled once."""

_Result = TypeVar("_Result")


class Connection(Tx):
    """A connection that serves one task at a time."""

    def __init__(self, path: Path, direct: sqlite3.Connection, alchemy: sqlalchemy.Connection) -> None:
        self._path = path
        self._direct = direct
        self._alchemy = alchemy
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._thread_is_idle = True
        """False from when it is given work until it has reported back. A cancelled wait leaves it working."""
        self._commit_is_brief = False
        """Whether the next commit needs no sync, and the thread has done nothing since the last, such as a checkpoint."""

    @classmethod
    async def open(cls, path: Path, options: str = "") -> Self:
        """Connect to a database. `options` are those of an SQLite URI."""

        def make() -> tuple[sqlite3.Connection, sqlalchemy.Connection]:
            _OPENED.set(direct := connect(path, options, timeout=0, check_same_thread=False, cached_statements=256))
            alchemy = _ENGINE.connect()
            direct.executescript(_PRAGMAS)
            return direct, alchemy

        with explained(path):
            return cls(path, *await asyncio.to_thread(make))

    async def close(self) -> None:
        if not self._alchemy.closed:
            await self._on_thread(self._alchemy.close)
            self._thread.shutdown(wait=False)

    async def begin(self, *, durable: bool) -> None:
        script = f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}; BEGIN IMMEDIATE"
        self._commit_is_brief &= not durable
        if self._on_the_spot(self._direct.executescript, script) is None:
            await self._on_thread(lambda: self._direct.executescript(script))

    async def commit(self) -> None:
        if self._commit_is_brief and self._on_the_spot(self._direct.execute, "COMMIT") is not None:
            await asyncio.sleep(0)  # Or a run of transactions would never let another task in.
        else:
            await self._on_thread(self._direct.commit)
        self._commit_is_brief = True

    async def rollback(self) -> None:
        await self._on_thread(self._direct.rollback)

    async def fetch(self, sql: str, values: Mapping[str, Any] | None = None) -> list[Any]:
        return await self._on_thread(lambda: self._rows(sql, values or {}))

    async def call(self, function: Callable[[sqlalchemy.Connection], _Result]) -> _Result:
        return await self._on_thread(lambda: function(self._alchemy))

    async def all(self, statement: Statement, /, **params: Any) -> Sequence[Any]:
        if not isinstance(statement, Prepared):
            return await self._on_thread(lambda: self._execute(statement, params))
        sql, constants, reads = _compile(statement)
        values = constants | {name: json.dumps(each) if type(each) is list else each for name, each in params.items()}
        rows = self._on_the_spot(self._briefly if reads else self._rows, sql, values)
        return list(map(statement.row, await self.fetch(sql, values) if rows is None else rows))

    async def many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            await self._on_thread(lambda: self._execute(statement, rows))

    def _on_the_spot(self, work: Callable[..., _Result], *arguments: Any) -> _Result | None:
        """Run on the event loop, or return None if that would have to wait or was interrupted."""
        try:
            return work(*arguments) if self._thread_is_idle else None
        except sqlite3.Error:
            with explained(self._path), _unless(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_INTERRUPT):
                raise
            return None

    def _rows(self, sql: str, values: Mapping[str, Any]) -> list[Any]:
        return self._direct.execute(sql, values).fetchall()

    def _briefly(self, sql: str, values: Mapping[str, Any]) -> list[Any]:
        """Interrupt a read that is slow. Interrupting a write would undo its transaction."""
        deadline = time.perf_counter() + _BRIEF_SECONDS
        self._direct.set_progress_handler(lambda: time.perf_counter() > deadline, _STEPS_BETWEEN_LOOKS)
        try:
            return self._rows(sql, values)
        finally:
            self._direct.set_progress_handler(None, 0)

    async def _on_thread(self, work: Callable[[], _Result]) -> _Result:
        self._thread_is_idle = self._commit_is_brief = False
        with explained(self._path):
            result = await _patiently(lambda: asyncio.wrap_future(self._thread.submit(work)))
        self._thread_is_idle = True
        return result

    def _execute(self, statement: Executable, params: Any) -> Sequence[Any]:
        result = self._alchemy.execute(statement, params)
        return result.all() if result.returns_rows else ()


def connect(path: Path, options: str, **settings: Any) -> sqlite3.Connection:
    """Open a plain connection. This blocks."""
    connection = sqlite3.Connection(f"{path.absolute().as_uri()}?{options}", uri=True, **settings)
    if options == UNSHARED:
        connection.execute("PRAGMA main.locking_mode=EXCLUSIVE").fetchall()
    return connection


@contextmanager
def explained(path: Path, *, writing: Path | None = None) -> Iterator[None]:
    """Turn a disk, lock or corruption error into a `StoreError` that says what to do."""
    try:
        yield
    except (sqlite3.Error, DBAPIError) as error:
        if trouble := _TROUBLES.get(code := _code(error)):
            out_of_room = code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
            raise StoreError(f"{writing if writing and out_of_room else path} {trouble}") from error
        raise


@contextmanager
def _unless(*codes: int) -> Iterator[None]:
    """Suppress SQLite errors with these codes."""
    try:
        yield
    except (sqlite3.Error, DBAPIError) as error:
        if _code(error) not in codes:
            raise


def _code(error: sqlite3.Error | DBAPIError) -> int:
    return int(getattr(error.orig if isinstance(error, DBAPIError) else error, "sqlite_errorcode", 0)) & 0xFF


async def uninterrupted(work: Awaitable[_Result]) -> _Result:
    """Await `work`. If cancelled, let it end before raising."""
    running = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        await asyncio.gather(running, return_exceptions=True)
        raise


async def _patiently(work: Callable[[], Awaitable[_Result]]) -> _Result:
    for pause in pauses():
        with _unless(sqlite3.SQLITE_BUSY):
            return await work()
        await asyncio.sleep(pause)
    return await work()


def pauses() -> Iterator[float]:
    deadline, pause = time.monotonic() + BUSY_SECONDS, 0.001
    while time.monotonic() < deadline:
        yield pause
        pause = min(2 * pause, 0.05)


@functools.cache
def _compile(prepared: Prepared) -> tuple[str, dict[str, Any], bool]:
    compiled: Any = prepared.statement.compile(dialect=dialect(paramstyle="named"))
    constants = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
    return str(compiled), constants, not prepared.statement.is_dml
