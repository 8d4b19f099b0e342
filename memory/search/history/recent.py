"""The latest messages of the rooms in use, kept in memory and checked against each room's length and version."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, select

from memory.search.history.lines import LINES, add_rows, is_quick, transcribe
from memory.search.ranking.line import Line
from memory.search.ranking.transcript import Transcript
from memory.store.database import Database, Prepared
from memory.store.rooms import Room
from memory.store.schema import messages
from memory.store.search_schema import LONG

RECENT = LONG + 512
"""How many messages are scanned exactly. It overlaps the indexes, so that they may lag without leaving a gap."""
_SLACK = 512
_CAPACITY_BYTES = 96 * 2**20

_m = messages.c
_IN_RANGE = _m.room_key == bindparam("room"), _m.position > bindparam("after"), _m.position <= bindparam("through")
_RANGE = Prepared(LINES.where(*_IN_RANGE))
_TEXTS = Prepared(select(_m.position, _m.number, _m.text).where(_m.searchable, *_IN_RANGE))
_NEWS = Prepared(LINES.where(*_IN_RANGE, (_m.position > bindparam("held")) | (_m.embedder == bindparam("embedder"))))


@dataclass(slots=True)
class Stretch:
    """The searchable messages at the positions above `after`, up to `through`."""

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

    async def get(self, room: Room, embedder: str) -> Stretch:
        stretch = self._held.get(room.key)
        if (
            stretch is None
            or stretch.embedder != embedder
            or room.length - stretch.after > RECENT + _SLACK
            or not await self._stands(room, stretch)
            or not await self._update(room, stretch)
        ):
            stretch = await self._load(room, embedder, stretch.transcript.lines if stretch else ())
        self._keep(room.key, stretch)
        return stretch

    def drop(self, room: int) -> None:
        if dropped := self._held.pop(room, None):
            self._weight -= dropped.weight

    async def _load(self, room: Room, embedder: str, known: Sequence[Line]) -> Stretch:
        after, through = max(0, room.length - RECENT), room.length
        rows = await self._db.reader.all(_RANGE, room=room.key, after=after, through=through)
        transcript = await transcribe(rows, embedder, known=known)
        return Stretch(transcript, room.version, embedder, after, through, _digest(rows))

    async def _stands(self, room: Room, stretch: Stretch) -> bool:
        """A version also moves for messages that are not held here, and comparing is far quicker than reading afresh."""
        if stretch.version != room.version:
            rows = await self._db.reader.all(_TEXTS, room=room.key, after=stretch.after, through=stretch.through)
            if _digest(rows) != stretch.digest:
                return False
            stretch.version = room.version
        return True

    async def _update(self, room: Room, stretch: Stretch) -> bool:
        """Add new messages and late vectors, unless there is so much that it would hold up the event loop."""
        facts, through = stretch.transcript.facts, room.length
        waiting = facts["position"][~facts["embedded"]]
        if through <= stretch.through and not len(waiting):
            return True
        after = int(waiting[0]) - 1 if len(waiting) else stretch.through
        rows = await self._db.reader.all(
            _NEWS, room=room.key, after=after, through=through, held=stretch.through, embedder=stretch.embedder
        )
        if not is_quick(new := [row for row in rows if row.position > stretch.through]):
            return False
        stretch.digest += _digest(new)
        add_rows(stretch.transcript, rows, stretch.embedder, {}, held=stretch.through)
        stretch.through = max(stretch.through, through)
        return True

    def _keep(self, room: int, stretch: Stretch) -> None:
        self.drop(room)
        stretch.weight = stretch.transcript.weight
        self._held[room] = stretch
        self._weight += stretch.weight
        while self._weight > self._capacity and len(self._held) > 1:
            self._weight -= self._held.popitem(last=False)[1].weight


def _digest(rows: Sequence[Any]) -> int:
    return sum(hash(f"{row.position} {row.number} {row.text}") for row in rows)
