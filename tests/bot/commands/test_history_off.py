"""What is kept of someone with `history` off."""

import pytest

from memory.store import audit


async def push_out_of_the_window(chat):
    for number in range(13):
        await chat.talk("ben", "eng", f"remark {number}")


async def test_turning_it_off_counts_what_would_go_and_asks_first(chat):
    await chat.talk("ana", "eng", "The gazebo is behind the depot")
    await chat.talk("ana", "ops", "The pergola needs paint")
    chat.clock.advance(days=2)
    await chat.talk("ana", "eng", "The trellis came today")

    asked = await chat.dm("ana", "/memory set history off")
    assert (asked.outcome, "2 earlier messages" in asked.text) == ("ambiguous", True)
    await chat.dm("ana", "no")
    assert "depot" in (await chat.mention("ben", "eng", "where is the gazebo?")).text

    await chat.dm("ana", "/memory set history off")
    assert (await chat.dm("ana", "yes")).outcome == "done"
    assert (chat.files_holding("depot"), chat.files_holding("pergola")) == ([], [])


async def test_a_message_in_a_quiet_thread_goes_after_a_day(chat):
    chat.app.conversation.shows_prompt = True
    assert (await chat.dm("ana", "/memory set history off")).outcome == "done"
    await chat.talk("ana", "eng", "The pergola needs paint", "quiet")
    chat.clock.advance(hours=23)
    await chat.settle()
    assert chat.files_holding("pergola")

    chat.clock.advance(hours=2)
    assert "pergola" not in str((await chat.mention("ben", "eng", "what is new?", "quiet")).prompt)
    await chat.settle()
    assert chat.files_holding("pergola") == []


@pytest.mark.parametrize("wiped_by", ["the window", "a day", "a new topic"])
@pytest.mark.parametrize("change", ["deletion", "edit"])
async def test_what_was_learned_follows_a_message_that_is_already_wiped(chat, wiped_by, change):
    await chat.dm("ana", "/memory set history off")
    await chat.talk("ana", "eng", "Zucchini again! I am vegetarian.", id="m1")
    await chat.settle()
    if wiped_by == "the window":
        await push_out_of_the_window(chat)
    elif wiped_by == "a new topic":
        await chat.mention("ben", "eng", "/memory new")
    else:
        chat.clock.advance(days=2)
    await chat.settle()
    assert (await chat.texts(), chat.files_holding("Zucchini")) == (["I am vegetarian."], [])

    edit = change == "edit"
    await chat.after(
        chat.platform.edit("ana", "m1", "Kohlrabi", "eng") if edit else chat.platform.delete("ana", "m1", "eng")
    )
    assert (await chat.texts(None), chat.files_holding("vegetarian"), chat.files_holding("Kohlrabi")) == ([], [], [])
    assert await audit.problems(chat.core.db) == []
