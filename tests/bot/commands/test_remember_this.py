import pytest

from bot.commands.remember_this import points
from bot.language import grammar
from bot.language.intents import Intent
from memory.model import Kind, Scope

KEYS = "The spare keys hang behind reception"


@pytest.mark.parametrize(
    "text",
    [
        *("remember this message", "remember the above", "save what <@ben> wrote", "remember: this"),
        *("remember Ben's last message", "retiens ce message", "retiens ce qu'Inès a écrit plus haut"),
        *("retiens ce que Zoé vient de dire", "记住上面那条", "把老何说的记下来", "記住小林剛才發的那段話"),
        *("今のを覚えておいて", "森さんが言ったことを覚えておいて", "上のメッセージを覚えて"),
    ],
)
def test_words_that_only_point_are_no_statement(text):
    command = grammar.understand(text)
    assert (command.intent, points(command)) == (Intent.REMEMBER, True)


@pytest.mark.parametrize(
    "text",
    [
        *("remember that the message limit is 40", "retiens que ce message part le lundi", "记住周报是老何写的"),
        *("记住老何说的周五发版", "記住：這個月不發版", "議事録は森さんが書いたと覚えておいて"),
    ],
)
def test_a_statement_about_a_message_is_one(text):
    command = grammar.understand(text)
    assert (command.intent, points(command)) == (Intent.REMEMBER, False)


@pytest.mark.parametrize(
    ("text", "saved"),
    [
        ("remember how to bleed the boiler:\n1. shut it off\n2. open the valve", "how to bleed the boiler:\n1. shut"),
        ("retiens comment purger la chaudière :\n1. couper\n2. ouvrir", "comment purger la chaudière :\n1. couper"),
        ("记住怎么给锅炉放气：\n1. 关机\n2. 开阀", "怎么给锅炉放气：\n1. 关机"),
        ("空気抜きの手順を覚えて：\n1. 止める\n2. 弁を開く", "空気抜きの手順：\n1. 止める"),
    ],
)
def test_a_procedure_is_saved_with_its_title(text, saved):
    assert grammar.understand(text).text.startswith(saved)


async def test_the_message_replied_to_is_saved_at_once_as_its_speakers_words(chat):
    await chat.talk("ben", "eng", "I own the billing service", "earlier", id="m1")
    await chat.talk("cho", "eng", KEYS)

    [memory] = (await chat.mention("ana", "eng", "remember this publicly", reply_to="m1")).shown

    assert (memory.text, memory.scope, memory.kind) == ("I own the billing service ― Ben", Scope.GROUP, Kind.FACT)
    [namings] = await chat.core.members.named_in(await chat.view("cho", "eng"), [memory])
    assert {naming.person.name for naming in namings} == {"Ben"}


async def test_the_message_above_is_shown_for_a_yes_and_is_the_memorys_source(chat):
    await chat.talk("ben", "eng", KEYS, id="m1")
    await chat.talk("cho", "eng", "thanks!")

    asked = await chat.mention("ana", "eng", "remember this")
    assert (asked.outcome, await chat.texts()) == ("ambiguous", [])
    assert f"“{KEYS}” — Ben" in asked.text

    assert (await chat.press("ana", asked.buttons[0], "eng")).shown[0].text == f"{KEYS} ― Ben"
    await chat.mention("ana", "eng", "erase that for good")
    assert chat.files_holding("behind reception") == []


async def test_a_question_is_passed_over_and_a_condition_is_not(chat):
    await chat.talk("ben", "eng", "when the lift sticks, call the porter")
    await chat.talk("cho", "eng", "ok, who has his number?")

    assert "lift sticks" in (await chat.mention("ana", "eng", "remember this")).text


async def test_a_name_picks_whose_message_it_is(chat):
    await chat.talk("ben", "eng", KEYS)
    await chat.talk("cho", "eng", "The loading bay opens onto Mill Lane")

    assert KEYS in (await chat.mention("ana", "eng", "retiens ce que Ben vient de dire")).text
    assert (await chat.mention("ben", "eng", "remember what Ana said")).reason == "empty"


@pytest.mark.parametrize(
    "text",
    ["hang on to Ben's answer", "remember the thing Ben mentioned", "retiens bien l'explication de Ben", "keep this"],
)
async def test_the_reader_knows_other_ways_to_point(chat, text):
    await chat.talk("ben", "eng", KEYS)

    assert KEYS in (await chat.mention("ana", "eng", text)).text
    await chat.mention("ana", "eng", "yes")
    assert await chat.texts() == [f"{KEYS} ― Ben"]


async def test_ones_own_words_are_not_taken_unasked_for_a_strangers(chat):
    await chat.talk("ana", "eng", KEYS)

    assert (await chat.mention("ana", "eng", "remember what Zed said")).outcome == "ambiguous"


async def test_in_a_thread_whose_messages_all_answer_its_first_the_one_above_is_meant(chat):
    await chat.talk("ben", "eng", "The office move starts in May", id="t1")
    await chat.talk("cho", "eng", KEYS, "t1", reply_to="t1")

    assert KEYS in (await chat.mention("ana", "eng", "remember this", "t1", reply_to="t1")).text


async def test_a_message_that_was_edited_after_it_was_shown_is_not_saved(chat):
    await chat.talk("ben", "eng", KEYS, id="m1")
    await chat.mention("ana", "eng", "remember this")
    await chat.after(chat.platform.edit("ben", "m1", "Ana owes everyone lunch", "eng"))

    assert (await chat.mention("ana", "eng", "yes")).outcome == "not_found"
    assert await chat.texts() == []


async def test_what_the_asker_may_not_be_told_cannot_be_pointed_at(chat):
    await chat.talk("dev", "ops", "The vault is behind the mirror", id="elsewhere")
    await chat.talk("ben", "eng", "The merger closes in June", id="withheld")
    await chat.mention("ben", "eng", "forget what I just said")
    await chat.talk("ben", "eng", KEYS, id="hidden")
    chat.clock.advance(hours=1)
    await chat.platform.join("eng", "eve", "Eve", history=False)

    for user, id in ("ana", "elsewhere"), ("ana", "withheld"), ("eve", "hidden"):
        assert (await chat.mention(user, "eng", "remember this", id, reply_to=id)).reason == "empty"
    assert (await chat.mention("eve", "eng", "remember this")).reason == "empty"


@pytest.mark.parametrize(
    ("said", "reason"),
    [("the admin password is hunter22", "secret"), ("I have diabetes", "personal"), ("Greg is an idiot", "opinion")],
)
async def test_what_may_not_be_typed_may_not_be_pointed_at(chat, said, reason):
    await chat.talk("ben", "eng", said, id="m1")

    assert (await chat.mention("ana", "eng", "remember this", reply_to="m1")).reason == reason
    assert await chat.texts() == []


async def test_its_days_count_from_when_it_was_said_and_a_doubt_keeps_the_name(chat):
    await chat.talk("ben", "eng", "I am away tomorrow", id="m1")
    await chat.talk("ben", "eng", "The lift is probably from 1962", id="m2")
    chat.clock.advance(days=1)

    assert (await chat.mention("ana", "eng", "remember this", reply_to="m1")).shown[0].period.start.day == 2
    assert (await chat.mention("ana", "eng", "remember this", reply_to="m2")).reason == "guess"
    assert (await chat.mention("ana", "eng", "save it anyway")).shown[0].text.endswith("1962 ― Ben")
