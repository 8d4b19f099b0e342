"""A Slack roster is read once for everyone, follows events, and never outlives a leave for long."""

import asyncio
from collections import Counter

import pytest

from adapters.port import Joined, Left, MembershipChanged, MemberStatus
from adapters.slack import SlackAdapter, directory
from tests.simulators.base import until
from tests.support.chat import Clock, open_chat

NO, MEMBER, UNKNOWN = MemberStatus.NO, MemberStatus.MEMBER, MemberStatus.UNKNOWN


@pytest.fixture
def platform():
    return "slack"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def idle(idle, clock):
    idle.sim.clock, idle.sim.page_size = lambda: clock.now.timestamp(), 1000

    def make():
        idle.push_async_callback((adapter := SlackAdapter(idle.sim.settings(), idle.sim.clock)).close)
        return adapter

    idle.make = make
    return idle


@pytest.fixture
async def office(idle, clock, tmp_path, embedder):
    """A whole bot, which has heard Ana and Bob."""
    async with open_chat(tmp_path, embedder, clock) as chat:
        chat.app.platforms.add(await idle.start(chat.app.bot))
        idle.app = chat.app
        for count, user in enumerate((idle.ana, idle.bob), 1):
            await idle.sim.say(user, "/memory list", idle.team)
            await idle.sim.replies(count)
        yield idle
        await idle.stop_listening()


def walks(rig):
    return rig.sim.calls.count("conversations.members")


async def bob_counts(office):
    """Whether the core takes Bob for a member: when asked about him, and in its list of everyone."""
    core, platform = office.app.core, office.sim.platform
    team, bob = await core.directory.group(platform, office.team), await core.directory.person(platform, office.bob)
    return (await core.membership.confirm([(team, bob)]))[0], bob.key in await core.membership.everyone(team)


async def test_seven_mentions_in_a_channel_of_3000_need_no_walk_once_it_is_known(office, clock):
    sim = office.sim
    crowd = [await sim.add_person(f"Person {number}") for number in range(2998)]
    everyone = await sim.add_group("all", [office.ana, *crowd])
    costs = []
    for start in (0, 7):
        sim.calls.clear()
        mentions = " ".join(f"<@{user}>" for user in crowd[start : start + 7])
        await sim.say(office.ana, f"who is on call, {mentions}?", everyone)
        await sim.replies(len(sim.sent) + 1)
        costs.append(Counter(sim.calls))
        clock.advance(seconds=10)
    assert costs[0]["conversations.members"] == 3
    assert costs[1] == {"users.info": 7, "chat.postMessage": 1}


async def test_a_leave_that_was_never_reported_holds_within_a_minute(office, clock):
    clock.advance(seconds=100)
    await office.adapter.members(office.team)
    office.sim.groups[office.team].members.remove(office.bob)
    clock.advance(seconds=29)
    assert await bob_counts(office) == (True, True)
    clock.advance(seconds=32)
    assert await bob_counts(office) == (False, False)


async def test_a_leave_that_another_process_heard_holds_at_once(office):
    assert await bob_counts(office) == (True, True)
    office.sim.groups[office.team].members.remove(office.bob)
    for event in (Left(office.sim.platform, office.team, office.bob), MembershipChanged(office.sim.platform)):
        await office.app.bot.deliver(event)
        assert await bob_counts(office) == (False, False)


async def test_events_keep_a_roster_current(rig):
    await rig.adapter.members(rig.team)
    rig.sim.calls.clear()
    await rig.sim.join(rig.dan, rig.team)
    await rig.sim.leave(rig.bob, rig.team)
    await rig.sim.event({"type": "user_change", "user": {"id": rig.cleo, "deleted": True}})
    await rig.sim.acknowledged()
    assert await rig.adapter.members(rig.team) == {rig.ana, rig.dan}
    assert not {"conversations.members", "users.list"} & set(rig.sim.calls)


@pytest.mark.parametrize("read", ["before the join", "after the leave"])
async def test_a_join_that_is_retried_after_its_leave_lets_nobody_in(rig, clock, read):
    joined = rig.sim.clock()
    if read == "before the join":
        await rig.adapter.members(rig.team)
    clock.advance(seconds=5)
    await rig.sim.leave(rig.dan, rig.team)
    await rig.host.next(Left)
    await rig.adapter.members(rig.team)
    await rig.sim.report_join(rig.dan, rig.team, joined)
    await rig.host.next(Joined)
    assert await rig.adapter.membership(rig.team, rig.dan) is NO


async def test_a_leave_during_a_walk_is_not_undone_by_a_page_that_was_read_before_it(rig):
    rig.sim.page_size = 1
    crowd = [await rig.sim.add_person(f"Person {number}") for number in range(30)]
    group = await rig.sim.add_group("all", crowd)
    asking = asyncio.create_task(rig.adapter.membership(group, crowd[0]))
    await until(lambda: walks(rig))
    await rig.sim.leave(crowd[0], group)
    assert await asking is NO


async def test_a_lost_connection_ends_trust_in_a_roster(rig):
    assert await rig.adapter.membership(rig.team, rig.bob) is MEMBER
    rig.sim.groups[rig.team].members.remove(rig.bob)
    await rig.sim.drop()
    await rig.host.next(MembershipChanged)
    assert await rig.adapter.membership(rig.team, rig.bob) is NO


async def test_an_old_roster_is_not_used_when_slack_is_down(rig, clock):
    assert await rig.adapter.membership(rig.team, rig.bob) is MEMBER
    rig.sim.lookups_fail = True
    clock.advance(seconds=31)
    assert (await rig.adapter.membership(rig.team, rig.bob), await rig.adapter.members(rig.team)) == (UNKNOWN, None)
    rig.sim.lookups_fail = False
    assert await rig.adapter.membership(rig.team, rig.bob) is MEMBER


async def test_a_rate_limit_is_waited_out_once_for_all_who_ask(rig, monkeypatch):
    rig.sim.limited["conversations.members"] = 1
    with monkeypatch.context() as hurried:
        hurried.setattr(directory, "ROSTER_SECONDS", 0)
        assert await rig.adapter.membership(rig.team, rig.ana) is UNKNOWN
    answers = await asyncio.gather(*(rig.adapter.membership(rig.team, user) for user in (rig.ana, rig.bob, rig.dan)))
    assert (answers, walks(rig)) == ([MEMBER, MEMBER, NO], 2)
