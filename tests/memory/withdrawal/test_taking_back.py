"""Corners of erasing, restoring and relearning."""

import pytest

from memory.model import Scope, State

BOAT = "/memory remember kind:fact The dinghy is called Sorrelwing"


async def test_erasing_takes_the_forgotten_copies_of_a_memory_too(chat):
    await chat.dm("ana", BOAT)
    await chat.dm("ana", "/forget dinghy")
    await chat.dm("ana", BOAT)

    response = await chat.dm("ana", "/memory erase dinghy")

    assert response.outcome == "erased"
    assert chat.files_holding("Sorrelwing") == []


async def test_saving_a_copy_gives_no_right_to_erase_anothers_memory(chat):
    await chat.mention("ana", "eng", BOAT)
    await chat.mention("ben", "eng", "/forget dinghy")
    await chat.mention("ben", "eng", BOAT)

    await chat.mention("ben", "eng", "/memory erase dinghy")

    assert [memory.state for memory in await chat.memories(None)] == [State.FORGOTTEN]


async def test_erasing_wipes_a_refused_command_that_named_the_memory(chat):
    await chat.mention("ana", "eng", BOAT)
    refused = await chat.mention("ben", "eng", "/memory erase Sorrelwing")

    await chat.mention("ana", "eng", "/memory erase dinghy")

    assert refused.reason == "not_owner"
    assert chat.files_holding("Sorrelwing") == []


async def test_restoring_in_a_group_offers_nothing_personal(chat):
    await chat.mention("ana", "eng", "/memory remember scope:public My dinghy is called Sorrelwing")
    await chat.mention("ana", "eng", "/memory move dinghy scope:local")

    assert (await chat.mention("ana", "eng", "/memory restore dinghy")).outcome == "not_found"
    assert (await chat.mention("ana", "eng", "/memory restore dinghy scope:public")).shown[0].scope is Scope.PUBLIC


async def test_relearning_does_not_bring_back_what_was_outgrown(chat):
    await chat.dm("ana", "I live in Derby.")
    await chat.settle()
    chat.clock.advance(days=9)
    await chat.dm("ana", "I moved to Exeter.")
    await chat.settle()

    await chat.core.learning.start_over(chat.platform.platform)
    await chat.settle()

    assert await chat.texts() == ["I moved to Exeter."]


async def test_why_in_a_dm_shows_an_acquaintances_memory_only_while_they_share_a_group(chat):
    await chat.join("eng", "ana", "ben")
    await chat.dm("ana", "/memory remember scope:public My dinghy is called Sorrelwing")
    await chat.dm("ben", "What is <@ana>'s dinghy called?")

    assert "Sorrelwing" in (await chat.dm("ben", "/memory why")).text
    await chat.after(chat.platform.leave("eng", "ana"))
    assert "Sorrelwing" not in (await chat.dm("ben", "/memory why")).text


async def test_a_forgotten_statement_is_withheld_in_short_and_in_translation(chat):
    await chat.dm("ana", "/memory set learning off")
    await chat.talk("ana", "eng", "the staging server is Sorrelwing now")
    await chat.talk("ana", "eng", "Le serveur de préproduction, c'est Sorrelwing")
    await chat.talk("ana", "eng", "the staging server hums at night")
    await chat.mention("ana", "eng", "remember: the staging server is called Sorrelwing")

    await chat.mention("ana", "eng", "/forget staging server")

    response = await chat.mention("ben", "eng", "What about the staging server?")
    assert "Sorrelwing" not in str(response)
    assert "hums" in response.text


async def test_erasing_wipes_a_question_that_asked_for_the_memory_by_name(chat):
    await chat.dm("ana", BOAT)
    await chat.dm("ana", "What is Sorrelwing?")

    await chat.dm("ana", "/memory erase dinghy")

    assert chat.files_holding("Sorrelwing") == []


async def test_a_learned_memory_follows_an_edit_after_something_else_was_forgotten(chat):
    await chat.dm("ana", "I live in Derby.", id="home")
    await chat.dm("ana", BOAT)
    await chat.dm("ana", "/forget dinghy")

    await chat.after(chat.platform.edit("ana", "home", "I live in Exeter.", None, ""))
    await chat.settle()
    assert await chat.texts() == ["I live in Exeter."]

    await chat.dm("ana", "/forget Exeter")
    await chat.core.learning.start_over(chat.platform.platform)
    await chat.settle()
    assert await chat.texts() == []


async def test_restoring_what_was_unpublished_says_how_to_publish_it(chat):
    await chat.dm("ana", "/memory remember scope:public My dinghy is called Sorrelwing")
    await chat.dm("ana", "/memory move dinghy scope:private")

    response = await chat.dm("ana", "/memory restore dinghy")

    assert response.shown[0].scope is Scope.PRIVATE
    assert "scope:public" in response.text


@pytest.mark.parametrize(
    "command", ["forget #{}", "erase #{}", "move #{} scope:private", "correct #{} => j'habite à Hull"]
)
async def test_a_public_memorys_twin_that_was_overheard_in_a_group_goes_too(chat, command):
    await chat.talk("ana", "eng", "I live in Derby")
    await chat.settle()
    [asked] = (await chat.mention("ana", "eng", "/memory remember scope:public j'habite à Derby")).shown
    assert {memory.scope for memory in await chat.memories()} == {"local", "public"}

    await chat.mention("ana", "eng", f"/memory {command.format(asked.id)}")

    assert {memory.id for memory in await chat.memories()} <= {asked.id}
