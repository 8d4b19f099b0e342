import asyncio
import signal
import sys

import pytest

from bot.app import control
from memory.store.jobs import REBUILD_VECTORS
from tests.support.chat import open_chat
from tests.support.process import environment

ERASE = ["erase", "--platform", "test"]


@pytest.fixture
async def chat(tmp_path, embedder):
    """The usual groups, with messages kept for a year."""
    async with open_chat(tmp_path / "data", embedder, limits={"message_days": 365}) as chat:
        await chat.join("eng", "ana", "ben", "cho")
        await chat.join("ops", "ana", "dev")
        yield chat


@pytest.fixture
async def running(chat):
    await chat.dm("ana", "remember: my cat is called Quillon", name="Anastasia")
    await chat.talk("ana", "eng", "the vending machine ate my zlotys")
    await chat.mention("ana", "eng", "remember: releases go out on Thursdays")
    await chat.mention("ana", "ops", "remember: the pager rotates on Mondays")
    await chat.talk("ben", "eng", "somebody took my stapler")
    await chat.settle()
    async with control.listen(chat.app):
        yield chat


async def test_a_person_is_erased_on_the_operators_word(running, operator, monkeypatch):
    monkeypatch.setattr(running.app.worker.lanes, "wake", lambda _: None)
    await running.talk("ana", "eng", "this still waits: marzipan")
    await running.talk("ben", "eng", 'and so does "user":{"id":"ana" nougat')
    theirs = ["Quillon", "zlotys", "Anastasia", "marzipan"]
    assert all(map(running.files_holding, theirs))

    assert (await operator(*ERASE, "--person", "ana", input="y\n")).exit_code == 0
    assert not any(map(running.files_holding, theirs))
    assert all(map(running.files_holding, ["stapler", "nougat"]))
    assert [memory.author for memory in await running.memories()] == [None, None]


async def test_a_group_is_erased_on_the_operators_word(running, operator):
    assert (await operator(*ERASE, "--group", "eng", "--yes")).exit_code == 0
    assert not any(map(running.files_holding, ["Thursdays", "zlotys", "stapler"]))
    assert await running.texts() == ["my cat is called Quillon", "the pager rotates on Mondays"]
    assert "The store is sound" in (await operator("check")).output


async def test_a_workspace_is_erased_with_its_groups_and_no_other(running, operator):
    running.platform.spaces["club"] = "another"
    await running.join("club", "ana")
    await running.mention("ana", "club", "/remember scope:workspace dues are paid in May")
    await running.dm("ben", "/remember scope:workspace expenses go to Thistlebank")
    assert len(await running.texts()) == 5

    assert (await operator(*ERASE, "--workspace", "test", "--yes")).exit_code == 0
    assert not any(map(running.files_holding, ["Thistlebank", "Thursdays", "pager", "stapler"]))
    assert await running.texts() == ["my cat is called Quillon", "dues are paid in May"]
    assert "The store is sound" in (await operator("check")).output


async def test_a_mistaken_erase_erases_nothing(running, operator):
    for arguments, complaint in [
        ([*ERASE, "--person", "ana"], "Aborted"),
        ([*ERASE, "--person", "Anastasia", "--yes"], "test has no such person"),
        ([*ERASE, "--person", "ana", "--group", "eng", "--yes"], "one of --person, --group and --workspace"),
        ([*ERASE, "--workspace", "eng", "--yes"], "test has no such workspace"),
        (["erase", "--platform", "slack", "--group", "eng", "--yes"], "no platform slack; it has test"),
    ]:
        refused = await operator(*arguments, input="n\n")
        assert (refused.exit_code, complaint in refused.output) == (1, True)
    assert len(await running.texts()) == 3


async def test_expired_messages_leave_the_disk_and_their_vectors_follow_on_schedule(running, monkeypatch):
    rebuilt = []

    async def rebuild():
        rebuilt.append(running.clock())

    monkeypatch.setattr(running.core.upkeep, "rebuild_vectors", rebuild)
    running.clock.advance(days=364)
    await running.settle()
    assert running.files_holding("stapler")
    running.clock.advance(days=2)
    await running.settle()
    assert not running.files_holding("stapler")
    assert (await running.core.outbox.census())[REBUILD_VECTORS] == (1, 0)
    running.clock.advance(hours=23)
    await running.settle()
    assert len(rebuilt) == 1
    assert len(await running.texts()) == 3


DYING_HALFWAY = """
import asyncio, os, signal, sys
from memory.core import open_core

async def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)

async def main(folder, moment):
    async with open_core(folder) as core:
        setattr(core.erasure if moment == "scrub" else core.erasure.redactor, moment, die)
        await core.erasure.erase_person(await core.directory.find_person("test", "ana"))

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.mark.embedded
@pytest.mark.parametrize(("moment", "committed"), [("schedule_rebuild", False), ("scrub", True)])
async def test_an_erasure_killed_halfway_is_whole_or_undone(tmp_path, embedder, moment, committed):
    async with open_chat(tmp_path / "data", embedder) as chat:
        await chat.dm("ana", "remember: my cat is called Quillon")
        await chat.talk("ana", "eng", "the vending machine ate my zlotys")
        await chat.settle()
    dying = await asyncio.create_subprocess_exec(
        sys.executable, "-c", DYING_HALFWAY, tmp_path / "data", moment, env=environment()
    )
    assert await dying.wait() == -signal.SIGKILL
    assert chat.files_holding("Quillon")

    async with open_chat(tmp_path / "data", embedder) as chat:
        left = [await chat.texts(), chat.files_holding("Quillon"), chat.files_holding("zlotys")]
        assert not any(left) if committed else all(left)
        assert (REBUILD_VECTORS in await chat.core.outbox.census()) == committed
