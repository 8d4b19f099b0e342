"""Fills a group with a history of any length, in which some of our stories lie far back.

Those stories have their real vectors. The rest is lines of the other stories, told over and over. Each telling mirrors
their vectors another way, so that they spread and cluster as real ones do, and yet no two are the same.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sqlalchemy import insert, select, update

from benchmarks import filling
from benchmarks.stage import ASKER, GROUP, PLATFORM, Stage
from memory.embedding.embedder import Embedder, Vectors
from memory.embedding.vectors import normalized, quantized
from memory.model import Place
from memory.search.history import filing
from memory.search.history.backlog import embed_messages, packed
from memory.search.history.words import Filed
from memory.store import rooms, schema
from memory.store.search_schema import LONG, analyses, indexed_rooms, postings, sentence_vectors
from memory.store.spelling import folded
from training.answers.story import Story, read_story

_STORIES = Path(__file__).parents[1] / "training/answers/stories"
_THREAD = 20
_SECONDS_APART = 20
_BATCH = 50_000


class Said(NamedTuple):
    speaker: str
    text: str
    filed: Filed
    vector: bytes
    sentence_vectors: bytes | None


@dataclass(frozen=True, slots=True)
class Script:
    planted: Sequence[Story]
    others: Sequence[Story]

    @classmethod
    def read(cls, stories: int) -> "Script":
        """This many to plant, spread over the languages, and three times as many for the rest."""
        files = sorted(_STORIES.glob("*.txt"))
        chosen = [read_story(file) for file in files[:: len(files) // (4 * stories)][: 4 * stories]]
        return cls(chosen[::4], [story for number, story in enumerate(chosen) if number % 4])

    @property
    def questions(self) -> dict[str, list[str]]:
        """Those that stand alone and still have their answer when the story ends, each with the lines that give it."""
        replaced = {old for story in self.planted for said in story.said for old in said.replaces}
        return {
            asked.text: [said.text for said in asked.right]
            for asked in itertools.chain(*(story.asked for story in self.planted))
            if asked.right and not asked.follows and replaced.isdisjoint(asked.right)
        }

    async def embedded(self, embedder: Embedder) -> "History":
        planted = [await _embedded(story, embedder) for story in self.planted]
        return History(planted, [said for story in self.others for said in await _embedded(story, embedder)])


@dataclass(frozen=True, slots=True)
class History:
    planted: Sequence[Sequence[Said]]
    others: Sequence[Said]

    async def fill(self, stage: Stage, count: int) -> None:
        """Store about this many messages in a new group's threads. The product itself files their vectors."""
        core, count = stage.app.core, count - count % _THREAD
        speakers = sorted({said.speaker for said in itertools.chain(*self.planted, self.others)})
        authors = dict(zip(speakers, await filling.add_members(stage, speakers), strict=True))
        room = await _open_threads(stage, count)
        alike = {"room_key": room, "role": "talk", "quote": "", "last_day": 0, "linked": True}
        alike |= {"withheld": False, "searchable": True, "fleeting": False, "embedder": core.embedder.name}
        began, told = core.clock().timestamp() - _SECONDS_APART * count, enumerate(self._told(count), 1)
        while batch := list(itertools.islice(told, _BATCH)):
            rows = [
                alike
                | {"key": n, "position": n, "topic_key": (n - 1) // _THREAD + 1, "number": (n - 1) % _THREAD + 1}
                | {"author_key": authors[said.speaker], "at": began + _SECONDS_APART * n}
                | {"text": said.text, "folded": folded(said.text), "vector": said.vector}
                for n, said in batch
            ]
            parts = [{"message_key": n, "vectors": said.sentence_vectors} for n, said in batch if said.sentence_vectors]
            older = [(n, said.filed) for n, said in batch if n <= count - LONG]
            uses = sorted((term, n) for n, filed in older for term in filed.terms)
            async with core.db.write(durable=False) as tx:
                await tx.many(insert(schema.messages), rows)
                await tx.many(insert(sentence_vectors), parts)
                await tx.many(insert(postings), [{"room_key": room, "term": t, "message_key": n} for t, n in uses])
                await tx.many(insert(analyses), [{"message_key": n, "analysis": filed.analysis} for n, filed in older])
        await filing.long_rooms(core.db)
        async with core.db.write(durable=False) as tx:
            await tx.run(update(indexed_rooms).values(words_through=count - LONG))
        await stage.app.background.settle(timed=False)

    def _told(self, count: int) -> Iterator[Said]:
        """The planted stories are spread over the older half."""
        others, gap = self._retold(), count // 2 // len(self.planted)
        older = (itertools.chain(story, itertools.islice(others, max(gap - len(story), 0))) for story in self.planted)
        return itertools.islice(itertools.chain(*older, others), count)

    def _retold(self) -> Iterator[Said]:
        """Mirroring along the principal axes keeps the spread on each. The first, which all texts share, is spared."""
        vectors: Vectors = normalized(np.array([np.frombuffer(said.vector, np.int8) for said in self.others]))
        axes, chance = np.linalg.svd(vectors, full_matrices=False)[2], np.random.default_rng(0)
        while True:
            signs = np.array([1, *chance.choice([-1, 1], len(axes) - 1)], np.float32)
            for said, vector in zip(self.others, quantized(vectors @ (axes.T * signs @ axes)), strict=True):
                yield said._replace(vector=vector.tobytes(), sentence_vectors=None)


async def _embedded(story: Story, embedder: Embedder) -> list[Said]:
    vectors = await embed_messages(embedder, [said.text for said in story.said])
    return [
        Said(story.people.get(said.by, said.by), said.text, Filed.of(said.text), *packed(pieces))
        for said, pieces in zip(story.said, vectors, strict=True)
    ]


async def _open_threads(stage: Stage, messages: int) -> int:
    """Make the store's first topics. Returns their room's key."""
    core = stage.app.core
    assert await core.db.reader.first(select(schema.topics).limit(1)) is None
    group = await core.directory.group(PLATFORM, GROUP)
    place = Place(await core.directory.person(PLATFORM, ASKER), group)
    async with core.db.write(durable=False) as tx:
        room = (await rooms.lengthen(tx, place.room, messages)).key
        alike = {"group_key": group.key, "room_key": room, "dm": "", "persona": "", "length": _THREAD}
        alike |= {"active_at": core.clock().timestamp()}
        threads = (replace(place, thread=f"old{key}") for key in range(messages // _THREAD))
        rows = [alike | {"key": key, "address": p.address, "thread": p.thread} for key, p in enumerate(threads, 1)]
        await tx.many(insert(schema.topics), rows)
    return room
