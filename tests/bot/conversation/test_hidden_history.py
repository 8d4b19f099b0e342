"""A member who cannot scroll back is told nothing from before they joined, through any door."""

import pytest

from tests.support.chat import open_chat

SECRET = "Vellacourt"


@pytest.fixture
async def chat(tmp_path, embedder):
    async with open_chat(tmp_path, embedder) as chat:
        chat.app.conversation.shows_prompt = True
        await chat.join("eng", "ana", "ben", admin=True)
        await chat.talk("ben", "eng", "morning")
        await chat.talk("ana", "eng", f"The buyer of the warehouse is {SECRET}.")
        yield chat


async def newcomer(chat, name="dan"):
    chat.clock.advance(minutes=1)
    await chat.after(chat.platform.join("eng", name, history=False))
    chat.clock.advance(minutes=1)


async def is_told(chat, who, text="Who is the buyer of the warehouse?"):
    chat.platform.sent.clear()
    response = await chat.mention(who, "eng", text)
    return SECRET in f"{response} {chat.platform.sent}"


async def test_an_answer_to_someone_else_is_not_a_way_in(chat):
    await newcomer(chat)
    assert await is_told(chat, "ben")
    assert await is_told(chat, "ben", "/memory why")
    assert not await is_told(chat, "dan", "/memory why")
    assert not await is_told(chat, "dan")


async def test_a_summary_is_shown_only_if_all_of_it_came_after_the_join(chat):
    await newcomer(chat)
    for number in range(40):
        await chat.talk("ana", "eng", f"We decided that bay {number} is for the Orlick pallets.")
    await chat.settle()
    views = [await chat.view(who, "eng") for who in ("ben", "dan")]
    [(topic, _)] = await chat.core.summaries.topics(views[0])

    whole, later = [await chat.core.summaries.read(view, topic) for view in views]

    assert later == whole[1:] != []


async def test_what_was_learned_from_hidden_talk_is_hidden_and_what_was_saved_is_not(chat):
    await chat.talk("ana", "eng", f"I maintain the {SECRET} exporter.")
    await chat.mention("ana", "eng", "remember that the wiki is at wiki.example.com")
    await newcomer(chat)
    await chat.settle()

    for text in ("/memory list <@ana>", "Who should I ask about the exporter?", "What does <@ana> maintain?"):
        assert (await is_told(chat, "ben", text), await is_told(chat, "dan", text)) == (True, False)
    assert "wiki.example.com" in (await chat.mention("dan", "eng", "where is the wiki?")).text


async def test_what_is_said_again_after_the_join_is_told(chat):
    await chat.talk("ana", "eng", f"I maintain the {SECRET} exporter.")
    await newcomer(chat)
    await chat.talk("ana", "eng", f"I maintain the {SECRET} exporter.")
    await chat.settle()
    assert await is_told(chat, "dan", "Who maintains the exporter?")


async def test_someone_who_comes_back_unannounced_has_joined_anew(chat):
    await chat.after(chat.platform.leave("eng", "ben"))
    chat.clock.advance(minutes=1)
    chat.platform.groups["eng"].members.add("ben")
    chat.platform.groups["eng"].without_history.add("ben")
    assert not await is_told(chat, "ben")


async def test_a_repeated_join_takes_nothing_away(chat):
    await newcomer(chat)
    await chat.talk("ana", "eng", f"The seller of the crane is {SECRET}.")
    await newcomer(chat)
    assert await is_told(chat, "dan", "Who is the seller of the crane?")


async def test_while_the_platform_cannot_say_everyone_is_told_only_what_came_after_them(chat):
    chat.clock.advance(minutes=1)
    await chat.join("eng", "cho")
    await chat.after(chat.platform.set_membership_down(True))
    assert (await is_told(chat, "ben"), await is_told(chat, "cho")) == (True, False)
    await chat.after(chat.platform.set_membership_down(False))
    assert await is_told(chat, "cho")
