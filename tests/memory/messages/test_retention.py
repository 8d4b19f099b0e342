"""How long messages and forgotten memories are kept."""

import json
import time

import pytest
from pydantic import ValidationError
from sqlalchemy import MetaData, Table, insert, select
from structlog.testing import capture_logs

from memory.core import system_clock
from memory.limits import Limits
from memory.model import State
from memory.store import audit, migrations, schema
from tests.memory.store.test_database import on_connection
from tests.support.chat import Clock, open_chat

DAY = 24 * 3_600


async def kept_after(folder, embedder, clock, days, **limits):
    """How many messages a store holds once it has been opened with these limits, and some days have passed."""
    async with open_chat(folder, embedder, clock, limits=limits) as chat:
        clock.advance(days=days)
        await chat.settle()
        return (await audit.holdings(chat.core.db))["messages"]


async def greeting(folder, embedder, group, **limits):
    async with open_chat(folder, embedder, limits=limits) as chat:
        await chat.join(group, "ana")
        return chat.platform.sent[0].reply.text


async def test_a_new_store_keeps_messages_until_they_are_deleted(chat):
    await chat.talk("ana", "eng", "The fire drill meets at the north gate")
    chat.clock.advance(days=5_000)
    await chat.settle()
    assert "north gate" in (await chat.mention("ben", "eng", "where does the fire drill meet?")).text


async def test_messages_expire_and_the_memories_made_from_them_stay(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits={"message_days": 365}) as chat:
        await chat.talk("ana", "eng", "Anyone been to Llandovery?")
        await chat.dm("ana", "I have a cat named Parsnip.")
        await chat.settle()

        chat.clock.advance(days=366)
        with capture_logs() as log:
            await chat.settle()

        assert chat.files_holding("Llandover") == []
        assert await chat.texts() == ["I have a cat named Parsnip."]
        assert [line["messages"] for line in log if line["event"] == "expired"] == [3]


async def test_a_learned_memory_goes_with_its_last_source_though_that_has_expired(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits={"message_days": 30}) as chat:
        for id in ("m1", "m2"):
            await chat.talk("ana", "eng", "I am vegetarian.", id=id)
            await chat.settle()
        chat.clock.advance(days=31)
        await chat.settle()
        assert (await audit.holdings(chat.core.db))["messages"] == 0
        for id, left in (("m2", ["I am vegetarian."]), ("m1", [])):
            await chat.after(chat.platform.delete("ana", id, "eng"))
            assert await chat.texts(None) == left


async def test_the_store_remembers_its_limit_until_another_is_given(tmp_path, embedder):
    clock = Clock()
    async with open_chat(tmp_path, embedder, clock, limits={"message_days": 100}) as chat:
        await chat.talk("ana", "eng", "first")
        clock.advance(days=60)
        await chat.talk("ana", "eng", "second")
    assert await kept_after(tmp_path, embedder, clock, 50) == 1
    assert await kept_after(tmp_path, embedder, clock, 500, message_days="forever") == 1
    assert await kept_after(tmp_path, embedder, clock, 500) == 1
    assert await kept_after(tmp_path, embedder, clock, 0, message_days=1_000) == 0


async def test_it_also_remembers_how_long_a_memory_can_be_restored(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits={"restore_days": 90}) as chat:
        await chat.dm("ana", "remember: I take my tea black")
    async with open_chat(tmp_path, embedder) as chat:
        assert "90 days" in (await chat.dm("ana", "forget that")).text
        for days, left in ((89, 1), (2, 0)):
            chat.clock.advance(days=days)
            await chat.settle()
            assert len(await chat.memories(State.FORGOTTEN)) == left


async def test_the_greeting_states_the_stores_own_limit(tmp_path, embedder):
    assert "until they are deleted" in await greeting(tmp_path, embedder, "eng")
    assert "for 90 days" in await greeting(tmp_path, embedder, "ops", message_days=90)
    assert "for 90 days" in await greeting(tmp_path, embedder, "sales")


@pytest.mark.parametrize("days", [0, -1, "always", 10**9])
def test_a_limit_that_is_none_says_what_is_allowed(days):
    with pytest.raises(ValidationError, match=r'number of days .* or "forever"'):
        Limits(message_days=days)


async def last_releases_store(folder, *ages):
    """Write a store with messages of these ages in days and a waiting event, and return a clock at the real time."""

    def write(connection):
        migrations.upgrade(connection, "0002")
        connection.execute(insert(schema.people).values(platform="test", id="ana", name="Ana", preferences="{}"))
        topic = {"dm": "", "thread": "", "persona": "", "length": len(ages), "version": 0, "active_at": 0}
        connection.execute(insert(Table("topics", MetaData(), autoload_with=connection)).values(person_key=1, **topic))
        for number, age in enumerate(ages, 1):
            row = {"role": "talk", "text": "hello", "quote": "", "at": time.time() - age * DAY}
            flags = {"withheld": False, "searchable": False, "fleeting": False}
            connection.execute(insert(schema.messages).values(topic_key=1, number=number, **row, **flags))
        for payload in ("Said " + json.dumps({"user": {"id": "ana"}}), "Deleted {}"):
            connection.execute(insert(schema.inbox).values(lane="lane", payload=payload, at=0))

    await on_connection(folder, write)
    clock = Clock()
    clock.now = system_clock()
    return clock


async def test_the_last_releases_store_keeps_its_year(tmp_path, embedder):
    folder = tmp_path / "data"
    clock = await last_releases_store(folder, 360, 1)
    assert "for 365 days" in await greeting(folder, embedder, "eng")
    assert await kept_after(folder, embedder, clock, 10) == 1


@pytest.mark.parametrize(("ages", "days"), [((900, 1), 100), ((400, 60), 1)], ids=["it shows", "it does not show"])
async def test_a_longer_limit_survives_an_upgrade_without_the_config(tmp_path, embedder, ages, days):
    folder = tmp_path / "data"
    clock = await last_releases_store(folder, *ages)
    assert await kept_after(folder, embedder, clock, days) == 2
    assert await kept_after(folder, embedder, clock, 0, message_days=3_650) == 2
    assert await kept_after(folder, embedder, clock, 1_000) == 2


async def test_an_upgrade_notes_who_sent_the_waiting_events(tmp_path, embedder):
    await last_releases_store(tmp_path / "data")
    async with open_chat(tmp_path / "data", embedder) as chat:
        senders = select(schema.inbox.c.sender).order_by(schema.inbox.c.key)
        assert await chat.core.db.reader.column(senders) == ["ana", None]
