"""Another program keeps a read of the embedded database open, as Litestream does."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from structlog.testing import capture_logs

from bot.app import control
from memory.store import sqlite
from tests.support.chat import open_chat

pytestmark = pytest.mark.embedded

READ = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("BEGIN")
print(database.execute("SELECT count(*) FROM people").fetchall(), flush=True)
sys.stdin.read()
"""
WARNING = "erased text may still be in its files"


@pytest.fixture(autouse=True)
def _impatient(monkeypatch):
    monkeypatch.setattr(sqlite, "_READER_SECONDS", 0.05)


@contextmanager
def long_read(folder):
    command = [sys.executable, "-c", READ, folder / sqlite.FILE_NAME]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        assert reader.stdout.readline()
        yield


async def test_the_operator_is_told_until_the_erased_text_is_gone(chat, operator, tmp_path):
    await chat.dm("ana", "remember: my cat is called Quillon")
    await chat.settle()
    async with control.listen(chat.app):
        with long_read(tmp_path / "data"):
            with capture_logs() as logs:
                erased = await operator("erase", "--platform", "test", "--person", "ana", "--yes")
            await chat.dm("ben", "remember: my desk is on floor 3")
            await chat.core.upkeep.sweep()
            assert await chat.texts() == ["my desk is on floor 3"]
            assert b"Quillon" in (tmp_path / "data" / f"{sqlite.FILE_NAME}-wal").read_bytes()
            assert (erased.exit_code, WARNING in erased.stderr) == (0, True)
            assert [entry["log_level"] for entry in logs if WARNING in entry["event"]] == ["warning"]
            assert WARNING in (await operator("status")).stderr
        await chat.core.upkeep.sweep()
        assert not chat.files_holding("Quillon")
        assert WARNING not in (await operator("status")).output


async def test_the_bot_starts_beside_a_reader_and_clears_up_at_the_start_after_it(tmp_path, embedder, operator):
    folder = tmp_path / "data"
    async with open_chat(folder, embedder) as chat:
        await chat.dm("ana", "remember: my cat is called Quillon")
    with long_read(folder):
        async with open_chat(folder, embedder) as chat:
            await chat.core.erasure.erase_person(await chat.core.directory.find_person("test", "ana"))
        assert (await operator("backup")).exit_code == 0
        assert WARNING in (await operator("status")).stderr
    async with open_chat(folder, embedder) as chat:
        assert not chat.files_holding("Quillon")
    assert WARNING not in (await operator("status")).output


async def test_litestreams_own_copies_are_named(chat, operator, tmp_path):
    (tmp_path / "data" / ".omoide.db-litestream").mkdir()
    async with control.listen(chat.app):
        erased = await operator("erase", "--platform", "test", "--group", "eng", "--yes")
    assert "Litestream keeps erased text in" in erased.stderr
