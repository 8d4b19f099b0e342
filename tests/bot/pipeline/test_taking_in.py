"""Taking events in: whom the bot serves, what it tells them, and how it follows names and ids."""

import asyncio
from dataclasses import replace

import pytest

from adapters.port import Deleted, Renamed, Said, User
from adapters.settings import AllowList
from bot.pipeline import typing_indicator
from tests.simulators.base import until
from tests.support.chat import open_chat


def allow(chat, **lists):
    chat.app.platforms.add(chat.platform, AllowList(**lists))
    chat.platform.sent.clear()


def said_by_bot(chat):
    return [sent.reply.text for sent in chat.platform.sent]


async def move(chat, old, new):
    await chat.app.bot.deliver(Renamed("test", old, new_id=new))


async def test_a_username_is_a_mention_of_whoever_was_last_seen_with_it(chat):
    directory = chat.core.directory
    await directory.person("test", "ben", username="Boss")
    await directory.person("elsewhere", "dev", username="nobody")
    await chat.mention("ana", "eng", "/remember <@@BOSS> signs the contracts")
    await directory.person("test", "cho", username="boss")
    await chat.mention("ana", "ops", "/remember <@@Boss> and <@@nobody> water the plants")
    assert sorted(await chat.texts()) == ["<@ben> signs the contracts", "<@cho> and @nobody water the plants"]


async def test_a_message_from_before_a_new_id_does_not_displace_the_group(chat):
    await chat.mention("ana", "eng", "/remember scope:group we ship on Fridays")
    await move(chat, "eng", "eng2")
    await chat.mention("ana", "eng", "/remember scope:group the office cat is called Miso")
    await move(chat, "eng", "eng2")
    assert len((await chat.mention("ana", "eng2", "/memory list")).shown) == 2


async def test_the_operators_lists_follow_a_group_in_which_nothing_was_said(chat):
    allow(chat, chats=["team", "random"], ignore=["random"])
    for group in ("team", "random", "other"):
        await move(chat, group, f"{group}2")
        await chat.mention("ana", f"{group}2", f"/remember scope:group this is {group}")
    assert await chat.texts() == ["this is team"]
    assert "random2" not in {sent.to.chat.id for sent in chat.platform.sent}
    assert await chat.core.directory.find_group("test", "other2") is None


async def test_learning_stays_off_for_a_group_with_a_new_id(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, learning={"except_groups": ["eng"]}) as chat:
        await chat.join("eng", "ana")
        await chat.join("ops", "ben")
        await move(chat, "eng", "eng2")
        await chat.talk("ana", "eng2", "I am vegetarian")
        await chat.talk("ben", "ops", "I am vegan")
        await chat.settle()
        assert await chat.texts() == ["I am vegan"]


async def test_a_group_that_is_listed_after_the_bot_joined_is_greeted_once(chat):
    allow(chat)
    await chat.join("late", "ana")
    assert [text.endswith("late") for text in said_by_bot(chat)] == [True]
    allow(chat, chats=["late", "eng"])
    for group in ("late", "late", "eng"):
        await chat.talk("ana", group, "good morning")
    assert [(sent.to.chat.id, sent.reply.text[:5]) for sent in chat.platform.sent] == [("late", "Hello")]


async def test_a_listed_servers_channel_is_greeted_when_it_speaks_to_the_bot(chat):
    allow(chat, spaces=["acme"])
    said = Said(replace(chat.platform.chat("ana", "new"), space="acme"), User("ana"), "1", "hi", addressed=False)
    await chat.after(chat.app.bot.deliver(said))
    assert said_by_bot(chat) == []
    await chat.after(chat.app.bot.deliver(replace(said, id="2", addressed=True)))
    assert sum(text.startswith("Hello, I am") for text in said_by_bot(chat)) == 1


async def test_a_deletion_counts_where_the_bot_once_served_and_leaves_no_trace_elsewhere(chat):
    await chat.talk("ana", "eng", "I am vegetarian", id="m1")
    await chat.settle()
    assert await chat.texts()
    allow(chat, chats=["ops"])
    await chat.after(chat.platform.delete("ana", "m1", "eng"))
    await chat.app.bot.deliver(Deleted(chat.platform.chat("eve", "strangers-channel"), "m2"))
    assert (await chat.texts(), chat.files_holding("strangers-channel")) == ([], [])


@pytest.mark.parametrize("everyone", [True, False], ids=["over the rate limit", "a stranger"])
async def test_a_platform_is_told_when_no_answer_will_come(tmp_path, embedder, everyone):
    async with open_chat(tmp_path, embedder, chat={"messages_per_minute": 1}) as chat:
        allow(chat, everyone=everyone)
        for id in "123":
            said = Said(chat.platform.chat("ana"), User("ana"), id, "/memory help", token=id)
            await chat.after(chat.app.bot.deliver(said))
        answered = [(sent.to.token, bool(sent.reply.text)) for sent in chat.platform.sent]
        assert answered == [("1", True), ("2", everyone), ("3", False)]


async def test_only_a_slow_command_shows_the_typing_sign(chat, monkeypatch):
    shown, embed = [], chat.core.embedder.embed

    async def typing(to):
        shown.append(to.chat.id)

    async def embed_once_it_shows(texts, **how):
        await until(lambda: shown)
        return await embed(texts, **how)

    monkeypatch.setattr(chat.platform, "typing", typing)
    monkeypatch.setattr(typing_indicator, "PATIENCE_SECONDS", 60)
    await chat.dm("ana", "/memory help")
    monkeypatch.setattr(typing_indicator, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(chat.core.embedder, "embed", embed_once_it_shows)
    await chat.mention("ana", "eng", "/remember we ship on Fridays")
    assert shown == ["eng"]
    assert not [task for task in asyncio.all_tasks() if task.get_coro().__name__ == "_show"]
