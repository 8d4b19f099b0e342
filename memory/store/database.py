"""The interface of a database. `sqlite` and `postgres` implement it, and run the same statements."""

from abc import ABC, abstractmethod
from collections import namedtuple
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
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

    It goes straight to the driver, which on SQLite mostly spares a trip to its thread. Its lists go through `among`,
    and its booleans may come back as integers.
    """

    statement: ClauseElement

    @cached_property
    def row(self) -> Callable[[Iterable[Any]], Any]:
        """Names the columns of one of the driver's rows."""
        names = list(getattr(self.statement, "exported_columns", {}).keys())
        return namedtuple("Row", names, rename=True)._make  # type: ignore[attr-defined,no-any-return]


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
    """A connection or transaction that runs statements. Rows have their columns as attributes."""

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
    def write(self, *, durable: bool = True, alone: bool = True) -> AbstractAsyncContextManager[Tx]:
        """A transaction, which may not be nested and should wait for nothing but the database.

        One that is not `durable` survives the death of the process, but reaches the disk only with the next that is.
        One that is `alone` runs while no other does, in any process, so what it reads stays true until it commits. The
        others may run beside each other, and must lock the rows that they rely on: a topic, an event, a job.
        """

    @abstractmethod
    def hold(self, name: str, *, wait: bool = True) -> AbstractAsyncContextManager[bool]:
        """Lock `name` against the other processes that share this database. Without `wait`, gives False if it is taken."""

    @abstractmethod
    async def scrub(self) -> None:
        """Clear deleted rows out of the database's files, as far as the database allows."""

    @abstractmethod
    async def compact(self) -> bool:
        """Do the slow part of clearing deleted rows, which `scrub` left. Return True if it should not be done again soon."""

    @abstractmethod
    async def back_up(self, target: Path) -> None:
        """Write the store as it is at one moment to an SQLite file, without holding up writers."""

    @abstractmethod
    async def damage(self) -> list[str]:
        """Return the problems that the database's own integrity checks find."""

    @abstractmethod
    async def close(self) -> None: ...
