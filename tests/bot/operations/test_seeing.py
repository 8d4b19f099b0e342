"""Health, metrics and `omoide status`."""

import json

import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot.cli.serving import serving
from memory.store.jobs import MAX_FAILURES
from tests.bot.conversation.provider import open_talk
from tests.support.chat import open_chat


@pytest.fixture
async def served(tmp_path, embedder):
    async with open_chat(tmp_path / "data", embedder, web={"port": 0}) as chat, serving(chat.app, background=False):
        await chat.dm("ana", "remember: my cat is called Quillon")
        await chat.dm("ana", "remember: my password is hunter22")
        await chat.talk("ana", "eng", "the vending machine ate my zlotys")
        yield chat


async def get(chat, path):
    async with aiohttp.request("GET", chat.app.platforms.web_url + path) as response:
        return response.status, await response.text()


async def scrape(chat):
    families = text_string_to_metric_families((await get(chat, "/metrics"))[1])
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


async def test_metrics_count_replies_refusals_and_backlog_and_hold_no_text(served):
    found = await scrape(served)
    assert found["omoide_reply_seconds_count",] == 2
    assert found["omoide_events_total", "saved", "test"] == 1
    assert found["omoide_refusals_total", "secret"] == 1
    assert found["omoide_backlog", "embedding"] == found["omoide_backlog", "learning"] == 1
    assert not any(word in str(found) for word in ("Quillon", "hunter", "zlotys", "ana"))
    await served.settle()
    assert (await scrape(served))["omoide_backlog", "embedding"] == 0


async def test_an_outage_shows_and_only_some_end_readiness(served):
    served.core.embedder.switch_off(True)
    assert (await get(served, "/readyz"))[0] == 200
    served.app.platforms.stopped.add("test")
    status, body = await get(served, "/readyz")
    assert (status, json.loads(body)) == (503, {"store": True, "platforms": False, "embedder": False})
    found = await scrape(served)
    assert [found["omoide_up", part] for part in ("store", "test", "embedder")] == [1, 0, 0]
    assert (await get(served, "/healthz"))[0] == 200


async def test_status_shows_a_running_bot_and_can_retry_its_jobs(served, operator):
    outbox = served.core.outbox
    await outbox.ask("doomed")
    for _ in range(MAX_FAILURES):
        await outbox.fail(await outbox.claim(["doomed"], served.clock()), "KeyError", served.clock())
        served.clock.advance(hours=1)
    shown = (await operator("status")).output
    assert all(part in shown for part in ("Platforms: test", "active memories: 1", "Set aside: doomed: 1"))
    assert "Quillon" not in shown
    after = json.loads((await operator("status", "--retry", "--json")).output)
    assert (after["set_aside"], after["waiting"]["doomed"]) == ({}, 1)


async def test_status_needs_no_bot(tmp_path, embedder, operator):
    async with open_chat(tmp_path / "data", embedder) as chat:
        await chat.dm("ana", "remember: my cat is called Quillon")
    found = json.loads((await operator("status", "--json")).output)
    assert (found["platforms"], found["holdings"]["active memories"]) == ([], 1)


async def test_metrics_count_the_models_tokens(tmp_path, embedder):
    async with open_talk(tmp_path, embedder, web={"port": 0}) as chat, serving(chat.app, background=False):
        await chat.dm("ana", "what should I cook tonight?")
        found = await scrape(chat)
    assert [found["omoide_model_tokens_total", way] for way in ("input", "output")] == [100, 7]
    assert found["omoide_model_requests_total", "ok"] == 1
