from memory.model import State
from tests.support.chat import open_chat

CODENAME = "remember: the launch codename is Wolfsbane"


async def fill_window(chat, user="cho", group="eng"):
    for number in range(chat.core.limits.window_messages + 1):
        await chat.talk(user, group, f"Lap {number} done.")


async def test_a_forgotten_memory_does_not_come_back_through_the_messages_that_held_it(chat):
    await chat.talk("ana", "eng", "so, the launch codename is Wolfsbane, ok")
    await chat.talk("ben", "eng", "the launch party is at the boathouse")
    await chat.mention("ana", "eng", CODENAME)
    await chat.settle()

    await chat.mention("ben", "eng", "/forget launch codename")

    assert "Wolfsbane" not in str(await chat.mention("cho", "eng", "What is the launch codename?"))
    assert "boathouse" in (await chat.mention("cho", "eng", "Where is the launch party?")).text


async def test_a_corrected_memorys_old_text_is_withheld_too(chat):
    await chat.talk("ana", "eng", "the launch codename is Wolfsbane")
    await chat.mention("ana", "eng", CODENAME)
    await chat.mention("ana", "eng", "change that to: the launch codename is Campion")

    response = await chat.mention("ben", "eng", "What is the launch codename?")

    assert "Campion" in response.text
    assert "Wolfsbane" not in str(response)


async def test_erasing_wipes_every_text_from_every_file(chat):
    await chat.talk("ana", "eng", "the launch codename is Wolfsbane")
    await chat.mention("ana", "eng", CODENAME)
    await chat.mention("ben", "eng", "What is the launch codename?", thread="t1")
    await chat.mention("ben", "eng", "/memory name codename => Wolfsbane : the Wolfsbane launch")
    await chat.mention("ben", "eng", "/memory index", thread="t2")
    await chat.mention("ben", "eng", "/memory correct codename => the launch codename is Campion")
    await chat.mention("ben", "eng", "remember: the kettle is descaled by Cho")
    await fill_window(chat)
    await fill_window(chat)
    await chat.settle()
    assert chat.files_holding("Campion")

    response = await chat.mention("ana", "eng", "/memory erase Campion")

    assert response.outcome == "erased"
    assert chat.files_holding("Wolfsban") == chat.files_holding("Campion") == []
    assert await chat.texts(None) == ["the kettle is descaled by Cho"]


async def test_erasing_reaches_a_statement_that_was_saved_only_after_a_question(chat):
    await chat.dm("ana", "remember that the smell is maybe from the Brackwater drain, not sure")
    await chat.dm("ana", "save it anyway")

    await chat.dm("ana", "delete that for good")

    assert chat.files_holding("Brackwater") == []


async def test_what_is_forgotten_is_erased_in_time_and_what_is_archived_is_not(chat):
    await chat.dm("ana", CODENAME)
    await chat.dm("ana", "forget that")
    await chat.dm("ana", "remember: the kettle is descaled by Cho")
    await chat.dm("ana", "/memory archive kettle")

    chat.clock.advance(days=29)
    await chat.settle()
    assert len(await chat.memories(State.FORGOTTEN)) == 1

    chat.clock.advance(days=2)
    await chat.settle()
    assert await chat.texts(None) == ["the kettle is descaled by Cho"]
    assert chat.files_holding("Wolfsban") == []


async def test_erase_all_asks_first_and_leaves_group_memories_without_a_name(chat):
    await chat.dm("ana", "remember that my boat is called Sandpiper")
    await chat.mention("ana", "eng", "remember that I play the sackbut")
    await chat.mention("ana", "eng", CODENAME)
    await chat.talk("ana", "ops", "Anyone been to Llandovery?")

    await chat.dm("ana", "/memory erase all")
    await chat.dm("ana", "no")
    assert len(await chat.memories()) == 3
    await chat.dm("ana", "/memory erase all")
    await chat.dm("ana", "yes")

    assert await chat.texts(None) == ["the launch codename is Wolfsbane"]
    assert [chat.files_holding(word) for word in ("Sandpiper", "sackbut", "Llandover")] == [[], [], []]
    assert "asked for by someone" in (await chat.mention("ben", "eng", "/memory list")).text


async def test_with_history_off_messages_are_not_searched_and_are_wiped_as_they_leave_the_window(chat):
    await chat.talk("ana", "eng", "the ladder is behind the Thistledown shed")
    await fill_window(chat)
    await chat.dm("ana", "/memory set history off")
    await chat.dm("ana", "yes")
    assert chat.files_holding("Thistledown") == []

    await chat.talk("ana", "eng", "the wheelbarrow is in the Marigold barn")
    assert "Marigold" not in (await chat.mention("ben", "eng", "Where is the wheelbarrow?")).text
    assert chat.files_holding("Marigold")

    await fill_window(chat)
    assert chat.files_holding("Marigold") == []


async def test_an_edit_or_a_deletion_reaches_the_replies_that_quoted_the_message(chat):
    await chat.talk("ana", "eng", "the ladder is behind the Thistledown shed", id="m1")
    assert "Thistledown" in (await chat.mention("ben", "eng", "Where is the ladder?")).text

    await chat.after(chat.platform.edit("ben", "m1", "the ladder is lost", "eng"))
    await chat.after(chat.platform.edit("ana", "m1", "the ladder is in the Marigold barn", "eng"))
    assert chat.files_holding("Thistledown") == []
    assert "Marigold" in (await chat.mention("ben", "eng", "Where is the ladder?")).text

    await chat.after(chat.platform.delete("ana", "m1", "eng"))
    assert chat.files_holding("Marigold") == []


async def test_memories_and_messages_are_there_after_a_restart(tmp_path, embedder):
    async with open_chat(tmp_path, embedder) as chat:
        await chat.dm("ana", CODENAME)
        await chat.dm("ana", "the ladder is behind the green shed")
    async with open_chat(tmp_path, embedder) as chat:
        assert "Wolfsbane" in (await chat.dm("ana", "What is the launch codename?")).text
        assert "green shed" in (await chat.dm("ana", "Where is the ladder?")).text
