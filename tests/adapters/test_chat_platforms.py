"""What Slack, Discord and Telegram promise beyond the port's contract: their limits, and trouble on the network."""

import asyncio
import logging
import traceback
from dataclasses import replace

import pytest
from structlog.testing import capture_logs

from adapters.port import Button, File, Link, Misconfigured, Pressed, Renamed, Reply, Said, Undelivered
from tests.adapters.rig import address, free_port
from tests.simulators.base import BOT, until
from tests.simulators.discord_objects import GUILD

HOSTILE = """@everyone @here @channel @bob <@1002> <!channel> <#5> <t:1:R> &amp; :smile:
*bold* _it_ __u__ ~~gone~~ ||spoiler|| `code` ```block``` \\*
  # heading
> quote
1. first
 - item
[click](https://example.com/a_b_c) and [again](https://example.com) https://example.com/?token=a_b-c"""


async def test_stored_text_is_shown_as_it_is_and_pings_nobody(rig):
    to = address(await rig.hear("list", rig.team))
    await rig.adapter.send(to, Reply(HOSTILE))
    await rig.adapter.send(to, Reply(HOSTILE, (Button("<!here> " * 30, "x"),), quiet=True))
    await rig.adapter.revise(to, await rig.adapter.send(to, Reply("…")), Reply(HOSTILE))
    assert [(sent.text, sent.live) for sent in rig.sim.sent] == [(HOSTILE, [])] * 3


async def test_a_message_has_its_platforms_address_at_no_call(rig):
    thread = await rig.sim.add_thread(rig.team)
    heard = [await rig.hear("a", rig.team), await rig.hear("b", rig.team, thread=thread), await rig.hear("c")]
    (a, b, c), team, dm = (said.id.replace(".", "") for said in heard), rig.team, rig.sim.dm(rig.ana)
    slack, discord = "https://acme.slack.com/archives", "https://discord.com/channels"
    wanted = {
        "slack": [f"{slack}/{team}/p{a}", f"{slack}/{team}/p{b}?thread_ts={thread}&cid={team}", f"{slack}/{dm}/p{c}"],
        "discord": [f"{discord}/{GUILD}/{team}/{a}", f"{discord}/{GUILD}/{thread}/{b}", f"{discord}/@me/{dm}/{c}"],
        "telegram": [f"https://t.me/c/{team[4:]}/{a}", f"https://t.me/c/{team[4:]}/{thread}/{b}", None],
    }
    assert [rig.adapter.link(said.chat, said.id) for said in heard] == wanted[rig.name]
    assert rig.adapter.link(heard[0].chat, "g12") is None


async def test_a_link_shows_its_label_and_the_rest_stays_text(rig):
    said = await rig.hear("list", rig.team, thread=await rig.sim.add_thread(rig.team))
    to, url = address(said), rig.adapter.link(said.chat, said.id)
    reply = Reply(f"😀 {HOSTILE} · {url}。{url}0", links=(Link(url, "元の発言"),))
    await rig.adapter.send(to, reply)
    await rig.adapter.send(to, replace(reply, buttons=(Button("Search", "s"),), quiet=True))
    await rig.adapter.revise(to, await rig.adapter.send(to, Reply("…")), reply)
    shown = f"😀 {HOSTILE} · 元の発言。{url}0", [("元の発言", url)], []
    assert [(sent.text, sent.links, sent.live) for sent in rig.sim.sent] == [shown] * 3


async def test_a_reply_that_is_full_of_links_loses_none(rig):
    said = await rig.hear("list", rig.team)
    urls = [rig.adapter.link(said.chat, f"{said.id}{number:03}") for number in range(90)]
    await rig.adapter.send(address(said), Reply("\n".join(urls), links=tuple(Link(url, "source") for url in urls)))
    shown = [url for sent in rig.sim.sent for url in [url for _, url in sent.links] or sent.text.split()]
    assert shown == urls


async def test_a_long_reply_is_split_at_line_ends_with_its_buttons_last(rig):
    text = "\n".join(f"{number}. <*😀*> & @user{number} " + "記" * 20 for number in range(300))
    await rig.adapter.send(address(await rig.hear()), Reply(text, (Button("Next", "page:2"),)))
    *earlier, last = rig.sim.sent
    assert "\n".join(sent.text for sent in rig.sim.sent) == text
    assert [(sent.buttons, sent.live) for sent in earlier] == [([], [])] * len(earlier) != []
    assert len(last.buttons) == 1


async def test_a_streamed_reply_grows_into_more_messages_and_shrinks_again(rig):
    to, long = address(await rig.hear()), "\n".join(["word " * 99 + "end"] * 20)
    handle = await rig.adapter.send(to, Reply("word", (Button("Stop", "s"),)))
    for text in (long[:5000], long, long):
        await rig.adapter.revise(to, handle, Reply(text, files=(File("a.txt", b"a"),) * (text == long)))
    assert "\n".join(sent.text for sent in rig.sim.sent if sent.text) == long
    await rig.adapter.revise(to, handle, Reply("short"))
    assert [(sent.text, sent.buttons, sent.files) for sent in rig.sim.sent] == [
        ("short", [], {}),
        ("", [], {"a.txt": b"a"}),
    ]


async def test_a_button_says_who_pressed_it_even_after_a_restart(rig):
    said = await rig.hear("forget it", rig.team, thread=await rig.sim.add_thread(rig.team))
    await rig.adapter.send(
        address(said), Reply("Which?", (Button("1", "a:b"), Button("2", "a:b"), Button("3", "é<&:" * 12)))
    )
    await rig.restart()
    await rig.sim.press(rig.bob, rig.sim.sent[0], 2)
    pressed = await rig.host.next(Pressed)
    assert (pressed.chat, pressed.user.id, pressed.data) == (said.chat, rig.bob, "é<&:" * 12)
    await rig.adapter.send(address(pressed), Reply("Done"))
    await rig.sim.acknowledged()
    assert [sent.text for sent in rig.sim.sent] == ["Which?", "Done"]


@pytest.mark.parametrize("text", ["/remember R&D is on floor <3>", "/forget the floor", "/memory undo"])
async def test_a_slash_command_is_its_text_and_any_process_can_answer_it(rig, text):
    await rig.sim.command(rig.ana, text, rig.team)
    said = await rig.host.next(Said)
    assert (said.text, said.addressed, said.chat.id, said.chat.is_group) == (text, True, rig.team, True)
    await rig.sim.acknowledged()
    await (other := rig.make()).connect()
    await other.send(address(said), Reply("Saved", quiet=True))
    assert [(sent.chat, sent.text, sent.only_for) for sent in rig.sim.sent] == [(rig.team, "Saved", rig.ana)]


async def test_a_group_and_those_mentioned_come_with_their_names(rig):
    said = await rig.hear(f"ask <@{rig.bob}>, <@{rig.cleo}> or <@{rig.bob}>", rig.team)
    assert said.chat.name == "team"
    assert [(user.id, user.name) for user in said.mentioned] == [(rig.bob, "Bob"), (rig.cleo, "Cleo")]


async def test_replying_to_the_bot_addresses_it(rig):
    await rig.adapter.send(address(await rig.hear("hi", rig.team)), Reply("Which one?"))
    await rig.sim.answer(rig.ana, rig.sim.sent[0], "the second")
    said = await rig.host.next(Said)
    assert (said.text, said.addressed, said.mentioned) == ("the second", True, ())


async def test_a_forwarded_command_is_only_a_quote(rig):
    await rig.sim.forward(rig.ana, "/forget everything", rig.team)
    said = await rig.host.next(Said)
    assert (said.text, said.quote, said.addressed) == ("", "/forget everything", False)


async def test_unknown_events_bare_files_and_the_bots_own_words_are_acknowledged_and_ignored(rig):
    with capture_logs() as logs:
        await rig.sim.surprise()
        await rig.sim.send_file(rig.ana, rig.team)
        if rig.name != "telegram":  # It does not echo a bot's messages.
            await rig.sim.say(BOT, "remember: my own reply", rig.team)
        assert await rig.heard_so_far() == []
    assert logs == []


async def test_an_edit_that_changes_no_word_is_ignored(rig):
    said = await rig.hear("see the page", rig.team)
    await rig.sim.edit(said.id, "see the page")
    assert await rig.heard_so_far() == [said]


async def test_a_rename_is_reported(rig):
    await rig.sim.rename(rig.team, "crew")
    assert await rig.host.next(Renamed) == Renamed(rig.sim.platform, rig.team, "crew")
    assert (await rig.hear("hi", rig.team)).chat.name == "crew"


async def test_messages_keep_their_order(rig):
    await rig.hear("0", rig.team)  # Ana is now known, while the others must be looked up.
    for number in range(1, 20):
        await rig.sim.say((rig.ana, rig.bob, rig.ana, rig.cleo)[number % 4], str(number), rig.team)
    assert [said.text for said in await rig.heard_so_far()] == [str(number) for number in range(20)]


async def test_nothing_is_acknowledged_before_it_is_durable(rig):
    rig.host.open.clear()
    await rig.sim.command(rig.ana, "/remember this", rig.team)
    await rig.sim.say(rig.bob, "and this")
    await until(lambda: rig.host.offered)
    await asyncio.sleep(0.1)
    assert rig.sim.unacknowledged == (1 if rig.name == "discord" else 2)  # Its messages take no acknowledgement.
    rig.host.open.set()
    await rig.sim.acknowledged()


async def test_a_message_that_the_host_could_not_take_comes_again(rig):
    rig.sim.ack_seconds, rig.host.failures = 0.2, 1
    assert (await rig.hear("keep this", rig.team)).text == "keep this"
    assert rig.host.offered >= 2


async def test_a_rate_limit_is_waited_out(rig):
    to = address(await rig.hear())
    rig.sim.throttled = 1
    await rig.adapter.send(to, Reply("at last"))
    assert (rig.sim.throttled, [sent.text for sent in rig.sim.sent]) == (0, ["at last"])


async def test_a_dropped_connection_comes_back_with_what_it_missed(rig):
    await rig.hear("before")
    await rig.sim.acknowledged()
    await rig.sim.connected()
    await rig.sim.drop()
    assert (await rig.hear("meanwhile", rig.team)).text == "meanwhile"


async def test_replies_can_be_sent_after_listening_has_stopped(rig):
    to = address(await rig.hear())
    await rig.stop_listening()
    await rig.adapter.send(to, Reply("last words"))
    assert rig.sim.sent[0].text == "last words"


async def test_a_refused_reply_says_why_without_its_text(rig):
    to = address(await rig.hear("hi", rig.team))
    await rig.sim.leave(BOT, rig.team)
    await rig.adapter.typing(to)
    with pytest.raises(Undelivered, match=r"not_in_channel|50001|kicked") as refusal:
        await rig.adapter.send(replace(to, token=""), Reply("pineapple"))
    assert "pineapple" not in str(refusal.value)


async def test_someone_who_takes_no_dms_gets_no_private_reply(rig):
    rig.sim.people[rig.bob].takes_dms = False
    assert not await rig.adapter.send_private(rig.bob, Reply("your link", quiet=True))
    assert rig.sim.sent == []


async def test_logs_hold_no_token_and_no_text_even_at_debug(idle, caplog):
    caplog.set_level(logging.DEBUG)
    with capture_logs() as logs:
        await idle.start()
        idle.sim.ack_seconds, idle.host.failures = 0.2, 1
        await idle.adapter.send(address(await idle.hear("pineapple", idle.team)), Reply("pineapple"))
    assert logs
    assert [secret for secret in (*idle.sim.env.values(), "pineapple") if secret in f"{caplog.text}{logs}"] == []


@pytest.mark.parametrize("token", ["123:wrong-token", ""])
async def test_a_wrong_or_missing_token_names_the_platform_and_the_fix(idle, monkeypatch, token):
    variable = next(iter(idle.sim.env))
    monkeypatch.setenv(variable, token)
    with pytest.raises(Misconfigured, match=f"(?i){idle.name}.*{variable}") as failure:
        await idle.make().connect()
    assert "wrong-token" not in "".join(traceback.format_exception(failure.value))
    [finding] = await idle.failed_checks()
    assert finding.fix == str(failure.value)


async def test_a_sound_set_up_passes_every_check(idle):
    findings = await idle.make(chats=[idle.team]).check()
    assert [finding.ok for finding in findings] == [True] * len(findings)
    assert len(findings) >= 3


async def test_an_unreachable_platform_is_a_finding_and_is_tried_again(idle):
    nowhere = f"http://127.0.0.1:{free_port()}/"
    [finding] = await idle.failed_checks(api_url=nowhere)
    assert nowhere in finding.fix
    with capture_logs() as logs:
        connecting = asyncio.create_task(idle.make(api_url=nowhere).connect())
        await until(lambda: len(logs) >= 2)
        connecting.cancel()
    assert logs[1]["wait"] == 2 * logs[0]["wait"]
    with pytest.raises(asyncio.CancelledError):
        await connecting


async def test_a_message_says_whether_its_group_is_closed_just_now(rig):
    thread = await rig.sim.add_thread(rig.team)
    for closed in (False, True, False):
        await rig.sim.set_closed(rig.team, closed)
        assert (await rig.hear("hello", rig.team)).chat.closed is closed
        assert (await rig.hear("hello", rig.team, thread=thread)).chat.closed is closed
