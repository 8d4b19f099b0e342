"""The latest messages of the topics in use, kept in memory and checked against each topic's length and version."""

import asyncio
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, bindparam, select

from memory.model import Topic
from memory.search.history.transcript import Line, Transcript
from memory.store.database import Database, Prepared
from memory.store.schema import messages, people
from memory.store.search_schema import LONG, sentence_vectors

RECENT = LONG + 512
"""How many messages are scanned exactly. It overlaps the indexes, so that they may lag without leaving a gap."""
_SLACK = 512
_CAPACITY_BYTES = 96 * 2**20
_INLINE_CHARACTERS = 10_000

_m = messages.c
LINES: Select[*tuple[Any, ...]] = (
    select(_m.key, _m.number, _m.author_key, people.c.name, people.c.id, _m.at, _m.text, _m.embedder, _m.vector)
    .add_columns(sentence_vectors.c.vectors)
    .select_from(messages.outerjoin(people).outerjoin(sentence_vectors))
    .where(_m.topic_key == bindparam("topic"), _m.searchable)
    .order_by(_m.number)
)
_IN_RANGE = (_m.number > bindparam("after"), _m.number <= bindparam("through"))
_RANGE = Prepared(LINES.where(*_IN_RANGE))
_TEXTS = Prepared(select(_m.number, _m.text).where(_m.topic_key == bindparam("topic"), _m.searchable, *_IN_RANGE))
_NEWS = Prepared(LINES.where(*_IN_RANGE, (_m.number > bindparam("held")) | (_m.embedder == bindparam("embedder"))))


async def transcribe(rows: Sequence[Any], embedder: str) -> Transcript:
    """A transcript of rows of `LINES`. Vectors made by another embedder count as missing."""
    if _is_quick(rows):
        return _add_rows(Transcript(), rows, embedder)
    return await asyncio.to_thread(_add_rows, Transcript(), rows, embedder)


def _add_rows(transcript: Transcript, rows: Sequence[Any], embedder: str, *, held: int = 0) -> Transcript:
    """Of the rows up to the number `held`, only the vector is new."""
    transcript.extend([Line(*row[:7]) for row in rows if row.number > held])
    transcript.set_vectors([(row.number, row.vector, row.vectors) for row in rows if row.embedder == embedder])
    return transcript


@dataclass(slots=True)
class Stretch:
    """The searchable messages numbered above `after`, up to `through`."""

    transcript: Transcript
    version: int
    embedder: str
    after: int
    through: int
    digest: int
    weight: int = 0


class RecentMessages:
    def __init__(self, db: Database, capacity: int = _CAPACITY_BYTES) -> None:
        self._db = db
        self._capacity = capacity
        self._weight = 0
        self._held: OrderedDict[int, Stretch] = OrderedDict()

    async def get(self, topic: Topic, through: int, embedder: str) -> Stretch:
        stretch = self._held.get(topic.key)
        if (
            stretch is None
            or stretch.embedder != embedder
            or through - stretch.after > RECENT + _SLACK
            or not await self._stands(topic, stretch)
            or not await self._update(topic, stretch, through)
        ):
            stretch = await self._load(topic, through, embedder)
        self._keep(topic.key, stretch)
        return stretch

    def drop(self, topic: int) -> None:
        if dropped := self._held.pop(topic, None):
            self._weight -= dropped.weight

    async def _load(self, topic: Topic, through: int, embedder: str) -> Stretch:
        after = max(0, topic.length - RECENT)
        rows = await self._db.reader.all(_RANGE, topic=topic.key, after=after, through=through)
        return Stretch(
            await transcribe(rows, embedder), topic.version, embedder, after, max(after, through), _digest(rows)
        )

    async def _stands(self, topic: Topic, stretch: Stretch) -> bool:
        """A version also moves for messages that are not held here, and comparing is far quicker than reading afresh."""
        if stretch.version != topic.version:
            rows = await self._db.reader.all(_TEXTS, topic=topic.key, after=stretch.after, through=stretch.through)
            if _digest(rows) != stretch.digest:
                return False
            stretch.version = topic.version
        return True

    async def _update(self, topic: Topic, stretch: Stretch, through: int) -> bool:
        """Add new messages and late vectors, unless there is so much that it would hold up the event loop."""
        facts = stretch.transcript.facts
        waiting = facts["number"][~facts["embedded"]]
        if through <= stretch.through and not len(waiting):
            return True
        after = int(waiting[0]) - 1 if len(waiting) else stretch.through
        rows = await self._db.reader.all(
            _NEWS, topic=topic.key, after=after, through=through, held=stretch.through, embedder=stretch.embedder
        )
        if not _is_quick(new := [row for row in rows if row.number > stretch.through]):
            return False
        stretch.digest += _digest(new)
        _add_rows(stretch.transcript, rows, stretch.embedder, held=stretch.through)
        stretch.through = max(stretch.through, through)
        return True

    def _keep(self, topic: int, stretch: Stretch) -> None:
        self.drop(topic)
        stretch.weight = stretch.transcript.weight
        self._held[topic] = stretch
        self._weight += stretch.weight
        while self._weight > self._capacity and len(self._held) > 1:
            self._weight -= self._held.popitem(last=False)[1].weight


def _digest(rows: Sequence[Any]) -> int:
    return sum(hash(f"{row.number} {row.text}") for row in rows)


def _is_quick(rows: Sequence[Any]) -> bool:
    return sum(len(row.text) + 50 for row in rows) <= _INLINE_CHARACTERS
