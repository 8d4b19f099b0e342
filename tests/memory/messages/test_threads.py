"""Reading the talk around a message."""

from memory.model import Place


async def test_a_thread_is_read_with_its_opener_and_other_talk_with_its_neighbours(chat):
    await chat.join("eng", "ana", "ben")
    await chat.talk("ana", "eng", "Where shall we meet?", id="t1")
    await chat.talk("ben", "eng", "At the harbour.", "t1", id="reply")
    await chat.talk("ben", "ops", "At the depot.", "t1")
    await chat.talk("ana", "eng", "The printer is jammed.", id="alone")
    view, history = await chat.view("ben", "eng"), chat.core.history
    topic = await history.topic_at(Place(view.asker, view.group))

    async def around(id, view=view):
        about = await history.with_id(await chat.view("ben", "eng"), topic, id)
        return [message.text for message in await history.thread(view, topic, about, whole_room=True)]

    assert await around("t1") == await around("reply") == ["Where shall we meet?", "At the harbour."]
    assert await around("alone") == ["Where shall we meet?", "The printer is jammed."]
    assert await around("t1", await chat.view("ben", "ops")) == []
