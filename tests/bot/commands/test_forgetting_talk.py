"""Whatever the bot can quote, it can be told to forget."""

import pytest

from bot.language import grammar

CUSTOMER = "btw the customer behind Birch is Halloway Mutual"
QUESTION = "who is the customer behind Birch?"


async def test_talk_is_shown_and_then_withheld_for_any_member_and_erased_for_its_author(chat):
    for author in ("ben", "cho"):
        await chat.dm(author, "/memory set learning off")
    await chat.talk("ben", "eng", CUSTOMER, "t1")
    await chat.talk("cho", "eng", "Halloway Mutual is the Birch customer", "t2")
    await chat.talk("cho", "eng", "Birch slipped a week", "t2")
    assert "Halloway" in (await chat.mention("ana", "eng", QUESTION, "t1")).text

    asked = await chat.mention("ana", "eng", "forget that the Birch customer is Halloway Mutual")
    assert (asked.outcome, len(asked.quoted)) == ("ambiguous", 2)
    assert (await chat.mention("ana", "eng", "yes")).outcome == "forgotten"
    assert "Halloway" not in str(await chat.mention("ana", "eng", QUESTION, "t1"))
    assert "slipped" in (await chat.mention("ana", "eng", "/forget Birch slipped")).text

    for author in ("ben", "cho"):
        assert "Halloway" not in (await chat.mention(author, "eng", "/memory erase Halloway")).text
        assert (await chat.mention(author, "eng", "yes")).outcome == "erased"
    assert chat.files_holding("Halloway") == []


async def test_saying_no_leaves_the_talk(chat):
    await chat.talk("ben", "eng", CUSTOMER)
    await chat.mention("ana", "eng", "/forget Birch customer")

    await chat.mention("ana", "eng", "no")

    assert "Halloway" in (await chat.mention("ana", "eng", QUESTION)).text


async def test_only_its_author_or_an_admin_erases_talk_and_the_rest_of_the_message_stays(chat):
    await chat.join("eng", "eve", admin=True)
    await chat.talk("ben", "eng", f"{CUSTOMER}. Lunch is in the boathouse today.")
    assert (await chat.mention("ana", "eng", "/memory erase Birch customer")).reason == "not_owner"

    await chat.mention("eve", "eng", "/memory erase Birch customer")
    await chat.mention("eve", "eng", "yes")

    assert chat.files_holding("Halloway") == []
    assert "boathouse" in (await chat.mention("ana", "eng", "where is lunch today?")).text


async def test_talk_of_another_place_or_from_before_one_came_is_not_found(chat):
    await chat.talk("ben", "eng", CUSTOMER)
    chat.clock.advance(hours=1)
    await chat.after(chat.platform.join("eng", "eve", "Eve", history=False))

    responses = [
        await chat.mention("ana", "ops", "/forget Birch customer"),
        await chat.dm("ben", "/forget Birch customer"),
        await chat.mention("eve", "eng", "/forget Birch customer"),
    ]

    assert [response.outcome for response in responses] == ["not_found"] * 3


async def test_a_memory_that_is_only_alike_does_not_stand_in_the_way(chat):
    await chat.mention("ana", "eng", "remember: the customer behind Cedar is Orpen Freight")
    await chat.talk("ben", "eng", CUSTOMER)

    await chat.mention("ana", "eng", "forget the customer behind Birch")
    await chat.mention("ana", "eng", "yes")

    assert len(await chat.memories()) == 1
    assert "Halloway" not in str(await chat.mention("ana", "eng", QUESTION))


async def test_forget_that_after_a_quotation_offers_what_was_quoted(chat):
    await chat.talk("ben", "eng", CUSTOMER)
    await chat.mention("ana", "eng", QUESTION)

    assert "Halloway" in (await chat.mention("ana", "eng", "forget that")).text
    assert (await chat.mention("ana", "eng", "yes")).outcome == "forgotten"


async def test_what_was_just_said_goes_at_once_with_all_that_was_learned_from_it(chat):
    await chat.dm("ana", "remember: my bike is red")
    await chat.dm("ana", "I live in Thrushcombe. I am allergic to medlars. My bike has a puncture.")
    await chat.settle()
    assert len(await chat.memories()) > 2

    assert (await chat.dm("ana", "erase what I just said for good")).outcome == "erased"

    assert await chat.texts(None) == ["my bike is red"]
    assert chat.files_holding("Thrushcombe") == chat.files_holding("puncture") == []


async def test_a_question_that_was_just_asked_goes_and_the_memory_that_answered_it_stays(chat):
    await chat.dm("ana", "remember: my bike is red")
    await chat.dm("ana", "what colour is my bike?")

    assert (await chat.dm("ana", "forget what I just said")).outcome == "forgotten"

    assert await chat.texts() == ["my bike is red"]


@pytest.mark.parametrize(
    ("verb", "said"), [("forget", "from 2 earlier messages"), ("erase", "my copies of 2 messages")]
)
async def test_the_reply_counts_the_messages_taken_here(chat, verb, said):
    await chat.talk("ana", "ops", "I have a medlar allergy")
    await chat.talk("ana", "eng", "I have a medlar allergy")
    await chat.mention("ana", "eng", "remember: I am allergic to medlars")
    [memory] = await chat.memories()

    assert said in (await chat.mention("ana", "eng", f"/memory {verb} #{memory.id}")).text


@pytest.mark.parametrize(
    ("intent", "texts"),
    [
        (
            "forget",
            "forget what I just said|don't store that|please don't save what I just wrote|delete my last message",
        ),
        ("forget", "pretend I never said that|that was off the record|forget I said that"),
        ("forget", "忘掉我刚才说的|刚才那句不要存|把我刚才说的话忘了|别保存刚才那条|不要記錄我剛剛說的話"),
        ("forget", "今言ったことは忘れて|さっきのは保存しないで|さっきの発言を消して|今のは記録しないでください"),
        ("forget", "oublie ce que je viens de dire|n'enregistre pas ça|ne garde pas ça|efface mon dernier message"),
        ("erase", "erase my last message|彻底删除我刚才说的|さっき言ったことを完全に削除して"),
        ("erase", "supprime définitivement ce que je viens de dire"),
    ],
)
def test_the_previous_message_is_pointed_at_in_four_languages(intent, texts):
    commands = {text: grammar.understand(text) for text in texts.split("|")}

    assert [
        text for text, command in commands.items() if (command.intent, command.last_message) != (intent, True)
    ] == []
