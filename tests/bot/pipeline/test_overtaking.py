"""An edit or a deletion that arrives before its message."""


async def test_a_message_that_was_deleted_before_it_came_has_no_effect(chat):
    await chat.after(chat.platform.delete("ana", "m1", "eng"))

    response = await chat.mention("ana", "eng", "remember: the dinghy is called Sorrelwing", id="m1")

    assert response.outcome == "ignored"
    assert chat.files_holding("Sorrelwing") == []


async def test_a_message_that_was_edited_before_it_came_has_its_latest_words(chat):
    for town in ("Exter", "Exeter"):
        await chat.after(chat.platform.edit("ana", "m1", f"I live in {town}.", None, ""))
    await chat.settle()
    assert await chat.texts() == []

    await chat.dm("ana", "I live in Thrushcombe.", id="m1")
    await chat.settle()

    assert await chat.texts() == ["I live in Exeter."]
    assert chat.files_holding("Thrushcombe") == []
    await chat.after(chat.platform.delete("ana", "m1", None))
    assert await chat.texts() == []


async def test_an_early_edit_makes_no_command_of_a_message(chat):
    await chat.dm("ana", "remember: my bike is red")
    await chat.after(chat.platform.edit("ana", "m1", "/forget bike", None, ""))

    await chat.dm("ana", "good morning", id="m1")

    assert await chat.texts() == ["my bike is red"]


async def test_an_edit_whose_message_never_comes_is_not_used_and_goes_after_a_day(chat):
    await chat.after(chat.platform.edit("ana", "m1", "the ladder is in the Marigold barn", "eng"))
    assert "Marigold" not in (await chat.mention("ben", "eng", "Where is the ladder?")).text

    chat.clock.advance(days=2)
    await chat.settle()

    assert chat.files_holding("Marigold") == []
