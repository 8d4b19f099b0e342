"""One topic in a real database, changed the way the core changes it, and an embedder that needs no model."""

import zlib

import numpy as np
from sqlalchemy import delete, insert, select, update

from memory.embedding.embedder import VectorsDown
from memory.embedding.vectors import normalized
from memory.model import Topic
from memory.search.corpus import Query
from memory.search.ranking.question import Inquiry
from memory.search.ranking.ranker import likely
from memory.search.ranking.scan import Reach
from memory.store import rooms, schema
from memory.store.schema import messages, people, topics
from memory.text.tokens import tokenize

SYNONYMS = {"automobile": "car", "physician": "doctor", "sofa": "couch"}
FILLER = "alpha bravo delta echo foxtrot golf hotel india kilo lima oscar quebec romeo sierra tango victor".split()  # noqa: SIM905


def filler(count):
    return [f"{FILLER[n % 16]} {FILLER[n // 16 % 16]} item{n}." for n in range(count)]


class WordEmbedder:
    """A text's vector is the sum of its words' random ones. `SYNONYMS` are all that it knows of meaning."""

    def __init__(self, name="words", dimensions=96):
        self.name = name
        self.dimensions = dimensions
        self.down = False
        self.meanwhile = None

    async def embed(self, texts, *, urgent=True):
        if self.down:
            raise VectorsDown("switched off")
        if self.meanwhile:
            action, self.meanwhile = self.meanwhile, None
            await action()
        return normalized(np.array([self._vector(text) for text in texts]))

    def _vector(self, text):
        for word, same in SYNONYMS.items():
            text = text.replace(word, same)
        seeds = [zlib.crc32(token.encode()) for token in tokenize(text)] or [0]
        return sum(np.random.default_rng(seed).normal(size=self.dimensions) for seed in seeds)


class Chat:
    def __init__(self, db, embedder, index, key):
        self.db, self.embedder, self.index, self.key = db, embedder, index, key

    @classmethod
    async def start(cls, db, embedder, index, room="here"):
        async with db.write() as tx:
            room = await rooms.lengthen(tx, room, 0)
            new = insert(topics).values(dm="", thread="", persona="", length=0, room_key=room.key, active_at=0)
            return cls(db, embedder, index, await tx.value(new.returning(topics.c.key)))

    async def topic(self):
        row = await self.db.reader.first(select(topics).where(topics.c.key == self.key))
        return Topic(self.key, None, None, row.length, row.room_key)

    async def room(self):
        return await rooms.read(self.db.reader, (await self.topic()).room)

    async def say(self, *texts, name="Ana", at=0.0, searchable=True):
        length = (await self.topic()).length
        async with self.db.write(durable=False) as tx:
            author = await tx.value(select(people.c.key).where(people.c.name == name)) or await tx.value(
                insert(people).values(platform="test", id=f"U{name}", name=name, preferences="").returning(people.c.key)
            )
            same = {"topic_key": self.key, "role": "talk", "author_key": author, "quote": "", "at": at}
            room = await self.room()
            await tx.run(
                update(schema.rooms).where(schema.rooms.c.key == room.key).values(length=room.length + len(texts))
            )
            flags = {
                "withheld": False,
                "fleeting": False,
                "searchable": searchable,
                "embedder": "" if searchable else None,
                "room_key": room.key,
            }
            rows = [
                {"number": length + n, "position": room.length + n, "text": text, **same, **flags}
                for n, text in enumerate(texts, 1)
            ]
            await tx.many(insert(messages), rows)
            await tx.run(update(topics).where(topics.c.key == self.key).values(length=length + len(texts)))

    async def edit(self, text, new):
        await self._change(text, update(messages).values(text=new, vector=None, embedder=""))

    async def delete(self, text):
        await self._change(text, delete(messages))

    async def withhold(self, text):
        await self._change(text, update(messages).values(withheld=True, searchable=False), purge=False)

    async def _change(self, text, statement, *, purge=True):
        which = (messages.c.topic_key == self.key, messages.c.text == text)
        async with self.db.write() as tx:
            if purge:
                await self.index.purge(tx, await tx.column(select(messages.c.key).where(*which)))
            await tx.run(statement.where(*which))
            await rooms.outdate_around(tx, self.key)

    async def settle(self):
        for _ in range(500):
            if not await self.index.catch_up():
                return
        raise AssertionError("the background work never ends")

    async def ask(self, text, *, limit=4, cutoff=True, **reach):
        """The texts found. A message that is gone shows as None."""
        inquiry = Inquiry(await Query.of(text, self.embedder))
        ranking = await self.index.rank(await self.topic(), inquiry, Reach(self.key, **reach), limit)
        keys = [each.line.key for each in (likely(ranking) if cutoff else ranking)]
        found = await self.db.reader.all(select(messages.c.key, messages.c.text).where(messages.c.key.in_(keys)))
        return [dict(map(tuple, found)).get(key) for key in keys]

    async def best(self, text, **reach):
        return (await self.ask(text, cutoff=False, **reach))[0]
