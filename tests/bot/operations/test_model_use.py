"""What an operator sees of the language model, and the daily budget."""

import json
from datetime import date

import pytest

from bot.cli.serving import serving
from memory.store.usage import KEPT, UsageCounts, UsageLog
from tests.bot.conversation.helpers import pass_time
from tests.bot.conversation.provider import Calls, Fails, open_talk
from tests.bot.operations.test_seeing import get, scrape

QUESTION = "what should I cook tonight?"


async def test_tokens_are_counted_by_day_purpose_and_group(tmp_path, embedder, operator):
    settings = {"model": {"daily_tokens": 5_000, "learns": False}, "web": {"port": 0}}
    async with open_talk(tmp_path, embedder, **settings) as chat, serving(chat.app, background=False):
        await chat.dm("ana", QUESTION)
        chat.clock.advance(days=1)
        await chat.mention("ana", "eng", QUESTION)
        await chat.mention("ben", "eng", QUESTION)
        await pass_time(chat, 21)
        await chat.settle()
        found = json.loads((await operator("status", "--json")).output)["model"]
        shown = (await operator("status")).output
    rows = [(row["day"] == found["today"], row["purpose"], row["group"], row["input_tokens"]) for row in found["usage"]]
    assert rows == [(False, "reply", None, 100), (True, "reply", "test:eng", 200), (True, "summary", "test:eng", 100)]
    assert all(part in shown for part in ("321 of 5,000 today", "reply: 321, summary: 107", "eng): 321, DMs: 107"))


async def test_a_spent_budget_outlasts_a_restart_and_ends_at_the_teams_midnight(tmp_path, embedder):
    settings = {"model": {"daily_tokens": 200, "names": True}, "timezone": "Asia/Tokyo"}
    async with open_talk(tmp_path, embedder, **settings) as chat:
        assert [(await chat.dm(who, QUESTION)).text for who in ("ana", "ben")] == ["Mm.", "Mm."]
    async with open_talk(tmp_path, embedder, **settings) as chat:
        await chat.dm("cho", "remember: my bicycle is a Moulton")
        text = (await chat.dm("cho", "which bicycle do I have?")).text
        await chat.settle()
        chat.clock.advance(minutes=6)  # The model's share of learning is due.
        await chat.settle()
        assert ("“my bicycle is a Moulton”" in text, "budget" in text, chat.model.seen) == (True, True, [])
        assert await chat.core.outbox.census() == {}
        now = chat.clock()
        chat.clock.advance(hours=(15 - now.hour) % 24 or 24)  # Midnight in Tokyo.
        assert (await chat.dm("cho", QUESTION)).text == "Mm."


@pytest.mark.any_store
async def test_the_rounds_before_a_failure_are_counted(tmp_path, embedder):
    async with open_talk(tmp_path, embedder) as chat:
        chat.model.will(Calls("look_up", {"kind": "search", "query": "dinner"}), Fails(400))
        await chat.dm("ana", QUESTION)
        [row] = await chat.app.model.spending.recent(1)
    assert row.counts == UsageCounts(requests=1, failures=1, input_tokens=100, output_tokens=7)


@pytest.mark.any_store
async def test_an_outage_is_named_until_the_model_answers_and_the_bot_stays_ready(tmp_path, embedder, operator):
    async with open_talk(tmp_path, embedder, web={"port": 0}) as chat, serving(chat.app, background=False):

        async def seen_after(answer):
            chat.model.will(answer)
            await chat.dm("ana", QUESTION)
            status, body = await get(chat, "/readyz")
            return status, json.loads(body)["model_failure"], (await scrape(chat))["omoide_up", "model"]

        assert await seen_after(Fails(401)) == (200, "bad_key", 0)
        assert "scripted refused the key. Check the key" in (await operator("status")).output
        assert await seen_after("Soup.") == (200, None, 1)


async def test_old_counts_are_swept(tmp_path, embedder):
    async with open_talk(tmp_path, embedder) as chat:
        usage, today = UsageLog(chat.core.db), chat.clock().date()
        for day in (today, today - 2 * KEPT):
            await usage.add(day, "reply", None, UsageCounts(requests=1))
        await chat.core.upkeep.sweep()
        assert [row.day for row in await usage.since(date.min)] == [today]
