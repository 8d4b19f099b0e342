"""Each platform's export lands under the ids that its adapter gives live messages."""

import zipfile
from datetime import timedelta

import pytest

from adapters.port import Chat, Deleted, Said, User
from bot.formats import bundles
from bot.formats.items import Unreadable
from tests.bot.formats.exports import (
    account,
    ago,
    chatter,
    contents,
    exported,
    said,
    slack_export,
    slack_message,
    take,
    write,
)
from tests.support.chat import open_chat

pytestmark = pytest.mark.any_store

DAY = ago(days=1)


async def landed(chat, folder, *fields):
    return [tuple(message.get(field) for field in fields) for message in (await contents(chat, folder))["messages"]]


def zipped(folder, inside="", **options):
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED, **options) as archive:
        for file in folder.rglob("*.*"):
            archive.write(file, f"{inside}{file.relative_to(folder)}")
    return folder.with_suffix(".zip")


def telegram(id, sender, text, **fields):
    sent = {"date_unixtime": str(int(DAY.timestamp()) + id)}
    return {"id": id, "type": "message", "from": f"P{sender}", "from_id": f"user{sender}", "text": text} | sent | fields


def discord(id, text, **fields):
    author = {"id": "7", "name": "mio", "nickname": "Mio", "isBot": False}
    return {"id": str(id), "type": "Default", "timestamp": DAY.isoformat(), "content": text, "author": author} | fields


@pytest.mark.parametrize("pack", [lambda folder: folder, zipped, lambda folder: zipped(folder, "Acme export/")])
async def test_slack(chat, tmp_path, pack):
    root = slack_message("ana", "&gt; quoted\nsee <https://example.com|the plan> &amp; ask <@ben>", DAY)
    messages = [
        root | {"thread_ts": root["ts"]},
        slack_message("ben", "in the thread", ago(hours=5), thread_ts=root["ts"]),
        slack_message("ben", "joined", ago(hours=4), subtype="channel_join"),
        slack_message("robot", "beep", ago(hours=3)),
        slack_message("ben", "/memory forget that", ago(hours=2)),
        {"type": "message", "user": "ben", "text": "when?"},
    ]
    path = pack(slack_export(tmp_path / "slack", messages, channel="開発"))
    result = await take(chat, path)
    assert await landed(chat, tmp_path, "platform", "chat", "thread", "text", "quote") == [
        ("slack:T1", "開発", None, "see the plan (https://example.com) & ask <@ben>", "quoted"),
        ("slack:T1", "開発", root["ts"], "in the thread", None),
    ]
    assert await landed(chat, tmp_path, "reply_to") == [(None,), (root["ts"],)]
    assert "2027-01-01.json, message 6: its ts is missing" in account(result)
    assert (await take(chat, path))["messages"] == 0


async def test_a_workspaces_direct_chats_need_a_flag_and_each_side_keeps_only_its_own(chat, tmp_path):
    folder = slack_export(tmp_path / "slack", [])
    write(folder / "dms.json", [{"id": "D1", "members": ["ana", "ben"]}])
    write(
        folder / "D1" / "day.json",
        [slack_message("ana", "from ana", DAY), slack_message("ben", "from ben", ago(hours=1))],
    )
    assert "--direct" in account(await take(chat, folder, platform="test"))
    await take(chat, folder, platform="test", direct=True)
    theirs = (await contents(chat, tmp_path, person="ben"))["messages"]
    assert [(message["dm"], message["text"]) for message in theirs] == [(True, "from ben")]


async def test_a_dm_that_an_import_began_still_follows_deletions(chat, tmp_path):
    path = write(tmp_path / "result.json", {"type": "personal_chat", "id": 6, "messages": [telegram(1, 5, "old")]})
    await take(chat, path, platform="test")
    here = Chat("test", "D-live", False)
    await chat.after(chat.app.bot.deliver(Said(here, User("5"), "m1", "oops")))
    await chat.after(chat.app.bot.deliver(Deleted(here, "m1")))
    assert await said(chat, tmp_path) == ["old"]


async def test_a_telegram_forum(chat, tmp_path):
    parts = ["ask ", {"type": "mention_name", "text": "Li", "user_id": 9}, " to run ", {"type": "code", "text": "ls"}]
    messages = [
        {"id": 4, "type": "service", "action": "topic_created"},
        telegram(5, 8, parts, reply_to_message_id=4),
        telegram(6, 9, "done", reply_to_message_id=5),
        telegram(7, 9, "I love jazz", forwarded_from="Someone"),
        telegram(8, 9, "a plain reply", reply_to_message_id=7),
        telegram(9, 42, "the bot's own reply"),
    ]
    write(tmp_path / "t" / "result.json", {"messages": messages, "id": 123, "type": "private_supergroup", "name": "T"})
    write(tmp_path / "t" / "files" / "attached.json", ["never read"])
    await take(chat, tmp_path / "t", without=["42"])
    assert await landed(chat, tmp_path, "chat", "thread", "id", "author", "text", "quote") == [
        ("-1000000000123", "4", "5", "8", "ask <@9> to run `ls`", None),
        ("-1000000000123", "4", "6", "9", "done", None),
        ("-1000000000123", None, "7", "9", "", "I love jazz"),
        ("-1000000000123", None, "8", "9", "a plain reply", None),
    ]
    assert await landed(chat, tmp_path, "reply_to") == [(None,), ("5",), (None,), ("7",)]


async def test_telegrams_links_struck_words_rich_messages_and_old_escapes(chat, tmp_path):
    def plain(text):
        return {"type": "plain", "text": text}

    link = {"type": "text_link", "text": "the map", "href": "https://example.org/map"}
    blocks = [
        {
            "type": "heading",
            "text": {"type": "concat", "text": [plain("Van "), {"type": "bold", "text": plain("hire")}]},
        },
        {"type": "list", "items": [{"task_state": "checked", "text": plain("book it")}]},
        {"type": "table", "rows": [{"cells": [{"text": plain("Li")}, {"text": plain("drives")}]}]},
        {"type": "quote", "text": plain("no dogs")},
    ]
    messages = [
        telegram(1, 5, ["see ", link]),
        telegram(2, 5, ["gate ", {"type": "strikethrough", "text": "A4"}, " B12"]),
        telegram(3, 5, None, rich_message={"blocks": blocks}),
        telegram(4, 5, "C:\\x01 is full", data="BELL"),
        telegram(5, 5, "cafe\u0301 か\u3099"),
    ]
    path = write(tmp_path / "result.json", {"type": "private_group", "id": 77, "messages": messages})
    await take(chat, write(path, path.read_text().replace("BELL", "\\x07")))
    assert await landed(chat, tmp_path, "text", "quote") == [
        ("see the map (https://example.org/map)", None),
        ("gate B12", None),
        ("Van hire\n[x] book it\nLi | drives", "no dogs"),
        ("C:\\x01 is full", None),
        ("caf\u00e9 \u304c", None),
    ]


async def test_each_workspace_of_a_grid_export_is_read(chat, tmp_path):
    slack_export(tmp_path / "grid", chatter(1))
    slack_export(tmp_path / "grid" / "teams" / "sales", chatter(2, days=20), channel="deals")
    assert (await take(chat, tmp_path / "grid"))["messages"] == 3


@pytest.mark.parametrize(
    ("around", "count", "warning"),
    [({"count": 90, "next": "page 2"}, 2, "one page, with 2 of 90"), ({}, 20, "a larger top_k")],
)
async def test_a_part_of_what_mem0_holds_is_said_to_be_one(chat, tmp_path, around, count, warning):
    path = write(tmp_path / "mem0.json", {"results": [{"memory": f"Owns hen {n}"} for n in range(count)]} | around)
    assert warning in account(await take(chat, path, person="ana", dry_run=True))


async def test_a_reply_keeps_its_message_through_an_import_and_an_export(chat, tmp_path, embedder):
    messages = [telegram(1, 5, "which gate?"), telegram(2, 6, "B12", reply_to_message_id=1)]
    await take(chat, write(tmp_path / "result.json", {"type": "private_group", "id": 77, "messages": messages}))
    replies = [discord(1, "which gate?"), discord(2, "B12", type="Reply", reference={"messageId": "1"})]
    channel = {"id": "20", "type": "GuildTextChat"}
    await take(chat, write(tmp_path / "discord.json", {"guild": {}, "channel": channel, "messages": replies}))

    async with open_chat(tmp_path / "other", embedder) as other:
        await take(other, await exported(chat, tmp_path))
        found = await landed(other, tmp_path, "id", "reply_to")

    assert [reply_to for _, reply_to in found] == [None, found[0][0], None, "1"]


async def test_a_telegram_account(chat, tmp_path):
    chats = [
        {"type": "personal_chat", "id": 6, "messages": [telegram(1, 5, "direct"), telegram(2, 6, "direct too")]},
        {"messages": [], "type": "private_group", "id": 70},
        {"messages": [telegram(3, 5, "in a group")], "type": "private_group", "id": 77},
        {"type": "public_channel", "id": 88, "messages": [telegram(4, 5, "news")]},
    ]
    left = [{"type": "public_supergroup", "id": 99, "messages": [telegram(5, 5, "since left")]}]
    await take(chat, write(tmp_path / "result.json", {"chats": {"list": chats}, "left_chats": {"list": left}}))
    assert await landed(chat, tmp_path, "chat", "text") == [("-77", "in a group"), ("-1000000000099", "since left")]


async def test_a_basic_groups_numbers_neither_double_nor_hide_the_bots_own(chat, tmp_path):
    async def live(id, text, at):
        await chat.after(chat.app.bot.deliver(Said(Chat("test", "-77", True), User("5"), id, text, False, at=at)))

    await live("900", "seen live", DAY + timedelta(seconds=2))
    messages = [telegram(1, 5, "older"), telegram(2, 5, "seen live")]
    path = write(tmp_path / "result.json", {"type": "private_group", "id": 77, "messages": messages})
    await take(chat, path, platform="test")
    await live("1", "a later one with the same number", chat.clock())
    assert await said(chat, tmp_path) == ["older", "seen live", "a later one with the same number"]


@pytest.mark.parametrize(
    ("type", "place"),
    [
        ("GuildTextChat", ("20", None)),
        ("GuildPublicThread", ("10", "20")),
        ("GuildPrivateThread", ("20", None)),
        (11, ("10", "20")),
    ],
)
async def test_discord(chat, tmp_path, type, place):
    messages = [
        discord(
            1, "thanks @Jo Ann! mail a@Jo", mentions=[{"id": "8", "nickname": "Jo"}, {"id": "9", "nickname": "Jo Ann"}]
        ),
        discord(2, "", type="ChannelPinnedMessage"),
        discord(3, "beep", author={"id": "1", "isBot": True}),
    ]
    channel = {"id": "20", "type": type, "categoryId": "10", "category": "parent", "name": "here"}
    await take(chat, write(tmp_path / "any name.txt", {"guild": {}, "channel": channel, "messages": messages}))
    assert await landed(chat, tmp_path, "platform", "chat", "thread", "text") == [
        ("discord", *place, "thanks <@9>! mail a@Jo")
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a/b/c/d/e/f/g/h/i.json", "[]", "nested more than 8 deep"),
        ("users.json", " " * (bundles._SMALL + 1), "more than 200 times its size"),
        ("inner.zip", "PK", "An archive inside it is not opened"),
        ("result.json", '{"messages": ' + "[" * 5000, "nested more than 64 levels"),
    ],
    ids=["folders", "ratio", "archive", "json"],
)
async def test_an_archive_past_a_limit_is_refused(chat, tmp_path, name, content, cause):
    write(tmp_path / "big" / name, content)
    with pytest.raises(Unreadable, match=cause):
        await take(chat, zipped(tmp_path / "big"))


async def test_a_cut_or_damaged_archive_is_named_as_such(chat, tmp_path):
    path = zipped(slack_export(tmp_path / "slack", chatter(200)))
    whole = path.read_bytes()
    at = whole.index(b"2027-01-01.json") + 200
    for content in (whole[: len(whole) // 2], whole[:at] + bytes(50) + whole[at + 50 :]):
        path.write_bytes(content)
        with pytest.raises(Unreadable, match="damaged"):
            await take(chat, path)


async def test_brackets_in_a_message_are_not_nesting(chat, tmp_path):
    text = '\\" ' + "[{" * 4000
    messages = [slack_message("ben", text, ago(hours=hours)) for hours in range(1, 20)]
    await take(chat, slack_export(tmp_path / "slack", messages))
    assert await said(chat, tmp_path) == [text] * 19
