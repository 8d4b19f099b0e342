"""A store's counts, and the integrity checks that no constraint can express."""

from typing import Any

from sqlalchemy import Select, Table, func, select

from memory.model import Role, State
from memory.store.database import Database
from memory.store.provenance import TABLES, Thing
from memory.store.schema import (
    groups,
    inbox,
    memories,
    messages,
    people,
    provenance,
    revisions,
    rooms,
    summaries,
    topics,
)


def _count(table: Table, *conditions: Any) -> Select[int]:
    return select(func.count()).select_from(table).where(*conditions)


def _dangling(thing: Thing, end: str) -> Select[int]:
    target = select(TABLES[thing].c.key).where(TABLES[thing].c.key == provenance.c[f"{end}_key"])
    return _count(provenance, provenance.c[f"{end}_type"] == thing, ~target.exists())


_later = select(revisions.c.key).where(
    revisions.c.memory_key == memories.c.key, revisions.c.number > memories.c.revision
)
_length = select(topics.c.length).where(topics.c.key == messages.c.topic_key).scalar_subquery()
_room_length = select(rooms.c.length).where(rooms.c.key == messages.c.room_key).scalar_subquery()

# Each is one statement, and so sees one moment, though the bot may be running.
_BREACHES = {
    "memories older than their own history": _count(memories, _later.exists()),
    "memories whose fingerprint disagrees with their state": _count(
        memories, (memories.c.state == State.ACTIVE) != memories.c.fingerprint.is_not(None)
    ),
    "messages past the end of their topic": _count(messages, messages.c.number > _length),
    "messages outside their room": _count(messages, messages.c.position > func.coalesce(_room_length, 0)),
    "withheld messages that can be searched": _count(messages, messages.c.withheld, messages.c.searchable),
    **{f"links from a missing {thing}": _dangling(thing, "made") for thing in Thing},
    **{f"links to a missing {thing}": _dangling(thing, "source") for thing in Thing},
}

_HOLDINGS = {
    "people": _count(people),
    "groups": _count(groups),
    **{f"{state} memories": _count(memories, memories.c.state == state) for state in State},
    "messages": _count(messages, messages.c.role != Role.WIPED),
    "summaries": _count(summaries),
}

_BACKLOG = {
    "events": _count(inbox),
    "embedding": select(
        _count(memories, memories.c.embedder == "").scalar_subquery()
        + _count(messages, messages.c.embedder == "").scalar_subquery()
    ),
    "learning": _count(messages, messages.c.learned == False),  # noqa: E712 (SQLite uses the index for `= 0` only)
}


async def problems(db: Database) -> list[str]:
    """A line for each kind of fault. It reads the whole store."""
    if damage := await db.damage():
        return damage
    return [f"{what}: {count}" for what, count in (await _counted(db, _BREACHES)).items() if count]


async def holdings(db: Database) -> dict[str, int]:
    return await _counted(db, _HOLDINGS)


async def backlog(db: Database) -> dict[str, int]:
    """How much waits for each kind of work. It reads only what waits."""
    return await _counted(db, _BACKLOG)


async def _counted(db: Database, counts: dict[str, Select[int]]) -> dict[str, int]:
    return {what: await db.reader.value(count) for what, count in counts.items()}
