"""A withdrawal takes the talk that states the fact, in every thread, and nothing else."""

import random

import pytest
from sqlalchemy import select

from memory.model import Role
from memory.store import audit
from memory.store.schema import messages
from tests.bot.formats.exports import exported

CODENAME = "remember: the relaunch's codename is Vantorix"


async def usable_talk(chat):
    chosen = select(messages.c.text, messages.c.quote).where(messages.c.role == Role.TALK, ~messages.c.withheld)
    return [text + quote for text, quote in await chat.core.db.reader.all(chosen.order_by(messages.c.key))]


async def withdraw(chat, verb, user="ana", group="eng", rest=""):
    [memory] = await chat.memories()
    return await chat.mention(user, group, f"/memory {verb} #{memory.id} {rest}")


@pytest.fixture(autouse=True)
async def no_learning(chat):
    for user in ("ana", "ben"):
        await chat.dm(user, "/memory set learning off")


@pytest.mark.parametrize("verb", ["forget", "erase"])
async def test_restatements_go_from_every_thread_and_the_rest_stays(chat, verb):
    await chat.talk("ben", "eng", "we're calling the relaunch Vantorix", "t1")
    await chat.talk("ben", "eng", "The relaunch's codename is Vantorix. Lunch is in the boathouse today.", "t2")
    await chat.talk("ben", "eng", "the relaunch starts after Easter", "t2")
    await chat.talk("ana", "eng", "what's the codename of the relaunch?", "t3")
    await chat.talk("ben", "eng", "Vantorix", "t3")
    await chat.mention("ana", "eng", CODENAME)
    await chat.settle()

    await withdraw(chat, verb)

    assert await usable_talk(chat) == [
        "Lunch is in the boathouse today. [⋯]",
        "the relaunch starts after Easter",
        "what's the codename of the relaunch?",
    ]
    await chat.settle()
    assert "boathouse" in (await chat.mention("cho", "eng", "Where is lunch today?", "t2")).text
    assert bool(chat.files_holding("Vantorix")) == (verb == "forget")
    assert await audit.problems(chat.core.db) == []


async def test_what_was_cut_does_not_return_with_an_edit_and_the_rest_outlives_the_memory(chat):
    await chat.talk("ben", "eng", "The relaunch's codename is Vantorix. Lunch is in the boathuose.", id="m1")
    await chat.mention("ana", "eng", CODENAME)
    await withdraw(chat, "forget")

    fixed = "The relaunch's codename is Vantorix. Lunch is in the boathouse."
    await chat.after(chat.platform.edit("ben", "m1", fixed, "eng"))
    chat.clock.advance(days=31)
    await chat.settle()

    assert await usable_talk(chat) == ["Lunch is in the boathouse. [⋯]"]
    assert chat.files_holding("Vantorix") == []


async def test_a_personal_fact_goes_from_quotations_but_anothers_own_stays(chat):
    await chat.mention("ana", "eng", "remember that I am allergic to medlars")
    await chat.talk("ben", "eng", "> I am allergic to medlars\nnoted for the team lunch")
    await chat.talk("ben", "eng", "Ana is allergic to medlars")
    await chat.talk("ben", "eng", "I am allergic to medlars myself")
    await chat.talk("ana", "ops", "I have a medlar allergy")

    await withdraw(chat, "erase")

    assert await usable_talk(chat) == ["noted for the team lunch [⋯]", "I am allergic to medlars myself"]


async def test_a_translation_that_no_list_knows_is_found_by_its_vector(chat):
    await chat.dm("ana", "je suis enceinte")
    await chat.dm("ana", "ma sœur est enceinte")
    await chat.dm("ana", "/memory remember I am pregnant")
    await chat.settle()
    [memory] = await chat.memories()

    await chat.dm("ana", f"/forget #{memory.id}")

    assert await usable_talk(chat) == ["ma sœur est enceinte"]


async def test_a_correction_leaves_the_talk_about_the_facts_that_it_keeps(chat):
    await chat.talk("ben", "eng", "Lina owns design")
    await chat.talk("ben", "eng", "the backend is owned by Raj")
    await chat.mention("ana", "eng", "remember: Lina owns design, Raj owns backend")

    await withdraw(chat, "correct", rest="=> Lina owns design, Tom owns backend")

    assert await usable_talk(chat) == ["Lina owns design"]


async def test_a_quotation_is_set_aside_while_its_author_is_out_of_the_group(chat):
    await chat.mention("ana", "eng", "remember that I am allergic to medlars")
    await chat.talk("ben", "eng", quotation := "> I am allergic to medlars\nnoted")

    await chat.after(chat.platform.leave("eng", "ana"))
    assert await usable_talk(chat) == []

    await chat.join("eng", "ana")
    assert await usable_talk(chat) == [quotation]


@pytest.mark.parametrize("verb", ["forget", "erase"])
async def test_a_learned_twin_in_another_language_goes_too(chat, verb):
    await chat.dm("cho", "/memory remember I am allergic to peanuts")
    [asked] = await chat.memories()
    chat.core.embedder.switch_off(True)
    await chat.dm("cho", "我对花生过敏")
    await chat.settle()
    assert len(await chat.memories()) == 2

    await chat.dm("cho", f"/memory {verb} #{asked.id}")

    assert await chat.memories() == []
    assert await usable_talk(chat) == []


async def test_a_deleted_messages_words_leave_a_memorys_history(chat, tmp_path):
    await chat.dm("cho", "I live in Thrushcombe", id="m1")
    await chat.settle()
    await chat.dm("cho", "/memory list")
    chat.clock.advance(days=1)
    await chat.dm("cho", "I live in Lille now")
    await chat.settle()

    await chat.after(chat.platform.delete("cho", "m1", None))

    assert await chat.texts() == ["I live in Lille now"]
    assert chat.files_holding("Thrushcombe") == []
    assert "Lille" in (await exported(chat, tmp_path, "json")).read_text()
    assert await audit.problems(chat.core.db) == []


SUBJECTS = {
    "the {} is {}": (["staging server", "backup host", "printer's name"], ["Orvane", "Teslik", "Umbrel"]),
    "le {} est {}": (["code du portail", "numéro de commande", "budget annuel"], ["4821", "7390", "5566"]),
    "{}是{}": (["站会时间", "发布时间", "午饭时间"], ["9点45分", "11点", "14点30分"]),
    "{}は{}です": (["請求書の担当", "採用の担当", "デザインの担当"], ["田中さん", "佐藤さん", "鈴木さん"]),
}


@pytest.mark.parametrize("seed", range(4))
async def test_an_erase_removes_no_message_that_does_not_state_the_fact(chat, seed):
    chance = random.Random(seed)
    form, (subjects, values) = list(SUBJECTS.items())[seed % len(SUBJECTS)]
    erased, *others = chance.sample([form.format(s, v) for s in subjects for v in values], 9)
    expected = []
    for _ in range(12):
        lines = chance.sample([erased, erased, *others], chance.randint(1, 3))
        await chat.talk(chance.choice(["ana", "ben"]), "eng", "\n".join(lines), chance.choice(["", "t1", "t2"]))
        expected += [line for line in lines if line != erased]
    await chat.mention("ana", "eng", f"/memory remember scope:group kind:fact {erased}")
    await chat.settle()

    await withdraw(chat, "erase")

    left = [line.removesuffix(" [⋯]") for text in await usable_talk(chat) for line in text.splitlines()]
    assert left == expected
