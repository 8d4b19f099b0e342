"""The long runs of `make soak`. KILLS and EVENTS set their sizes."""

import asyncio
import os
import random
import re
from collections import Counter, deque

import numpy as np
import pytest

from benchmarks.footprint import descriptors, megabytes
from memory.embedding.vectors import normalized
from memory.store import audit
from tests.support.chat import open_chat
from tests.support.kills import survive_kills

pytestmark = pytest.mark.soak

BATCH = 250
PEOPLE = [f"person{n}" for n in range(200)]
GROUPS = [f"group{n}" for n in range(20)]
THINGS = ["build", "invoice", "roadmap", "printer", "release", "budget", "survey", "server", "logo", "contract"]
STATES = ["is late", "looks fine", "needs a review", "was moved", "broke again", "is ready", "costs too much"]


async def test_no_kill_loses_or_doubles_a_change(tmp_path):
    kills = int(os.environ.get("KILLS", 200))
    print(f"\n{kills} kills among {await survive_kills(tmp_path, kills)} commands")


async def test_memory_and_descriptors_level_off(tmp_path, embedder):
    """Messages are kept for a month, so after the first as many expire as come. One group is long enough for Chroma."""
    events, samples = int(os.environ.get("EVENTS", 1_000_000)), []
    assert events >= 24_000, "EVENTS should be 24000 or more, or Chroma is never started"
    in_a_month = min(events // 4, 24_000)
    sweep_every = in_a_month // 4 // BATCH * BATCH
    async with open_chat(tmp_path / "data", Thrifty(embedder), limits={"message_days": 30}) as chat:
        traffic, outcomes = Traffic(chat.platform), Counter()
        chat.app.worker.observers[-1] = lambda _, response: outcomes.update([response.reason or response.outcome])
        for done in range(BATCH, events + 1, BATCH):
            await asyncio.gather(*(traffic.event() for _ in range(BATCH)))
            await chat.app.worker.lanes.idle()
            chat.clock.advance(days=30 * BATCH / in_a_month)
            chat.core.clock_watch.believe()
            await chat.app.background.settle(timed=done % sweep_every == 0)
            if done % sweep_every == 0:
                samples.append({"megabytes": megabytes(os.getpid()), "descriptors": descriptors(os.getpid())})
                print(f"{done:>9,} events: {samples[-1]['megabytes']} MB, {samples[-1]['descriptors']} descriptors")
        assert await audit.problems(chat.core.db) == []
    assert "error" not in outcomes
    assert min(outcomes["answered"], outcomes["saved"], outcomes["forgotten"]) > events / 1000
    earlier, later = samples[: len(samples) // 2], samples[len(samples) // 2 :]
    for measure in ("megabytes", "descriptors"):
        assert max(sample[measure] for sample in later) <= 1.1 * max(sample[measure] for sample in earlier)


class Thrifty:
    """Runs the model on one text in fifty, which saves hours. The others get a vector near that of an earlier text
    that differs only in its numbers."""

    def __init__(self, embedder):
        self.name = embedder.name
        self._embedder = embedder
        self._known = {}
        self._chance = np.random.default_rng(1)

    async def embed(self, texts, *, urgent=True):
        wordings = [re.sub(r"\d+", "", text) for text in texts]
        fresh = {
            w: t for w, t in zip(wordings, texts, strict=True) if w not in self._known or self._chance.random() < 0.02
        }
        self._known |= zip(fresh, await self._embedder.embed(list(fresh.values()), urgent=urgent), strict=True)
        vectors = np.array([self._known[wording] for wording in wordings])
        return normalized(vectors + self._chance.normal(0, 0.01, vectors.shape).astype(np.float32))


class Traffic:
    def __init__(self, platform):
        self._platform = platform
        self._chance = random.Random(1)
        self._recent = deque(maxlen=100)
        self._count = 0

    async def event(self):
        chance, platform = self._chance, self._platform
        self._count += 1
        person, thing, roll = chance.choice(PEOPLE), chance.choice(THINGS), chance.random()
        group = GROUPS[0] if chance.random() < 0.7 else chance.choice(GROUPS)
        thread = str(self._count // 500) if chance.random() < 0.2 else ""
        remark = f"the {thing} for order {self._count} {chance.choice(STATES)}"
        if roll < 0.004 and self._recent:
            author, id, place = self._recent.popleft()
            await (platform.edit(author, id, remark, place) if roll < 0.002 else platform.delete(author, id, place))
        elif roll < 0.01:
            await (platform.leave if roll < 0.006 else platform.join)(group, person)
        elif roll < 0.025:
            await platform.say(person, f"remember: my {thing} is in room {chance.randrange(900)}")
        elif roll < 0.035:
            await platform.say(person, f"/memory forget my {thing}")
        elif roll < 0.08:
            await platform.say(person, f"what happened to the {thing}?", chance.choice([group, None]), thread)
        else:
            self._recent.append((person, str(self._count), group))
            await platform.say(person, remark, group, thread, addressed=False, id=str(self._count))
