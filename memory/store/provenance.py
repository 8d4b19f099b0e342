"""What each memory, message and summary was made from.

A memory is made from the messages that stated it. A message is made from the memories that it targeted or showed, and a
reply also from the messages that it answered or quoted. A summary is made from messages and other summaries.
"""

from collections.abc import Collection
from enum import StrEnum

from sqlalchemy import ColumnElement, Select, bindparam, delete, exists, func, or_, select

from memory.store.database import Prepared, Tx, among, upsert
from memory.store.schema import memories, messages, provenance, summaries


class Thing(StrEnum):
    MEMORY = "memory"
    MESSAGE = "message"
    SUMMARY = "summary"
    ORIGINAL = "original"
    """A message, as the source of a memory that is a copy of it. It is that memory's `MESSAGE` source too."""


TABLES = {Thing.MEMORY: memories, Thing.MESSAGE: messages, Thing.SUMMARY: summaries, Thing.ORIGINAL: messages}


_made, _source = provenance.c.made_key, provenance.c.source_key
_between = provenance.c.made_type == bindparam("made"), provenance.c.source_type == bindparam("source")
_MADE_FROM = Prepared(select(_made).where(*_between, among(_source, "keys")))
_SOURCES = Prepared(select(_made, _source).where(*_between, among(_made, "keys")))
_PRODUCTS = Prepared(select(_made, _source).where(*_between, among(_source, "keys")))
_LINK = {
    source: Prepared(
        upsert(provenance)
        .from_select(
            list(provenance.c),
            select(
                bindparam("made", type_=provenance.c.made_type.type),
                bindparam("product", type_=_made.type),
                bindparam("source", source.value),
                table.c.key,
            ).where(among(table.c.key, "keys")),
        )
        .on_conflict_do_nothing()
    )
    for source, table in TABLES.items()
}


async def link(tx: Tx, made: Thing, key: int, source: Thing, keys: Collection[int]) -> None:
    """Record that one thing was made from others, as far as those still exist."""
    if keys:
        await tx.run(_LINK[source], made=made.value, product=key, keys=list(keys))


async def unlink(tx: Tx, made: Thing, key: int, source: Thing, keys: Collection[int]) -> None:
    await tx.run(delete(provenance).where(*_between, _made == key, among(_source, keys)), made=made, source=source)


async def made_from(tx: Tx, made: Thing, source: Thing, keys: Collection[int]) -> set[int]:
    """The things of one type that were made directly from these."""
    return set(await tx.column(_MADE_FROM, made=made.value, source=source.value, keys=list(keys))) if keys else set()


def all_made(made: Thing, source: Thing) -> Select[tuple[int]]:
    """A subquery for every thing of one type that was made from any of another."""
    return select(_made).where(provenance.c.made_type == made.value, provenance.c.source_type == source.value)


def message_holds(which: ColumnElement[bool]) -> ColumnElement[bool]:
    """A condition on messages: that one stated, targeted or showed a memory of which this is true."""
    stated = provenance.c.made_type == Thing.MEMORY, provenance.c.source_type == Thing.MESSAGE
    named = provenance.c.made_type == Thing.MESSAGE, provenance.c.source_type == Thing.MEMORY
    return or_(
        exists().where(*stated, _source == messages.c.key, _made == memories.c.key, which),
        exists().where(*named, _made == messages.c.key, _source == memories.c.key, which),
    )


async def sources(tx: Tx, made: Thing, keys: Collection[int], source: Thing) -> dict[int, set[int]]:
    """For each of these things, its direct sources of one type."""
    found: dict[int, set[int]] = {key: set() for key in keys}
    for key, origin in await tx.all(_SOURCES, made=made.value, source=source.value, keys=list(keys)) if keys else ():
        found[key].add(origin)
    return found


async def products(tx: Tx, made: Thing, source: Thing, keys: Collection[int]) -> dict[int, set[int]]:
    """For each of these things, those of one type that were made directly from it."""
    found: dict[int, set[int]] = {key: set() for key in keys}
    for key, origin in await tx.all(_PRODUCTS, made=made.value, source=source.value, keys=list(keys)) if keys else ():
        found[origin].add(key)
    return found


async def uses(tx: Tx, source: Thing, keys: Collection[int]) -> dict[int, int]:
    """How many things were made from each of these."""
    counting = select(_source, func.count()).where(provenance.c.source_type == source, among(_source, keys))
    return dict(await tx.all(counting.group_by(_source)))


async def descendants(tx: Tx, thing: Thing, keys: Collection[int]) -> set[int]:
    """These, and everything of the same type that was made from them at any remove."""
    found, newest = set(keys), set(keys)
    while newest := await made_from(tx, thing, thing, newest) - found:
        found |= newest
    return found


async def ancestry(tx: Tx, keys: Collection[int], talk: Collection[int] = ()) -> dict[int, set[int]]:
    """The direct sources of these messages, and of those at any remove. `talk` are messages known to have none."""
    found: dict[int, set[int]] = {key: set() for key in talk}
    newest = set(keys) - found.keys()
    while newest:
        found |= await sources(tx, Thing.MESSAGE, newest, Thing.MESSAGE)
        newest = set().union(*found.values()) - found.keys()
    return found


async def drop(tx: Tx, thing: Thing, keys: Collection[int]) -> None:
    """Remove every link to and from things that are being deleted."""
    await tx.run(delete(provenance).where(provenance.c.made_type == thing, among(_made, keys)))
    as_source = provenance.c.source_type.in_([each for each, table in TABLES.items() if table is TABLES[thing]])
    await tx.run(delete(provenance).where(as_source, among(_source, keys)))
