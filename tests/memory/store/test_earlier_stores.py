"""The stores in tests/fixtures were written by earlier versions, and must open whole."""

import json
import lzma
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from memory.recovery import moving
from memory.search.history.filing import long_rooms
from memory.store import audit
from memory.store.memories import moment
from memory.store.migrations import REVISIONS
from memory.store.schema import messages, topics
from memory.transfer.records import MessageRecord
from memory.transfer.sifting import Terms
from tests.fixtures.write_store import STORES, count_rows, describe
from tests.support.chat import open_chat
from tests.support.stores import backend

INDEXES = ("postings", "indexed_topics", "reindex_queue")
"""A migration may empty these, since the background work fills them again."""
TALK = 3_100
MORE_TALK = f"""
    WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < {TALK})
    INSERT INTO messages (topic_key, number, role, author_key, id, text, quote, at, withheld, searchable, fleeting, embedder)
    SELECT key, length + n, 'talk', 1, 'more' || n, iif(n = 25, 'The piano tuner charges ninety euros.', 'ok'), '',
        active_at + n * 37 % {TALK}, 0, n <= 100, 0, NULL
    FROM counted, topics WHERE group_key IS NOT NULL AND thread = iif(n % 25 = 0, 'long', '');
    UPDATE topics SET length = length + {TALK} WHERE group_key IS NOT NULL"""
"""More than a migration places at once. Its times are not in the order of its keys, as after an import."""


async def restored(store, tmp_path, script=""):
    folder = tmp_path / "data"
    (backup := tmp_path / "backup.db").write_bytes(lzma.decompress(store.read_bytes()))
    with closing(sqlite3.connect(backup)) as copy:
        copy.executescript(script)
    await moving.restore(backup, folder, backend.settings(folder).get("database_url", ""))
    return folder


def test_this_versions_store_is_kept_for_later_ones():
    assert (STORES / f"{REVISIONS[-1]}.xz").exists(), "run: python -m tests.fixtures.write_store"


@pytest.mark.parametrize("store", sorted(STORES.glob("*.xz")), ids=lambda store: store.stem)
async def test_an_earlier_store_opens_whole(store, tmp_path, embedder):
    folder, written = await restored(store, tmp_path), json.loads(store.with_suffix(".json").read_bytes())

    async with open_chat(folder, embedder) as chat:
        assert await describe(chat) == written["memories"]
        rows = await count_rows(chat.core.db)
        assert rows["marks"] - written["rows"].pop("marks") in (0, bool(backend.postgres))  # Its note of dead rows.
        assert rows["withdrawals"] >= written["rows"].pop("withdrawals")
        kept = {table: count for table, count in written["rows"].items() if table not in INDEXES}
        assert rows.items() >= kept.items()

        assert {group.space for group in await chat.core.directory.groups_on("test")} == {"test"}

        assert "tea" in (await chat.after(chat.app.worker.recover())).text  # An event was waiting,
        assert (await chat.dm("ben", "1")).outcome == "forgotten"  # and so was a question.
        assert (await chat.mention("ana", "eng", "/memory help", id="m0")).outcome == "ignored"
        assert (await chat.dm("ana", "/memory restore bicycle")).outcome == "restored"
        await chat.settle()
        assert "floor 5" in (await chat.mention("ben", "eng", "where is the printer?")).text
        assert "heron" in (await chat.mention("ana", "eng", "where did the heron stand?", "long")).text
        assert await audit.problems(chat.core.db) == []


async def test_the_last_releases_groups_are_caught_up_on_but_not_read_past_a_withdrawal(tmp_path, embedder):
    async with open_chat(await restored(STORES / "0002.xz", tmp_path), embedder) as chat:
        core, [group] = chat.core, await chat.core.directory.groups_on("test")
        first, last = map(moment, await core.db.reader.first(select(func.min(messages.c.at), func.max(messages.c.at))))
        chat.clock.now = last + timedelta(days=1)

        assert await core.listening.groups("test") == [group.key]
        assert (await core.listening.open_gaps([group.key], chat.clock.now))[group.key] <= last
        for at, taken in (first - timedelta(days=1), 0), (last + timedelta(hours=1), 1):
            said = MessageRecord(platform="test", chat=group.id, id=str(at), author="ana", at=at, text="Hello there")
            assert await core.listed.take(group, [], [said], Terms(100, listed_at=chat.clock.now)) == taken


async def test_a_long_history_is_placed_in_its_rooms_while_the_bot_answers(tmp_path, embedder):
    folder, question = await restored(STORES / "0002.xz", tmp_path, MORE_TALK), "what does the piano tuner charge?"
    async with open_chat(folder, embedder) as chat:
        chat.clock.advance(hours=3)
        await chat.join("eng", "ana", "ben")
        assert await chat.core.db.reader.value(select(func.count(messages.c.room_key))) == 2_000
        assert "ninety" not in (await chat.mention("ana", "eng", question, "long")).text
        await chat.mention("ben", "eng", "/memory catchup", "long")
        await chat.after(chat.platform.delete("ana", "more2", "eng"))
        assert await chat.core.upkeep.embed()
        assert await long_rooms(chat.core.db) == []
        assert await audit.problems(chat.core.db) == []

    async with open_chat(folder, embedder, chat.clock) as chat:
        reader = chat.core.db.reader
        await chat.join("eng", "ana", "ben")
        await chat.mention("ben", "eng", "where is the printer?")
        assert await chat.core.upkeep.embed()
        assert await long_rooms(chat.core.db)
        assert "ninety" in (await chat.mention("ben", "eng", question, "long")).text
        assert await audit.problems(chat.core.db) == []
        every = select(messages.c.key).join(topics).order_by(topics.c.room_key)
        placed = every.where(messages.c.room_key == topics.c.room_key, messages.c.position > 0)
        in_order = await reader.column(every.order_by(messages.c.at, messages.c.key))
        assert await reader.column(placed.order_by(messages.c.position)) == in_order


async def test_a_message_that_has_no_place_yet_can_be_remembered_by_a_reply(tmp_path, embedder):
    async with open_chat(await restored(STORES / "0002.xz", tmp_path, MORE_TALK), embedder) as chat:
        chat.clock.advance(hours=3)
        await chat.join("eng", "ana", "ben")
        assert await chat.core.db.reader.value(select(messages.c.room_key).where(messages.c.id == "more25")) is None
        await chat.mention("ben", "eng", "remember this", "long", reply_to="more25")
        assert any("ninety euros" in text for text in await chat.texts())
