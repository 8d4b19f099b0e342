"""The stores in tests/fixtures were written by earlier versions, and must open whole."""

import json
import lzma
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from memory.recovery import moving
from memory.store import audit
from memory.store.memories import moment
from memory.store.migrations import REVISIONS
from memory.store.schema import messages
from memory.transfer.records import MessageRecord
from memory.transfer.sifting import Terms
from tests.fixtures.write_store import STORES, count_rows, describe
from tests.support.chat import open_chat
from tests.support.stores import backend

INDEXES = ("postings", "indexed_topics", "reindex_queue")
"""A migration may empty these, since the background work fills them again."""


async def restored(store, tmp_path):
    folder = tmp_path / "data"
    (backup := tmp_path / "backup.db").write_bytes(lzma.decompress(store.read_bytes()))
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
