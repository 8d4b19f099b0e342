"""Reading a stretch of talk, and the changes to memories in it, through a view. Nothing outside it is read."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select, true

from memory.access import View
from memory.catchup.choosing import Heading, Point, choose
from memory.catchup.talk import Talk
from memory.embedding.embedder import Embedder
from memory.messages.history import History
from memory.model import Change, Memory, Message, Origin, Role, State, Topic
from memory.search.corpus import Document
from memory.search.history.lines import LINES, transcribe
from memory.search.ranking.line import Line
from memory.store import memories as memory_rows
from memory.store import provenance
from memory.store.database import Database, Prepared, among
from memory.store.provenance import Thing
from memory.store.schema import memories, messages, revisions

MOST_READ = 2_000
"""Of a longer stretch, only this many of the latest messages are read."""
LONGEST_ABSENCE = timedelta(weeks=1)
_SITTING = timedelta(minutes=15)
"""Whoever says "morning!" and then asks what they missed has not caught up by speaking."""
_MOST_KEPT = 60
_TAKEN_BACK = [Change.SAVED, Change.UNDONE]

_m = messages.c
_in_span = _m.at >= bindparam("start"), _m.at < bindparam("end")
_in_room, _in_topic = _m.room_key == bindparam("room"), _m.topic_key == bindparam("topic")
_talk = LINES.add_columns(_m.last_day).where(_m.role == Role.TALK.value).order_by(None).limit(MOST_READ + 1)
_spoke = select(_m.at).where(_m.author_key == bindparam("person")).limit(1)
# Even a topic's period is found by the room's index of times, so that its cost does not follow the topic's length.
_TALK, _SPOKE = (
    {
        whole_room: Prepared(
            chosen.where(_in_room, *_in_span, true() if whole_room else _in_topic).order_by(_m.at.desc())
        )
        for whole_room in (True, False)
    }
    for chosen in (_talk, _spoke)
)
_ALL_OF_TOPIC = Prepared(_talk.where(_in_topic, *_in_span).order_by(_m.number.desc()))
_REVISIONS = Prepared(
    select(*revisions.c["memory_key", "change", "actor_key", "at", "topic_key"], memories.c.vector, memories.c.embedder)
    .join(memories)
    .where(among(memories.c.shelf, "shelves"), memories.c.changed_at >= bindparam("start"))
    .where(revisions.c.at >= bindparam("start"), revisions.c.change != Change.INDEXED.value)
    .order_by(revisions.c.key)
)


class Highlight(NamedTuple):
    heading: Heading
    weight: float
    message: Message
    lead_up: tuple[Message, ...]
    """The question that it settles or answers, and the proposal if it merely agrees to one."""


class MemoryNews(NamedTuple):
    """The last thing that happened to a memory. Unless the memory is active, its text is not to be shown."""

    memory: Memory
    change: Change
    actor: int | None
    at: datetime
    earlier: tuple[tuple[Change, int | None], ...] = ()
    """What others did to it in the same stretch, each with who did it, the earliest first."""

    @property
    def is_deliberate(self) -> bool:
        """Whether someone asked for it. What was only learned is told by the talk that it came from."""
        is_removal = self.change in (Change.FORGOTTEN, Change.ARCHIVED, Change.RESTORED) and self.actor is not None
        return self.memory.origin is Origin.ASKED or is_removal


class CatchUp(NamedTuple):
    highlights: Sequence[Highlight] = ()
    """The weightiest first."""
    changes: Sequence[MemoryNews] = ()
    """The latest first."""
    cut: bool = False
    """There were more than `MOST_READ` messages."""
    talk: Sequence[Message] = ()
    """All that was read, in order."""


class CatchingUp:
    def __init__(self, db: Database, history: History, embedder: Embedder) -> None:
        self._db = db
        self._history = history
        self._embedder = embedder

    async def last_seen(self, view: View, topic: Topic, *, whole_room: bool = True) -> datetime | None:
        """When the asker last spoke here before their present sitting, if that was within `LONGEST_ABSENCE`."""
        if not view.opens(topic):
            return None
        at = await self._db.reader.value(
            _SPOKE[whole_room],
            room=topic.room,
            topic=topic.key,
            person=view.asker.key,
            start=(view.now - LONGEST_ABSENCE).timestamp(),
            end=(view.now - _SITTING).timestamp(),
        )
        return None if at is None else memory_rows.moment(at)

    async def read(
        self, view: View, topic: Topic | None, start: datetime | None, end: datetime | None, *, whole_room: bool = True
    ) -> CatchUp:
        """What mattered from `start` to just before `end`, in the topic or its whole room. With no topic, no talk."""
        if not view.grants or (topic and not view.opens(topic)):
            return CatchUp()
        first = max((moment.timestamp() for moment in (start, view.since) if moment), default=0)
        span = {"start": first, "end": end.timestamp() if end else math.inf}
        rows: Sequence[Any] = ()
        if topic:
            statement = _TALK[whole_room] if start or whole_room else _ALL_OF_TOPIC
            rows = await self._db.reader.all(statement, room=topic.room, topic=topic.key, **span)
        cut, rows = len(rows) > MOST_READ, sorted(rows[:MOST_READ], key=lambda row: row.position)
        changes = await self._changes(view, None if whole_room else topic, **span)
        stated = await provenance.sources(self._db.reader, Thing.MEMORY, list(changes), Thing.MESSAGE)

        # A memory that was asked for stands for the message that stated it, and one that was learned vouches for it.
        saved = {key: line for key, (news, line) in changes.items() if news.is_deliberate}
        stood_for = {message for key in saved for message in stated[key]}
        learned = {message for key in changes.keys() - saved.keys() for message in stated[key]}
        said = await self._history.readable(view, {row.key: row.text for row in rows if row.key not in stood_for})
        readable = {message.key for message in said}
        rows = [row for row in rows if row.key in readable]
        today = view.now.toordinal()
        talk = Talk(
            (await transcribe(rows, self._embedder.name)).lines,
            [line for key, line in saved.items() if changes[key][0].memory.state is State.ACTIVE],
            self._embedder.name,
            next((len(row.vector) for row in rows if row.embedder == self._embedder.name), 0),
            dated={row.key for row in rows if (row.last_day or 0) >= today},
            learned=learned,
            put_to_bot=await self._put_to_bot(rows),
        )
        points, outdated = await asyncio.to_thread(choose, talk)
        news = [changes[key][0] for key, line in saved.items() if line not in outdated]
        news.sort(key=lambda each: (each.at, each.memory.key), reverse=True)
        return CatchUp(await self._highlights(view, points[:_MOST_KEPT]), news, cut, said)

    async def _changes(
        self, view: View, topic: Topic | None, start: float, end: float
    ) -> dict[int, tuple[MemoryNews, Line]]:
        """By key, the group's memories, or in a DM the asker's, that were last changed in the span and the topic."""
        owner = None if view.group else view.asker.key
        shelves = [shelf.key for shelf, grant in view.grants.items() if shelf.owner == owner and grant.recall]
        steps: dict[int, list[Any]] = defaultdict(list)
        for step in await self._db.reader.all(_REVISIONS, shelves=shelves, start=start):
            if step.change in (Change.MOVED, Change.RESTORED):  # What went before may have been somewhere else.
                steps[step.memory_key].clear()
            steps[step.memory_key].append(step)
        latest = {key: each[-1] for key, each in steps.items()}
        chosen = [key for key, step in latest.items() if step.at < end and (not topic or step.topic_key == topic.key)]
        found = {}
        for key, memory in (await memory_rows.by_key(self._db.reader, chosen)).items():
            step = latest[key]
            never_stood = memory.state is not State.ACTIVE and [each.change for each in steps[key]] == _TAKEN_BACK
            if view.sees(memory) and step.change not in (Change.MERGED, Change.REJECTED) and not never_stood:
                vectors = Document(memory.text, step.vector if step.embedder == self._embedder.name else None).packed
                others = (each for each in steps[key] if each.actor_key not in (step.actor_key, None))
                earlier = tuple(dict.fromkeys((Change(each.change), each.actor_key) for each in others))
                news = MemoryNews(memory, Change(step.change), step.actor_key, memory_rows.moment(step.at), earlier)
                found[key] = news, Line(key, memory.text, step.at, is_memory=True, vectors=vectors)
        return found

    async def _put_to_bot(self, rows: Sequence[Any]) -> set[int]:
        """The messages that the bot has answered. Of those that a reply was made from, that is the latest."""
        reader = self._db.reader
        replies = await provenance.made_from(reader, Thing.MESSAGE, Thing.MESSAGE, [row.key for row in rows])
        return set(map(max, (await provenance.sources(reader, Thing.MESSAGE, replies, Thing.MESSAGE)).values()))

    async def _highlights(self, view: View, points: Sequence[Point]) -> list[Highlight]:
        """Read the chosen messages again, since one may have been withdrawn while they were being chosen."""
        texts = {line.key: line.text for point in points for line in (point.line, *point.lead_up)}
        read = {message.key: message for message in await self._history.readable(view, texts)}
        return [
            Highlight(heading, weight, read[line.key], tuple(read[each.key] for each in lead_up if each.key in read))
            for heading, weight, line, lead_up in points
            if line.key in read
        ]
