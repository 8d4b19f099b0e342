import pytest

from adapters.port import Button
from bot.language.intents import Intent
from bot.turn import Outcome
from memory.model import Place

QUOTE = "Harlan Glass quoted 4,200 for the new windows"


@pytest.mark.parametrize(
    "asking",
    ["search for the glazier's quote", "/memory search Harlan", "cherche le devis des fenêtres", "搜一下窗户的报价"],
)
async def test_it_lists_memories_and_the_talk_of_every_thread_with_the_nearest_first(chat, asking):
    await chat.talk("ben", "eng", "the printer on floor 2 is out of toner", "printer")
    await chat.talk("ana", "eng", QUOTE, "windows")
    await chat.mention("ana", "eng", "remember: the wiki is on Notion")
    await chat.settle()

    response = await chat.mention("cho", "eng", asking, "elsewhere")

    assert (response.intent, response.outcome) == (Intent.SEARCH, Outcome.LISTED)
    assert response.text.index(QUOTE) < response.text.index("toner")
    assert [memory.text for memory in response.shown] == ["the wiki is on Notion"]


async def test_with_nothing_stored_the_list_is_empty_and_with_no_words_the_usage_is_given(chat):
    assert (await chat.mention("cho", "eng", "/memory search windows")).outcome is Outcome.LISTED
    assert "search WORDS" in (await chat.mention("cho", "eng", "/memory search")).text


async def test_the_button_searches_for_the_question_and_only_for_whoever_asked_it(chat):
    await chat.talk("ana", "eng", QUOTE, "windows")
    await chat.settle()
    asked = await chat.mention("cho", "eng", "when are the windows being cleaned?", id="asked")
    [question] = [m for m in await recent(chat, "cho") if m.id == "asked"]
    button = Button("Search", f"s:{question.author}:{question.key}")

    assert asked.outcome is Outcome.ANSWERED
    assert (await chat.press("ben", button, "eng")).outcome is Outcome.NOT_FOUND
    assert (await chat.press("cho", button)).outcome is Outcome.NOT_FOUND
    found = await chat.press("cho", button, "eng")
    assert [QUOTE in found.text, "being cleaned" in found.text] == [True, False]


async def test_the_questions_that_the_searcher_asked_in_vain_are_left_out(chat):
    await chat.talk("ana", "eng", QUOTE, "windows")
    await chat.mention("cho", "eng", "when are the windows being cleaned?")
    await chat.settle()
    found = await chat.mention("cho", "eng", "/memory search windows")
    assert [QUOTE in found.text, "being cleaned" in found.text] == [True, False]


async def recent(chat, user):
    view = await chat.view(user, "eng")
    return await chat.core.history.window(view, await chat.core.history.topic_at(Place(view.asker, view.group)))
