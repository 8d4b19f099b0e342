import pytest

from memory.model import Draft, Origin, Scope
from memory.store.jobs import MAX_FAILURES
from tests.support.chat import open_chat


async def relearn(chat):
    await chat.core.learning.start_over("test")
    await chat.settle()


async def test_what_is_learned_goes_to_the_careful_scope_and_posts_nothing(chat):
    chat.platform.sent.clear()
    await chat.talk("ana", "eng", "Morning all. I prefer light themes. Anyone up for lunch?")
    await chat.talk("ben", "eng", "I have a rabbit named Clover.")
    await chat.talk("cho", "eng", "We have decided to use Gitea for our code.")
    await chat.talk("cho", "eng", "I heard that Dev moved to Perth.")
    await chat.settle()

    assert [(m.text, m.scope, m.origin) for m in await chat.memories()] == [
        ("I prefer light themes.", "public", "learned"),
        ("I have a rabbit named Clover.", "local", "learned"),
        ("We have decided to use Gitea for our code.", "group", "learned"),
    ]
    assert not any(sent.to.chat.is_group for sent in chat.platform.sent)


async def test_a_person_is_told_privately_the_first_time_only(chat):
    chat.platform.sent.clear()
    for text in ("I prefer light themes.", "I have a rabbit named Clover."):
        await chat.talk("ana", "eng", text)
        await chat.settle()

    [notice] = chat.platform.sent
    assert notice.to.chat == chat.platform.chat("ana")
    assert "learning off" in notice.reply.text


async def test_the_latest_statement_wins_in_whatever_order_messages_are_read(chat):
    await chat.dm("ana", "I live in Tartu.")
    await chat.dm("ana", "I live in Turku.")
    await chat.settle()
    await relearn(chat)

    assert await chat.texts(None) == ["I live in Turku."]


async def test_a_statement_in_a_dm_does_not_change_what_was_learned_as_public(chat):
    await chat.talk("ana", "eng", "My favourite drink is rooibos.")
    await chat.settle()
    await chat.dm("ana", "My favourite drink is matcha.")
    await chat.settle()

    assert [(m.text, m.scope, m.origin) for m in await chat.memories()] == [
        ("My favourite drink is rooibos.", "public", "learned"),
        ("My favourite drink is matcha.", "private", "learned"),
    ]


async def test_what_was_asked_for_is_kept_and_shown_after_the_newer_statement(chat):
    await chat.dm("ana", "remember that I live in Tartu")
    await chat.dm("ana", "I live in Turku.")
    await chat.settle()

    answer = await chat.dm("ana", "Where do I live?", thread="t1")
    assert answer.text.index("Turku") < answer.text.index("Tartu") < answer.text.index("/memory correct")

    await chat.dm("ana", "remember that I live in Turku")
    assert [(memory.text, memory.origin) for memory in await chat.memories()] == [("I live in Turku.", Origin.ASKED)]


@pytest.mark.parametrize(
    "command", ["forget Clover", "erase Clover", "archive Clover", "correct Clover => I have no pets"]
)
async def test_what_was_withdrawn_is_not_learned_again_in_any_words_or_place(tmp_path, embedder, command):
    async with open_chat(tmp_path, embedder) as chat:
        await chat.dm("ana", "I have a rabbit named Clover.")
        await chat.settle()
        await chat.talk("ana", "eng", "J'ai un lapin qui s'appelle Trèfle.")
        await chat.core.learning.finish(await chat.core.learning.waiting(10))  # As if it had been missed.
        assert (await chat.dm("ana", f"/memory {command}")).outcome != "not_found"
    async with open_chat(tmp_path, embedder) as chat:
        await relearn(chat)
        assert await chat.texts() in ([], ["I have no pets"])

        await chat.dm("ana", "I live in Turku.")
        await chat.settle()
        assert "I live in Turku." in await chat.texts()


async def test_a_command_finds_what_was_said_a_moment_ago_and_bars_nothing_else(chat):
    await chat.dm("ana", "I have a rabbit named Clover.")
    await chat.dm("ana", "I live in Turku.")

    assert (await chat.dm("ana", "/forget Clover")).outcome == "forgotten"
    await chat.settle()
    assert await chat.texts() == ["I live in Turku."]


async def test_work_that_read_a_message_before_it_was_deleted_is_dropped(chat):
    await chat.dm("ana", "I live in Turku.", id="m1")
    [source] = await chat.core.learning.waiting(10)
    await chat.after(chat.platform.delete("ana", "m1"))

    assert (
        await chat.core.learning.learn(await chat.view("ana"), source.message, Scope.PRIVATE, Draft("I live in Turku."))
        is None
    )
    assert await chat.memories(None) == []


async def test_a_learned_memory_follows_an_edit_and_goes_with_its_last_source(chat):
    await chat.dm("ana", "I live in Tartu.", id="m1")
    await chat.settle()
    await chat.after(chat.platform.edit("ana", "m1", "I live in Turku."))
    await chat.dm("ana", "I live in Turku.", id="m2")
    await chat.settle()
    assert await chat.texts(None) == ["I live in Turku."]

    await chat.after(chat.platform.delete("ana", "m1"))
    assert await chat.texts() == ["I live in Turku."]
    await chat.after(chat.platform.delete("ana", "m2"))
    assert await chat.memories(None) == []
    assert chat.files_holding("Turku") == []


async def test_what_is_said_while_learning_is_off_is_never_learned(chat):
    await chat.dm("ana", "/memory set learning off")
    await chat.talk("ana", "eng", "I prefer light themes.")
    await chat.dm("ana", "/memory set learning on")
    await relearn(chat)

    assert await chat.memories(None) == []


async def test_an_operator_can_stop_learning_in_a_group(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, learning={"except_groups": ["hr"]}) as chat:
        await chat.talk("ana", "hr", "I prefer light themes.")
        await chat.talk("ben", "eng", "I prefer dark themes.")
        await chat.settle()

        assert await chat.texts() == ["I prefer dark themes."]


async def test_a_message_that_keeps_failing_is_set_aside_and_holds_up_no_other(chat, monkeypatch, capsys):
    learn = chat.core.learning.learn

    async def choking(view, message, *rest):
        if "Tartu" in message.text:
            raise ValueError(message.text)
        return await learn(view, message, *rest)

    monkeypatch.setattr(chat.core.learning, "learn", choking)
    await chat.dm("ana", "I live in Tartu.")
    await chat.dm("ben", "I live in Turku.")
    for _ in range(MAX_FAILURES):
        await chat.settle()
        chat.clock.advance(hours=1)

    log = "".join(capsys.readouterr())
    assert await chat.texts() == ["I live in Turku."]
    assert (await chat.core.outbox.census())["learn"] == (0, 1)
    assert "set aside" in log
    assert "Tartu" not in log
