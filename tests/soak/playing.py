"""Plays a ledger to a bot as a platform would, kills the bot, and keeps what the checks need.

It has no time limits, so it may be paused.
"""

import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import sys
import threading
import time
from collections import deque
from contextlib import closing, suppress
from itertools import islice
from subprocess import PIPE, Popen

from benchmarks import footprint
from memory.store.folder import VECTORS_NAME
from memory.store.sqlite import FILE_NAME
from tests.soak import traffic
from tests.soak.traffic import BATCH, ROUNDS
from tests.support.process import environment

SAMPLES = 200
REPEATED = 20
"""How many of the events that were acknowledged are delivered again after a kill."""


def play(folder, count, kills):
    """The kills are all in the first quarter, since a leak shows only in a long life."""
    assert count % (ROUNDS * BATCH) == 0, f"EVENTS should be a multiple of {ROUNDS * BATCH}"
    folder.mkdir(parents=True, exist_ok=True)
    traffic.write_ledger(folder / "ledger", count)
    events, platform, began = traffic.read_ledger(folder / "ledger"), Platform(folder, count), time.monotonic()
    doomed = set(random.Random(2).sample(range(0, count // 4, BATCH), kills))
    try:
        for first in range(0, count, BATCH):
            platform.deliver(list(islice(events, BATCH)), kill=first in doomed)
            done = first + BATCH
            if done * SAMPLES // count > first * SAMPLES // count:
                with suppress(OSError):  # It has just been killed.
                    note(folder, platform.sample(done, time.monotonic() - began))
            if done % (count // ROUNDS) == 0:
                platform.settle()
                copy_store(folder / "data", folder / f"after-{done}")
    finally:
        status = platform.stop()
    assert status == 0


class Platform:
    def __init__(self, folder, count):
        self._folder, self._count = folder, count
        self._chance = random.Random(3)
        self._acknowledged = deque(maxlen=3 * BATCH)
        self._now = traffic.moment(0, count)
        self._kills = self._redelivered = 0
        self._start()

    def deliver(self, batch, *, kill):
        """Return once all of it is acknowledged. A kill comes at some moment of this batch, or of the next few."""
        self._now = traffic.moment(batch[0].number, self._count)
        if kill:
            self._doom()
        waiting = {event.number: event for event in batch}
        while True:
            for line in self._send(list(waiting.values())):
                self._acknowledged.append(waiting.pop(int(line)))
            if not waiting:
                return
            self._restart()
            again = self._chance.sample(self._acknowledged, min(REPEATED, len(self._acknowledged)))
            waiting = {event.number: event for event in again} | waiting
            self._redelivered += len(waiting)

    def settle(self):
        if self._killer:
            self._killer.join()
        while not list(self._send([])):
            self._restart()

    def sample(self, done, seconds):
        pid = self._bot.pid
        chroma = sum(footprint.megabytes(int(child.name)) for child in footprint.family(pid)[1:])
        ended = sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return {
            "events": done,
            "seconds": round(seconds),
            "cpu": round(ended + footprint.cpu_seconds(pid)),
            "kills": self._kills,
            "redelivered": self._redelivered,
            "bot": footprint.megabytes(pid) - chroma,
            "chroma": chroma,
            "descriptors": footprint.descriptors(pid),
        }

    def stop(self):
        self._bot.communicate()
        return self._bot.returncode

    def _send(self, batch):
        """Yield each acknowledgement, until the bot has given them all or has died."""
        with suppress(BrokenPipeError):
            self._bot.stdin.write(json.dumps([self._now.isoformat(), [event.line for event in batch]]) + "\n")
            self._bot.stdin.flush()
            yield from (line for line in islice(self._bot.stdout, len(batch) or 1) if line.endswith("\n"))

    def _doom(self):
        if self._killer:  # The last kill has yet to come.
            self._killer.join()
            self._restart()
        self._killer = threading.Timer(self._chance.uniform(0, 1), self._kill, [self._chance.random() < 0.5])
        self._killer.start()

    def _kill(self, with_chroma):
        for process in footprint.family(self._bot.pid)[: None if with_chroma else 1]:
            with suppress(ProcessLookupError):
                os.kill(int(process.name), signal.SIGKILL)

    def _restart(self):
        assert self.stop() == -signal.SIGKILL, "the bot died by itself: see its log"
        self._killer.join()
        self._kills += 1
        self._start()

    def _start(self):
        self._killer = None
        command = [sys.executable, "-m", "tests.soak.bot_process", self._folder / "data", self._now.isoformat()]
        with (self._folder / "log").open("a") as log:
            self._bot = Popen(command, stdin=PIPE, stdout=PIPE, stderr=log, text=True, env=environment())


def note(folder, sample):
    with (folder / "samples").open("a") as samples:
        print(json.dumps(sample), file=samples)
    print(
        "{events:>9,} events in {seconds} s and {cpu} s of CPU, {rate:.0f} a second; {kills} kills; "
        "{bot} MB and {chroma} for Chroma, {descriptors} descriptors".format(
            rate=sample["events"] / max(sample["seconds"], 1), **sample
        ),
        flush=True,
    )


def copy_store(data, copy):
    copy.mkdir()
    with (
        closing(sqlite3.connect(f"{(data / FILE_NAME).as_uri()}?mode=ro", uri=True)) as live,
        closing(sqlite3.connect(copy / FILE_NAME)) as db,
    ):
        live.backup(db)
    if (data / VECTORS_NAME).exists():
        shutil.copytree(data / VECTORS_NAME, copy / VECTORS_NAME)
