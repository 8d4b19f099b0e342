import pytest

from memory import access
from memory.model import Draft, Place, Scope, Shelf
from memory.outcomes import NotFound, Refused

DUTY = "/memory remember scope:local kind:duty I look after the changelog"
ASK = "What do I look after, the changelog?"


async def test_an_empty_view_reads_and_changes_nothing(chat):
    memory = (await chat.mention("ana", "eng", "remember: the wiki runs on Outline")).shown[0]
    core, view = chat.core, await chat.view("dev", "eng")
    view = await core.gate.with_everyone(view)
    query, topic = await core.query("wiki"), await core.history.topic_at(Place(view.asker, view.group))

    assert (await core.reading.recall(view, query, members=True)).used == ()
    assert (
        await core.reading.listing(view) == await core.reading.find(view, query) == await core.index.entries(view) == []
    )
    assert await core.history.window(view, topic) == await core.history.search(view, topic, query, limit=5) == []
    with pytest.raises(NotFound):
        await core.lifecycle.forget(view, memory.id)
    with pytest.raises(Refused):
        await core.writing.remember(view, memory.shelf, Draft("the wiki is down"))


async def test_nobody_writes_to_another_persons_shelf(chat):
    ana, ben = await chat.view("ana", "eng"), await chat.view("ben", "eng")
    widened = access.with_members(ana, frozenset({ben.asker.key}))

    for scope in (Scope.PUBLIC, Scope.PRIVATE):
        with pytest.raises(Refused, match="not_owner"):
            await chat.core.writing.remember(widened, Shelf(scope, ben.asker.key), Draft("I like anchovies"))


async def test_a_confirmation_is_trusted_for_a_minute_at_most(chat):
    await chat.mention("ana", "eng", DUTY)
    chat.platform.groups["eng"].members.remove("ana")  # With no event, as during an outage.

    chat.clock.advance(seconds=60)
    assert (await chat.dm("ana", ASK)).used
    chat.clock.advance(seconds=1)
    assert not (await chat.dm("ana", ASK)).used


async def test_a_confirmation_from_the_future_is_not_trusted(chat):
    await chat.mention("ana", "eng", DUTY)
    chat.platform.groups["eng"].members.remove("ana")

    chat.clock.advance(days=-1)

    assert not (await chat.dm("ana", ASK)).used


async def test_a_message_that_is_still_in_the_inbox_does_not_outlast_its_senders_leave(chat):
    await chat.mention("ana", "eng", DUTY)
    for text in ("one", "two", "three"):
        await chat.platform.say("ana", text, "eng", addressed=False)
    await chat.after(chat.platform.leave("eng", "ana"))

    assert not (await chat.dm("ana", ASK)).used


async def test_a_style_for_one_group_does_not_restyle_the_dm(chat):
    await chat.mention("ana", "eng", "/memory remember scope:local kind:style Answer in haiku")

    assert (await chat.mention("ana", "eng", "hello")).used
    assert not (await chat.dm("ana", "hello")).used
    assert "only in eng" in (await chat.dm("ana", "Do you answer in haiku?")).text


async def test_only_the_first_three_members_mentioned_count(chat):
    await chat.join("eng", "eve", "fay")
    for user in ("ben", "cho", "dev", "eve", "fay"):
        await chat.dm(user, f"/memory remember scope:public kind:profile My scooter is painted {user}-blue")

    response = await chat.mention(
        "ana", "eng", "How is the scooter of <@ana> <@dev> <@ben> <@ben> <@cho> <@eve> <@fay> painted?"
    )

    assert sorted(memory.text.split()[-1] for memory in response.used) == ["ben-blue", "cho-blue", "eve-blue"]
