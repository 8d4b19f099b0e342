"""The part of a long room that is too old to be scanned. Indexes propose messages, which are read with their exchanges."""

import asyncio
from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, select, union

from memory.model import Topic
from memory.search.history import days
from memory.search.history.days import Days
from memory.search.history.lines import LINES, transcribe
from memory.search.history.meanings import VectorIndex
from memory.search.history.words import find_words
from memory.search.ranking.question import Inquiry
from memory.search.ranking.scan import Reach
from memory.search.ranking.transcript import Transcript
from memory.store.database import Database, Prepared, among
from memory.store.rooms import Room
from memory.store.schema import messages

_PROPOSALS = 24
"""How many messages each index proposes, unless more are asked for."""
_MOST_PROPOSALS = 1000
_BEFORE, _AFTER = 1, 2
_REPLIES_WITHIN = 50
"""How many positions on to look for the start of a thread that hangs from a message."""
_WIDEST_GAP = 4
"""Messages whose numbers lie further apart are not taken for neighbours. Commands and replies leave small gaps."""
_SHORT_TOPIC = 512
"""A topic of no more messages is read whole where it is searched alone, since other topics would crowd it out."""

_m, _seed, _near = messages.c, messages.alias("seed").c, messages.alias("near").c
_is_older = _m.position + 0 <= bindparam("through")  # Not by the index of positions, which would read the whole room.
_around = select(_near.key).where(_seed.room_key == bindparam("room"), among(_seed.position, "positions"))
_in_its_topic = _around.where(_near.topic_key == _seed.topic_key)
_EXCHANGES = Prepared(
    LINES.where(
        _is_older,
        _m.key.in_(
            union(
                _in_its_topic.where(_near.number.between(_seed.number - _BEFORE, _seed.number + _AFTER)),
                _in_its_topic.where(_near.number == 1),
                _around.where(_near.id == _seed.reply_to, _near.room_key + 0 == _seed.room_key),
                _around.where(_near.room_key == _seed.room_key, _near.reply_to == _seed.id).where(
                    _near.position.between(_seed.position, _seed.position + _REPLIES_WITHIN), _near.number <= _AFTER
                ),
            )
        ),
    )
)
_OF_TOPIC = Prepared(LINES.where(_m.topic_key == bindparam("topic"), _is_older))


class OlderMessages:
    def __init__(self, db: Database, vectors: VectorIndex) -> None:
        self._db = db
        self._vectors = vectors

    async def get(
        self, room: Room, topic: Topic, inquiry: Inquiry, reach: Reach, when: Days | None, through: int, limit: int
    ) -> Transcript:
        """Those up to the position `through` that may bear on the inquiry."""
        if not reach.whole_room and topic.length <= _SHORT_TOPIC:
            return await transcribe(
                await self._db.reader.all(_OF_TOPIC, topic=topic.key, through=through), inquiry.embedder
            )
        rows = await self._proposed(room, inquiry, when, through, min(max(limit, _PROPOSALS), _MOST_PROPOSALS))
        return await transcribe(rows, inquiry.embedder, widest_gap=_WIDEST_GAP)

    async def _proposed(
        self, room: Room, inquiry: Inquiry, when: Days | None, through: int, count: int
    ) -> Sequence[Any]:
        finders = [find_words(self._db, room, list(inquiry.terms), count)]
        if inquiry.vector is not None:
            finders.append(self._vectors.find(room.key, inquiry.embedder, inquiry.vector, count))
        if when:
            finders.append(days.said_on(self._db, room.key, when))
        proposed = inquiry.naming_days.union(*await asyncio.gather(*finders))
        return await self._db.reader.all(_EXCHANGES, room=room.key, positions=sorted(proposed), through=through)
