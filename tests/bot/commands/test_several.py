import pytest

from memory.model import Scope

FACTS = ["Tamarind is deployed from Oslo", "the invoices of Tamarind go to finance", "Cho drew the logo of Tamarind"]


@pytest.fixture
async def say(chat):
    async def say(text):
        return await chat.mention("ana", "eng", text)

    for fact in FACTS:
        if (await say(f"/memory remember scope:group {fact}")).question:
            await say("keep both")
    return say


@pytest.mark.parametrize(("answer", "left"), [("1 and 3", [1]), ("第2到3条", [0]), ("tous", []), ("2以外", [1])])
async def test_several_candidates_are_picked_at_once(chat, say, answer, left):
    offered = (await say("/memory forget Tamarind")).shown

    response = await say(answer)

    assert (response.intent, response.outcome) == ("choose", "forgotten")
    assert await chat.texts() == [offered[row].text for row in left]
    assert all(memory.text in response.text for row, memory in enumerate(offered) if row not in left)


@pytest.mark.parametrize("answer", ["both", "1 and 4", "keep both"])
async def test_an_answer_that_does_not_fit_the_candidates_changes_nothing(chat, say, answer):
    await say("/memory forget Tamarind")
    await say(answer)

    assert len(await chat.memories()) == 3


async def test_one_undo_takes_back_all_of_them(chat, say):
    await say("/memory list")
    forgotten = await say("forget 1-2")
    assert len(await chat.memories()) == 1

    await chat.press("ana", forgotten.buttons[0], "eng")

    assert len(await chat.memories()) == 3


async def test_several_are_shown_before_they_are_erased(chat, say):
    await say("/memory list")

    asked = await say("/memory erase 1 and 3")
    assert (asked.outcome, len(asked.shown), len(await chat.memories())) == ("ambiguous", 2, 3)

    assert (await say("yes")).outcome == "erased"
    assert await chat.texts(None) == [FACTS[1]]
    assert chat.files_holding("Oslo") == chat.files_holding("logo") == []


async def test_an_older_list_is_shown_again_first(chat, say):
    await say("/memory list")
    await say("is it raining in Lima?")

    assert (await say("forget all of them")).outcome == "ambiguous"
    assert len(await chat.memories()) == 3


async def test_a_correction_takes_one_memory(chat, say):
    await say("/memory correct Tamarind => Tamarind is retired")

    assert (await say("all of them")).outcome == "ambiguous"
    assert await chat.texts() == FACTS
    assert (await say("1")).outcome == "updated"


async def test_a_refusal_of_one_names_it_and_does_not_stop_the_rest(chat, say):
    theirs = (await chat.mention("ben", "eng", "remember: the wiki runs on Outline")).touched
    await say("/memory list scope:group")

    response = await say("/memory move 1 and 2 scope:public")

    assert f"#{theirs.id}: That is not yours" in response.text
    assert [memory.text for memory in await chat.memories() if memory.scope is Scope.PUBLIC] == [FACTS[2]]
