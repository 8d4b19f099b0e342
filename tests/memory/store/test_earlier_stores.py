"""The stores in tests/fixtures were written by earlier versions, and must open whole."""

import json
import lzma

import pytest

from memory.recovery import moving
from memory.store import audit
from memory.store.migrations import REVISIONS
from tests.fixtures.write_store import STORES, count_rows, describe
from tests.support.chat import open_chat
from tests.support.stores import backend

INDEXES = ("postings", "indexed_topics", "reindex_queue")
"""A migration may empty these, since the background work fills them again."""


def test_this_versions_store_is_kept_for_later_ones():
    assert (STORES / f"{REVISIONS[-1]}.xz").exists(), "run: python -m tests.fixtures.write_store"


@pytest.mark.parametrize("store", sorted(STORES.glob("*.xz")), ids=lambda store: store.stem)
async def test_an_earlier_store_opens_whole(store, tmp_path, embedder):
    folder, written = tmp_path / "data", json.loads(store.with_suffix(".json").read_bytes())
    (backup := tmp_path / "backup.db").write_bytes(lzma.decompress(store.read_bytes()))
    await moving.restore(backup, folder, backend.settings(folder).get("database_url", ""))

    async with open_chat(folder, embedder) as chat:
        assert await describe(chat) == written["memories"]
        rows = await count_rows(chat.core.db)
        assert rows["marks"] - written["rows"].pop("marks") in (0, bool(backend.postgres))  # Its note of dead rows.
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
