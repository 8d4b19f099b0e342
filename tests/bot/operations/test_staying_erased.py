"""What was erased or taken back does not return by a restore, an import, or a copy that Omoide made unasked."""

import lzma
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from bot.auth import tokens
from memory.model import Scope, State
from memory.recovery import moving
from memory.store import audit, backups, erasure_list
from tests.bot.formats.exports import account, exported, said, slack_message, take, take_history, write
from tests.fixtures.write_store import STORES
from tests.support.chat import START, Clock, open_chat
from tests.support.stores import backend


class Site:
    """A data folder whose bot is started and stopped."""

    def __init__(self, place, embedder):
        self.place, self.data, self.clock, self._embedder = place, place / "data", Clock(), embedder

    def running(self):
        self.clock.advance(minutes=1)
        return open_chat(self.data, self._embedder, self.clock)

    async def back_up(self, chat):
        await chat.core.db.back_up(file := backups.new_path(self.data, "backup"))
        self.clock.advance(minutes=1)
        return file

    async def lose_and_restore(self, backup):
        shutil.rmtree(self.data, ignore_errors=True)
        backend.clear()
        await moving.restore(backup, self.data, backend.settings(self.data).get("database_url", ""))

    def copies_holding(self, text):
        files = (file for file in backups.home(self.data).rglob("*") if file.is_file())
        return [file.name for file in files if "-backup" not in file.name and text.encode() in file.read_bytes()]


@pytest.fixture
def site(tmp_path, embedder):
    return Site(tmp_path, embedder)


async def save(chat, text, scope="public"):
    return (await chat.mention("ana", "eng", f"/memory remember scope:{scope} {text}")).touched.id


async def test_a_restore_after_the_database_is_lost_erases_again(site):
    async with site.running() as chat:
        await chat.join("eng", "ana", "ben")
        await chat.join("ops", "ben")
        id = await save(chat, "my locker is called heron")
        await save(chat, "I take my tea black")
        await chat.talk("ben", "eng", "the walrus is in the cellar", id="deleted")
        await chat.talk("ben", "eng", "the ocelot is in the attic", id="edited")
        await chat.talk("ben", "eng", "the printer is on floor 5")
        await chat.mention("ben", "ops", "remember that the pager is called narwhal")
        await chat.dm("cho", "remember that I keep a gecko")
        backup = await site.back_up(chat)
        await chat.dm("ana", f"/memory erase #{id}")
        await chat.after(chat.platform.delete("ben", "deleted", "eng"))
        await chat.after(chat.platform.edit("ben", "edited", "never mind", "eng"))
        await chat.core.erasure.erase_person(await chat.core.directory.find_person("test", "cho"))
        await chat.core.erasure.erase_group(await chat.core.directory.find_group("test", "ops"))
    await site.lose_and_restore(backup)
    async with site.running() as chat:
        for word in ("heron", "walrus", "ocelot", "narwhal", "gecko"):
            assert chat.files_holding(word) + site.copies_holding(word) == [], word
        assert await chat.texts(None) == ["I take my tea black"]
        assert "the printer is on floor 5" in await said(chat, site.place)
        assert await audit.problems(chat.core.db) == []


async def test_a_restore_keeps_what_was_said_after_an_erasure(site):
    async with site.running() as chat:
        await chat.dm("cho", "remember that I keep a gecko")
        await chat.core.erasure.erase_person(await chat.core.directory.find_person("test", "cho"))
        await chat.dm("cho", "remember that I keep a parrot")
        backup = await site.back_up(chat)
    await site.lose_and_restore(backup)
    async with site.running() as chat:
        assert await chat.texts() == ["I keep a parrot"]


async def test_a_restore_republishes_nothing_and_ends_every_way_in(site):
    async with site.running() as chat:
        await chat.join("eng", "ana", "ben")
        texts = "I play the oboe", "I live in Lyon", "I keep bees", "I drive a tram"
        forgotten, corrected, hidden, regretted = [await save(chat, text) for text in texts]
        ana = await chat.core.directory.find_person("test", "ana")
        await tokens.adopt(chat.core, ana, token := tokens.make())
        await chat.core.marks.add("told once", person=ana.key)
        backup = await site.back_up(chat)
        for command in (
            f"forget #{forgotten}",
            f"correct #{corrected} => I live in Nantes",
            f"move #{hidden} scope:private",
            f"forget #{regretted}",
            f"restore #{regretted}",
            "set learning off",
        ):
            await chat.dm("ana", f"/memory {command}")
        await chat.dm("newcomer", "/memory set learning off")
    await site.lose_and_restore(backup)
    async with site.running() as chat:
        await chat.join("eng", "ana", "ben")
        assert [(memory.state, memory.shelf.scope) for memory in await chat.memories(None)] == [
            (State.FORGOTTEN, Scope.PUBLIC),
            (State.ARCHIVED, Scope.PUBLIC),
            (State.ACTIVE, Scope.PRIVATE),
            (State.ACTIVE, Scope.PUBLIC),
        ]
        for person in ("ana", "newcomer"):
            assert not (await chat.view(person)).asker.preferences.learning
        assert await tokens.holder(chat.core, chat.app.platforms, token) is None
        assert await chat.core.marks.count("told once") == 1
        assert await audit.problems(chat.core.db) == []


@pytest.mark.parametrize("format", ["json", "csv"])
@pytest.mark.parametrize("lost", [False, True], ids=["same store", "restored store"])
async def test_an_export_brings_back_nothing_that_was_taken_back(site, format, lost):
    async with site.running() as chat:
        await chat.join("eng", "ana", "ben")
        backup = await site.back_up(chat)
        texts = "I play the oboe", "I live in Lyon", "I keep bees", "my locker is called heron", "I drive a tram"
        forgotten, corrected, hidden, erased, _ = [await save(chat, text) for text in texts]
        withdrawn = await save(chat, "the retreat is in Oslo", "group")
        export = await exported(chat, site.place, format)
        site.clock.advance(minutes=1)
        await chat.dm("ana", f"/memory forget #{forgotten}")
        await chat.dm("ana", f"/memory correct #{corrected} => I live in Nantes")
        await chat.dm("ana", f"/memory move #{hidden} scope:private")
        await chat.dm("ana", f"/memory erase #{erased}")
        assert (await chat.mention("ana", "eng", f"/memory move #{withdrawn} scope:private")).outcome == "moved"
    if lost:
        await site.lose_and_restore(backup)
    async with site.running() as chat:
        await take(chat, export)
        shared = {memory.text for memory in await chat.memories() if memory.shelf.scope is not Scope.PRIVATE}
        assert shared - {"I live in Nantes"} == {"I drive a tram"}
        assert chat.files_holding("heron") == []


async def test_erasing_what_an_import_renamed_reaches_the_backup_that_has_the_original(site):
    async with site.running() as chat:
        await chat.join("eng", "ana")
        without = await site.back_up(chat)
        await save(chat, "my locker is called heron")
        holding, export = await site.back_up(chat), await exported(chat, site.place, "csv")
    await site.lose_and_restore(without)
    async with site.running() as chat:
        await take(chat, export)
        [copy] = await chat.memories()
        await chat.dm("ana", f"/memory erase #{copy.id}")
    await site.lose_and_restore(holding)
    async with site.running() as chat:
        assert chat.files_holding("heron") == []


async def test_an_export_made_after_the_changes_fills_a_lost_store(site):
    async with site.running() as chat:
        await chat.join("eng", "ana")
        await chat.dm("ana", f"/memory correct #{await save(chat, 'I live in Lyon')} => I live in Nantes")
        await chat.talk("ana", "eng", "lunch is at one", id="edited")
        await chat.after(chat.platform.edit("ana", "edited", "lunch is at two", "eng"))
        site.clock.advance(minutes=1)
        export = await exported(chat, site.place)
    shutil.rmtree(site.data)
    backend.clear()
    async with site.running() as chat:
        assert "Skipped" not in account(await take(chat, export))
        assert await chat.texts() == ["I live in Nantes"]


async def test_a_deleted_message_that_the_bot_never_heard_is_not_imported(chat, tmp_path):
    message = slack_message("ben", "the walrus is in the cellar", START - timedelta(days=3))
    await chat.after(chat.platform.delete("ben", message["ts"], "eng"))
    assert (await take_history(chat, tmp_path / "slack", [message]))["messages"] == 0


@pytest.mark.parametrize("imported_before", [False, True])
async def test_an_erased_message_does_not_return_under_another_id(chat, tmp_path, imported_before):
    """In a basic group, Telegram numbers the messages apart for each member."""
    text = "my locker is called heron"
    await chat.join("-5", "7")
    await chat.talk("7", "-5", text)
    message = {"id": 901, "type": "message", "date_unixtime": f"{START.timestamp():.0f}", "from_id": "user7"}
    content = {"name": "Club", "type": "private_group", "id": 5, "messages": [message | {"from": "Ana", "text": text}]}
    export = write(tmp_path / "result.json", content)
    if imported_before:
        assert "already here" in account(await take(chat, export, platform="test"))
    saved = await chat.mention("7", "-5", f"remember that {text}")
    assert (await chat.mention("7", "-5", f"/memory erase #{saved.touched.id}")).outcome == "erased"
    assert (await take(chat, export, platform="test"))["messages"] == 0
    assert chat.files_holding("heron") == []


@pytest.mark.embedded
async def test_the_copy_made_before_an_upgrade_is_erased_from_and_keeps_its_schema(site):
    site.data.mkdir()
    (site.data / "omoide.db").write_bytes(release := lzma.decompress((STORES / "0002.xz").read_bytes()))
    async with site.running() as chat:
        [printer] = [memory for memory in await chat.memories() if "printer" in memory.text]
        assert site.copies_holding("floor 5")
        await chat.core.erasure.erase_group(
            (await chat.core.directory.groups([printer.shelf.group]))[printer.shelf.group]
        )
        assert site.copies_holding("floor 5") == []
        left = await chat.texts(None)
    [copy] = backups.home(site.data).glob("*-before-upgrade-from-0002.db")
    with closing(sqlite3.connect(copy)) as opened:
        assert opened.execute("SELECT * FROM alembic_version").fetchall() == [("0002",)]
    (untouched := site.place / "release.db").write_bytes(release)
    for backup in (copy, untouched):
        await site.lose_and_restore(backup)
        async with site.running() as chat:
            assert await chat.texts(None) == left
            assert chat.files_holding("floor 5") == []


async def test_unasked_copies_go_after_30_days_and_backups_stay(site):
    def copy(occasion, days):
        stamp = f"{datetime.now(UTC) - timedelta(days=days):%Y%m%d-%H%M%S-%f}"
        return backups.new_path(site.data, "").with_name(f"{stamp}-{occasion}")

    old = [copy(occasion, 31) for occasion in ("replaced", "before-postgresql.db", "before-upgrade-from-0002.db")]
    staying = [copy("backup.db", 400), copy("before-postgresql.db", 29)]
    for file in (old[0] / "omoide.db", *old[1:], *staying):
        write(file, "corrupt")
    async with site.running() as chat:
        await chat.settle()
    assert [path for path in old + staying if path.exists()] == staying


async def test_a_list_that_was_cut_short_is_completed_from_the_store(site):
    async with site.running() as chat:
        await chat.join("eng", "ana")
        await chat.dm("ana", f"/memory erase #{await save(chat, 'my locker is called heron')}")
    whole = erasure_list.read(file := erasure_list.path(site.data))
    assert file.stat().st_mode & 0o077 == 0
    file.write_bytes(file.read_bytes()[:200])
    async with site.running():
        assert erasure_list.read(file) == whole
