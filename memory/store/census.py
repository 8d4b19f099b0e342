"""Who and what the store knows, with counts and times but nothing that was said."""

from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, func, select

from memory.model import Role
from memory.store.database import Database
from memory.store.schema import groups, memberships, memories, messages, people, shelves, topics


def _count(rows: FromClause, *conditions: ColumnElement[bool]) -> ColumnElement[int]:
    return select(func.count()).select_from(rows).where(*conditions).scalar_subquery()


def _activity(on_shelves: ColumnElement[bool], said: ColumnElement[bool]) -> list[ColumnElement[Any]]:
    talk = messages.join(topics)
    return [
        _count(memories.join(shelves), on_shelves).label("memories"),
        _count(talk, said, messages.c.role != Role.WIPED).label("messages"),
        select(func.max(messages.c.at)).select_from(talk).where(said).scalar_subquery().label("last_active"),
    ]


_PEOPLE = select(
    people.c.platform,
    people.c.id,
    _count(memberships, memberships.c.person_key == people.c.key, memberships.c.present).label("groups"),
    *_activity(shelves.c.owner_key == people.c.key, messages.c.author_key == people.c.key),
    people.c.username,
    people.c.name,
).order_by(people.c.platform, people.c.id)

_GROUPS = select(
    groups.c.platform,
    groups.c.id,
    groups.c.space.label("workspace"),
    _count(memberships, memberships.c.group_key == groups.c.key, memberships.c.present).label("members"),
    *_activity(shelves.c.group_key == groups.c.key, topics.c.group_key == groups.c.key),
    groups.c.name,
).order_by(groups.c.platform, groups.c.id)


async def of_people(db: Database) -> list[dict[str, Any]]:
    """A person's memories are their own, in any state. What they saved for a group is the group's."""
    return await _listed(db, _PEOPLE)


async def of_groups(db: Database) -> list[dict[str, Any]]:
    """A group's memories include its members' local ones, which are erased with it."""
    return await _listed(db, _GROUPS)


async def _listed(db: Database, statement: Select[*tuple[Any, ...]]) -> list[dict[str, Any]]:
    return [row._asdict() for row in await db.reader.all(statement)]
