"""What the core asks of a database. `sqlite` and `postgres` answer it, and run the same statements."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ARRAY, JSON, ClauseElement, ColumnElement, Executable, bindparam
from sqlalchemy.dialects.postgresql import insert as upsert  # Spelled the same on SQLite.
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

__all__ = ["Database", "Prepared", "Statement", "StoreError", "Tx", "among", "upsert"]


class StoreError(Exception):
    """The store cannot be used. The message is one line for the operator, and holds no user text."""


@dataclass(frozen=True, eq=False)
class Prepared:
    """A statement on the path of every message, built once with `bindparam`s.

    SQLite runs it in one trip to the driver's thread instead of four. Its lists go through `among`, and its booleans
    come back as integers.
    """

    statement: ClauseElement


Statement = Executable | Prepared


def among(column: ColumnElement[Any], values: str | Collection[Any]) -> ColumnElement[bool]:
    """`column IN values` as one parameter, so for any number of values. A string names a list that is given later."""
    items = ARRAY(column.type).with_variant(JSON(), "sqlite")
    bound = bindparam(values, type_=items) if isinstance(values, str) else bindparam(None, list(values), type_=items)
    return column.bool_op("IN")(_Items(bound))


class _Items(FunctionElement[Any]):
    inherit_cache = True


@compiles(_Items)
def _unnest(element: _Items, compiler: SQLCompiler, **options: Any) -> str:
    return f"(SELECT unnest({compiler.process(element.clauses, **options)}))"


@compiles(_Items, "sqlite")
def _json_each(element: _Items, compiler: SQLCompiler, **options: Any) -> str:
    return f"(SELECT value FROM json_each({compiler.process(element.clauses, **options)}))"


class Tx(ABC):
    """Somewhere to run statements. Rows have their columns as attributes."""

    @abstractmethod
    async def all(self, statement: Statement, /, **params: Any) -> Sequence[Any]:
        """Run a statement, and return its rows if it has any."""

    @abstractmethod
    async def many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        """Run a statement once for each set of parameters."""

    async def run(self, statement: Statement, /, **params: Any) -> None:
        await self.all(statement, **params)

    async def first(self, statement: Statement, /, **params: Any) -> Any:
        rows = await self.all(statement, **params)
        return rows[0] if rows else None

    async def value(self, statement: Statement, /, **params: Any) -> Any:
        row = await self.first(statement, **params)
        return None if row is None else row[0]

    async def column(self, statement: Statement, /, **params: Any) -> list[Any]:
        return [row[0] for row in await self.all(statement, **params)]


class Database(ABC):
    reader: Tx
    """Reads outside any transaction. Each statement sees all that was committed before it."""

    @abstractmethod
    def write(self, *, durable: bool = True) -> AbstractAsyncContextManager[Tx]:
        """A transaction, which may not be nested and should wait for nothing but the database.

        One that is not `durable` survives the death of the process, but reaches the disk only with the next that is.
        """

    @abstractmethod
    def hold(self, name: str) -> AbstractAsyncContextManager[None]:
        """Keep other processes that share this database away from `name`."""

    @abstractmethod
    async def scrub(self) -> None:
        """Clear deleted rows out of the database's files, as far as the database allows."""

    @abstractmethod
    async def close(self) -> None: ...
