"""The keyword index of long rooms. It only proposes candidates, and reads a bounded number of postings to do so.

Each message's analysis is stored with its postings, since a question reads some hundreds that it has not seen before.
"""

import asyncio
import math
import zlib
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Double, Select, bindparam, cast, func, select, union_all, update

from memory.search.history.backlog import unchanged
from memory.search.history.filing import BLOCK, IndexKind, dequeue, next_block, queued
from memory.search.ranking.analysis import Analysis
from memory.store.database import Database, Prepared, Tx, upsert
from memory.store.rooms import Room
from memory.store.schema import messages
from memory.store.search_schema import analyses, indexed_rooms, postings
from memory.text.tokens import tokenize

_PER_TERM = 500
"""Of a common word, only the latest uses are read."""
_PER_QUESTION = 2000
_PER_TRANSACTION = 4000
_SLOTS = 16
"""A statement takes terms by so many, since each size of it takes longer to build than a question does."""

_p, _i = postings.c, indexed_rooms.c
_QUEUED = Prepared(queued(IndexKind.WORDS))


class Filed(NamedTuple):
    terms: set[int]
    analysis: bytes

    @classmethod
    def of(cls, text: str) -> "Filed":
        return cls({_term(token) for token in tokenize(text)}, Analysis(text).pack())


async def file_words(db: Database, long_rooms: Sequence[Any]) -> bool:
    """File one batch, and say whether there was one."""
    if edited := await db.reader.all(_QUEUED):
        rows, filed = await asyncio.to_thread(_read, edited)
        async with db.write(durable=False) as tx:
            await _store(tx, [row for row in rows if row.searchable], filed)
            await dequeue(tx, rows)
        return True
    if room := next((row for row in long_rooms if row.goal - row.words_through >= BLOCK), None):
        block, through = await next_block(db, room.key, room.words_through, room.goal)
        rows, filed = await asyncio.to_thread(_read, block)
        through = rows[-1].position if len(rows) < len(block) else through
        async with db.write(durable=False) as tx:
            await _store(tx, rows, filed)
            behind = update(indexed_rooms).where(_i.room_key == room.key, _i.words_through < through)
            await tx.run(behind.values(words_through=through))
        return True
    return False


async def find_words(db: Database, room: Room, tokens: Sequence[str], limit: int) -> list[int]:
    """The positions of the messages that hold most of the rarest of `tokens`."""
    if not (terms := [_term(token) for token in tokens]):
        return []
    given = _named("term", terms)
    counts = await db.reader.first(_counting(len(given)), room=room.key, **given)
    chosen: dict[int, float] = {}
    budget = _PER_QUESTION
    for count, term in sorted(zip(counts, terms, strict=False)):
        if 0 < count <= budget:
            chosen[term] = math.log1p(room.length / count)
            budget -= count
    if not chosen:
        return []
    given, weights = _named("term", list(chosen)), _named("weight", list(chosen.values()))
    return await db.reader.column(_scoring(len(given)), room=room.key, limit=limit, **given, **weights)


def _term(token: str) -> int:
    """Two tokens with one checksum cost a needless candidate, and no more."""
    return zlib.crc32(token.encode()) >> 1


def _read(rows: Sequence[Any]) -> tuple[Sequence[Any], dict[int, Filed]]:
    """The first of `rows` that make a short transaction, and what is filed for each one's key."""
    filed: dict[int, Filed] = {}
    total = 0
    for taken, row in enumerate(rows, 1):
        filed[row.key] = Filed.of(row.text)
        if (total := total + len(filed[row.key].terms)) >= _PER_TRANSACTION:
            return rows[:taken], filed
    return rows, filed


async def _store(tx: Tx, rows: Sequence[Any], filed: dict[int, Filed]) -> None:
    keys, rooms = await unchanged(tx, rows), {row.key: row.room_key for row in rows}
    uses = [{"room_key": rooms[key], "term": term, "message_key": key} for key in keys for term in filed[key].terms]
    await tx.many(upsert(postings).on_conflict_do_nothing(), uses)
    packed = [{"message_key": key, "analysis": filed[key].analysis} for key in keys]
    await tx.many(upsert(analyses).on_conflict_do_nothing(), packed)


def _named(prefix: str, values: Sequence[Any]) -> dict[str, Any]:
    """The spare slots get -1, which is no term."""
    return {f"{prefix}{slot}": value for slot, value in enumerate([*values, *[-1] * (-len(values) % _SLOTS)])}


def _uses(slot: int) -> Select[int]:
    uses = select(_p.message_key).where(_p.room_key == bindparam("room"), _p.term == bindparam(f"term{slot}"))
    return uses.order_by(_p.message_key.desc()).limit(_PER_TERM)


@cache
def _counting(terms: int) -> Prepared:
    counts = (select(func.count()).select_from(_uses(slot).subquery()).label(f"uses{slot}") for slot in range(terms))
    return Prepared(select(*counts))


@cache
def _scoring(terms: int) -> Prepared:
    weights = (cast(bindparam(f"weight{slot}"), Double).label("weight") for slot in range(terms))
    uses = union_all(*(select(_uses(slot).subquery(), weight) for slot, weight in enumerate(weights))).subquery()
    best = select(uses.c.message_key).group_by(uses.c.message_key)
    best = best.order_by(func.sum(uses.c.weight).desc(), uses.c.message_key.desc()).limit(bindparam("limit"))
    return Prepared(select(messages.c.position).where(messages.c.key.in_(best)))
