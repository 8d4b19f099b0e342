"""Rooms too long to scan. What concerns Chroma is run against it embedded and as a server."""

import asyncio
import gc
import shutil

import numpy as np
import pytest
from sqlalchemy import select

from memory.embedding.embedder import VectorsDown
from memory.embedding.vectors import unpack
from memory.search.history import HistoryIndex, meanings, signs
from memory.search.history.chroma import Chroma, CollectionId, new_generation
from memory.search.history.recent import RECENT
from memory.search.ranking.line import Line
from memory.store.jobs import REBUILD_VECTORS, Outbox
from memory.store.schema import messages
from memory.store.search_schema import analyses, postings
from tests.memory.search.history.world import Chat, filler
from tests.support.servers import chroma_server, free_port

COUCH, DOCTOR = "The couch is turquoise.", "Our doctor retired."
either_chroma = pytest.mark.parametrize("chroma_url", ["embedded", "server"], indirect=True)


@pytest.fixture(scope="module")
def server():
    with chroma_server() as url:
        yield url


@pytest.fixture
def chroma_url(request):
    return request.getfixturevalue("server") if getattr(request, "param", "") == "server" else ""


@pytest.fixture
async def long(chat):
    """The two telling messages are far older than what is scanned. Commands make up the length cheaply."""
    await chat.say(*filler(20), COUCH, *filler(150), DOCTOR, *filler(20))
    await chat.say(*["/command"] * RECENT, searchable=False)
    await chat.say(*filler(20))
    return chat


async def restart(chat, tmp_path, chroma_url=""):
    await chat.index.close()
    chat.index = HistoryIndex(chat.db, chat.embedder, tmp_path / "vectors", chroma_url=chroma_url)


def on_disk(folder, needle):
    return any(needle in file.read_bytes() for file in folder.rglob("*") if file.is_file())


@either_chroma
async def test_old_messages_are_found_by_word_and_by_meaning(long, tmp_path, chroma_url):
    await long.settle()
    await restart(long, tmp_path, chroma_url)
    assert not await long.index.catch_up()
    assert await long.ask("Is the couch turquoise?") == [COUCH]
    assert await long.best("physician") == DOCTOR
    assert DOCTOR not in await long.ask("doctor", before=100, cutoff=False)
    assert await long.ask("Who won the chess final?") == []


async def test_old_messages_are_indexed_by_word_during_an_outage(long):
    long.embedder.down = True
    with pytest.raises(VectorsDown):
        await long.settle()
    assert await long.ask("Is the couch turquoise?") == [COUCH]
    long.embedder.down = False
    await long.settle()
    assert await long.best("sofa") == COUCH


async def test_an_old_exchange_in_another_topic_is_found(chat, db):
    thread = await Chat.start(db, chat.embedder, chat.index)
    await thread.say("Where is the spare ladder?")
    await chat.say(*filler(150))
    await thread.say("behind the boiler", name="Ben")
    await chat.say(*filler(150))
    await chat.say(*["/command"] * RECENT, searchable=False)
    await chat.settle()
    assert await chat.best("Where is the spare ladder?", whole_room=True) == "behind the boiler"
    assert await thread.best("Where is the spare ladder?") == "behind the boiler"
    assert await chat.best("Where is the spare ladder?") != "behind the boiler"


async def test_a_search_leaves_no_lines_for_the_collector(long):
    def lines():
        return sum(isinstance(each, Line) for each in gc.get_objects())

    await long.settle()
    await long.best("couch")
    gc.collect()
    held = lines()
    await long.best("doctor")
    assert lines() <= held


async def test_a_rare_word_outweighs_common_ones(chat):
    await chat.say("The zeppelin lands at noon.", *["weekly report"] * 600)
    await chat.say(*["/command"] * RECENT, searchable=False)
    chat.embedder.down = True
    with pytest.raises(VectorsDown):
        await chat.settle()
    assert await chat.best("report zeppelin") == "The zeppelin lands at noon."


async def test_a_message_is_found_all_the_way_from_the_scan_into_the_index(chat):
    await chat.say(COUCH)
    for _ in range(16):
        await chat.say(*["/command"] * 250, searchable=False)
        await chat.settle()
        assert await chat.ask("sofa", cutoff=False) == [COUCH]


@either_chroma
async def test_changes_to_old_messages_are_followed(long):
    await long.settle()
    await long.withhold(DOCTOR)
    await long.edit(COUCH, "The car is yellow.")
    await long.settle()
    assert await long.ask("Has our doctor retired?") == []
    assert await long.ask("Is the couch turquoise?") == []
    assert await long.best("automobile") == "The car is yellow."
    long.embedder.down = True
    assert await long.best("yellow") == "The car is yellow."


@either_chroma
async def test_another_model_gets_an_index_of_its_own(long):
    await long.settle()
    long.embedder.name, long.embedder.dimensions = "wider", 128
    assert await long.best("couch") == COUCH
    await long.settle()
    assert await long.best("sofa") == COUCH


@pytest.mark.parametrize("change", ["delete", "edit"])
async def test_erased_words_go_at_once_and_vectors_with_a_rebuild(long, db, tmp_path, change):
    await long.settle()
    key, packed = await db.reader.first(select(messages.c.key, messages.c.vector).where(messages.c.text == COUCH))
    vector = unpack(packed).astype(np.float32).tobytes()
    posted = select(postings).where(postings.c.message_key == key)
    analysed = select(analyses).where(analyses.c.message_key == key)
    assert await db.reader.all(posted)
    assert await db.reader.all(analysed)
    await getattr(long, change)(COUCH, *["Never mind."] * (change == "edit"))
    await db.scrub()
    assert not await db.reader.all(posted)
    assert not await db.reader.all(analysed)
    assert not on_disk(tmp_path, b"turquois")
    assert on_disk(tmp_path, vector)
    await long.index.rebuild()
    assert not on_disk(tmp_path, vector)
    assert await long.best("physician") == DOCTOR


async def test_a_store_that_outgrows_chroma_leaves_it_and_still_finds_by_meaning(long, db, tmp_path, monkeypatch):
    await long.settle()
    assert not await Outbox(db).waiting(REBUILD_VECTORS)

    monkeypatch.setattr(meanings, "MOST_IN_CHROMA", 100)
    await long.settle()
    assert await long.best("sofa") == COUCH
    assert await Outbox(db).waiting(REBUILD_VECTORS)
    await long.index.rebuild()
    assert not generations(tmp_path, "")
    assert await long.best("physician") == DOCTOR

    monkeypatch.undo()
    await long.index.rebuild()
    assert generations(tmp_path, "")
    assert await long.best("physician") == DOCTOR


async def test_signs_follow_new_messages_edits_and_another_model(long, tmp_path, monkeypatch):
    monkeypatch.setattr(meanings, "MOST_IN_CHROMA", 100)
    monkeypatch.setattr(signs, "_READ", 64)
    await long.say("The car is yellow.")
    await long.settle()
    assert await long.best("sofa") == COUCH

    await long.say(*["/command"] * RECENT, searchable=False)
    await long.edit(DOCTOR, "The kettle leaks.")
    await long.edit(filler(150)[-1], "A doctor visits.")
    await long.settle()
    assert await long.best("automobile") == "The car is yellow."
    assert await long.best("physician") == "A doctor visits."

    long.embedder.name, long.embedder.dimensions = "wider", 128
    await long.settle()
    assert await long.best("sofa") == COUCH
    assert not (tmp_path / "vectors").exists()


@either_chroma
async def test_searches_carry_on_while_a_rebuild_stalls_and_after_it_dies(long, tmp_path, chroma_url, monkeypatch):
    await long.settle()
    await long.index.rebuild()
    halfway, put = asyncio.Event(), Chroma.put

    async def stall(*arguments):
        await put(*arguments)
        halfway.set()
        await asyncio.Future()

    with monkeypatch.context() as patch:
        patch.setattr(Chroma, "put", stall)
        rebuilding = asyncio.create_task(long.index.rebuild())
        await halfway.wait()
        assert await long.best("physician") == DOCTOR
        rebuilding.cancel()
    await restart(long, tmp_path, chroma_url)
    assert await long.best("physician") == DOCTOR
    assert len(generations(tmp_path, chroma_url)) == 2
    await long.index.rebuild()
    assert len(generations(tmp_path, chroma_url)) == 1
    assert await long.best("physician") == DOCTOR


def generations(tmp_path, chroma_url):
    if not chroma_url:
        return list((tmp_path / "vectors").iterdir())
    import chromadb

    with chromadb.HttpClient(chroma_url, settings=chromadb.Settings(anonymized_telemetry=False)) as client:
        return client.list_collections()


def garble(folder, pattern):
    files = [file for file in folder.rglob(pattern) if file.is_file()]
    assert files
    for file in files:
        file.write_bytes(b"\xa5" * max(file.stat().st_size, 100))


DAMAGE = {
    "deleted": shutil.rmtree,
    "all garbled": lambda folder: garble(folder, "*"),
    "graph garbled": lambda folder: garble(folder, "*.bin"),
    "graph deleted": lambda folder: [shutil.rmtree(path) for path in folder.glob("*/*") if path.is_dir()],
}


@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_damaged_folder_is_rebuilt(long, tmp_path, damage):
    await long.settle()
    await restart(long, tmp_path)
    DAMAGE[damage](tmp_path / "vectors")
    assert await long.best("couch") == COUCH
    await long.settle()
    assert await long.best("sofa") == COUCH


async def test_a_folder_deleted_while_in_use_is_rebuilt(long, tmp_path):
    await long.settle()
    shutil.rmtree(tmp_path / "vectors")
    assert await long.best("couch") == COUCH
    await long.settle()
    await restart(long, tmp_path)
    assert await long.best("sofa") == COUCH


async def test_chromas_process_is_started_again_if_it_dies(long):
    await long.settle()
    child = long.index._chroma._child
    child.kill()
    child.wait()
    assert await long.best("sofa") == COUCH


async def test_a_server_that_is_down_or_new_costs_only_old_meanings_for_a_while(long, tmp_path, server):
    await long.settle()
    await restart(long, tmp_path, f"http://127.0.0.1:{free_port()}")
    await long.say("The car is yellow.", *filler(5))
    with pytest.raises(VectorsDown, match="Chroma"):
        await long.settle()
    assert await long.best("couch") == COUCH
    assert await long.best("automobile") == "The car is yellow."
    await restart(long, tmp_path, server)
    await long.settle()
    assert await long.best("sofa") == COUCH


async def test_two_processes_share_a_server(long, db, tmp_path, server):
    await restart(long, tmp_path, server)
    other = Chat(db, long.embedder, HistoryIndex(db, long.embedder, tmp_path, chroma_url=server), long.key)
    await long.settle()
    assert await other.best("sofa") == COUCH
    await long.index.rebuild()
    assert await other.best("sofa") == COUCH
    await other.index.close()


async def test_no_uncleared_memory_reaches_chromas_files(tmp_path):
    chroma, drawer = Chroma(tmp_path), CollectionId(new_generation(), 1, "model")
    await chroma.create(drawer, 8)
    await chroma.close()
    [slots] = tmp_path.rglob("data_level0.bin")
    labels = np.frombuffer(slots.read_bytes(), np.uint8).reshape(100, -1)[:, -8:].copy().view("<u8")
    assert sorted(labels.ravel()) == list(range(1, 101))  # Each slot ends in its label, so each was written over.


def test_a_bad_chroma_url_is_refused(tmp_path):
    with pytest.raises(ValueError, match="http://host:8000"):
        Chroma(tmp_path, "localhost:8000")
