"""What an erasure leaves for later goes too, with no bot to see to it."""

import asyncpg
import numpy as np
import pytest
from sqlalchemy import select

from memory.core import open_core
from memory.embedding.vectors import unpack
from memory.search.history.recent import RECENT
from memory.store.schema import messages
from tests.memory.search.history.world import Chat, WordEmbedder, filler
from tests.support.stores import backend

COUCH = "The couch is turquoise."


def on_disk(folder, needle):
    return any(needle in file.read_bytes() for file in folder.rglob("*") if file.is_file())


@pytest.mark.embedded
async def test_the_library_takes_erased_vectors_off_the_disk_as_it_closes(tmp_path):
    async with open_core(tmp_path, embedder=(embedder := WordEmbedder())) as core:
        topic = await Chat.start(core.db, embedder, None)
        await topic.say(COUCH, *filler(200))
        await topic.say(*["/command"] * (RECENT + 1_000), searchable=False)
        while await core.upkeep.embed():
            pass
        key, packed = await core.db.reader.first(select(messages.c.key, messages.c.vector).filter_by(text=COUCH))
        async with core.db.write() as tx:
            await core.erasure.wipe_messages(tx, [key])
        await core.erasure.scrub()
        assert on_disk(tmp_path, vector := unpack(packed).astype(np.float32).tobytes())
    assert not on_disk(tmp_path, vector)


@pytest.mark.servers
async def test_erased_text_leaves_postgresqls_tables(chat):
    async def files_hold(text):
        server = await asyncpg.connect(backend.settings(chat.app.settings.data)["database_url"])
        await server.execute("CHECKPOINT")
        folder = "'base/' || (SELECT oid FROM pg_database WHERE datname = current_database())"
        file = f"pg_read_binary_file({folder} || '/' || name, 0, 1 << 24, true)"
        query = f"SELECT bool_or(position($1::bytea IN {file}) > 0) FROM pg_ls_dir({folder}) name"
        found = await server.fetchval(query, text.encode())
        await server.close()
        return found

    await chat.settle()
    saved = await chat.dm("ana", "remember: my locker is called kingfisher")
    await chat.dm("ana", f"/memory erase #{saved.touched.id}")
    assert await files_hold("kingfisher")
    chat.clock.advance(hours=13)
    await chat.settle()
    assert not await files_hold("kingfisher")
