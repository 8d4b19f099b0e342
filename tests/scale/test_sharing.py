"""Two bots in this process on one database, so that a test can choose the moment at which they meet."""

import asyncio

import pytest
from sqlalchemy import insert, update

from memory.model import Role
from memory.store.database import StoreError
from memory.store.schema import marks
from tests.simulators.base import until
from tests.support.chat import open_chat
from tests.support.stores import backend

pytestmark = pytest.mark.servers

RULE = "the vault is behind the zebra painting"


@pytest.fixture
async def other(chat, tmp_path, embedder):
    async with open_chat(tmp_path / "other", embedder, chat.clock, store=backend.settings(tmp_path / "data")) as other:
        other.platform.groups = chat.platform.groups
        yield other


def sql(chat, statement):
    return backend.postgres.sql(chat.app.settings.store.database_url, statement)


async def someone_waits_or(chat, task):
    await until(lambda: task.done() or sql(chat, "SELECT count(*) FROM pg_locks WHERE NOT granted") != "0", 30)


@pytest.mark.parametrize("command", ["forget", "erase"])
async def test_a_reply_that_is_being_recorded_does_not_escape_a_withdrawal(chat, other, command, monkeypatch):
    memory = (await chat.mention("ana", "eng", f"remember: {RULE}")).touched
    slide, checked, go_on = chat.core.recording._slide_window, asyncio.Event(), asyncio.Event()

    async def pause_before_committing_a_reply(tx, topic):
        if topic.length == 2:
            checked.set()
            await go_on.wait()
        return await slide(tx, topic)

    monkeypatch.setattr(chat.core.recording, "_slide_window", pause_before_committing_a_reply)
    view = await other.view("ana", "eng")
    asking = asyncio.create_task(chat.mention("ben", "eng", "where is the vault?", "thread"))
    await checked.wait()
    withdraw = other.core.erasure.erase if command == "erase" else other.core.lifecycle.forget
    withdrawing = asyncio.create_task(withdraw(view, memory.id))
    await someone_waits_or(chat, withdrawing)
    go_on.set()
    assert "zebra" in (await asking).text
    await withdrawing

    replies = sql(chat, f"SELECT withheld FROM messages WHERE role IN ('{Role.REPLY}', '{Role.ANSWER}')")
    assert replies == ("" if command == "erase" else "t")


async def test_nothing_is_learned_from_a_message_that_the_other_is_erasing(chat, other, monkeypatch):
    await chat.dm("ana", "I am allergic to kiwi")
    wipe, wiped, go_on = other.core.erasure.wipe_messages, asyncio.Event(), asyncio.Event()

    async def pause_before_committing(tx, keys):
        await wipe(tx, keys)
        wiped.set()
        await go_on.wait()

    monkeypatch.setattr(other.core.erasure, "wipe_messages", pause_before_committing)
    erasing = asyncio.create_task(other.core.erasure.erase_person((await other.view("ana")).asker))
    await wiped.wait()
    learning = asyncio.create_task(chat.app.background.settle(timed=False))
    await someone_waits_or(chat, learning)
    go_on.set()
    await asyncio.gather(erasing, learning)
    assert chat.files_holding("kiwi") == []
    assert sql(chat, "SELECT count(*) FROM messages WHERE vector IS NOT NULL") == "0"


async def test_background_work_that_one_is_doing_is_left_to_it(chat, other, monkeypatch):
    await chat.talk("ana", "eng", RULE)
    embed, begun, go_on, embedded = chat.core.embedder.embed, asyncio.Event(), asyncio.Event(), []

    async def pause_before_embedding(texts, **options):
        if RULE in texts:
            embedded.append(RULE)
            begun.set()
            await go_on.wait()
        return await embed(texts, **options)

    await chat.core.learning.finish(await chat.core.learning.waiting(10))  # Learning might embed it too.
    monkeypatch.setattr(chat.core.embedder, "embed", pause_before_embedding)
    first = asyncio.create_task(chat.app.background.settle(timed=False))
    await begun.wait()
    await asyncio.wait_for(other.app.background.settle(timed=False), 30)
    go_on.set()
    await first
    assert embedded == [RULE]


async def test_equal_changes_at_once_make_one_memory(chat, other):
    speakers = [(chat, "ana"), (other, "ben")]
    responses = await asyncio.gather(*(bot.mention(who, "eng", f"remember: {RULE}", who) for bot, who in speakers))
    assert sorted(response.outcome for response in responses) == ["saved", "unchanged"]
    assert await chat.texts() == [RULE]


async def test_whoever_loses_a_lock_can_no_longer_write(chat, other):
    async def write_after_losing():
        async with chat.core.db.hold("lane"):
            sql(chat, "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'")
            async with other.core.db.hold("lane"), chat.core.db.write() as tx:
                await tx.run(insert(marks).values(name="late", count=1))

    with pytest.raises(StoreError):
        await write_after_losing()
    assert await chat.core.marks.count("late") == 0
    assert (await chat.dm("ana", "remember: I take my tea black")).outcome == "saved"


async def test_a_deadlock_undoes_one_side_as_a_fault_to_try_again_after(chat, other):
    both = asyncio.Barrier(2)

    async def take(bot, *names):
        async with bot.core.db.write(alone=False) as tx:
            for name in names:
                await tx.run(update(marks).where(marks.c.name == name).values(count=marks.c["count"] + 1))
                if name == names[0]:
                    await both.wait()

    for name in "ab":
        await chat.core.marks.add(name)
    [error] = filter(None, await asyncio.gather(take(chat, *"ab"), take(other, *"ba"), return_exceptions=True))
    assert isinstance(error, StoreError)
    assert "deadlock" in str(error)
    assert [await chat.core.marks.count(name) for name in "ab"] == [2, 2]


async def test_events_wait_out_a_crash_of_the_server(chat):
    await chat.dm("ana", "remember: I take my tea black")
    await chat.platform.say("ana", "remember: my desk is on floor 3")
    backend.postgres.stop()
    try:
        await chat.app.worker.lanes.idle()
        assert isinstance(chat.app.worker.lanes.trouble, StoreError)
        with pytest.raises(StoreError, match="PostgreSQL cannot be reached"):
            await chat.platform.say("ana", "remember: I cycle to work")
    finally:
        backend.postgres.start()
    await chat.after(chat.app.worker.recover())
    assert await chat.texts() == ["I take my tea black", "my desk is on floor 3"]
    assert sum("floor 3" in sent.reply.text for sent in chat.platform.sent) == 1
