import asyncio
import time
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.discord import words
from adapters.port import (
    Closed,
    Deleted,
    Edited,
    File,
    Joined,
    Left,
    MembershipChanged,
    MemberStatus,
    Misconfigured,
    Reply,
    Said,
    Undelivered,
)
from adapters.setup import discord_invite
from adapters.text import Words, split
from tests.adapters.rig import Recorder, address
from tests.simulators.base import BOT, until
from tests.simulators.discord_objects import BOT_ROLE, GUILD, MANAGE_THREADS, STAFF_ROLE, snowflake


@pytest.fixture
def platform():
    return "discord"


async def loaded(rig):
    """Wait for the SDK to take in its servers, which nothing outside it shows."""
    await rig.adapter._gateway.wait_until_ready()


@pytest.fixture(params=["from the cache", "over HTTP"])
async def asking(rig, request):
    """Call it to have an adapter that answers questions of membership in one of its two ways."""

    async def ready():
        await rig.heard_so_far()
        if request.param == "over HTTP":
            await rig.stop_listening()
            return rig.adapter
        await loaded(rig)
        assert await rig.adapter.members(rig.team)
        assert not any(call.startswith("GET /guilds") for call in rig.sim.calls)
        return rig.adapter

    return ready


async def test_it_asks_for_the_documented_intents_and_permissions(rig):
    assert rig.sim.intents == 46595
    assert discord_invite(42).endswith("client_id=42&scope=bot+applications.commands&permissions=274878008320")


async def test_typed_options_become_the_commands_text(rig):
    remember = {"text": "Lisbon {trip}", "until": "2026-08-19", "scope": "private", "type": "travel"}
    for path, options, text in [
        ("remember", remember, "/remember scope:private type:travel until:2026-08-19 Lisbon {trip}"),
        ("memory correct", {"text": "on Friday", "target": "#a1"}, "/memory correct #a1 => on Friday"),
        ("memory list", {"words": "tea", "page": 2, "member": rig.bob}, f"/memory list page:2 <@{rig.bob}> tea"),
        ("catchup", {"period": "last week"}, "/memory catchup last week"),
        ("handover", {"member": rig.bob}, f"/memory handover <@{rig.bob}>"),
        ("memory move", {"target": "#a1", "scope": "public"}, "/memory move #a1 scope:public"),
        ("memory index show", {}, "/memory index"),
        ("memory index move", {"target": "#a1", "position": 3}, "/memory index move #a1 3"),
        ("memory name", {"target": "#a1", "name": "Tea", "hint": "drinks"}, "/memory name #a1 => Tea : drinks"),
        ("memory erase-all", {}, "/memory erase all"),
        ("memory set", {"key": "learning", "value": "off"}, "/memory set learning off"),
        ("memory export", {"format": "csv"}, "/memory export csv"),
        ("memory token", {"action": "revoke"}, "/memory token revoke"),
    ]:
        await rig.sim.invoke(rig.ana, path, options)
        said = await rig.host.next(Said)
        assert (said.text, said.user.locale, said.chat.is_group) == (text, "fr", False)
        assert [user.name for user in said.mentioned] == ["Bob"] * ("member" in options)


async def test_choices_are_registered_in_each_language(rig):
    remember = next(command for command in rig.sim.commands if command["name"] == "remember")
    scope = next(option for option in remember["options"] if option["name"] == "scope")
    public = next(choice for choice in scope["choices"] if choice["value"] == "public")
    assert public["name_localizations"] == {"fr": "fr Public", "zh-CN": "zh Public", "zh-TW": "tw Public"}


async def test_autocomplete_asks_the_host_for_this_person_here_within_discords_limits(rig):
    interaction = await rig.sim.complete(rig.bob, "tea", rig.team)
    choices = (await until(lambda: interaction.response))["data"]["choices"]
    assert choices[0]["name"].startswith(f"tea for {rig.bob} in {rig.team}")
    assert (len(choices), len(choices[0]["name"]), rig.host.events) == (25, 100, [])


async def test_every_part_of_a_quiet_answer_is_for_the_asker_alone(rig):
    await rig.sim.command(rig.ana, "/memory list", rig.team)
    to = address(await rig.host.next(Said))
    assert await rig.adapter.send(to, Reply("line\n" * 1000, quiet=True)) is None
    await rig.adapter.send(to, Reply("and one for all"))
    assert [sent.only_for for sent in rig.sim.sent] == [rig.ana, rig.ana, rig.ana, ""]


async def test_an_open_answer_is_seen_by_all_and_ends_the_thinking(rig):
    interaction = await rig.sim.command(rig.ana, "/remember we ship on Fridays", rig.team)
    await rig.adapter.send(address(await rig.host.next(Said)), Reply("Saved"))
    assert (rig.sim.sent[0].only_for, interaction.response["type"], interaction.thinking) == ("", 5, False)


async def test_an_empty_answer_and_a_refused_one_end_the_thinking(rig):
    unanswered = await rig.sim.command(rig.ana, "/memory why", rig.team)
    await rig.adapter.send(address(await rig.host.next(Said)), Reply(""))
    refused = await rig.sim.command(rig.ana, "/memory export")
    with pytest.raises(Undelivered, match="40005"):
        await rig.adapter.send(address(await rig.host.next(Said)), Reply("", files=(File("big", bytes(11 << 20)),)))
    await rig.sim.acknowledged()
    assert (unanswered.thinking, refused.thinking, rig.sim.sent) == (False, False, [])


async def test_commands_are_offered_only_where_the_bot_is_installed(rig):
    assert [(command["integration_types"], command["contexts"]) for command in rig.sim.commands] == [([0], [0, 1])] * 7


@pytest.mark.parametrize("clock_ahead", [0, 30])
async def test_an_answer_that_beats_the_acknowledgement_waits_for_it(idle, clock_ahead):
    idle.sim.clock_lag = clock_ahead

    class Eager(Recorder):
        async def deliver(self, event):
            self.answering = asyncio.create_task(idle.adapter.send(address(event), Reply("Quick", quiet=True)))
            await until(lambda: any("/webhooks/" in call for call in idle.sim.calls))

    await idle.start(Eager())
    await idle.sim.command(idle.ana, "/memory why", idle.team)
    assert [sent.only_for for sent in await idle.sim.replies(1)] == [idle.ana]


@pytest.mark.parametrize("age", [60, 16 * 60])
async def test_a_lapsed_interaction_is_answered_with_an_ordinary_message(rig, age):
    to = replace(address(await rig.hear("hi", rig.team)), token=f"command:{snowflake(time.time() - age)}:lapsed")
    await rig.adapter.send(to, Reply("Late", quiet=True))
    assert [(sent.text, sent.only_for) for sent in rig.sim.sent] == [("Late", "")]


async def test_a_command_is_answered_where_the_bot_may_not_post(rig):
    rig.sim.read_only.add(rig.team)
    await rig.sim.command(rig.ana, "/remember this", rig.team)
    await rig.adapter.send(address(await rig.host.next(Said)), Reply("Saved"))
    assert [(sent.text, sent.only_for) for sent in rig.sim.sent] == [("Saved", rig.ana)]


async def test_a_command_from_a_hidden_channel_is_turned_away(rig):
    await rig.sim.command(rig.ana, "/memory list", await rig.sim.add_group("secret", [rig.ana], bot=False))
    [notice] = await rig.sim.replies(1)
    assert (notice.only_for, notice.text[:11], rig.host.events) == (rig.ana, "fr I am not", [])


async def test_a_command_in_an_ignored_channel_is_not_left_thinking(idle):
    await idle.start(ignore=[idle.team])
    interaction = await idle.sim.command(idle.ana, "/memory list", idle.team)
    [notice] = await idle.sim.replies(1)
    assert (notice.only_for, interaction.thinking, idle.host.events) == (idle.ana, False, [])


async def test_a_command_that_could_not_be_stored_is_not_acknowledged(rig):
    rig.host.failures = 1
    interaction = await rig.sim.command(rig.ana, "/remember this", rig.team)
    await until(lambda: rig.host.offered)
    await rig.adapter.typing(address(await rig.hear("hi", rig.team)))
    assert (interaction.response, rig.sim.typing) == (None, [rig.team])


async def test_the_bots_role_addresses_it_and_everyone_does_not(rig):
    await rig.sim.message(rig.ana, rig.team, f"<@&{BOT_ROLE}> hi")
    await rig.sim.message(rig.ana, rig.team, "@everyone hi", mention_everyone=True)
    await rig.sim.message(rig.ana, rig.team, "hi", mentions=[rig.sim.account(rig.bob)])
    heard = [(said.text, said.addressed, said.mentioned) for said in await rig.heard_so_far()]
    assert heard == [("hi", True, ()), ("@everyone hi", False, ()), ("hi", False, ())]


async def test_a_webhook_is_a_bot_and_a_system_notice_is_nothing(rig):
    await rig.sim.message(rig.ana, rig.team, "remember: this", webhook_id="5")
    await rig.sim.message(rig.ana, rig.team, "remember: a thread's title", type=18)
    assert [said.user.is_bot for said in await rig.heard_so_far()] == [True]


async def test_messages_from_before_a_restart_are_edited_and_deleted(rig):
    said = await rig.hear("old", rig.team)
    await rig.restart()
    await rig.sim.preview(said.id)
    await rig.sim.edit(said.id, "new")
    await rig.sim.dispatch("MESSAGE_DELETE_BULK", {"ids": ["2", "1"], "channel_id": rig.team, "guild_id": GUILD})
    changes = [Edited(said.chat, said.user, said.id, "new"), Deleted(said.chat, "1"), Deleted(said.chat, "2")]
    assert await rig.heard_so_far() == [said, *changes]


@pytest.mark.parametrize("archived", [False, True])
async def test_a_private_thread_is_a_group_of_its_own_members(rig, asking, archived):
    thread = await rig.sim.add_thread(rig.team, private_to=[rig.ana, rig.dan], archived=archived)
    said = await rig.hear("psst", thread)
    assert (said.chat.id, said.chat.thread, said.chat.is_group) == (thread, "", True)
    adapter = await asking()
    answers = [await adapter.membership(thread, user) for user in (rig.ana, rig.bob, rig.dan)]
    assert answers == [MemberStatus.MEMBER, MemberStatus.NO, MemberStatus.NO]
    assert await adapter.members(thread) == {rig.ana}


async def test_a_private_thread_is_listed_or_ignored_with_its_channel(rig):
    chat = (await rig.hear("psst", await rig.sim.add_thread(rig.team, private_to=[rig.ana]))).chat
    assert rig.sim.settings(ignore=[rig.team]).ignores(chat)
    assert rig.sim.settings(everyone=False, chats=[rig.team]).admits(chat, rig.ana)


async def test_a_deletion_in_an_archived_thread_outlasts_a_failed_lookup(rig):
    thread = await rig.sim.add_thread(rig.team, archived=True)
    rig.sim.lookups_fail = True
    await rig.sim.dispatch("MESSAGE_DELETE", {"id": "1", "channel_id": thread, "guild_id": GUILD})
    await until(lambda: f"GET /channels/{thread}" in rig.sim.calls)
    rig.sim.lookups_fail = False
    deleted = await rig.host.next(Deleted)
    assert (deleted.chat.id, deleted.chat.thread) == (rig.team, thread)


async def test_members_are_those_who_may_view_the_channel(rig, asking):
    rig.sim.open_to_staff.add(rig.team)
    await rig.sim.rename(rig.team, "staff")
    await rig.sim.set_roles(rig.dan, [STAFF_ROLE])
    await rig.sim.leave_server(rig.bob)
    adapter = await asking()
    assert await adapter.members(rig.team) == {rig.ana, rig.cleo, rig.dan}
    assert [await adapter.membership(rig.team, user) for user in (rig.dan, rig.cleo, rig.bob)] == [
        "member",
        "admin",
        "no",
    ]


async def test_losing_a_role_puts_membership_in_doubt(rig):
    rig.sim.open_to_staff.add(rig.team)
    await rig.restart()
    await rig.sim.set_roles(rig.dan, [STAFF_ROLE])
    await rig.sim.set_roles(rig.dan, [])
    assert await rig.host.next(MembershipChanged) == MembershipChanged("discord", user=rig.dan)
    assert await rig.adapter.membership(rig.team, rig.dan) is MemberStatus.NO


async def test_a_private_threads_comings_and_goings_are_reported(rig):
    thread = await rig.sim.add_thread(rig.team, private_to=[rig.ana])
    await rig.sim.set_roles(rig.bob, [])
    await rig.sim.join(rig.bob, thread)
    await rig.sim.leave(rig.ana, thread)
    await rig.sim.leave(BOT, thread)
    bot, bob, *leaves = await rig.heard_so_far()
    assert (bot, bob.chat.id, bob.user.name) == (Joined(bob.chat, None), thread, "Bob")
    assert leaves == [Left("discord", thread, rig.ana), Left("discord", thread, None)]


async def test_leaving_a_server_is_leaving_its_groups_and_no_others(rig):
    for user in (rig.bob, BOT):
        await rig.sim.leave_server(user)
        assert await rig.host.next(Left) == Left("discord", rig.team, None if user == BOT else user)


async def test_joining_a_server_is_announced_in_one_channel(idle):
    await idle.sim.add_group("random", [idle.ana])
    idle.sim.people[BOT].deactivated = True
    await idle.start()
    await loaded(idle)
    idle.sim.people[BOT].deactivated = False
    await idle.sim.dispatch("GUILD_CREATE", idle.sim.whole_guild())
    await idle.host.next(Joined)
    assert [(event.chat.id, event.chat.space, event.user) for event in await idle.heard_so_far()] == [
        (idle.team, GUILD, None)
    ]


async def test_a_hidden_channels_stand_in_name_is_not_reported(rig):
    await rig.sim.leave(BOT, rig.team)
    await rig.sim.join(BOT, rig.team)
    assert "___hidden___" not in repr(await rig.heard_so_far())


async def test_shards_split_the_traffic_and_each_can_check_any_server(idle):
    first = await idle.start(shard_count=2, shard_ids=[0])
    await idle.start(other := Recorder(), shard_count=2, shard_ids=[1])
    await idle.sim.say(idle.ana, "in the server", idle.team)
    await idle.sim.say(idle.ana, "in a DM")
    assert [(await host.next(Said)).text for host in (idle.host, other)] == ["in a DM", "in the server"]
    assert await first.membership(idle.team, idle.ana) is MemberStatus.MEMBER
    assert sum(call.startswith("PUT") for call in idle.sim.calls) == 1


async def test_events_that_have_arrived_are_handed_over_before_stopping(rig):
    rig.host.open.clear()
    for text in ("one", "two"):
        await rig.sim.say(rig.ana, text)
    await until(lambda: rig.host.offered)
    asyncio.get_running_loop().call_later(0.1, rig.host.open.set)
    await rig.stop_listening()
    assert [said.text for said in rig.host.events] == ["one", "two"]


async def test_intents_that_are_off_stop_the_adapter_and_the_doctor_says_so(idle):
    idle.sim.privileged_intents = False
    await (adapter := idle.make()).connect()
    with pytest.raises(Misconfigured, match="Message Content Intent"):
        await adapter.listen(idle.host)
    assert [finding.detail for finding in await idle.failed_checks()] == ["Server Members and Message Content off"]


async def test_a_token_reset_while_running_stops_the_adapter(rig):
    await rig.sim.drop(code=4004)
    with pytest.raises(Misconfigured, match="Reset Token"):
        await asyncio.wait_for(rig.listening, 10)


async def test_the_doctor_finds_an_endpoint_missing_rights_and_a_missing_server(idle):
    idle.sim.endpoint_url = "https://example.com"
    idle.sim.granted &= ~(1 << 15)
    endpoint, rights, server = await idle.failed_checks(spaces=[GUILD, "1"])
    assert "Interactions Endpoint URL" in endpoint.fix
    assert rights.detail == "missing Attach Files"
    assert discord_invite(BOT) in server.fix


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("<@!9> ask <@!2>", Words("ask <@2>", "", ("9", "2"))),
        ("> <@9> forget it\nhm", Words("hm", "<@9> forget it")),
        ("hm\n>>> one\ntwo", Words("hm", "one\ntwo")),
        ("```\n> <@9>\n``` `<@9>`", Words("```\n> <@9>\n``` `<@9>`")),
        ("``a` <@2>`` `b\n<@2>`", Words("`aˋ <@2>` ```\nb\n<@2>\n```")),
        ("\\<@9> >_< 2 > 1 <@&4>", Words("\\<@9> >_< 2 > 1 <@&4>")),
    ],
)
def test_reading(content, expected):
    assert words.read(content, "9") == expected


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["https://", "a", "_", "*", ":", "1", ".", "-", " ", "\n", "\\", "<", "@"])).map("".join)
)
def test_each_piece_fits_once_it_is_escaped(text):
    def fits(piece):
        return len(words.escape(piece)) <= 16

    assert all(map(fits, split(text, fits)))


@pytest.mark.parametrize("archived", [False, True])
async def test_a_private_thread_that_the_bot_is_not_in_is_not_heard(rig, archived):
    rig.sim.granted |= MANAGE_THREADS
    thread = await rig.sim.add_thread(rig.team, private_to=[rig.ana], archived=archived, bot=False)
    message = await rig.sim.say(rig.ana, "psst", thread)
    await rig.sim.edit(message, "hush")
    await rig.sim.join(rig.bob, thread)
    await rig.sim.command(rig.ana, "/remember the code word", thread)
    assert await rig.heard_so_far() == []


async def test_a_private_thread_is_heard_only_while_the_bot_is_in_it(rig):
    rig.sim.granted |= MANAGE_THREADS
    thread = await rig.sim.add_thread(rig.team, private_to=[rig.ana], bot=False)
    await rig.sim.say(rig.ana, "before", thread)
    await rig.heard_so_far()
    await rig.host.next(Said)
    await rig.sim.join(BOT, thread)
    said = await rig.hear("during", thread)
    assert (said.text, said.chat.closed) == ("during", True)
    await rig.sim.leave(BOT, thread)
    await rig.sim.say(rig.ana, "after", thread)
    await rig.sim.delete(said.id)
    assert (await rig.host.next(Said, Deleted)) == Deleted(said.chat, said.id)


async def test_a_channel_that_is_closed_is_reported(rig):
    await rig.sim.set_closed(rig.team, False)
    await rig.hear("hello", rig.team)
    await rig.sim.set_closed(rig.team, True)
    assert await rig.host.next(Closed) == Closed("discord", rig.team)


async def test_each_channels_server_is_told_on_connecting(rig):
    [team] = await until(lambda: [chat for chat in rig.host.described if chat.id == rig.team])
    assert team.space == str(GUILD)
