"""The private offer of a brief to someone who joins."""

import pytest


@pytest.fixture
async def team(chat):
    for group in ("eng", "ops"):
        await chat.mention("ana", group, "remember: never deploy on Fridays")
    assert await offers(chat) == []  # They were all there before the bot knew anything.
    chat.clock.advance(hours=1)
    return chat


async def offers(chat):
    chat.platform.sent.clear()
    chat.clock.advance(minutes=2)
    await chat.settle()
    return [sent for sent in chat.platform.sent if "/memory brief" in sent.reply.text]


async def test_it_comes_once_privately_and_holds_no_memory(team):
    await team.join("eng", "yan")
    [offer] = await offers(team)
    assert (offer.to.user, offer.to.chat.is_group) == ("yan", False)
    assert "Friday" not in offer.reply.text

    await team.platform.leave("eng", "yan")
    team.clock.advance(days=9)
    await team.join("eng", "yan")
    assert await offers(team) == []


async def test_it_is_in_the_language_of_the_group(team):
    await team.join("dev", "ana")
    await team.mention("ana", "dev", "记住：周五不准上线")
    team.clock.advance(hours=1)
    await team.join("dev", "yan")
    [offer] = await offers(team)
    assert "欢迎加入" in offer.reply.text


async def test_joining_several_groups_at_once_brings_one_offer(team):
    await team.join("eng", "yan")
    await team.join("ops", "yan")
    assert len(await offers(team)) == 1


async def test_a_crowd_gets_none(team):
    await team.join("eng", *(f"guest{number}" for number in range(8)))
    assert await offers(team) == []


async def test_a_member_who_is_reported_again_gets_none(team):
    await team.join("eng", "ben")
    assert await offers(team) == []


async def test_nor_does_one_who_comes_with_the_bot_or_has_left_again(team):
    await team.platform.leave("ops", "bot")
    await team.join("ops", "bot", "zoe")
    await team.join("eng", "yan")
    await team.platform.leave("eng", "yan")
    assert await offers(team) == []
