"""Starting with a wrong clock. A leap while the bot runs is in test_faults.py."""

from datetime import timedelta

import pytest
from structlog.testing import capture_logs

from adapters.port import Said, User
from memory.core import open_core
from memory.store import audit
from tests.support.chat import START, Clock, open_chat
from tests.support.stores import backend

LIMITS = {"message_days": 365}


async def sweep_at(folder, embedder, days):
    """Open the store as a library does, with the clock this far past the start, and return what a sweep leaves."""
    at, url = START + timedelta(days=days), backend.settings(folder).get("database_url", "")
    async with open_core(folder, database_url=url, embedder=embedder, clock=lambda: at) as core:
        await core.upkeep.sweep()
        held = await audit.holdings(core.db)
        return held["messages"], held["forgotten memories"]


@pytest.fixture(params=[True, False], ids=["swept before", "never swept"])
async def folder(request, tmp_path, embedder):
    async with open_chat(tmp_path, embedder, limits=LIMITS) as chat:
        await chat.dm("ana", "remember: I take my tea black")
        await chat.dm("ana", "forget that")
        if request.param:
            await chat.settle()
    return tmp_path


async def test_a_start_with_a_fast_clock_erases_nothing_and_says_so(folder, embedder):
    with capture_logs() as log:
        assert await sweep_at(folder, embedder, 800) == (4, 1)
    assert any("leapt" in line["event"] for line in log)
    for days in (800.5, 1, 800.9, 10, 801.5):
        assert await sweep_at(folder, embedder, days) == (4, 1)


async def test_a_gap_is_believed_once_the_clock_has_kept_to_it_for_a_day(folder, embedder):
    assert [await sweep_at(folder, embedder, days) for days in (800, 800.6, 801.1)] == [(4, 1), (4, 1), (0, 0)]


async def test_a_program_that_runs_seldom_still_expires_things(folder, embedder):
    assert [await sweep_at(folder, embedder, days) for days in (20, 40, 60)] == [(4, 1), (4, 1), (0, 0)]


async def test_a_message_keeps_the_platforms_time_when_the_clock_is_behind(tmp_path, embedder):
    clock = Clock()
    clock.advance(days=-800)
    async with open_chat(tmp_path, embedder, clock, limits=LIMITS) as chat:
        said = Said(chat.platform.chat("ana"), User("ana"), "m1", "Somebody took my stapler", at=START)
        await chat.after(chat.app.bot.deliver(said))
        await chat.settle()
    for days in (0, 1.5, 2):
        assert await sweep_at(tmp_path, embedder, days) == (2, 0)


async def test_what_is_forgotten_while_the_clock_is_behind_stays_restorable_for_its_time(tmp_path, embedder):
    clock = Clock()
    async with open_chat(tmp_path, embedder, clock) as chat:
        await chat.dm("ana", "remember: I take my tea black")
        await chat.core.upkeep.sweep()
        clock.advance(days=-800)
        await chat.dm("ana", "/memory forget tea black")
        await chat.core.upkeep.sweep()
    left = [(await sweep_at(tmp_path, embedder, days))[1] for days in (0, 1.1, 29, 30.5, 32)]
    assert left == [1, 1, 1, 1, 0]
