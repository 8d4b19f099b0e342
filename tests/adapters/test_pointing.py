"""The contract for pointing at a message, through each real SDK."""

import pytest

from adapters.port import PointedAt, Said
from tests.simulators.base import BOT

KEYS = "The spare keys hang behind reception"


async def test_a_reaction_names_its_message_and_who_reacted(rig):
    message = await rig.sim.said_earlier(0, rig.bob, KEYS, rig.team)
    for user in (rig.ana, rig.cleo):
        await rig.sim.react(user, message)

    first, second = [await rig.host.next(PointedAt) for _ in range(2)]
    assert (first.chat.id, first.chat.is_group, first.message, first.reaction) == (rig.team, True, message, True)
    assert ({first.user.id, second.user.id}, len({first.id, second.id, message})) == ({rig.ana, rig.cleo}, 3)


@pytest.mark.parametrize("platform", ["slack", "discord"])
async def test_a_pick_from_the_menu_names_its_message_and_thread_and_that_can_be_read(rig):
    thread = await rig.sim.add_thread(rig.team)
    message = await rig.sim.said_earlier(3, rig.bob, KEYS, rig.team, thread=thread)
    await rig.sim.pick_from_menu(rig.ana, message)

    picked = await rig.host.next(PointedAt)
    assert (picked.chat.thread, picked.user.id, picked.message, picked.reaction) == (thread, rig.ana, message, False)
    read = await rig.adapter.read_message(picked.chat, message)
    assert (read.id, read.text, read.user.id, read.chat.thread) == (message, KEYS, rig.bob, thread)


@pytest.mark.parametrize(("author", "words"), [("bob", KEYS), ("bot", None)])
async def test_what_a_reply_answers_can_be_read_unless_it_is_the_bots(rig, author, words):
    message = await rig.sim.said_earlier(0, rig.bob if author == "bob" else BOT, KEYS, rig.team)
    said = await rig.hear("remember this", rig.team, **{"thread" if rig.name == "slack" else "reply_to": message})

    read = await rig.adapter.read_message(said.chat, said.reply_to)
    assert (said.reply_to, read and read.text) == (message, words)
    assert await rig.adapter.read_message(said.chat, "1") is None


async def test_a_file_alone_in_a_dm_is_heard_of(rig):
    await rig.sim.send_file(rig.ana)

    said = await rig.host.next(Said)
    assert (said.media, said.text, said.chat.is_group) == (True, "", False)


@pytest.mark.parametrize("platform", ["slack", "discord"])
async def test_the_menu_says_so_where_the_bot_is_absent(rig):
    elsewhere = await rig.sim.add_group("elsewhere", [rig.ana], bot=False)
    await rig.sim.pick_from_menu(rig.ana, await rig.sim.said_earlier(0, rig.ana, KEYS, elsewhere))

    [notice] = await rig.sim.replies(1)
    assert "I am not in this conversation" in notice.text
    assert notice.only_for == rig.ana or notice.chat == rig.sim.dm(rig.ana)
    assert await rig.heard_so_far() == []


@pytest.mark.parametrize("is_on", [True, False])
async def test_the_reaction_can_be_another_or_none(idle, is_on):
    eyes = "eyes" if idle.name == "slack" else "👀"
    await idle.start(save_reaction=eyes if is_on else "")
    usual, other = [await idle.sim.said_earlier(0, idle.bob, KEYS, idle.team) for _ in range(2)]
    await idle.sim.react(idle.ana, usual)
    await idle.sim.react(idle.ana, other, eyes)

    heard = [(type(each), each.chat.id, each.user.id, each.message) for each in await idle.heard_so_far()]
    assert heard == [(PointedAt, idle.team, idle.ana, other)] * is_on


@pytest.mark.parametrize("platform", ["slack", "discord"])
async def test_a_reaction_to_the_bots_own_words_is_ignored(rig):
    await rig.sim.react(rig.ana, await rig.sim.said_earlier(0, BOT, "Saved.", rig.team))
    assert await rig.heard_so_far() == []
