"""Copying a whole store between PostgreSQL and an SQLite file, at whichever version of the schema it is."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, MetaData, NullPool, Table, create_engine, insert, inspect, select, text

from memory.store import migrations, search_schema  # noqa: F401 (it adds its tables to the metadata)
from memory.store.database import StoreError
from memory.store.schema import metadata
from memory.store.sqlite_connection import explained

_BATCH = 1_000
_ANYONE = text("SELECT 1 FROM people UNION ALL SELECT 1 FROM groups LIMIT 1")


def to_file(server: Connection, file: Path) -> None:
    with _open(file) as embedded:
        migrations.upgrade(embedded, migrations.current(server) or "head")
        for table in _copy(server, embedded):
            if last := _last_key(server, table):
                named = {"name": table, "last": last}
                embedded.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), named)
                embedded.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), named)


def from_file(server: Connection, file: Path) -> dict[str, int]:
    with _open(file) as embedded:
        revision = migrations.current(embedded)
        _make_room(server)
        migrations.upgrade(server, revision or "head")
        counts = _copy(embedded, server)
        # From the counters and not from the rows, or a new row could take the key of one that was erased.
        for table, last in embedded.execute(text("SELECT name, seq FROM sqlite_sequence WHERE seq > 0")):
            server.execute(
                text("SELECT setval(pg_get_serial_sequence(:name, 'key'), :last)"), {"name": table, "last": last}
            )
    server.exec_driver_sql(f"ANALYZE {', '.join(counts)}")
    return counts


@contextmanager
def _open(file: Path) -> Iterator[Connection]:
    engine = create_engine(URL.create("sqlite", database=str(file)), poolclass=NullPool, hide_parameters=True)
    with explained(file), engine.begin() as connection:
        yield connection


def _make_room(server: Connection) -> None:
    """Clear the target of the unused tables that a bot leaves when it is merely started on it."""
    if not inspect(server).get_table_names():
        return
    if migrations.current(server) is None or server.execute(_ANYONE).first():
        raise StoreError("the target database is not empty, and was left as it is; create a new one")
    metadata.drop_all(server)
    server.exec_driver_sql("DROP TABLE alembic_version")


def _copy(source: Connection, target: Connection) -> dict[str, int]:
    """Copy every table, read it back to compare, and return how many rows each has."""
    schema = MetaData()
    schema.reflect(target, only=lambda name, _: name != "alembic_version")
    counts = {}
    for table in schema.sorted_tables:
        sent = counts[table.name] = 0
        for rows in _batches(source, table):
            target.execute(insert(table), [row._asdict() for row in rows])
            sent += _digest(rows)
            counts[table.name] += len(rows)
        if sent != sum(map(_digest, _batches(target, table))):
            raise StoreError(f"the copy of the table {table.name} differs from the original, and was not kept")
    return counts


def _batches(connection: Connection, table: Table) -> Iterator[Sequence[Any]]:
    yield from connection.execute(select(table).execution_options(yield_per=_BATCH)).partitions()


def _digest(rows: Sequence[Any]) -> int:
    """Return a checksum that ignores order, since the two databases return rows in different orders."""
    return sum(int.from_bytes(hashlib.blake2b(repr(tuple(row)).encode(), digest_size=16).digest()) for row in rows)


def _last_key(server: Connection, table: str) -> int | None:
    counter = text("SELECT last_value FROM pg_sequences WHERE schemaname = current_schema() AND sequencename = :name")
    return server.execute(counter, {"name": f"{table}_key_seq"}).scalar()
