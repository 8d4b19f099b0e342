"""Forgetting, erasing and leaving reach a model's replies, sent or still being written."""

from tests.bot.conversation.helpers import ended, pass_time, prompt_of, sent, until, while_the_model_writes
from tests.bot.conversation.provider import open_talk

PADDING = "There is a good deal to be said on this subject, and most of it has been said before by others. " * 3


async def test_erasing_reaches_a_reply_in_other_words_and_spares_later_ones(talk):
    memory = (await talk.mention("ana", "eng", "remember: the launch codename is Bramblewick", "setup")).shown[0]
    talk.model.will("A thorny candle, Ben.", "A thorny question, Ben, but pasta carbonara is a fine dinner.")
    await talk.mention("ben", "eng", "what is the launch codename?")
    await talk.mention("ben", "eng", "any idea for dinner?")
    await talk.mention("ana", "eng", f"/memory erase #{memory.id}", "setup")
    assert talk.files_holding("thorny candle") == []
    assert "carbonara" in prompt_of(await talk.mention("ben", "eng", "thanks"))


async def test_erasing_reaches_a_reply_that_repeats_the_index(talk):
    memory = (await talk.mention("ana", "eng", "remember: Bramblewick is the launch codename", "setup")).shown[0]
    talk.model.will("Hello! Ask me about Bramblewick.")
    assert (await talk.mention("ben", "eng", "hello")).used == ()
    await talk.mention("ana", "eng", f"/memory erase #{memory.id}", "setup")
    assert talk.files_holding("Bramblewick") == []


async def test_deleting_a_message_reaches_replies_that_repeat_it_at_any_remove(talk):
    await talk.talk("ana", "eng", "the spare key is under the Gnomewell pot", id="m1")
    for _ in range(10):  # Long after the message itself has left the window.
        talk.model.will("Gnomewell, as I said.")
        await talk.mention("ben", "eng", "hmm")
    await talk.after(talk.platform.delete("ana", "m1", "eng"))
    assert talk.files_holding("Gnomewell") == []


async def test_erasing_reaches_a_translation_of_a_reply(talk):
    memory = (await talk.dm("ana", "remember: I am allergic to strawberries", "setup")).shown[0]
    talk.model.will("You are allergic to strawberries.", "イチゴが食べられない体質です。")
    await talk.dm("ana", "what am I allergic to?")
    assert (await talk.dm("ana", "again, in Japanese")).used == ()
    await talk.dm("ana", f"/memory erase #{memory.id}", "setup")
    assert talk.files_holding("イチゴ") == []


async def test_deleting_a_message_reaches_a_reply_that_had_it_from_a_summary(talk):
    await talk.talk("ana", "eng", "The spare key is under the Gnomewell pot.", id="m1")
    await pass_time(talk, 64)
    talk.model.otherwise = lambda seen: "Gnomewell was discussed." if "Gnomewell" in seen.text else "Mm."
    await talk.settle()
    assert "Gnomewell" in prompt_of(await talk.mention("ben", "eng", "hello"))
    await talk.after(talk.platform.delete("ana", "m1", "eng"))
    assert talk.files_holding("Gnomewell") == []


async def test_replies_that_repeat_a_members_memory_leave_with_the_member(talk):
    await talk.mention("ana", "eng", "remember: I am allergic to kiwi", "setup")
    talk.model.will("Ana is allergic to kiwi.", "No kiwi, then.")
    await talk.mention("ben", "eng", "what is <@ana> allergic to?")
    await talk.mention("ben", "eng", "thanks")
    await talk.platform.leave("eng", "ana")
    assert "kiwi" not in prompt_of(await talk.mention("ben", "eng", "hello"))


async def test_a_reply_is_written_again_when_its_memory_is_forgotten_meanwhile(talk):
    memory = (await talk.dm("ana", "remember: my bicycle is a Moulton", "setup")).shown[0]
    async with while_the_model_writes(talk, talk.platform.say("ana", "which bicycle do I have?"), after="A Moulton."):
        await ended(talk, talk.platform.say("ana", f"/memory forget #{memory.id}", thread="setup"))
    assert "Moulton" not in talk.model.seen[-1].text
    assert sent(talk)[-1] == "Mm."


async def test_a_reply_is_written_again_when_the_memorys_owner_leaves_meanwhile(talk):
    await talk.mention("ana", "eng", "remember: I am allergic to kiwi", "setup")
    async with while_the_model_writes(
        talk, talk.platform.say("ben", "what is <@ana> allergic to?", "eng"), after="Kiwi."
    ):
        await talk.platform.leave("eng", "ana")
    assert "kiwi" not in talk.model.seen[-1].text
    assert sent(talk)[-1] == "Mm."


async def test_someone_who_leaves_meanwhile_gets_no_reply(talk):
    await talk.mention("ana", "eng", "remember: I am allergic to kiwi", "setup")
    talk.platform.sent.clear()
    async with while_the_model_writes(talk, talk.platform.say("ana", "what am I allergic to?", "eng"), after="Kiwi."):
        await talk.platform.leave("eng", "ana")
    assert sent(talk) == []


async def test_replies_are_hidden_with_talk_whose_author_cannot_be_confirmed(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, {"learns": False}) as talk:
        await talk.talk("ana", "eng", "I maintain the printer called Quillon.")
        talk.model.will("So the printer is called Quillon.", "キヨンというプリンターですね。")
        await talk.mention("ben", "eng", "hmm")
        await talk.mention("ben", "eng", "again, in Japanese")
        await talk.settle()
        assert await talk.texts() == ["I maintain the printer called Quillon."]

        for down in (True, False):
            await talk.platform.set_membership_down(down)
            talk.clock.advance(seconds=61)
            prompt = prompt_of(await talk.mention("ben", "eng", "hello"))
            assert ("Quillon" in prompt, "キヨン" in prompt) == (not down, not down)


async def test_an_outage_of_membership_does_not_silence_the_speaker(talk):
    await talk.platform.set_membership_down(True)
    assert (await talk.mention("ana", "eng", "hello")).text == "Mm."


async def test_a_streamed_reply_is_taken_back_when_its_memory_is(talk):
    memory = (await talk.dm("ana", "remember: my bicycle is a Moulton", "setup")).shown[0]
    talk.platform.sent.clear()
    asking = talk.platform.say("ana", "which bicycle do I have?")
    async with while_the_model_writes(talk, asking, PADDING, "It is a Moulton."):
        await until(lambda: talk.platform.sent)
        await ended(talk, talk.platform.say("ana", f"/memory forget #{memory.id}", thread="setup"))
    assert sent(talk)[0] == "Mm."


async def test_nothing_is_streamed_once_its_memory_is_withdrawn(talk):
    memory = (await talk.dm("ana", "remember: my bicycle is a Moulton", "setup")).shown[0]
    asking = talk.platform.say("ana", "which bicycle do I have?")
    async with while_the_model_writes(talk, asking, after="It is a Moulton. " + PADDING):
        await ended(talk, talk.platform.say("ana", f"/memory forget #{memory.id}", thread="setup"))
        talk.platform.sent.clear()
        talk.model.will(lambda _: f"{len(talk.platform.sent)} shown")
    assert sent(talk) == ["0 shown"]


async def test_why_shows_what_the_model_was_given(talk):
    await talk.dm("ana", "remember: my bicycle is a Moulton", "setup")
    await talk.dm("ana", "remember: my tortoise is called Basil", "setup")
    await talk.dm("ana", "which bicycle do I have?")
    assert [memory.text for memory in (await talk.dm("ana", "/memory why")).shown] == ["my bicycle is a Moulton"]
