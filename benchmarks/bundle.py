"""A reply's bundle in a long topic against a short one: its size, and the time to read and build it."""

import argparse
import asyncio
import itertools
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from adapters.port import Address
from benchmarks import filling, workload
from benchmarks.report import HEADER, Figure
from benchmarks.stage import ASKER, GROUP, PLATFORM, Stage, alternate, milliseconds, open_stage
from bot import logs
from bot.config import DEFAULT_PERSONA
from bot.config.personas import load_personas
from bot.conversation.bundle import build
from bot.conversation.gathering import gather
from bot.conversation.retrieve import find
from bot.language.wording import wording
from bot.llm.budget import tokens
from bot.turn import Turn
from memory.embedding import EmbedderSettings, make_embedder
from memory.embedding.embedder import Embedder
from memory.model import Message, Place, Role
from memory.store.dialogue import Dialogue
from memory.withdrawal.withdrawal import SUMMARIZE

_MEMORIES = 100


@dataclass(slots=True)
class _Topic:
    stage: Stage
    thread: str
    sizes: list[int] = field(default_factory=list)
    searches: list[float] = field(default_factory=list)

    async def bundle(self, question: str) -> float:
        """The seconds that it takes once the memories and earlier messages have been searched for."""
        turn = await self._turn(question)
        query = await turn.core.query(question)
        began = time.perf_counter()
        findings = await find(turn, query)
        found = time.perf_counter()
        bundle = build(
            await gather(turn, findings, load_personas()[DEFAULT_PERSONA]), turn.settings.conversation.bundle_tokens
        )
        took = time.perf_counter() - found
        self.searches.append(found - began)
        self.sizes.append(sum(tokens(line.content) for line in bundle.lines))
        return took

    async def _turn(self, question: str) -> Turn:
        app, core = self.stage.app, self.stage.app.core
        person, group = await core.directory.person(PLATFORM, ASKER), await core.directory.group(PLATFORM, GROUP)
        view = await core.gate.group(person, group, spoke=True, to_change=False)
        topic = await core.history.topic_at(Place(person, group, self.thread))
        assert topic
        message = Message(0, topic.key, topic.length, Role.TALK, person.key, question, view.now)
        address = Address(self.stage.chat(ASKER, GROUP, self.thread))
        return Turn(core, app.settings, app.platforms, address, wording("en"), view, topic, message, Dialogue())


async def measure(folder: Path, embedder: Embedder, lengths: Sequence[int], asked: int) -> AsyncIterator[Figure]:
    async with open_stage(folder, embedder) as stage:
        await filling.fill_group(stage, _MEMORIES)
        for key, length in enumerate(lengths, 1):
            await filling.fill_topic(stage, str(length), length)
            await stage.app.core.outbox.ask(SUMMARIZE, key)
        await stage.app.background.settle(timed=False)
        questions = [question for _, question in itertools.islice(workload.facts(0), asked)]
        topics = [_Topic(stage, str(length)) for length in lengths]
        times = await alternate(questions, *(topic.bundle for topic in topics))
    sizes = [float(np.median(topic.sizes)) for topic in topics]
    builds, searches = [*map(milliseconds, times)], [milliseconds(topic.searches) for topic in topics]
    for at, length in enumerate(lengths[1:], 1):
        against = f"in a topic of {length:,} messages, against {lengths[0]:,}"
        yield Figure(
            f"The bundle's size {against}", f"{sizes[at]:,.0f} tokens; {sizes[0]:,.0f}", sizes[at] / sizes[0], 2
        )
        yield Figure(f"Building it {against}", f"{builds[at]:.1f} ms; {builds[0]:.1f} ms", builds[at] / builds[0], 2)
        searched = f"{searches[at]:.1f} ms; {searches[0]:.1f} ms"
        yield Figure(f"The searches before it {against}", searched, searches[at] / searches[0])


async def run(lengths: Sequence[int]) -> None:
    embedder = make_embedder(EmbedderSettings())
    await embedder.prepare()
    try:
        print(HEADER)
        with tempfile.TemporaryDirectory() as folder:
            async for figure in measure(Path(folder), embedder, lengths, asked=100):
                print(figure)
    finally:
        await embedder.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bundle", description=__doc__)
    parser.add_argument("lengths", nargs="*", type=int, default=[100, 100_000], help="messages in each topic")
    logs.configure("warning")
    asyncio.run(run(parser.parse_args().lengths))
