"""No command makes, changes or replaces a store or a file by surprise."""

import asyncio
import json
import lzma
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from bot.app import control
from memory.core import open_core
from memory.store.database import StoreError
from tests.fixtures.write_store import STORES
from tests.support.chat import open_chat
from tests.support.process import OMOIDE

TEA = "I take my tea black"
ERASE = ["erase", "--platform", "replay", "--person", "ana", "--yes"]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("omoide.db*")}


@pytest.fixture
async def data(tmp_path, embedder):
    """The folder of a bot that has stopped. `killed` is beside it, with its latest changes still in the log."""
    async with open_chat(tmp_path / "data", embedder) as chat:
        await chat.dm("ana", f"remember: {TEA}")
        shutil.copytree(tmp_path / "data", tmp_path / "killed")
    return tmp_path / "data"


@pytest.mark.parametrize("command", [["status"], ["status", "--retry"], ["check"], ["backup"], ["export"], ERASE])
async def test_with_no_store_a_command_refuses_and_makes_nothing(tmp_path, operator, command):
    (tmp_path / "data").mkdir()
    (good := tmp_path / "good.json").write_text("[1]")
    for _ in range(2):
        refused = await operator(*command, *[good] * (command == ["export"]))
        assert (refused.exit_code, "no embedded store" in refused.output or "no store" in refused.output) == (1, True)
    assert (good.read_text(), contents(tmp_path / "data"), list(tmp_path.glob("data-backups"))) == ("[1]", {}, [])


@pytest.mark.embedded
@pytest.mark.parametrize(("left", "complaint"), [(0, "cut to 0 bytes"), (1, "cut to 1 bytes"), (None, "is missing")])
@pytest.mark.parametrize("name", ["data", "killed"])
async def test_a_lost_database_is_not_made_afresh(data, tmp_path, embedder, operator, name, left, complaint):
    await operator("backup", backup := tmp_path / "backup.db")
    file = (folder := tmp_path / name) / "omoide.db"
    file.unlink() if left is None else os.truncate(file, left)
    before = contents(folder)

    with pytest.raises(StoreError, match=complaint):
        await open_core(folder, embedder=embedder).__aenter__()
    checked = await operator("check", data=folder)
    assert (checked.exit_code, complaint in checked.output, contents(folder)) == (1, True, before)

    await operator("restore", backup, "--replace", data=folder)
    assert TEA in (await operator("export", data=folder)).output


@pytest.mark.embedded
@pytest.mark.parametrize("name", ["data", "killed", "earlier"])
async def test_commands_that_read_change_nothing(data, tmp_path, operator, name):
    (tmp_path / "earlier").mkdir()
    (tmp_path / "earlier/omoide.db").write_bytes(lzma.decompress((STORES / "0002.xz").read_bytes()))
    before = contents(folder := tmp_path / name)
    for command in (["status"], ["check"], ["backup", tmp_path / "backup.db"], ["export"]):
        done = await operator(*command, data=folder)
        assert (done.exit_code, contents(folder)) == (0, before), done.output
    assert ("bicycle" if name == "earlier" else TEA) in done.output
    with closing(sqlite3.connect(tmp_path / "backup.db")) as backup:
        [(version,)] = backup.execute("SELECT * FROM alembic_version")
    assert (version == "0002") == (name == "earlier")


@pytest.mark.embedded
@pytest.mark.skipif(not shutil.which("prlimit"), reason="needs Linux")
@pytest.mark.parametrize("name", ["data", "killed"])
async def test_an_export_needs_no_room_on_the_disk(data, tmp_path, name):
    command = ["prlimit", "--fsize=0", OMOIDE, "export", "--data", tmp_path / name]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
    assert (done.returncode, TEA in done.stdout) == (0, True), done.stderr


@pytest.mark.embedded
@pytest.mark.skipif(not os.path.lexists("/dev/full"), reason="needs Linux")
async def test_an_export_to_a_full_disk_ends_in_one_line(data):
    command = ["sh", "-c", '"$0" export --data "$1" > /dev/full', OMOIDE, data]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "omoide: standard output cannot be written: No space left on device\n")


@pytest.mark.embedded
@pytest.mark.parametrize("name", ["data", "new"])
async def test_a_dry_run_changes_no_store_and_makes_none(data, tmp_path, operator, monkeypatch, name):
    monkeypatch.setenv("OMOIDE_LIMITS__MESSAGE_DAYS", "1")
    (notes := tmp_path / "notes.md").write_text("- The wiki runs on Outline")
    before = contents(folder := tmp_path / name)
    tried = await operator("import", notes, "--dry-run", "--platform", "terminal", "--group", "team", data=folder)
    assert (tried.exit_code, "1 memory" in tried.output, contents(folder)) == (0, True, before)


async def test_a_running_bot_streams_an_export(chat, operator, monkeypatch):
    monkeypatch.setattr(control, "_OUTPUT_BYTES", 7)
    await chat.dm("ana", "remember: 私は紅茶が好きです")
    async with control.listen(chat.app):
        assert "私は紅茶が好きです" in str(json.loads((await operator("export")).stdout))


@pytest.mark.parametrize("name", ["data/omoide.db", "data/out.json", "backup.db", "operator.toml"])
async def test_an_export_replaces_no_store_backup_or_config(data, tmp_path, operator, name):
    await operator("backup", tmp_path / "backup.db")
    before = (file := tmp_path / name).exists() and file.read_bytes()
    assert (await operator("export", file)).exit_code == 1
    assert (file.exists() and file.read_bytes()) == before


@pytest.mark.embedded
async def test_a_folder_that_was_open_to_others_is_closed(data, embedder):
    data.chmod(0o755)
    (data / "omoide.db").chmod(0o644)
    for folder in (data, data.with_name("new")):
        folder.mkdir(mode=0o755, exist_ok=True)
        async with open_chat(folder, embedder) as chat:
            await chat.dm("ana", "remember: my bike is green")
            assert [file.name for file in (folder, *folder.iterdir()) if file.stat().st_mode & 0o077] == []


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
async def test_git_adds_neither_data_nor_backups(data, tmp_path, operator):
    await operator("backup")
    command = ["sh", "-c", "git init -q && git add -A && git ls-files"]
    added = await asyncio.to_thread(subprocess.check_output, command, cwd=tmp_path, text=True)
    assert added.split() == ["operator.toml"]
