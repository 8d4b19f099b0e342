"""What an operator sees of the language model, and the daily budget."""

import asyncio
import json
from datetime import date

import pytest

from bot.cli.model_status import describe
from bot.cli.serving import serving
from bot.llm.metering import TokenMeter
from bot.operations.care import status
from memory.store.usage import KEPT, UsageCounts, UsageLog
from tests.bot.conversation.helpers import pass_time, sent, until
from tests.bot.conversation.provider import Calls, Drops, Fails, Pause, open_talk
from tests.bot.operations.test_seeing import get, scrape
from tests.simulators.provider_rules import Ollama

QUESTION = "what should I cook tonight?"


async def model_status(chat):
    return (await status(chat.app, {}, print))["model"]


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
            code, body = await get(chat, "/readyz")
            return code, json.loads(body)["model_failure"], (await scrape(chat))["omoide_up", "model"]

        assert await seen_after(Fails(401)) == (200, "bad_key", 0)
        assert "scripted refused the key. Check the key" in (await operator("status")).output
        assert await seen_after("Soup.") == (200, None, 1)


@pytest.mark.any_store
@pytest.mark.parametrize("provider", ["openai", "anthropic"])
async def test_a_stream_that_breaks_off_is_counted_by_estimate(tmp_path, embedder, provider):
    async with open_talk(tmp_path, embedder, {"provider": provider}) as chat:
        pause = Pause()
        chat.model.will(["Soup is good. " * 40, pause, Drops()])
        asking = asyncio.create_task(chat.dm("ana", QUESTION))
        await until(lambda: any("Soup" in text for text in sent(chat)))
        pause.over.set()
        await asking
        [row] = await chat.app.model.spending.recent(1)
    assert (row.counts.failures, row.counts.input_tokens >= 100, row.counts.output_tokens >= 140) == (1, True, True)


async def test_a_failure_outlasts_the_bot_until_the_model_answers_or_is_replaced(tmp_path, embedder):
    async with open_talk(tmp_path, embedder) as chat:
        chat.model.will(Fails(401))
        await chat.dm("ana", QUESTION)
    async with open_talk(tmp_path, embedder, {"name": "another"}) as chat:
        assert (await model_status(chat))["failure"] is None
    async with open_talk(tmp_path, embedder) as chat:
        assert (await model_status(chat))["failure"] == "bad_key"
        await chat.dm("ana", QUESTION)
        assert (await model_status(chat))["failure"] is None


@pytest.mark.any_store
async def test_a_silently_cut_context_is_named_until_a_prompt_as_large_is_read(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, service=Ollama(context=1_200), learning={"enabled": False}) as chat:
        for _ in range(4):
            await chat.talk("ana", "eng", "we may as well go on to the next one " * 50)
        await chat.mention("ben", "eng", "hello")
        await chat.dm("ben", "hello")
        assert "OLLAMA_CONTEXT_LENGTH=16000" in describe(await model_status(chat))["Context"]
        chat.model.service.context = 16_000
        await chat.mention("ben", "eng", "hello")
        assert describe(await model_status(chat))["Context"] == ""


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("Internationalization responsibilities. ", 3),
        ("我们决定下周发布新版本", 5),
        ("よろしくお願いします", 4),
        ("été déjà ", 2),
    ],
)
def test_a_thrifty_tokenizer_is_not_taken_for_a_cut(text, counted):
    meter = TokenMeter()
    meter.add_input(text * 1_000, "", counted * 1_000, 0)
    assert not meter.last_prompt.is_truncated
    meter.add_input(text * 1_000, "", counted * 400, 0)
    assert meter.last_prompt.is_truncated


async def test_old_counts_are_swept(tmp_path, embedder):
    async with open_talk(tmp_path, embedder) as chat:
        usage, today = UsageLog(chat.core.db), chat.clock().date()
        for day in (today, today - 2 * KEPT):
            await usage.add(day, "reply", None, UsageCounts(requests=1))
        await chat.core.upkeep.sweep()
        assert [row.day for row in await usage.since(date.min)] == [today]
