"""The keyword index of long rooms. It only proposes candidates, and reads a bounded number of postings to do so."""

import asyncio
import math
import zlib
from collections.abc import Sequence
from functools import cache
from typing import Any

from sqlalchemy import Double, Select, bindparam, cast, func, select, union_all, update

from memory.search.history.backlog import unchanged
from memory.search.history.filing import BLOCK, IndexKind, dequeue, next_block, queued
from memory.store.database import Database, Prepared, Tx, upsert
from memory.store.rooms import Room
from memory.store.schema import messages
from memory.store.search_schema import indexed_rooms, postings
from memory.text.tokens import tokenize

_PER_TERM = 500
"""Of a common word, only the latest uses are read."""
_PER_QUESTION = 2000
_PER_TRANSACTION = 4000

_p, _i = postings.c, indexed_rooms.c
_QUEUED = Prepared(queued(IndexKind.WORDS))

Posted = dict[int, list[dict[str, int]]]
"""The rows of `postings` for each message's key."""


async def file_words(db: Database, long_rooms: Sequence[Any]) -> bool:
    """File one batch, and say whether there was one."""
    if edited := await db.reader.all(_QUEUED):
        rows, posted = await asyncio.to_thread(_postings, edited)
        async with db.write(durable=False) as tx:
            await _store(tx, [row for row in rows if row.searchable], posted)
            await dequeue(tx, rows)
        return True
    if room := next((row for row in long_rooms if row.goal - row.words_through >= BLOCK), None):
        block, through = await next_block(db, room.key, room.words_through, room.goal)
        rows, posted = await asyncio.to_thread(_postings, block)
        through = rows[-1].position if len(rows) < len(block) else through
        async with db.write(durable=False) as tx:
            await _store(tx, rows, posted)
            behind = update(indexed_rooms).where(_i.room_key == room.key, _i.words_through < through)
            await tx.run(behind.values(words_through=through))
        return True
    return False


async def find_words(db: Database, room: Room, tokens: Sequence[str], limit: int) -> list[int]:
    """The positions of the messages that hold most of the rarest of `tokens`."""
    if not (terms := [_term(token) for token in tokens]):
        return []
    counts = await db.reader.first(_counting(len(terms)), room=room.key, **_named("term", terms))
    chosen: dict[int, float] = {}
    budget = _PER_QUESTION
    for count, term in sorted(zip(counts, terms, strict=True)):
        if 0 < count <= budget:
            chosen[term] = math.log1p(room.length / count)
            budget -= count
    if not chosen:
        return []
    given = _named("term", list(chosen)) | _named("weight", list(chosen.values()))
    return await db.reader.column(_scoring(len(chosen)), room=room.key, limit=limit, **given)


def terms_of(text: str) -> set[int]:
    return {_term(token) for token in tokenize(text)}


def _term(token: str) -> int:
    """Two tokens with one checksum cost a needless candidate, and no more."""
    return zlib.crc32(token.encode()) >> 1


def _postings(rows: Sequence[Any]) -> tuple[Sequence[Any], Posted]:
    """The first of `rows` that make a short transaction, and their postings."""
    posted: Posted = {}
    total = 0
    for taken, row in enumerate(rows, 1):
        terms = terms_of(row.text)
        posted[row.key] = [{"room_key": row.room_key, "term": term, "message_key": row.key} for term in terms]
        if (total := total + len(terms)) >= _PER_TRANSACTION:
            return rows[:taken], posted
    return rows, posted


async def _store(tx: Tx, rows: Sequence[Any], posted: Posted) -> None:
    fresh = [posting for key in await unchanged(tx, rows) for posting in posted[key]]
    await tx.many(upsert(postings).on_conflict_do_nothing(), fresh)


def _named(prefix: str, values: Sequence[Any]) -> dict[str, Any]:
    return {f"{prefix}{slot}": value for slot, value in enumerate(values)}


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
