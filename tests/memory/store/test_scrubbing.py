"""Deleted text is in no file, wherever SQLite has moved it meanwhile."""

import asyncio
import random
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import column, delete, insert, table, text, update
from structlog.testing import capture_logs

from memory.store import migrations, sqlite, sqlite_log
from tests.memory.store.test_database import on_connection

pytestmark = pytest.mark.embedded

NOTES = table("notes", column("key"), column("text"))
CREATE = "CREATE TABLE notes (key INTEGER PRIMARY KEY, text TEXT)"
ROWS = 800


def saying(key, chance):
    return f"<{key}>" * chance.choice([2, 5, 20, 60, 60, 1_500])


def on_disk(folder):
    return {int(key) for file in folder.iterdir() for key in re.findall(rb"<(\d+)><\1>", file.read_bytes())}


async def fill(db, chance):
    """Rows that grow and shrink make SQLite rearrange its pages."""
    async with db.write() as tx:
        await tx.run(text(CREATE))
        await tx.many(insert(NOTES), [{"key": key, "text": saying(key, chance)} for key in range(ROWS)])
    for _ in range(20):
        async with db.write(durable=False) as tx:
            for key in chance.sample(range(ROWS), 30):
                await tx.run(update(NOTES).where(NOTES.c.key == key).values(text=saying(key, chance)))


async def delete_in_turns(db, folder, chance):
    left = set(range(ROWS))
    while left:
        left -= (going := set(chance.sample(sorted(left), 100)))
        async with db.write() as tx:
            await tx.run(delete(NOTES).where(NOTES.c.key.in_(going)))
        await db.scrub()
        assert on_disk(folder) == left
        assert await db.damage() == []


@pytest.mark.parametrize("seed", range(3))
async def test_no_copy_of_a_deleted_row_outlasts_a_scrub(db, tmp_path, monkeypatch, seed):
    for module in (sqlite, sqlite_log):
        monkeypatch.setattr(module, "LONG_BYTES", 200_000)
    await fill(db, chance := random.Random(seed))
    await delete_in_turns(db, tmp_path / "data", chance)


async def test_the_next_start_scrubs_for_a_process_that_was_killed(db, tmp_path):
    await fill(db, random.Random(0))
    async with db.write() as tx:
        await tx.run(delete(NOTES).where(NOTES.c.key % 2 == 1))
    killed = shutil.copytree(tmp_path / "data", tmp_path / "killed")
    await (await sqlite.Sqlite.open(killed / sqlite.FILE_NAME)).close()
    assert on_disk(killed) == set(range(0, ROWS, 2))


async def test_an_upgrade_clears_what_an_earlier_version_left(tmp_path):
    folder, chance = tmp_path / "data", random.Random(0)
    await on_connection(folder, lambda connection: migrations.upgrade(connection, "0002"))
    with closing(sqlite3.connect(folder / sqlite.FILE_NAME)) as old, old:
        old.executescript(f"PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON; {CREATE}")
        keys = [*range(ROWS), *chance.choices(range(ROWS), k=ROWS)]
        old.executemany("REPLACE INTO notes VALUES (?, ?)", [(key, saying(key, chance)) for key in keys])
        old.execute("DELETE FROM notes WHERE key % 2")
    assert on_disk(folder) > set(range(0, ROWS, 2))
    await (await sqlite.Sqlite.open(folder / sqlite.FILE_NAME)).close()
    assert on_disk(folder) == set(range(0, ROWS, 2))


async def test_the_log_stays_short_with_no_erasure(db, tmp_path):
    async with db.write() as tx:
        await tx.run(text(CREATE))
    for key in range(40):
        async with db.write(durable=False) as tx:
            await tx.run(insert(NOTES).values(key=key, text="x" * 500_000))
        assert (tmp_path / "data/omoide.db-wal").stat().st_size < sqlite_log.LONG_BYTES + 600_000


async def test_a_database_with_pointer_maps_is_cleared_and_stays_sound(tmp_path):
    file = tmp_path / sqlite.FILE_NAME
    with closing(sqlite3.connect(file)) as new:
        new.executescript("PRAGMA auto_vacuum=INCREMENTAL; PRAGMA journal_mode=WAL")
    db = await sqlite.Sqlite.open(file)
    try:
        await fill(db, chance := random.Random(0))
        await delete_in_turns(db, tmp_path, chance)
    finally:
        await db.close()


def test_in_a_huge_file_only_a_page_that_may_be_no_trees_is_left_and_it_is_logged(tmp_path):
    def page(kind):
        return bytes([kind, 0, 0, 0, 0, 2, 0]).ljust(512, b"x")

    (file := tmp_path / "huge").write_bytes(page(2) + page(13))
    with closing(sqlite_log.Log(file)) as log, capture_logs() as logged:
        log._zero_gaps([1, 2], 512, count=1 << 26)
    assert file.read_bytes() == page(2) + page(13)[:8] + bytes(504)
    assert [line["pages"] for line in logged] == [1]


async def test_a_scrub_keeps_the_locks_and_waits_for_a_readers_snapshot(db, tmp_path):
    file = tmp_path / "data" / sqlite.FILE_NAME
    await fill(db, random.Random(0))
    with closing(sqlite3.connect(file, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        before = reader.execute("SELECT * FROM notes").fetchall()
        async with db.write() as tx:
            await tx.run(delete(NOTES).where(NOTES.c.key % 2 == 1))
        assert not await db._checkpoint()
        reader.execute("PRAGMA shrink_memory")
        assert reader.execute("SELECT * FROM notes").fetchall() == before
    await db.scrub()
    # A program that finds no lock takes itself for the last, and deletes the log as it leaves.
    visit = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('SELECT * FROM notes LIMIT 0'); c.close()"
    await asyncio.to_thread(subprocess.run, [sys.executable, "-c", visit, file], check=True)
    assert file.with_name(f"{file.name}-wal").exists()
