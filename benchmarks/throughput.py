"""The messages a second that one process holds on SQLite, and one and two on PostgreSQL, and where the time goes.

    python -m benchmarks.throughput [--tiny | --bursts N]

Each process serves 16 groups of its own, in which nine messages in ten are talk and one is a question for the bot. The
clock stops once every message is answered, embedded and learned from. PostgreSQL runs on this machine, with its syncs on.
"""

import argparse
import asyncio
import itertools
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from threading import Barrier
from typing import NamedTuple

from adapters.simulated import SimulatedAdapter
from benchmarks import workload
from benchmarks.report import HEADER, Figure
from bot import logs
from bot.app.wiring import App, open_app
from bot.cli import collect_garbage_less_often
from bot.config import Settings, StoreSettings
from memory.store import audit
from tests.support.servers import PostgresServer

GROUPS = 16
MEMORIES_IN_A_GROUP = 5
IN_A_BURST = 10
_POLL_SECONDS = 0.5


class Took(NamedTuple):
    """In seconds."""

    replying: float
    in_all: float
    loop: float
    """Processor time on the event loop's thread."""
    threads: float
    """And on the others: the embedder's and, on SQLite, the database's."""


async def _serve(settings: Settings, number: int, bursts: int, start: Barrier) -> Took:
    async with open_app(settings) as app:
        await app.prepare()
        app.platforms.add(platform := SimulatedAdapter(f"bench{number}", app.bot))
        facts = list(itertools.islice(workload.facts(number), MEMORIES_IN_A_GROUP))
        talk = workload.talk(number)

        async def burst(group: str, count: int) -> None:
            for said in itertools.islice(talk, IN_A_BURST - 1):
                await platform.say(f"ben-{group}", said, group, addressed=False)
            await platform.say(f"ana-{group}", facts[count % len(facts)][1], group)

        for group, (statement, _) in itertools.product(range(GROUPS), facts):
            await platform.say(f"ana-{group}", f"remember: {statement}", str(group))
        await _finish(app)
        await asyncio.to_thread(start.wait)

        began, loop, process = time.perf_counter(), time.thread_time(), time.process_time()
        background = asyncio.create_task(app.background.run())
        for count in range(bursts):
            await asyncio.gather(*(burst(str(group), count) for group in range(GROUPS)))
            await app.worker.lanes.idle()
        replying = time.perf_counter() - began
        while any((await audit.backlog(app.core.db)).values()):  # Stopping it now would hand its work to another.
            app.background.wake()
            await asyncio.sleep(_POLL_SECONDS)
        background.cancel()
        await asyncio.wait([background])
        await _finish(app)
        loop = time.thread_time() - loop
        return Took(replying, time.perf_counter() - began, loop, time.process_time() - process - loop)


async def _finish(app: App) -> None:
    await app.worker.lanes.idle()
    if app.worker.lanes.trouble:
        raise app.worker.lanes.trouble
    await app.background.settle()


def _process(folder: Path, url: str | None, number: int, bursts: int, start: Barrier) -> Took:
    logs.configure("warning")
    collect_garbage_less_often()
    settings = Settings(data=folder / str(number), store=StoreSettings(database_url=url, chroma_url=None))
    try:
        return asyncio.run(_serve(settings.without_rate_limit(), number, bursts, start))
    except BaseException:
        start.abort()
        raise


def _measure(name: str, url: str | None, processes: int, bursts: int) -> float:
    """Print a row of the table, and return the milliseconds of processor time that each message took."""
    spawn = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        spawn.Manager() as shared,
        ProcessPoolExecutor(processes, spawn) as pool,
    ):
        start = shared.Barrier(processes)
        running = [pool.submit(_process, Path(folder), url, number, bursts, start) for number in range(processes)]
        replying, in_all, loop, threads = zip(*(each.result() for each in running), strict=True)
    messages = processes * bursts * GROUPS * IN_A_BURST
    print(
        f"| {name} | {processes} | {messages / max(replying):.0f} | {messages / max(in_all):.0f} "
        f"| {1000 * sum(loop) / messages:.1f} | {1000 * sum(threads) / messages:.1f} "
        f"| {(sum(loop) + sum(threads)) / max(in_all):.1f} of {os.cpu_count()} |",
        flush=True,
    )
    return 1000 * (sum(loop) + sum(threads)) / messages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tiny", action="store_true", help="only show that it runs")
    parser.add_argument("--bursts", type=int, default=20, help=f"each is {GROUPS * IN_A_BURST} messages a process")
    arguments = parser.parse_args()
    bursts = 1 if arguments.tiny else arguments.bursts
    print("| Store | Processes | Taken in and answered, a second | Held, a second ", end="")
    print("| Event loop, ms each | Other threads, ms each | Cores that the bot kept busy |")
    print("|---" * 7 + "|")
    _measure("SQLite", None, 1, bursts)
    with PostgresServer(fsync=True) as server:
        one, two = (_measure("PostgreSQL", server.new_database(), processes, bursts) for processes in (1, 2))
    what = "CPU for each message with two processes on PostgreSQL, against one"
    print("", HEADER, Figure(what, f"{two:.1f} ms; {one:.1f} ms", two / one, 1.15), sep="\n")


if __name__ == "__main__":
    main()
