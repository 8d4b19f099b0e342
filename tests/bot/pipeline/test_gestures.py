"""Saving a message by pointing at it, and what becomes of the memory when the message changes."""

import uuid

import pytest

from adapters.port import PointedAt, Said
from memory.model import Scope
from tests.support.chat import open_chat

KEYS = "The spare keys hang behind reception"


async def pin(chat, user, message, group="eng", *, reaction=True):
    place, person = chat.platform.chat(user, group), chat.platform.user(user)
    return await chat.after(
        chat.app.bot.deliver(PointedAt(place, person, uuid.uuid4().hex, message, reaction=reaction))
    )


async def edit(chat, text):
    await chat.after(chat.platform.edit("ben", "m1", text, "eng"))
    await chat.settle()


async def delete(chat, group="eng"):
    await chat.after(chat.platform.delete("ben", "m1", group))


@pytest.fixture
async def pinned(chat):
    await chat.talk("ben", "eng", KEYS, id="m1")
    [memory] = (await pin(chat, "ana", "m1")).shown
    return memory


@pytest.fixture
async def chat(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, learning={"except_groups": ["eng"]}) as chat:
        await chat.join("eng", "ana", "ben", "cho")
        yield chat


async def test_a_message_is_saved_once_whoever_points_at_it_again(chat):
    await chat.talk("ben", "eng", KEYS, "lunch", id="m1")

    first = await pin(chat, "ana", "m1")
    assert (first.outcome, first.quiet, chat.platform.sent[-1].to.chat.thread) == ("saved", False, "lunch")
    sent = len(chat.platform.sent)
    assert {(await pin(chat, user, "m1")).outcome for user in ("ana", "ben", "cho")} == {"unchanged"}
    assert len(chat.platform.sent) == sent
    again = await pin(chat, "ben", "m1", reaction=False)
    assert (again.quiet, "already" in again.text) == (True, True)
    assert await chat.texts() == [f"{KEYS} ― Ben"]

    await chat.press("ana", first.buttons[0], "eng", "lunch")
    assert await chat.texts() == []


@pytest.mark.any_store
async def test_the_first_reply_in_a_thread_means_what_the_thread_hangs_from(chat):
    await chat.talk("ben", "eng", KEYS, id="m1")

    assert (await chat.mention("ana", "eng", "remember this", "m1", reply_to="m1")).outcome == "saved"


@pytest.mark.any_store
async def test_a_reply_to_an_unknown_message_does_not_mean_the_one_above(chat):
    await chat.talk("ana", "eng", KEYS)

    assert (await chat.mention("ana", "eng", "remember this", reply_to="unknown")).outcome == "refused"


@pytest.mark.any_store
async def test_someone_who_only_looks_in_saves_nothing_and_does_not_become_a_member(chat):
    await chat.talk("ben", "eng", KEYS, id="m1")

    assert (await pin(chat, "zed", "m1")).outcome == "ignored"
    assert (await pin(chat, "zed", "m1", reaction=False)).reason == "not_member"
    assert (await chat.texts(), (await chat.view("zed", "eng")).grants) == ([], {})


@pytest.mark.any_store
async def test_where_only_admins_save_only_their_gesture_does(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits={"admins_only": True}, learning={"enabled": False}) as chat:
        await chat.join("eng", "ana", "ben")
        await chat.join("eng", "cho", admin=True)
        await chat.talk("ben", "eng", KEYS, id="m1")

        assert [(await pin(chat, user, "m1")).outcome for user in ("ana", "cho")] == ["refused", "saved"]
        await edit(chat, "Ben decides who gets the spare keys")
        assert await chat.texts() == []


@pytest.mark.parametrize("setting", ["history", "learning"])
@pytest.mark.any_store
async def test_the_words_of_someone_who_opted_out_are_theirs_alone_to_save(chat, setting):
    await chat.dm("ben", f"/memory set {setting} off")
    await chat.talk("ben", "eng", KEYS, id="m1")

    assert (await pin(chat, "ana", "m1")).reason == "not_owner"
    assert (await chat.mention("ana", "eng", "remember this", reply_to="m1", quote="behind reception")).reason
    assert (await pin(chat, "ben", "m1")).outcome == "saved"


@pytest.mark.any_store
async def test_secrets_forgotten_talk_and_hidden_history_are_refused_quietly(chat, pinned):
    await chat.mention("cho", "eng", f"/forget #{pinned.id}")
    await chat.talk("ben", "eng", "the admin password is hunter22", id="secret")
    await chat.talk("ben", "eng", "I left the van by the gate", id="hidden")
    chat.clock.advance(hours=1)
    await chat.platform.join("eng", "eve", "Eve", history=False)

    for user, id in ("ana", "m1"), ("ana", "secret"), ("eve", "hidden"):
        response = await pin(chat, user, id)
        assert (response.outcome, response.quiet) == ("refused", True)
    assert await chat.texts() == []


async def test_deleting_the_message_erases_its_copy(chat, pinned):
    await delete(chat)

    assert (await chat.texts(None), chat.files_holding("behind reception")) == ([], [])


async def test_erasing_everything_of_ones_own_takes_the_copies_that_others_made(chat, pinned):
    await chat.talk("ben", "eng", "The loading bay opens onto Mill Lane", id="m2")
    await pin(chat, "ben", "m2")
    await chat.dm("ben", "/memory erase all")
    await chat.dm("ben", "yes")

    assert (await chat.texts(None), chat.files_holding("reception")) == (["The loading bay opens onto Mill Lane"], [])


async def test_erasing_ones_last_message_takes_its_copy(chat, pinned):
    await chat.mention("ben", "eng", "erase what I just said for good")

    assert (await chat.texts(None), chat.files_holding("behind reception")) == ([], [])


async def test_a_learned_memory_that_was_pinned_goes_with_its_message_too(chat):
    await chat.join("ops", "ben")
    await chat.talk("ben", "ops", "I am vegetarian", id="m1")
    await chat.settle()
    assert await chat.texts()
    assert "already" in (await pin(chat, "ben", "m1", "ops")).text
    await delete(chat, "ops")

    assert await chat.texts(None) == []


async def test_a_copy_outlives_its_expired_message_and_still_follows_its_deletion(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits={"message_days": 1}, learning={"enabled": False}) as chat:
        await chat.join("eng", "ana", "ben")
        await chat.talk("ben", "eng", KEYS, id="m1")
        await pin(chat, "ana", "m1")
        chat.clock.advance(days=3)
        await chat.settle()
        assert await chat.texts() == [f"{KEYS} ― Ben"]

        await delete(chat)
        assert await chat.texts(None) == []


async def test_a_copy_follows_each_edit_and_keeps_none_of_the_old_words(chat, pinned):
    for text in ("The spare keys hang in the kitchen", "The spare keys hang in the kitchen, by the fridge"):
        await edit(chat, text)
        assert [(each.text, each.scope) for each in await chat.memories(None)] == [(f"{text} ― Ben", Scope.GROUP)]
    assert chat.files_holding("behind reception") == []


@pytest.mark.parametrize("text", ["the admin password is hunter22", "I have diabetes", "Greg is an idiot"])
@pytest.mark.any_store
async def test_an_edit_into_what_could_not_be_saved_only_erases_the_copy(chat, pinned, text):
    await edit(chat, text)

    assert await chat.texts(None) == []


@pytest.mark.any_store
async def test_an_edit_by_someone_who_has_opted_out_since_is_not_saved(chat, pinned):
    await chat.dm("ben", "/memory set learning off")
    await edit(chat, "The spare keys hang in the kitchen")

    assert await chat.texts(None) == []


@pytest.mark.any_store
async def test_an_edit_does_not_bring_back_a_forgotten_copy(chat, pinned):
    await chat.mention("cho", "eng", f"/forget #{pinned.id}")
    await edit(chat, "The spare keys hang in the kitchen")

    assert await chat.texts() == []


@pytest.mark.any_store
async def test_an_excerpt_stays_while_the_message_holds_it(chat):
    await chat.talk("ben", "eng", f"{KEYS}. See you all on Monday", id="m1")
    await chat.mention("ana", "eng", "remember this", reply_to="m1", quote=KEYS)

    await edit(chat, f"{KEYS}. See you all on Tuesday")
    assert await chat.texts() == [f"{KEYS} ― Ben"]
    await edit(chat, "See you all on Tuesday")
    assert await chat.texts() == []


@pytest.mark.parametrize("command", ["/memory correct #{} => The spare keys are with the porter", f"/remember {KEYS}"])
@pytest.mark.any_store
async def test_a_copy_that_someone_has_corrected_or_typed_stands_by_itself(chat, pinned, command):
    await chat.mention("cho", "eng", command.format(pinned.id))
    await delete(chat)

    assert len(await chat.texts()) == 1


class TestACopyThatReplacesAColleaguesMemory:
    TYPED, SAID = "The standup is at 9:15", "The standup is at 10:45"

    @pytest.fixture(autouse=True)
    async def confirmation(self, chat):
        await chat.mention("cho", "eng", f"/remember {self.TYPED}")
        await chat.talk("ben", "eng", self.SAID, id="m1")
        confirmation = await pin(chat, "ana", "m1")
        assert await chat.texts() == [f"{self.SAID} ― Ben"]
        return confirmation

    @pytest.mark.parametrize("how", ["deleted", "undone, then deleted", "erased with all of Ben's"])
    async def test_it_gives_that_back_when_it_goes(self, chat, confirmation, how):
        if "undone" in how:
            await chat.press("ana", confirmation.buttons[0], "eng")
        if "deleted" in how:
            await delete(chat)
        else:
            await chat.dm("ben", "/memory erase all")
            await chat.dm("ben", "yes")
        await chat.settle()

        assert (await chat.texts(None), chat.files_holding("10:45")) == ([self.TYPED], [])
        assert "9:15” — Cho" in (await chat.mention("ana", "eng", "when is the standup?")).text

    @pytest.mark.any_store
    @pytest.mark.parametrize(("text", "kept"), [("The standup is at 11:30", []), (KEYS, [TYPED])])
    async def test_after_an_edit_it_replaces_that_only_if_it_still_disagrees(self, chat, text, kept):
        await edit(chat, text)

        assert await chat.texts() == [*kept, f"{text} ― Ben"]

    @pytest.mark.any_store
    @pytest.mark.parametrize("order", [("m1", "m2"), ("m2", "m1")])
    async def test_an_earlier_copy_does_not_outlive_its_own_message(self, chat, order):
        await chat.talk("ben", "eng", "The standup is at 11:30", id="m2")
        await pin(chat, "ana", "m2")
        for id in order:
            await chat.after(chat.platform.delete("ben", id, "eng"))

        assert (await chat.texts(None), chat.files_holding("10:45")) == ([self.TYPED], [])


@pytest.mark.parametrize(
    ("edited", "left"), [(None, "The standup is at 9:15"), ("The standup is at 11:30", "The standup is at 11:30 ― Ben")]
)
async def test_a_copy_that_was_moved_onto_a_colleagues_memory_gives_that_back(chat, edited, left):
    await chat.mention("cho", "eng", "/remember scope:workspace The standup is at 9:15")
    await chat.talk("ben", "eng", "The standup is at 10:45", id="m1")
    [copy] = (await pin(chat, "ana", "m1")).shown
    await chat.mention("ana", "eng", f"/memory move #{copy.id} scope:workspace")
    assert await chat.texts() == [copy.text]

    await (edit(chat, edited) if edited else delete(chat))

    assert [(each.text, each.scope) for each in await chat.memories(None)] == [(left, Scope.WORKSPACE)]
    assert chat.files_holding("10:45") == []


@pytest.mark.any_store
async def test_a_pinned_fact_that_a_colleague_said_too_outlives_one_message(chat):
    decision = "We decided to hold the offsite in Porto"
    await chat.join("ops", "ben", "cho")
    for user, id in ("cho", "m0"), ("ben", "m1"):
        await chat.talk(user, "ops", decision, id=id)
        await chat.settle()
    await pin(chat, "ben", "m1", "ops")
    await delete(chat, "ops")

    assert await chat.texts() == [decision]


@pytest.mark.any_store
async def test_what_was_typed_first_is_no_copy(chat):
    await chat.mention("cho", "eng", f"/remember {KEYS}")
    await chat.talk("ben", "eng", KEYS, id="m1")
    await pin(chat, "ben", "m1")
    await delete(chat)

    assert await chat.texts() == [KEYS]


@pytest.mark.any_store
async def test_each_of_several_forwards_has_a_save_button_of_its_own(chat):
    offers = [await chat.dm("ana", "", quote=text) for text in (KEYS, "The bins go out on Sunday nights")]
    assert ([button.label for button in offers[0].buttons], await chat.texts()) == (["Save"], [])

    assert (await chat.press("ben", offers[0].buttons[0])).outcome == "not_found"
    assert [(await chat.press("ana", offers[0].buttons[0])).outcome for _ in range(2)] == ["saved", "unchanged"]
    assert [(memory.text, memory.scope) for memory in await chat.memories()] == [(KEYS, Scope.PRIVATE)]


@pytest.mark.parametrize("answer", ["yes", "remember this", "记住这个"])
@pytest.mark.any_store
async def test_a_forward_can_be_saved_in_words(chat, answer):
    await chat.dm("ana", "", quote=KEYS)
    await chat.dm("ana", answer)

    assert await chat.texts() == [KEYS]


@pytest.mark.any_store
async def test_a_forwarded_secret_is_not_offered(chat):
    response = await chat.dm("ana", "", quote="the admin password is hunter22")

    assert (response.reason, response.buttons) == ("secret", ())


@pytest.mark.parametrize(
    ("caption", "outcome"), [("", "refused"), ("remember this", "refused"), ("/remember I ski", "saved")]
)
@pytest.mark.any_store
async def test_a_picture_is_not_mistaken_for_the_message_above(chat, caption, outcome):
    await chat.dm("ana", KEYS)
    said = Said(chat.platform.chat("ana"), chat.platform.user("ana"), "photo", caption, media=True)

    response = await chat.after(chat.app.bot.deliver(said))

    assert (response.outcome, "only text" in response.text) == (outcome, outcome == "refused")
