import asyncio

import pytest
from sqlalchemy import select

from memory.embedding.embedder import VectorsDown
from memory.search.corpus import Query
from memory.search.history import HistoryIndex
from memory.search.history.recent import RecentMessages
from memory.search.ranking.question import Inquiry
from memory.search.ranking.scan import Reach
from memory.store.schema import messages
from memory.store.search_schema import sentence_vectors
from tests.memory.search.history.world import Chat, filler

TWO_PIECES = "The couch was delivered to the back door of the shop. Nobody has found the time to unwrap it yet."


@pytest.fixture
def reads(db, monkeypatch):
    seen, read = [], db.reader.all
    monkeypatch.setattr(db.reader, "all", lambda statement, **params: seen.append(params) or read(statement, **params))
    return seen


async def test_an_empty_topic_has_nothing(chat):
    assert await chat.ask("anything?", cutoff=False) == []


async def test_only_this_topics_searchable_messages_before_the_mark_are_found(chat, db):
    elsewhere = await Chat.start(db, chat.embedder, chat.index)
    await elsewhere.say("ladder elsewhere")
    await chat.say("ladder one")
    await chat.say("ladder command", searchable=False)
    await chat.say("ladder three", "ladder four")
    assert set(await chat.ask("ladder", cutoff=False)) == {"ladder one", "ladder three", "ladder four"}
    assert set(await chat.ask("ladder", cutoff=False, before=4)) == {"ladder one", "ladder three"}
    assert await chat.ask("ladder", cutoff=False, before=-5) == []


async def test_the_whole_room_is_reached_on_request_and_no_other(chat, db):
    for room in ("here", "there"):
        await (await Chat.start(db, chat.embedder, chat.index, room)).say(f"ladder {room}", at=50)
    await chat.say("ladder now", at=100)
    assert set(await chat.ask("ladder", cutoff=False, whole_room=True)) == {"ladder here", "ladder now"}
    assert await chat.ask("ladder", cutoff=False, whole_room=True, since=60) == ["ladder now"]


@pytest.mark.parametrize("change", ["delete", "withhold", "edit"])
async def test_a_change_by_another_process_holds_at_once(chat, db, tmp_path, change):
    await chat.say("The ladder is in the loft.", *filler(5))
    await chat.settle()
    assert await chat.ask("Where is the ladder?")
    other = Chat(db, chat.embedder, HistoryIndex(db, chat.embedder, tmp_path), chat.key)
    await getattr(other, change)("The ladder is in the loft.", *["Never mind."] * (change == "edit"))
    assert await chat.ask("Where is the ladder?") == []


async def test_what_is_read_again_is_not_analysed_again(chat, db):
    await chat.say("The ladder is in the loft.", "It is a red one.")
    recent = RecentMessages(db)
    before = (await recent.get(await chat.room(), chat.embedder.name)).transcript.lines
    await chat.edit("It is a red one.", "It is blue.")
    after = (await recent.get(await chat.room(), chat.embedder.name)).transcript.lines
    assert after[0] is not before[0]
    assert after[0].analysis is before[0].analysis
    assert "blue" in after[1].tokens


async def test_a_search_reads_only_the_rooms_length_unless_it_grew(chat, reads):
    query = await Query.of("ladder", chat.embedder)
    counts = []
    for texts in (filler(5), [], ["one more"], []):
        await chat.say(*texts)
        await chat.settle()
        topic = await chat.topic()
        reads.clear()
        await chat.index.rank(topic, Inquiry(query), Reach(topic.key), 3)
        counts.append(len(reads))
    assert counts == [2, 1, 2, 1]


async def test_the_cache_outlasts_a_change_to_a_message_that_it_does_not_hold(chat, db):
    recent = RecentMessages(db)
    await chat.say("first")
    held = await recent.get(await chat.room(), "words")
    await chat.say("second")
    await chat.say("off the record", searchable=False)
    await recent.get(await chat.room(), "words")
    await chat.delete("off the record")
    assert await recent.get(await chat.room(), "words") is held
    await chat.edit("second", "2nd")
    assert await recent.get(await chat.room(), "words") is not held


async def test_searches_at_the_same_time_add_a_message_once(chat):
    await chat.say("first")
    await chat.ask("first")
    await chat.say("second")
    for found in await asyncio.gather(*(chat.ask("second", cutoff=False) for _ in range(4))):
        assert sorted(found) == ["first", "second"]


async def test_the_cache_lets_go_of_the_room_least_lately_used(chat, db, reads):
    chats = [await Chat.start(db, chat.embedder, chat.index, room) for room in "abc"]
    for each in chats:
        await each.say(*filler(100))
    await chat.settle()
    first, second, third = [await each.room() for each in chats]
    recent = RecentMessages(db, capacity=int((await RecentMessages(db).get(first, "words")).weight * 2.5))
    reads.clear()
    for room in (first, second, first, third, first, second):
        await recent.get(room, "words")
    assert [read["room"] for read in reads] == [first.key, second.key, third.key, second.key]


async def test_keywords_serve_until_the_backlog_is_caught_up(chat):
    chat.embedder.down = True
    await chat.say(*filler(10), "The couch is green.", "My new bicycle is a very fast one.", *filler(10))
    with pytest.raises(VectorsDown):
        await chat.settle()
    assert await chat.best("couch") == "The couch is green."
    chat.embedder.down = False
    assert await chat.best("sofa") != "The couch is green."
    await chat.settle()
    assert await chat.best("sofa") == "The couch is green."


@pytest.mark.parametrize("name", ["a model that sorts first", "zo does not"])
async def test_another_model_embeds_everything_again(chat, name):
    await chat.say(*filler(10), TWO_PIECES, *filler(10))
    await chat.settle()
    await chat.best("sofa")
    chat.embedder.name, chat.embedder.dimensions = name, 128
    assert await chat.best("couch") == TWO_PIECES
    await chat.settle()
    assert await chat.best("sofa") == TWO_PIECES


@pytest.mark.parametrize("change", ["edit", "delete"])
async def test_a_vector_is_dropped_if_its_text_went_while_it_was_made(chat, db, change):
    await chat.say(TWO_PIECES)
    chat.embedder.meanwhile = lambda: getattr(chat, change)(TWO_PIECES, *["Never mind."] * (change == "edit"))
    assert await chat.index.catch_up()
    assert not any(await db.reader.column(select(messages.c.vector)))
    assert not await db.reader.all(select(sentence_vectors))


async def test_an_edit_takes_the_vectors_of_the_old_sentences(chat, db):
    await chat.say(TWO_PIECES)
    await chat.settle()
    assert await db.reader.all(select(sentence_vectors))
    await chat.edit(TWO_PIECES, "Never mind.")
    assert not await db.reader.all(select(sentence_vectors))
