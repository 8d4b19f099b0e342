"""A damaged vector folder is in tests/search/history, and a corrupt database in test_backups.py."""

import asyncio
import json
import resource
import sqlite3
from contextlib import closing, suppress
from datetime import timedelta

import aiohttp
import pytest
from structlog.testing import capture_logs

from bot.pipeline import background
from bot.pipeline.background import Background
from memory.core import system_clock
from memory.model import State
from memory.store import jobs, sqlite_connection
from memory.store.database import StoreError
from memory.upkeep.clock_watch import ClockWatch
from tests.simulators.base import until
from tests.simulators.slack import SlackSimulator
from tests.support.chat import Clock, open_chat
from tests.support.kills import PATIENCE, survive_kills
from tests.support.process import RunningBot, write_config


async def test_no_kill_loses_or_doubles_a_change(tmp_path):
    await survive_kills(tmp_path, 3)


@pytest.mark.embedded
@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_on_a_full_disk_nothing_is_confirmed_or_lost(tmp_path):
    def logged(word):
        return [json.loads(line) for line in bot.log.splitlines() if word in line]

    async with SlackSimulator() as slack:
        ana = await slack.add_person("Ana")
        config = write_config(tmp_path / "bot.toml", data="data", slack=[slack.config()])
        async with RunningBot(config, slack.env) as bot:
            await slack.say(ana, "remember: I take my tea black")
            await slack.replies(1, PATIENCE)

            resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (32_000, resource.RLIM_INFINITY))
            refused = await slack.say(ana, "remember: my desk is on floor 3")
            [line, *_] = await until(lambda: logged("not acknowledged"), PATIENCE)
            assert "the disk may be full" in line["error"]
            async with aiohttp.request("GET", logged("is listening")[0]["url"] + "/readyz") as ready:
                assert ready.status == 503
            assert len(slack.sent) == 1

            resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
            await slack.redeliver(refused)
            await slack.replies(2, PATIENCE)
            await bot.kill()
            await bot.start()
            await slack.say(ana, "/memory list")
            listed = await until(lambda: [s for s in slack.sent if "tea" in s.text and "floor 3" in s.text], PATIENCE)
            assert len(listed) == 1
            assert not any(word in bot.log for word in ("Traceback", "floor 3"))


@pytest.mark.embedded
async def test_events_wait_while_another_program_locks_the_database(tmp_path, embedder, monkeypatch):
    monkeypatch.setattr(sqlite_connection, "BUSY_SECONDS", 0.1)
    async with open_chat(tmp_path, embedder) as chat:
        with closing(sqlite3.connect(tmp_path / "omoide.db")) as other:
            await chat.platform.say("ana", "remember: I take my tea black")
            other.execute("BEGIN IMMEDIATE")
            await chat.app.worker.lanes.idle()
            assert "locked by another program" in str(chat.app.worker.lanes.trouble)
            with pytest.raises(StoreError, match="locked"):
                await chat.platform.say("ana", "remember: my desk is on floor 3")
            assert not chat.platform.sent
        assert (await chat.after(chat.app.worker.recover())).outcome == "saved"
        assert await chat.texts() == ["I take my tea black"]


async def test_a_leap_during_a_sweep_erases_nothing(chat):
    await chat.dm("ana", "remember: I take my tea black")
    await chat.dm("ana", "forget that")
    sweeping = asyncio.create_task(chat.core.upkeep.sweep())
    await asyncio.sleep(0)
    chat.clock.advance(days=3_000)
    await sweeping
    assert await chat.texts(State.FORGOTTEN) == ["I take my tea black"]


async def test_a_leap_of_the_clock_erases_nothing(chat, monkeypatch):
    monkeypatch.setattr(background, "_SWEEP_SECONDS", 0.01)
    await chat.talk("ben", "eng", "somebody took my stapler")
    await chat.dm("ana", "remember: I take my tea black")
    await chat.dm("ana", "forget that")
    with capture_logs() as log:
        running = asyncio.create_task(chat.app.background.run())
        await asyncio.sleep(0.2)
        chat.clock.advance(days=3_000)
        await until(lambda: sum("leapt" in line["event"] for line in log) >= 3)
        running.cancel()
        await asyncio.wait([running])
    chat.clock.advance(days=-3_000)
    assert await chat.texts(State.FORGOTTEN) == ["I take my tea black"]
    assert chat.files_holding("stapler")


@pytest.mark.parametrize(
    "steps",  # Hours that pass, hours that the clock jumps besides, and whether it is then trusted.
    [
        [(1, 0, True), (500, 0, True), (1, 0.5, True), (1, -9_000, True)],
        [(1, 9_000, False), (23, 0, False), (2, 0, True), (1, 0, True)],
        [(1, 9_000, False), (1, -9_000, True)],
        [(1, 2, False), (23, 9_000, False), (2, 0, False), (23, 0, True)],
    ],
)
def test_a_leap_is_believed_once_it_has_lasted_a_day(steps):
    clock, uptime = Clock(), 0
    watch = ClockWatch(clock, uptime=lambda: uptime)
    for passed, jumped, trusted in steps:
        uptime += passed * 3_600
        clock.advance(hours=passed + jumped)
        assert watch.is_trusted() == trusted


async def test_a_clock_set_back_holds_up_neither_replies_nor_jobs(chat):
    await chat.talk("ben", "eng", "somebody took my stapler", id="1")
    await chat.settle()
    await chat.after(chat.platform.delete("ben", "1", "eng"))
    assert await chat.core.outbox.census()
    chat.clock.advance(days=-400)
    assert (await chat.dm("ana", "remember: I take my tea black")).outcome == "saved"
    await chat.settle()
    assert await chat.core.outbox.census() == {}


async def test_a_job_that_outlasts_its_lease_is_not_taken_over(tmp_path, embedder, monkeypatch):
    for module in (jobs, background):
        monkeypatch.setattr(module, "LEASE", timedelta(seconds=1))
    started = asyncio.Event()

    async def slow(_):
        started.set()
        await asyncio.Event().wait()

    async with open_chat(tmp_path, embedder, system_clock) as chat:
        await chat.core.outbox.ask("slow")
        running = asyncio.create_task(Background(chat.core, [], {"slow": slow}).settle())
        await started.wait()
        first_lease_ends = system_clock() + jobs.LEASE
        await asyncio.sleep(1)
        assert await chat.core.outbox.claim(["slow"], first_lease_ends) is None
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running
        assert await chat.core.outbox.claim(["slow"], system_clock() + jobs.LEASE)
