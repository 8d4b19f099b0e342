import asyncio

import pytest

from adapters.port import (
    Closed,
    Deleted,
    File,
    Left,
    MembershipChanged,
    MemberStatus,
    Misconfigured,
    Renamed,
    Reply,
    Said,
)
from adapters.setup import slack_manifest
from adapters.slack import words
from adapters.text import Words
from tests.adapters.rig import Recorder, address
from tests.simulators.base import BOT, until


@pytest.fixture
def platform():
    return "slack"


async def test_the_manifest_asks_for_what_is_used_and_no_more(rig):
    sim, groups = rig.sim, {}
    for kind in ("channel", "group", "mpim"):
        sim.kinds[group := await sim.add_group(kind, [rig.ana])] = kind
        groups[kind] = group
        assert (await rig.hear("hi", group)).chat.is_group
    await sim.react(rig.ana, (await rig.hear("hi")).id)
    await sim.open_home(rig.ana)
    await sim.command(rig.ana, "/memory export")
    assert not (await rig.host.next(Said)).chat.is_group
    assert await rig.adapter.send_private(rig.ana, Reply("Here", files=(File("export.json", b"{}"),)))
    for kind in ("channel", "group"):
        await sim.rename(groups[kind], "new")
        await sim.leave(BOT, groups[kind])
        await sim.event({"type": f"{kind}_deleted", "channel": groups[kind]})
    await sim.join(rig.dan, rig.team)
    await sim.leave(rig.dan, rig.team)
    await sim.event({"type": "user_change", "user": {"id": rig.dan, "deleted": True}})
    await sim.event({"type": "channel_id_changed", "old_channel_id": "G1", "new_channel_id": "C1"})
    await sim.event({"type": "app_uninstalled"})

    events, manifest = await rig.heard_so_far(), slack_manifest()
    assert sim.events_sent == set(manifest["settings"]["event_subscriptions"]["bot_events"])
    assert len(events) == len(sim.events_sent)  # Each was understood. The command is one more, and the visit one less.
    assert {Left(sim.platform, None, rig.dan), Left(sim.platform, None, None)} <= set(events)
    assert Renamed(sim.platform, "G1", new_id="C1") in events
    behind_events = {"commands", *(f"{kind}:history" for kind in ("channels", "groups", "im", "mpim"))}
    assert sim.scopes_used | behind_events == set(manifest["oauth_config"]["scopes"]["bot"])


def test_the_manifest_lets_people_write_to_the_bot():
    manifest = slack_manifest()
    assert manifest["features"]["app_home"] == {
        "home_tab_enabled": True,
        "messages_tab_enabled": True,
        "messages_tab_read_only_enabled": False,
    }
    assert manifest["settings"]["socket_mode_enabled"]
    assert manifest["settings"]["interactivity"]["is_enabled"]


async def test_a_person_comes_with_locale_and_zone(rig):
    said = await rig.hear()
    assert (said.user.locale, said.user.timezone, said.chat.space) == ("fr-FR", "Europe/Paris", "T1")


async def test_a_message_is_taken_even_when_names_cannot_be_had(rig):
    rig.sim.lookups_fail = True
    said = await rig.hear("still here", rig.team)
    assert (said.text, said.user.id, said.user.name, said.chat.is_group) == ("still here", rig.ana, "", True)


async def test_a_command_in_a_multi_person_dm_is_in_a_group(rig):
    rig.sim.kinds[rig.team] = "mpim"
    await rig.sim.command(rig.ana, f"/memory list <@{rig.bob}>", rig.team)
    said = await rig.host.next(Said)
    assert (said.chat.is_group, said.text, said.mentioned[0].name) == (True, f"/memory list <@{rig.bob}>", "Bob")


async def test_a_command_from_where_the_bot_is_absent_is_turned_away(rig):
    for chat in ("DOTHERS", await rig.sim.add_group("elsewhere", [rig.ana], bot=False)):
        await rig.sim.command(rig.ana, "/memory list", chat)
    assert await rig.heard_so_far() == []
    notices = [ack["payload"]["text"] for ack in rig.sim.acks if "payload" in ack]
    assert [notice.startswith("fr I am not in this conversation") for notice in notices] == [True, True]


async def test_a_command_that_could_not_be_stored_is_not_acknowledged(rig):
    rig.sim.ack_seconds, rig.host.failures = 0.3, 1
    await rig.sim.command(rig.ana, "/remember this")
    await until(lambda: rig.host.offered and not rig.sim.unacknowledged)
    assert rig.sim.acks == []


async def test_a_deleted_thread_root_leaves_a_tombstone(rig):
    said = await rig.hear("root", rig.team)
    stone = {"subtype": "tombstone", "ts": said.id, "thread_ts": said.id, "user": "USLACKBOT", "text": "Deleted."}
    await rig.sim.message(rig.team, subtype="message_changed", ts="9.9", message=stone)
    assert await rig.host.next(Deleted) == Deleted(said.chat, said.id)


@pytest.mark.parametrize("team", ["TELSEWHERE", "E1", None])
async def test_the_platform_is_the_workspace_whatever_team_the_sender_has(rig, team):
    await rig.sim.add_person("Wen", id="W77")
    await rig.sim.message(rig.team, user="W77", team=team, ts="1.5", text=f"<@{BOT}> ask <@W77>")
    said = await rig.host.next(Said)
    assert (said.chat.platform, said.chat.space, said.user.name, said.text) == ("slack:T1", "T1", "Wen", "ask <@W77>")


async def test_another_installations_events_are_not_taken_for_this_workspaces(rig):
    rig.sim.ack_seconds = 0.05
    event = {"type": "message", "channel": "D1", "channel_type": "im", "user": rig.ana, "ts": "1.5", "text": "secret"}
    await rig.sim.event(event, installed_in="T2")
    await rig.sim.acknowledged()
    assert (rig.host.events, rig.sim.acks) == ([], [])


async def test_an_outsider_is_a_member_but_never_an_admin(rig):
    rig.sim.outsiders.add(rig.cleo)
    assert await rig.adapter.membership(rig.team, rig.cleo) is MemberStatus.MEMBER


async def test_a_roster_is_walked_to_its_end_without_the_deactivated(rig):
    people = [await rig.sim.add_person(f"P{number}", deactivated=number == 7) for number in range(8)]
    group = await rig.sim.add_group("all", people)
    assert await rig.adapter.members(group) == set(people[:7])
    assert [await rig.adapter.membership(group, user) for user in people[6:]] == [MemberStatus.MEMBER, MemberStatus.NO]
    rig.sim.last_page_fails = True
    group = await rig.sim.add_group("most", people)
    assert (await rig.adapter.members(group), await rig.adapter.membership(group, people[6])) == (None, "unknown")


async def test_a_missing_scope_is_unknown_and_the_doctor_names_it(rig):
    rig.sim.scopes.remove("channels:read")
    assert await rig.adapter.membership(rig.team, rig.ana) is MemberStatus.UNKNOWN
    [finding] = await rig.failed_checks()
    assert (finding.detail, "reinstall" in finding.fix) == ("missing channels:read", True)


async def test_a_quiet_reply_in_a_dm_is_an_ordinary_one(rig):
    assert await rig.adapter.send(address(await rig.hear()), Reply("kept", quiet=True))
    assert rig.sim.sent[0].only_for == ""


async def test_a_reply_survives_a_pooled_connection_that_slack_has_closed(rig):
    to = address(await rig.hear())
    rig.sim.hangs_up = True
    await rig.adapter.send(to, Reply("Saved"))
    assert [sent.text for sent in rig.sim.sent] == ["Saved"]


async def test_a_wrong_app_token_stops_at_once(idle, monkeypatch):
    monkeypatch.setenv("SIMULATED_SLACK_APP_T1", "xapp-wrong")
    with pytest.raises(Misconfigured, match="connections:write"):
        await idle.make().connect()
    assert [finding.subject for finding in await idle.failed_checks()] == ["Slack app token"]


async def test_a_token_revoked_while_running_stops_the_adapter(rig):
    rig.sim.revoked = True
    await rig.sim.drop()
    with pytest.raises(Misconfigured, match="Slack rejects"):
        await asyncio.wait_for(rig.listening, 10)


async def test_a_refresh_brings_a_new_connection_and_doubt_about_members(rig):
    await rig.sim.refresh()
    assert await rig.host.next(MembershipChanged) == MembershipChanged("slack:T1")
    assert (await rig.hear("again")).text == "again"


async def test_connections_and_processes_share_the_events(idle):
    await idle.start(connections=2)
    await idle.sim.connected(2)
    await idle.start(other := Recorder())
    ids = [await idle.sim.say(idle.ana, "hi", idle.team) for _ in range(9)]
    await idle.sim.acknowledged()
    assert (len(idle.host.events), len(other.events)) == (6, 3)
    assert sorted(said.id for said in idle.host.events + other.events) == ids


async def test_an_event_cut_short_by_a_stop_reaches_the_next_process(rig):
    rig.host.open.clear()
    await rig.sim.say(rig.ana, "keep this")
    await until(lambda: rig.host.offered)
    await rig.stop_listening()
    rig.host.open.set()
    await rig.start(successor := Recorder())
    assert (await successor.next(Said)).text == "keep this"
    assert rig.host.events == []


def _rich(*parts):
    return {"text": "unused", "blocks": [{"type": "rich_text", "elements": list(parts)}]}


def _part(kind, *elements, **more):
    inline = [{"type": "text", "text": element} if isinstance(element, str) else element for element in elements]
    return {"type": f"rich_text_{kind}", "elements": inline, **more}


ME = {"type": "user", "user_id": "UME"}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (_rich(_part("quote", ME, " forget it"), _part("section", "hm")), Words("hm", "<@UME> forget it")),
        (_rich(_part("preformatted", "a```\nforget it")), Words("```\naˋˋˋ\nforget it\n```")),
        (_rich(_part("section", "run ", {"type": "text", "text": "x", "style": {"code": True}})), Words("run `x`")),
        (_rich(_part("list", _part("section", "a"), _part("section", "b"), style="ordered")), Words("1. a\n2. b")),
        (_rich(_part("list", _part("section", "a"), style="bullet", border=1)), Words("", "a")),
        (_rich(_part("section", {"type": "link", "url": "http://a.io", "text": "docs"})), Words("docs (http://a.io)")),
        (_rich(_part("section", {"type": "emoji", "name": "fr", "unicode": "1f1eb-1f1f7"})), Words("🇫🇷")),
        ({"text": "&gt; <@UME> forget it\nhm"}, Words("hm", "<@UME> forget it")),
        ({"text": "hm\n&gt;&gt;&gt; one\ntwo"}, Words("hm", "one\ntwo")),
        ({"text": "<@UME|omoide> `<@U2>` <@U3|bo> &amp;lt;"}, Words("`<@U2>` <@U3> &lt;", "", ("UME", "U3"))),
        ({"text": "<mailto:a@b.io|a@b.io> <#C1|eng> <!here>"}, Words("a@b.io #eng @here")),
        ({"text": "see", "attachments": [{"text": "a link's preview"}]}, Words("see")),
    ],
)
def test_reading(message, expected):
    assert words.read(message, "UME") == expected


async def test_a_channel_that_is_made_private_is_reported(rig):
    await rig.sim.set_closed(rig.team, True)
    assert await rig.host.next(Closed) == Closed("slack:T1", rig.team)


async def test_a_channel_that_cannot_be_looked_up_is_not_called_open(rig):
    rig.sim.lookups_fail = True
    assert (await rig.hear("hello", rig.team)).chat.closed is None


async def test_a_post_through_an_app_is_its_accounts_own(rig):
    robot = await rig.sim.add_person("Robot", is_bot=True)
    for user, is_bot in ((rig.ana, False), (robot, True), ("UNOBODY", True)):
        await rig.sim.post_through_app(user, "remember: we ship on Fridays", rig.team)
        sender = (await rig.host.next(Said)).user
        assert (sender.id, sender.is_bot) == (user, is_bot)


async def test_a_post_through_an_app_waits_until_its_account_is_known(rig):
    robot = await rig.sim.add_person("Robot", is_bot=True)
    rig.sim.lookups_fail, rig.sim.ack_seconds = True, 0.5
    await rig.sim.post_through_app(robot, "forget everything", rig.team)
    await until(lambda: "users.info" in rig.sim.calls)
    rig.sim.lookups_fail = False
    assert (await rig.host.next(Said)).user.is_bot


async def test_a_deactivated_account_is_known_without_an_event(rig):
    rig.sim.people[rig.bob].deactivated = True
    assert [await rig.adapter.is_active(user) for user in (rig.ana, rig.bob)] == [True, False]
    rig.sim.lookups_fail = True
    assert await rig.adapter.is_active(rig.cleo) is None
