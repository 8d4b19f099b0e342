"""A withdrawal stops that fact from being learned again, and no other."""

from bot.config import DEFAULT_PERSONA
from memory.model import Place, Role


async def backlog(chat, *texts, at=None):
    """Store messages that wait to be learned from, as they do after a restart or an import."""
    place = Place((await chat.view("ana")).asker, None, "", DEFAULT_PERSONA, "ana")
    for text in texts:
        await chat.core.recording.record(place, Role.TALK, text, at or chat.clock.now)


async def forget_all(chat):
    for memory in await chat.memories():
        await chat.core.lifecycle.forget(await chat.view("ana"), memory.id)


async def test_unrelated_statements_in_the_backlog_are_still_learned(chat):
    await chat.dm("ana", "remember: I am allergic to peanuts")
    await backlog(chat, "I live in Derby.", "I have a peanut allergy.", "我对花生过敏")

    await forget_all(chat)
    await chat.settle()

    assert await chat.texts() == ["I live in Derby."]


async def test_an_older_message_that_arrives_late_stays_barred_through_the_next_withdrawal(chat):
    sent = chat.clock.now
    chat.clock.advance(hours=1)
    await chat.dm("ana", "remember: I live in Derby")
    await forget_all(chat)
    await chat.dm("ana", "remember: my bike is red")
    await backlog(chat, "I live in Derby.", at=sent)

    await forget_all(chat)
    await chat.settle()

    assert await chat.texts() == []


async def test_fixing_a_typo_keeps_what_was_learned_after_something_else_was_forgotten(chat):
    await chat.dm("ana", "Good morning! I live in Exter.", id="m1")
    await chat.dm("ana", "remember: my bike is red")
    await chat.dm("ana", "/forget bike")

    await chat.after(chat.platform.edit("ana", "m1", "Good morning! I live in Exeter.", None, ""))
    await chat.settle()

    assert await chat.texts() == ["I live in Exeter."]
