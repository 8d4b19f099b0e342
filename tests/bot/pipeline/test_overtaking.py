"""An edit, a deletion or a command that arrives before an earlier message."""

from unittest.mock import Mock

import pytest
from sqlalchemy import select

from adapters.port import Said
from memory.store import rooms
from memory.store.database import StoreError
from memory.store.schema import messages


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


@pytest.mark.parametrize("meanwhile", [["ok"] * 13, ["/memory new"]], ids=["a full window", "a new topic"])
@pytest.mark.parametrize(("history", "kept"), [("on", ["I live in Exeter."]), ("off", [])])
async def test_an_early_edit_outwaits_the_recent_window_unless_history_is_off(chat, meanwhile, history, kept):
    await chat.dm("ana", f"/memory set history {history}")
    await chat.after(chat.platform.edit("ana", "m1", "I live in Exeter.", None, ""))
    for text in meanwhile:
        await chat.dm("ana", text)

    await chat.dm("ana", "I live in Thrushcombe.", id="m1")

    assert await stored(chat, "m1") == kept


async def test_a_message_and_its_early_edit_survive_a_failure_to_record_it(chat, monkeypatch):
    await chat.after(chat.platform.edit("ana", "m1", "I live in Exeter.", None, ""))
    with monkeypatch.context() as patch:
        patch.setattr(rooms, "lengthen", Mock(side_effect=StoreError("the disk is full")))
        await chat.dm("ana", "I live in Thrushcombe.", id="m1")

    await chat.after(chat.app.worker.recover())

    assert await stored(chat, "m1") == ["I live in Exeter."]


async def stored(chat, id):
    return await chat.core.db.reader.column(select(messages.c.text).where(messages.c.id == id))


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


async def overtaken(chat, first, second, by="ana"):
    """Deliver Ana's message a minute late, and after one that was sent later."""
    sent = chat.clock.now
    chat.clock.advance(seconds=20)
    await chat.mention(by, "eng", second)
    chat.clock.advance(seconds=40)
    return await chat.after(
        chat.app.bot.deliver(Said(chat.platform.chat("ana", "eng"), chat.platform.user("ana"), "m1", first, at=sent))
    )


@pytest.mark.parametrize(
    ("remember", "forget"),
    [
        ("remember: the offsite is in Annecy", "/memory erase the offsite"),
        ("remember: the offsite is in Annecy", "forget that"),
        ("记住:团建地点是安纳西", "忘记团建地点"),
        ("合宿の場所はアヌシーだと覚えておいて", "合宿の場所は忘れて"),
        ("retiens que le séminaire est à Annecy", "oublie le séminaire"),
    ],
)
async def test_a_remember_that_its_forget_overtook_needs_a_yes(chat, remember, forget):
    assert (await overtaken(chat, remember, forget)).question
    await chat.settle()
    assert await chat.texts() == []

    assert (await chat.mention("ana", "eng", "yes")).outcome == "saved"


@pytest.mark.parametrize(("by", "second"), [("ana", "remember: lunch is at noon"), ("ben", "forget the lunch hour")])
async def test_a_late_remember_is_otherwise_saved(chat, by, second):
    assert (await overtaken(chat, "remember: the offsite is in Annecy", second, by)).outcome == "saved"
