"""Floods, and inputs far past their limits."""

import asyncio
import json
import subprocess
import sys

import aiohttp
import pytest

from bot.cli.replayer import LONGEST_LINE
from bot.cli.serving import serving
from bot.web.server import BODY_BYTES
from memory.store import audit
from tests.simulators.base import until
from tests.support.chat import open_chat
from tests.support.process import OMOIDE, environment


def jam(chat, group):
    """Hold up every reply in a group, as a platform's rate limit would, until the event that is returned is set."""
    send, free = chat.platform.send, asyncio.Event()

    async def slowly(to, reply):
        if to.chat.id == group:
            await free.wait()
        return await send(to, reply)

    chat.platform.send = slowly
    return free


def replies(chat, holding):
    return [sent.to.user for sent in chat.platform.sent if holding in sent.reply.text]


async def test_a_flood_in_many_threads_of_one_group_starves_no_other(chat):
    free = jam(chat, "eng")
    for thread in range(60):
        await chat.platform.say("ben", "/memory help all", "eng", str(thread))
    await chat.platform.say("dev", "remember: the pager rotates on Mondays", "ops")
    await until(lambda: replies(chat, "pager"), 60)
    assert not replies(chat, "unlist")
    free.set()
    await chat.app.worker.lanes.idle()
    assert len(replies(chat, "unlist")) == 60


async def test_however_many_events_wait_none_is_dropped(chat):
    free = jam(chat, "eng")
    await chat.platform.say("ana", "/memory help all", "eng")
    await asyncio.gather(*(chat.platform.say("ben", f"remark {n}", "eng", addressed=False) for n in range(1_100)))
    await chat.platform.say("cho", "remember: the office dog is called Miso", "eng")
    assert sum((await chat.core.inbox.backlog()).values()) > 1_100
    free.set()
    await chat.app.worker.lanes.idle()
    assert await chat.texts() == ["the office dog is called Miso"]
    assert (await audit.holdings(chat.core.db))["messages"] == 1_100 + 4


async def test_a_web_body_past_the_limit_is_refused(tmp_path, embedder):
    async with open_chat(tmp_path, embedder, web={"port": 0}) as chat, serving(chat.app, background=False):
        url = chat.app.platforms.web_url + "/healthz"
        async with aiohttp.request("GET", url, data=b"x" * (BODY_BYTES + 1)) as response:
            assert response.status == 413


@pytest.mark.embedded
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_huge_inputs_fit_a_cap_on_memory_and_processor_time(tmp_path, encoder):
    """Reading the last line whole would alone pass the cap."""

    def say(text, **fields):
        return json.dumps({"do": "say", "user": "ana", "group": "eng", "text": text} | fields, ensure_ascii=False)

    cap, size = 1 << 30, LONGEST_LINE - 1_000
    lines = {
        say("remember: " + "word " * (size // 5)): "too_long",
        say("记住:" + "周报" * (size // 6)): "too_long",
        say("a" * size): None,
        say("what is this?", quote="`*_> " * (size // 5)): None,
        say("who are " + "".join(f"<@u{n}>" for n in range(size // 10))): None,
        say("/memory forget " + "9 " * (size // 2)): None,
        say("e" + "\u0301" * (size // 2 - 1)): None,
    }
    with (file := tmp_path / "lines").open("w") as written:
        written.writelines(f"{line}\n" for line in [*lines, "[" * size, say("hello", user="x" * size)])
        written.truncate(cap + 10 * LONGEST_LINE)
    capped = ["prlimit", f"--data={cap}", "--cpu=120", OMOIDE, "replay", "--data", tmp_path / "data", file]
    played = subprocess.run(capped, capture_output=True, env=environment(OPENBLAS_NUM_THREADS="1"), check=True)
    *said, nested, long_id, endless = map(json.loads, played.stdout.splitlines())
    assert [answer["reason"] or None for answer in said] == list(lines.values())
    assert "not JSON" in nested["error"]
    assert "at most 200 characters" in long_id["error"]
    assert f"longer than {LONGEST_LINE} bytes" in endless["error"]
