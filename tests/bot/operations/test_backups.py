import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import update

from bot.app import control
from memory.store.schema import topics
from tests.support.chat import open_chat
from tests.support.stores import backend

RULE = "releases go out on Thursdays"


@pytest.fixture
async def backup(tmp_path, embedder, operator):
    """Of a store in `data`, which has changed since and whose bot has stopped."""
    async with open_chat(tmp_path / "data", embedder) as chat, control.listen(chat.app):
        await chat.mention("ana", "eng", f"remember: {RULE}")
        taken = await operator("backup")
        await chat.mention("ana", "eng", "remember: the office dog is called Miso")
    return Path(taken.output.strip())


async def texts(folder, embedder, **settings):
    async with open_chat(folder, embedder, **settings) as chat:
        return await chat.texts()


def scribble_on(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2 :] = b"\xff" * (len(content) - len(content) // 2)
    file.write_bytes(content)


async def test_a_backup_is_private_and_restores_elsewhere(backup, tmp_path, embedder, operator):
    assert backup.parent == tmp_path / "data-backups"
    assert (backup.stat().st_mode & 0o777, backup.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert "active memories: 1" in (await operator("restore", backup, data=tmp_path / "new")).output
    async with open_chat(tmp_path / "new", embedder) as chat:
        assert RULE in (await chat.mention("ana", "eng", "when do releases go out?")).text
        await chat.dm("ben", "remember: I take my tea black")
        assert await chat.texts() == [RULE, "I take my tea black"]
    assert not (tmp_path / "new" / "restoring").exists()


async def test_a_backup_taken_under_load_is_sound_and_holds_up_no_erasure(chat, tmp_path, operator):
    async def keep_changing():
        for number in range(8):
            saved = await chat.dm("ana", f"remember: my locker is called heron{number}")
            assert (await chat.dm("ana", f"/memory erase #{saved.touched.id}")).outcome == "erased"

    files = [tmp_path / f"{number}.db" for number in range(4)]
    await asyncio.gather(keep_changing(), *map(chat.core.db.back_up, files))
    for file in files:
        assert (await operator("restore", file, data=file.with_suffix(""))).exit_code == 0
    assert chat.files_holding("heron") == []


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("data/copy.db", "may not go in the data folder"),
        ("operator.toml", "exists"),
        ("no/copy.db", "cannot be written"),
    ],
)
async def test_a_backup_goes_nowhere_that_does_harm(chat, tmp_path, operator, name, complaint):
    async with control.listen(chat.app):
        refused = await operator("backup", tmp_path / name)
    assert (refused.exit_code, complaint in refused.output) == (1, True)


@pytest.mark.parametrize("command", ["backup", "check", "status"])
async def test_a_mistyped_folder_is_not_given_a_store(tmp_path, operator, command):
    assert "there is no embedded store" in (await operator(command, store={})).output
    assert not (tmp_path / "data").exists()


async def test_a_restore_overwrites_nothing_unasked(backup, tmp_path, embedder, operator):
    refused = await operator("restore", backup)
    assert refused.exit_code == 1
    assert "already holds a store" in refused.output or "is not empty" in refused.output
    assert len(await texts(tmp_path / "data", embedder)) == 2


async def test_a_restore_waits_for_the_bot_to_stop(backup, tmp_path, embedder, operator):
    async with open_chat(tmp_path / "data", embedder):
        assert "in use by another" in (await operator("restore", backup, "--replace")).output


def of_another_program(file):
    file.unlink()
    with closing(sqlite3.connect(file)) as other:
        other.execute("CREATE TABLE recipes (name)")


def of_a_newer_version(file):
    with closing(sqlite3.connect(file)) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")


async def test_a_bad_backup_changes_nothing(backup, tmp_path, embedder, operator):
    for spoil, complaint in [
        (scribble_on, "corrupt"),
        (lambda file: file.write_bytes(file.read_bytes()[:10_000]), "corrupt"),
        (lambda file: file.write_bytes(b""), "not a backup"),
        (Path.unlink, "No such file"),
        (of_another_program, "not a store of Omoide's"),
        (of_a_newer_version, "newer version"),
    ]:
        spoil(bad := shutil.copyfile(backup, tmp_path / "bad.db"))
        refused = await operator("restore", bad, "--replace")
        [line] = refused.output.replace("damaged", "corrupt").splitlines()
        assert (refused.exit_code, str(bad) in line, complaint in line) == (1, True, True), line
    assert len(await texts(tmp_path / "data", embedder)) == 2


@pytest.mark.embedded
@pytest.mark.parametrize("spoil", [scribble_on, lambda file: file.write_bytes(b"not a database" * 1000)])
async def test_a_corrupt_database_is_reported_and_never_overwritten(backup, tmp_path, embedder, operator, spoil):
    spoil(file := tmp_path / "data" / "omoide.db")
    corrupt = file.read_bytes()
    checked = await operator("check")
    assert (checked.exit_code, "restore a backup" in checked.output) == (1, True)
    assert file.read_bytes() == corrupt

    assert (await operator("restore", backup, "--replace")).exit_code == 0
    [kept] = tmp_path.glob("data-backups/*-replaced/omoide.db")
    assert kept.read_bytes() == corrupt
    assert await texts(tmp_path / "data", embedder) == [RULE]


async def test_check_finds_a_broken_rule(chat, operator):
    await chat.dm("ana", "remember: I take my tea black")
    async with control.listen(chat.app):
        assert (await operator("check")).output == "The store is sound.\n"
        async with chat.core.db.write() as tx:
            await tx.run(update(topics).values(length=1))
        checked = await operator("check")
    assert (checked.exit_code, "messages past the end of their topic: 1" in checked.output) == (1, True)


@pytest.mark.servers
async def test_migrate_moves_an_embedded_store_to_postgresql(tmp_path, embedder, operator, monkeypatch):
    folder = tmp_path / "data"
    async with open_chat(folder, embedder, store={}) as chat:
        await chat.mention("ana", "eng", f"remember: {RULE}")
        erased = (await chat.dm("ana", "remember: I take my tea black")).touched
        await chat.dm("ana", f"/memory erase #{erased.id}")
        before = await chat.memories()
    url = backend.settings(folder)["database_url"]
    await (await backend.open_database(folder)).close()  # As when the config was changed first, and the bot started.

    assert "no database of that name" in (await operator("migrate", "--to", f"{url}x", store={})).output
    monkeypatch.setenv("TARGET", url)
    assert "Moved and verified" in (await operator("migrate", "--to", "env:TARGET", store={})).output

    assert len(list(tmp_path.glob("data-backups/*.db"))) == 1
    async with open_chat(folder, embedder) as chat:
        assert await chat.memories() == before
        assert chat.files_holding(RULE) == ["PostgreSQL"]
        assert (await chat.dm("ana", "remember: I cycle to work")).touched.key > erased.key
    with pytest.raises(Exception, match="was moved to PostgreSQL"):
        await texts(folder, embedder, store={})


@pytest.mark.servers
async def test_a_backup_of_postgresql_restores_as_an_embedded_store(backup, tmp_path, embedder, operator):
    await operator("restore", backup, data=tmp_path / "new", store={})
    assert await texts(tmp_path / "new", embedder, store={}) == [RULE]
