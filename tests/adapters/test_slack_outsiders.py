"""Slack's guests and people of other organizations. What cannot be checked is unknown."""

import pytest

from tests.simulators.base import until


@pytest.fixture
def platform():
    return "slack"


@pytest.mark.parametrize("kind", ["guest", "single-channel guest", "other organization"])
async def test_one_outsider_marks_a_channel_until_they_leave(rig, kind):
    sim, adapter = rig.sim, rig.adapter
    assert (await adapter.has_outsiders(rig.team), await adapter.is_outsider(rig.ana)) == (False, False)
    vendor = await sim.add_person("Vendor")
    sim.outsiders.add(vendor) if kind == "other organization" else sim.guests.update({vendor: "single" in kind})
    await sim.join(vendor, rig.team)
    await until(lambda: not sim.unacknowledged)
    assert (await adapter.has_outsiders(rig.team), await adapter.is_outsider(vendor)) == (True, True)
    await sim.leave(vendor, rig.team)
    await until(lambda: not sim.unacknowledged)
    assert await adapter.has_outsiders(rig.team) is False


async def test_a_channel_counts_as_shared_from_its_next_event_though_no_join_was_heard(rig):
    sim, vendor = rig.sim, await rig.sim.add_person("Vendor")
    assert await rig.adapter.has_outsiders(rig.team) is False
    sim.outsiders.add(vendor)
    sim.groups[rig.team].members.add(vendor)

    await rig.hear("where do expenses go?", rig.team)

    assert await rig.adapter.has_outsiders(rig.team) is True


async def test_a_member_who_is_made_a_guest_counts_at_once(rig):
    assert await rig.adapter.has_outsiders(rig.team) is False
    rig.sim.guests[rig.bob] = False
    await rig.sim.event({"type": "user_change", "user": {"id": rig.bob}})
    await until(lambda: not rig.sim.unacknowledged)
    assert await rig.adapter.has_outsiders(rig.team) is True


async def test_a_shared_channel_needs_no_roster_and_a_known_one_no_call(rig):
    sim, vendor = rig.sim, await rig.sim.add_person("Vendor")
    sim.outsiders.add(vendor)
    shared = await sim.add_group("shared", [rig.ana, vendor])
    await rig.adapter.has_outsiders(rig.team)
    sim.calls.clear()
    assert (await rig.adapter.has_outsiders(shared), await rig.adapter.has_outsiders(rig.team)) == (True, False)
    assert set(sim.calls) <= {"conversations.info"}


async def test_a_failed_lookup_is_unknown(rig):
    rig.sim.lookups_fail = True
    assert (await rig.adapter.has_outsiders(rig.team), await rig.adapter.is_outsider(rig.ana)) == (None, None)
