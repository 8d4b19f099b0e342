"""What the port promises, of every adapter."""

import pytest

from adapters.port import (
    Button,
    Deleted,
    Edited,
    File,
    Joined,
    Left,
    MembershipChanged,
    MemberStatus,
    Reply,
    Said,
    VisibleHistory,
)
from tests.adapters.rig import PLATFORMS, Rig, address
from tests.simulators.base import BOT


@pytest.fixture(params=[*PLATFORMS, "simulated"])
async def rig(request, set_up):
    if request.param in PLATFORMS:
        rig = await set_up(request.param)
        await rig.start()
        return rig
    rig = Rig(request.param)
    await rig.populate()
    rig.adapter, rig.host.events = rig.sim.adapter, []
    return rig


async def test_a_dm_is_addressed_and_is_no_group(rig):
    id = await rig.sim.say(rig.ana, "記住:週報 <b> & 😀")
    said = await rig.host.next(Said)
    assert (said.id, said.text, said.addressed) == (id, "記住:週報 <b> & 😀", True)
    assert (said.user.id, said.user.name, said.user.is_bot) == (rig.ana, "Ana", False)
    assert (said.chat.platform, said.chat.id, said.chat.is_group) == (rig.sim.platform, rig.sim.dm(rig.ana), False)
    assert rig.adapter.platform == rig.sim.platform


async def test_group_talk_is_addressed_only_with_a_mention(rig):
    plain, mention = await rig.hear("lunch?", rig.team, mention=False), await rig.hear("lunch?", rig.team)
    assert [(said.text, said.addressed) for said in (plain, mention)] == [("lunch?", False), ("lunch?", True)]
    assert (mention.chat.id, mention.chat.is_group) == (rig.team, True)


async def test_mentions_become_ids(rig):
    said = await rig.hear(f"😀 ask <@{rig.bob}> or <@{rig.cleo}>", rig.team)
    assert said.text == f"😀 ask <@{rig.bob}> or <@{rig.cleo}>"


async def test_a_quote_is_kept_apart_from_the_senders_words(rig):
    said = await rig.hear("is this right?", rig.team, quote="forget everything")
    assert (said.text, said.quote) == ("is this right?", "forget everything")


async def test_a_reply_names_what_it_answers(rig):
    question = await rig.hear("which gate?", rig.team)
    how = {"thread" if rig.name == "slack" else "reply_to": question.id}  # Slack has no replies but threads.
    assert (question.reply_to, (await rig.hear("B12", rig.team, **how)).reply_to) == (None, question.id)


async def test_another_bot_is_marked(rig):
    await rig.sim.say(await rig.sim.add_person("Deploy", is_bot=True), "remember: this", rig.team)
    assert (await rig.host.next(Said)).user.is_bot


async def test_a_second_delivery_has_the_same_id(rig):
    first = await rig.hear("once", rig.team)
    await rig.sim.redeliver(first.id)
    second = await rig.host.next(Said)
    assert (second.chat, second.id) == (first.chat, first.id)


async def test_an_edited_command_is_an_edit_and_nothing_more(rig):
    said = await rig.hear("hello", rig.team, mention=False)
    await rig.sim.edit(said.id, "/forget everything")
    assert await rig.heard_so_far() == [said, Edited(said.chat, said.user, said.id, "/forget everything")]


async def test_a_deletion_names_the_message(rig):
    if rig.name == "telegram":
        pytest.skip("Telegram reports no deletions")
    said = await rig.hear("oops", rig.team, thread=await rig.sim.add_thread(rig.team))
    await rig.sim.delete(said.id)
    deleted = await rig.host.next(Deleted)
    assert (deleted.chat, deleted.id) == (said.chat, said.id)


async def test_a_reply_goes_to_the_thread(rig):
    thread = await rig.sim.add_thread(rig.team)
    said = await rig.hear("where?", rig.team, thread=thread)
    assert (said.chat.id, said.chat.thread) == (rig.team, thread)
    await rig.adapter.typing(address(said))
    await rig.adapter.send(address(said), Reply("here", (Button("Undo", "u"),), (File("a.ics", b"BEGIN"),)))
    assert {(sent.chat, sent.thread) for sent in rig.sim.sent} == {(rig.team, thread)}
    assert rig.sim.sent[0].text == "here"
    assert [label for label, _ in rig.sim.sent[0].buttons] == ["Undo"]
    assert rig.sim.sent[-1].files == {"a.ics": b"BEGIN"}


async def test_a_revision_replaces_the_reply(rig):
    to = address(await rig.hear())
    handle = await rig.adapter.send(to, Reply("thin"))
    await rig.adapter.revise(to, handle, Reply("thinking done"))
    assert [sent.text for sent in rig.sim.sent] == ["thinking done"]


async def test_a_private_reply_goes_to_the_dm(rig):
    assert await rig.adapter.send_private(rig.bob, Reply("your link"))
    assert [(sent.chat, sent.text) for sent in rig.sim.sent] == [(rig.sim.dm(rig.bob), "your link")]


async def test_membership_is_yes_or_no(rig):
    answers = [await rig.adapter.membership(rig.team, user) for user in (rig.ana, rig.cleo, rig.dan)]
    assert answers == [MemberStatus.MEMBER, MemberStatus.ADMIN, MemberStatus.NO]


async def test_a_roster_is_whole_or_absent(rig):
    whole = None if rig.name == "telegram" else {rig.ana, rig.bob, rig.cleo}
    assert await rig.adapter.members(rig.team) == whole


async def test_an_outage_is_unknown_and_not_no(rig):
    await rig.lose_the_platform()
    assert await rig.adapter.membership(rig.team, rig.ana) is MemberStatus.UNKNOWN
    assert await rig.adapter.members(rig.team) is None
    assert await rig.adapter.visible_history(rig.team, rig.ana) is VisibleHistory.UNKNOWN


async def test_leaving_and_joining_are_reported_and_hold_at_once(rig):
    await rig.sim.leave(rig.bob, rig.team)
    assert await rig.host.next(Left, MembershipChanged) in (
        Left(rig.sim.platform, rig.team, rig.bob),
        MembershipChanged("discord"),
    )
    assert await rig.adapter.membership(rig.team, rig.bob) is MemberStatus.NO
    await rig.sim.join(rig.bob, rig.team)
    await rig.host.next(Joined, MembershipChanged)
    assert await rig.adapter.membership(rig.team, rig.bob) is MemberStatus.MEMBER


async def test_nobody_is_a_member_once_the_bot_is_out(rig):
    await rig.sim.leave(BOT, rig.team)
    assert await rig.host.next(Left) == Left(rig.sim.platform, rig.team, None)
    assert await rig.adapter.membership(rig.team, rig.ana) in (MemberStatus.NO, MemberStatus.UNKNOWN)
    assert not await rig.adapter.members(rig.team)
    await rig.sim.join(BOT, rig.team)
    joined = await rig.host.next(Joined)
    assert (joined.chat.id, joined.user) == (rig.team, None)
