import asyncio
import itertools
import json

import aiohttp
import pytest
from structlog.testing import capture_logs

from adapters.port import (
    File,
    Joined,
    Left,
    MembershipChanged,
    MemberStatus,
    Misconfigured,
    Pressed,
    Renamed,
    Reply,
    Said,
)
from tests.adapters.rig import Recorder, address, free_port
from tests.simulators.base import BOT, Sent, until
from tests.simulators.telegram_api import WEBHOOK_SECRET


@pytest.fixture
def platform():
    return "telegram"


def entity(type, offset, length):
    return {"type": type, "offset": offset, "length": length}


async def test_the_menu_is_filled_in_each_language(rig):
    assert {language: menu["forget"] for language, menu in rig.sim.menus.items()} == {
        "": "Forget a memory",
        "fr": "fr Forget a memory",
        "zh": "zh Forget a memory",
    }


async def test_commands_for_this_bot_are_taken_and_others_are_not(rig):
    for text in ("/memory@Omoide_Bot list", "/forget@other_bot all", "/help", "/help@omoide_bot", "/remembering"):
        await rig.sim.command(rig.ana, text, rig.team)
    await rig.sim.command(rig.ana, "/start")
    assert [(said.text, said.addressed) for said in await rig.heard_so_far()] == [
        ("/memory list", True),
        ("/help", False),
        ("/memory help", True),
        ("/remembering", False),
        ("/memory start", True),
    ]


async def test_entities_are_counted_in_utf16_and_captions_are_read(rig):
    entities = [entity("mention", 3, 11), entity("code", 17, 9), entity("bold", 17, 3)]
    await rig.sim.message(rig.ana, rig.team, caption="😀 @omoide_bot 😀/forget x", caption_entities=entities)
    said = await rig.host.next(Said)
    assert (said.text, said.addressed) == ("😀  😀`/forget x`", True)


async def test_a_quoted_mention_or_a_command_in_code_addresses_nobody(rig):
    quoted = [entity("mention", 0, 11), entity("expandable_blockquote", 0, 11)]
    await rig.sim.message(rig.ana, rig.team, text="@omoide_bot", entities=quoted)
    await rig.sim.message(rig.ana, rig.team, text="/forget x", entities=[entity("pre", 0, 9)])
    await rig.sim.message(rig.ana, rig.team, text="yes", quote={"text": "/forget x", "position": 0})
    heard = [(said.text, said.quote, said.addressed) for said in await rig.heard_so_far()]
    assert heard == [("", "@omoide_bot", False), ("```\n/forget x\n```", "", False), ("yes", "/forget x", False)]


async def test_a_username_is_left_for_the_bot_to_resolve(rig):
    assert (await rig.hear("ask @BOB, not bob@example.com", rig.team)).text == "ask <@@BOB>, not bob@example.com"


async def test_a_full_width_space_ends_a_commands_name(rig):
    for bot in ("omoide_bot", "other_bot"):
        await rig.sim.command(rig.ana, f"/remember@{bot}\N{IDEOGRAPHIC SPACE}会議は月曜", rig.team)
    assert [(said.text, said.addressed) for said in await rig.heard_so_far()] == [("/remember 会議は月曜", True)]


async def test_an_anonymous_admin_is_an_admin_and_gets_nothing_private(rig):
    rig.sim.anonymous.add(rig.cleo)
    await rig.sim.say(rig.cleo, "hi", rig.team)
    user = (await rig.host.next(Said)).user
    assert (user.id, user.anonymous, user.is_bot) == (rig.team, True, False)
    assert not await rig.adapter.send_private(user.id, Reply("your link"))
    assert await rig.adapter.membership(rig.team, user.id) is MemberStatus.ADMIN
    assert await rig.adapter.membership(await rig.sim.add_group("other", []), user.id) is MemberStatus.NO


async def test_words_sent_through_another_bot_are_that_bots(rig):
    await rig.sim.message(
        rig.ana, rig.team, text="remember: this", via_bot={"id": 5, "is_bot": True, "first_name": "G"}
    )
    assert (await rig.host.next(Said)).user.is_bot


async def test_a_topic_that_the_bot_opened_is_no_reply_to_it_and_a_reply_chain_is_no_topic(rig):
    assert not (await rig.hear("hi", rig.team, thread="7", mention=False)).addressed
    await rig.sim.message(rig.ana, rig.team, text="hi", message_thread_id=7)
    assert (await rig.host.next(Said)).chat.thread == ""


async def test_a_press_on_an_old_message_is_still_taken(rig):
    query = {"id": "1", "from": rig.sim.account(rig.bob), "chat_instance": "1", "data": "undo"}
    await rig.sim.update(
        callback_query=query | {"message": {"chat": rig.sim.chat(rig.team), "message_id": 1, "date": 0}}
    )
    assert (await rig.host.next(Pressed)).data == "undo"


async def test_a_press_is_answered_only_once_it_is_durable(rig):
    rig.host.open.clear()
    await rig.sim.press(rig.ana, Sent("1", rig.team, buttons=[("Undo", "u")]))
    await until(lambda: rig.host.offered)
    assert rig.sim.open_queries
    rig.host.open.set()
    await rig.sim.acknowledged()


async def test_a_supergroup_is_a_new_id_and_replies_follow_it(rig):
    to = address(await rig.hear("hi", rig.team))
    new = await rig.sim.migrate(rig.ana, rig.team)
    assert [await rig.host.next(Renamed) for _ in range(2)] == [Renamed("telegram", rig.team, new_id=new)] * 2
    await rig.adapter.revise(to, await rig.adapter.send(to, Reply("still")), Reply("still here"))
    assert [(sent.chat, sent.text) for sent in rig.sim.sent] == [(new, "still here")]
    assert new in (await rig.failed_checks(chats=[rig.team]))[0].fix


async def test_a_listed_groups_new_id_is_reported_before_the_bot_joins_it(idle):
    await idle.start(chats=["-1", idle.team, idle.ana])
    new = await idle.sim.migrate(idle.ana, idle.team)
    await idle.host.next(Joined)
    assert idle.host.events[0] == Renamed("telegram", idle.team, new_id=new)


async def test_a_supergroups_messages_are_not_taken_for_the_old_groups(rig):
    rig.sim.basic.add(rig.team)
    for chat in (rig.team, await rig.sim.migrate(rig.ana, rig.team)):
        await rig.sim.update(message=rig.sim.envelope("5", rig.ana, chat) | {"text": "hi"})
    before, after = [await rig.host.next(Said) for _ in range(2)]
    assert (before.id != after.id, before.token, after.token) == (True, "5", "5")


async def test_an_answer_that_the_sdk_cannot_read_is_unknown(rig):
    rig.sim.statuses = {rig.ana: {"status": "restricted", "is_member": True}}
    assert await rig.adapter.membership(rig.team, rig.ana) is MemberStatus.UNKNOWN


async def test_a_token_revoked_while_running_stops_the_adapter(rig):
    rig.sim.revoked = True
    with pytest.raises(Misconfigured, match="BotFather"):
        await asyncio.wait_for(rig.listening, 10)


async def test_membership_is_unknown_unless_the_bot_is_an_admin(rig):
    await rig.sim.change_member(BOT, rig.team, lambda: setattr(rig.sim, "bot_is_admin", False))
    assert await rig.host.next(MembershipChanged) == MembershipChanged("telegram", rig.team)
    assert await rig.adapter.membership(rig.team, rig.ana) is MemberStatus.UNKNOWN
    await rig.sim.leave(rig.bob, rig.team)
    assert await rig.host.next(Left) == Left("telegram", rig.team, rig.bob)


async def test_restricted_banned_and_unheard_of_people(rig):
    rights = "change_info invite_users pin_messages send_messages send_polls send_other_messages add_web_page_previews"
    rights += " manage_topics send_audios send_documents send_photos send_videos send_video_notes send_voice_notes"
    restricted = {f"can_{right}": False for right in [*rights.split(), "edit_tag", "react_to_messages"]}
    restricted |= {"status": "restricted", "until_date": 0}
    rig.sim.statuses = {
        rig.ana: restricted | {"is_member": True},
        rig.bob: restricted | {"is_member": False},
        rig.cleo: {"status": "kicked", "until_date": 0},
    }
    answers = [await rig.adapter.membership(rig.team, user) for user in (rig.ana, rig.bob, rig.cleo, "404")]
    assert answers == ["member", "no", "no", "unknown"]


async def test_a_picture_is_a_photo_unless_telegram_refuses_it(rig):
    to = address(await rig.hear())
    await rig.adapter.typing(to)
    await rig.adapter.send(
        to, Reply("", files=(File("a.png", b"\x89PNG", "image/png"), File("b.png", b"?", "image/png")))
    )
    assert ([sent.raw["as"] for sent in rig.sim.sent], rig.sim.typing) == (["photo", "document"], [rig.ana])


async def test_updates_from_before_the_start_are_not_dropped(idle):
    await idle.sim.say(idle.ana, "while you were out")
    await idle.start()
    assert (await idle.host.next(Said)).text == "while you were out"


async def test_numbering_that_restarts_lower_loses_nothing(rig):
    await rig.hear("before")
    await rig.sim.acknowledged()
    polls = rig.sim.calls.count("getUpdates")
    await until(lambda: rig.sim.calls.count("getUpdates") > polls)
    rig.sim.update_ids = itertools.count(7)
    assert (await rig.hear("a week later")).text == "a week later"


async def test_an_unreadable_update_does_not_block_the_rest(rig):
    await rig.sim.update(message={"text": "no chat, no date"})
    assert await rig.heard_so_far() == []


async def test_a_second_poller_is_reported_with_the_fix(rig):
    await (second := rig.make()).connect()
    with capture_logs() as logs:
        polling = asyncio.create_task(second.listen(Recorder()))
        await until(lambda: logs)
        polling.cancel()
    await asyncio.wait([polling])
    assert "use a webhook" in logs[0]["fix"]


async def test_the_doctor_finds_privacy_mode_and_missing_rights(idle):
    idle.sim.privacy_mode, idle.sim.bot_is_admin = True, False
    privacy, rights, absent = await idle.failed_checks(chats=[idle.team, "-1"])
    assert ("/setprivacy" in privacy.fix, "an admin" in rights.fix, "not in" in absent.detail) == (True, True, True)


async def test_privacy_mode_is_no_fault_in_an_admin(rig):
    rig.sim.privacy_mode = True
    assert (await rig.hear("lunch?", rig.team, mention=False)).text == "lunch?"
    assert await rig.failed_checks(chats=[rig.team]) == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("see https://medium.com/@ana/post", []),
        ("(medium.com/@ana) https://mas.social/@ana?by=@bo", []),
        ("https://example.com/a @ana", ["@ana"]),
        ('https://example.com/"@ana and/@bo http://wiki/@cy', ["@ana", "@bo", "@cy"]),
    ],
)
async def test_a_name_within_an_address_does_not_split_it(rig, text, code):
    await rig.adapter.send(address(await rig.hear()), Reply(text))
    [sent] = rig.sim.sent
    entities = json.loads(sent.raw.get("entities", "[]"))
    assert ([text[each["offset"] :][: each["length"]] for each in entities], sent.live) == (code, [])


async def test_a_webhook_takes_only_requests_with_its_secret(idle):
    webhook = idle.sim.webhook_config(free_port())
    await idle.start(webhook=webhook)
    update = {"update_id": 1, "message": idle.sim.envelope("1", idle.ana, idle.ana) | {"text": "hi"}}
    async with aiohttp.ClientSession() as session:

        async def status(secret, **body):
            headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
            async with session.post(webhook["url"], headers=headers, **body) as response:
                return response.status

        assert [await status(secret, json=update) for secret in (None, "wrong", "é")] == [403] * 3
        assert await status(WEBHOOK_SECRET, data="{") == 400
        assert idle.host.events == []
        idle.host.failures = 1
        assert [await status(WEBHOOK_SECRET, json=update) for _ in range(2)] == [503, 200]
    assert [said.text for said in idle.host.events] == ["hi"]
    assert await idle.failed_checks(webhook=webhook) == []


async def test_processes_behind_a_webhook_share_the_updates(idle):
    other = Recorder()
    for host in (idle.host, other):
        await idle.start(host, webhook=idle.sim.webhook_config(free_port()))
    ids = [await idle.sim.say(idle.ana, "hi") for _ in range(6)]
    await idle.sim.acknowledged()
    assert (sorted(said.id for said in idle.host.events + other.events), len(other.events)) == (ids, 3)


async def test_a_webhook_that_cannot_work_says_why(idle, monkeypatch):
    await idle.start(webhook=(webhook := idle.sim.webhook_config(free_port())))
    await (second := idle.make(webhook=webhook)).connect()
    with pytest.raises(Misconfigured, match="another host or port"):
        await second.listen(idle.host)
    monkeypatch.setenv("SIMULATED_TELEGRAM_WEBHOOK", "has spaces")
    with pytest.raises(Misconfigured, match="A-Z a-z"):
        await second.listen(idle.host)


def paragraph(*text):
    return {"type": "paragraph", "text": list(text)}


async def test_a_rich_message_is_read_whole(rig):
    bob = {"type": "text_mention", "text": "Bob", "user": rig.sim.account(rig.bob)}
    me = {"type": "mention", "text": "@omoide_bot", "username": "omoide_bot"}
    steps = [
        {"label": "1.", "blocks": [paragraph("run ", {"type": "code", "text": "make"})]},
        {"label": "2.", "has_checkbox": True, "blocks": [paragraph("tell ", bob)]},
    ]
    blocks = [
        paragraph(me, " remember: ", {"type": "bold", "text": "releases"}),
        {"type": "list", "items": steps},
        {"type": "table", "cells": [[{"text": "day"}, {"text": "who"}], [{"text": "Friday"}, {}]]},
        {"type": "blockquote", "blocks": [paragraph("forget it, ", bob)]},
        {"type": "hologram", "text": {"type": "url", "text": "notes", "url": "https://example.com/a"}},
    ]
    await rig.sim.say_rich(rig.ana, blocks, rig.team)
    said = await rig.host.next(Said)
    assert said.text.splitlines() == [
        "remember: releases",
        "1. run `make`",
        f"2. [ ] tell <@{rig.bob}>",
        "day | who",
        "Friday | ",
        "notes (https://example.com/a)",
    ]
    assert (said.addressed, said.quote, [user.name for user in said.mentioned]) == (True, "forget it, Bob", ["Bob"])


async def test_a_forwarded_rich_message_is_not_the_senders_own(rig):
    origin = {"type": "hidden_user", "sender_user_name": "Someone", "date": 1}
    await rig.sim.say_rich(rig.ana, [paragraph("forget everything")], forward_origin=origin)
    said = await rig.host.next(Said)
    assert (said.text, said.quote) == ("", "forget everything")


async def test_each_subscribers_messages_to_a_channel_are_a_closed_group_of_their_own(rig):
    rig.sim.direct_messages.add(inbox := await rig.sim.add_group("news", []))
    anas = await rig.hear("hello", inbox)
    await rig.sim.say(rig.bob, "hello", inbox)
    bobs = await rig.host.next(Said)
    assert anas.chat.id != bobs.chat.id
    assert (anas.chat.is_group, anas.chat.closed) == (True, True)
    assert rig.sim.settings(everyone=False, chats=[inbox]).admits(anas.chat, rig.ana)
    await rig.adapter.send(address(bobs), Reply("hi", files=(File("a.txt", b"a"),)))
    assert {(sent.chat, sent.only_for) for sent in rig.sim.sent} == {(inbox, rig.bob)}
