"""People and groups: our own keys for them, their names, and what people have set."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cachetools import LRUCache
from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, bindparam, delete, func, select, update

from memory.model import Clock, Group, Person, Preferences
from memory.people.names import Names, Precedence
from memory.store import erasures
from memory.store.database import Database, Prepared, Tx, among, upsert
from memory.store.erasure_list import ErasureList
from memory.store.erasures import SWITCHES, ErasureAct, ErasureEntry
from memory.store.schema import former_names, groups, memberships, people, person_links
from memory.text.normalize import clean, shorten

_PREFERENCES = TypeAdapter(Preferences)
_NAME_LENGTH = 80
_CACHED_ROSTERS = 256

ROSTER_VERSION = Prepared(select(groups.c.roster_version).where(groups.c.key == bindparam("of")))
_PERSON = Prepared(select(people).where(people.c.platform == bindparam("on"), people.c.id == bindparam("known_as")))
_GROUP = Prepared(select(groups).where(groups.c.platform == bindparam("on"), groups.c.id == bindparam("known_as")))
_MOVED = Prepared(
    select(groups).where(groups.c.platform == bindparam("on"), groups.c.former_id == bindparam("known_as"))
)
_PEOPLE = Prepared(select(people).where(among(people.c.key, "keys")))
_PEOPLE_BY_ID = Prepared(select(people).where(people.c.platform == bindparam("on"), among(people.c.id, "ids")))
_GROUPS = Prepared(select(groups).where(among(groups.c.key, "keys")))


class Directory:
    def __init__(self, db: Database, listing: ErasureList, clock: Clock) -> None:
        self._db = db
        self._listing = listing
        self._clock = clock
        self._names: LRUCache[int, tuple[int, Names]] = LRUCache(_CACHED_ROSTERS)

    async def person(self, platform: str, id: str, name: str = "", *, username: str = "", timezone: str = "") -> Person:
        """The person with this id, who is added if they are new. Details that are given replace the stored ones."""
        given = {"name": _tidy(name), "username": _tidy(username), "profile_timezone": timezone}
        given = {column: value for column, value in given.items() if value}
        row = await self._db.reader.first(_PERSON, on=platform, known_as=id)
        if row is None or any(getattr(row, column) != value for column, value in given.items()):
            adding = upsert(people).values({"platform": platform, "id": id, "name": id, "preferences": "{}"} | given)
            adding = adding.on_conflict_do_update(index_elements=["platform", "id"], set_={"id": id} | given)
            async with self._db.write(durable=False) as tx:
                if row and row.name not in (id, given.get("name", row.name)):
                    await _keep_former_name(tx, row.key)
                row = await tx.first(adding.returning(people))
                if username:  # It can pass from one person to another.
                    others = update(people).where(_going_by(platform, [username]), people.c.key != row.key)
                    await tx.run(others.values(username=None))
                theirs = select(memberships.c.group_key).where(memberships.c.person_key == row.key)
                await outdate_rosters(tx, groups.c.key.in_(theirs))
        return _person(row)

    async def group(self, platform: str, id: str, name: str = "") -> Group:
        """The group with this id, which is added if it is new. A late event may still call it by its former id."""
        name, reader = _tidy(name), self._db.reader
        row = await reader.first(_GROUP, on=platform, known_as=id)
        row = row or await reader.first(_MOVED, on=platform, known_as=id)
        if row is None:
            adding = upsert(groups).values(platform=platform, id=id, name=name or id, roster_version=0)
            adding = adding.on_conflict_do_update(index_elements=["platform", "id"], set_={"id": id})
            async with self._db.write(durable=False) as tx:
                row = await tx.first(adding.returning(groups))
        if name not in ("", row.name):
            async with self._db.write(durable=False) as tx:
                row = await tx.first(update(groups).where(groups.c.key == row.key).values(name=name).returning(groups))
        return Group(*row)

    async def describe(self, group: Group, space: str | None) -> None:
        """Store the workspace or server that a group belongs to."""
        await self._update_group(group, space=space)

    async def set_closed(self, group: Group, *, closed: bool | None) -> None:
        """Store whether a group is closed, or with None that this is unknown."""
        await self._update_group(group, closed=closed)

    async def _update_group(self, group: Group, **traits: str | bool | None) -> None:
        async with self._db.write() as tx:
            await tx.run(update(groups).where(groups.c.key == group.key).values(traits))

    async def find_person(self, platform: str, id: str) -> Person | None:
        row = await self._db.reader.first(_PERSON, on=platform, known_as=id)
        return _person(row) if row else None

    async def find_group(self, platform: str, id: str) -> Group | None:
        row = await self._db.reader.first(_GROUP, on=platform, known_as=id)
        return Group(*row) if row else None

    async def find_people(self, platform: str, ids: Collection[str]) -> dict[str, Person]:
        found = await self._db.reader.all(_PEOPLE_BY_ID, on=platform, ids=list(ids)) if ids else ()
        return {row.id: _person(row) for row in found}

    async def ids_by_username(self, platform: str, usernames: Collection[str]) -> dict[str, str]:
        """Who was last seen with each of these usernames, which are given back in lower case."""
        chosen = select(func.lower(people.c.username), people.c.id).where(_going_by(platform, usernames))
        return dict(await self._db.reader.all(chosen))

    async def people(self, keys: Collection[int]) -> dict[int, Person]:
        return {row.key: _person(row) for row in await self._db.reader.all(_PEOPLE, keys=list(keys))} if keys else {}

    async def groups(self, keys: Collection[int]) -> dict[int, Group]:
        return {row.key: Group(*row) for row in await self._db.reader.all(_GROUPS, keys=list(keys))} if keys else {}

    async def groups_on(self, platform: str) -> list[Group]:
        return [Group(*row) for row in await self._db.reader.all(select(groups).where(groups.c.platform == platform))]

    async def platforms(self) -> list[str]:
        return sorted(await self._db.reader.column(select(people.c.platform).union(select(groups.c.platform))))

    async def change_id(self, platform: str, old: str, new: str) -> None:
        """Follow a group to its new id. Being told twice does nothing."""
        on_platform = groups.c.platform == platform
        async with self._db.write() as tx:
            key = await tx.value(select(groups.c.key).where(on_platform, groups.c.id == old).with_for_update())
            if key is not None and old != new:
                first = func.coalesce(groups.c.former_id, old)
                # An event under the new id can arrive first. The group that it made steps aside.
                await tx.run(update(groups).where(on_platform, groups.c.id == new).values(id=f"{new}~{key}"))
                moved = {"id": new, "former_id": first, "moved_at": self._clock().timestamp()}
                await tx.run(update(groups).where(groups.c.key == key).values(moved))

    async def set_preferences(self, person: Person, **changes: Any) -> Person:
        """Store preferences. A changed switch is added to the record of erasures, so no restore undoes an opt-out."""
        async with self._db.write() as tx:
            old, new = await change_preferences(tx, person.key, changes)
            name, now = erasures.person(person.platform, person.id), self._clock().timestamp()
            moved = [(s, "on" if getattr(new, s) else "off") for s in SWITCHES if getattr(new, s) != getattr(old, s)]
            await erasures.note(tx, [ErasureEntry(ErasureAct.SWITCHED, name, now, switch) for switch in moved])
        await self._listing.update()
        return replace(person, preferences=new)

    async def note_language(self, person: Person, language: str) -> None:
        if language != person.last_language:
            async with self._db.write(durable=False, alone=False) as tx:
                await tx.run(update(people).where(people.c.key == person.key).values(last_language=language))

    async def names(self, group: Group) -> Names:
        """The names of all who have been in the group. Whether they still are is for the gate to say."""
        version, names = self._names.get(group.key, (None, Names()))
        if version != (latest := await self._db.reader.value(ROSTER_VERSION, of=group.key)):
            rows = await self._db.reader.all(
                select(people).join(memberships).where(memberships.c.group_key == group.key)
            )
            former = await self._db.reader.all(select(former_names).where(former_names.c.group_key == group.key))
            names = await asyncio.to_thread(_names_of, rows, former)
            self._names[group.key] = latest, names
        return names


async def erase_details(tx: Tx, key: int) -> None:
    """Keep only a person's id and what they have turned off, since erasing must not turn it back on."""
    was = read_preferences(await tx.value(select(people.c.preferences).where(people.c.key == key).with_for_update()))
    refusals = Preferences(learning=was.learning, history=was.history, sharing=was.sharing)
    unknown = {"name": people.c.id, "username": None, "last_language": None, "profile_timezone": None}
    await tx.run(update(people).where(people.c.key == key).values(preferences=_stored(refusals), **unknown))
    for table in (former_names, person_links):
        await tx.run(delete(table).where(table.c.person_key == key))
    ended = delete(memberships).where(memberships.c.person_key == key).returning(memberships.c.group_key)
    await outdate_rosters(tx, among(groups.c.key, await tx.column(ended)))


async def change_preferences(tx: Tx, key: int, changes: Mapping[str, Any]) -> tuple[Preferences, Preferences]:
    """Returns a person's preferences before and after."""
    old = read_preferences(await tx.value(select(people.c.preferences).where(people.c.key == key).with_for_update()))
    new = replace(old, **changes)
    await tx.run(update(people).where(people.c.key == key).values(preferences=_stored(new)))
    return old, new


async def outdate_rosters(tx: Tx, which: ColumnElement[bool]) -> None:
    await tx.run(update(groups).where(which).values(roster_version=groups.c.roster_version + 1))


def read_preferences(stored: str) -> Preferences:
    return _PREFERENCES.validate_json(stored)


def _stored(preferences: Preferences) -> str:
    return _PREFERENCES.dump_json(preferences, exclude_defaults=True).decode()


def _going_by(platform: str, usernames: Collection[str]) -> ColumnElement[bool]:
    return (people.c.platform == platform) & func.lower(people.c.username).in_([name.lower() for name in usernames])


def _person(row: Any) -> Person:
    preferences = read_preferences(row.preferences)
    return Person(row.key, row.platform, row.id, row.name, preferences, row.last_language, row.profile_timezone)


def _tidy(name: str) -> str:
    return shorten(clean(name), _NAME_LENGTH)


async def _keep_former_name(tx: Tx, key: int) -> None:
    """Only the groups that knew someone by a name go on understanding it."""
    known = select(memberships.c.group_key, people.c.key, people.c.name).join(people).where(people.c.key == key)
    await tx.run(upsert(former_names).from_select(["group_key", "person_key", "name"], known).on_conflict_do_nothing())


def _names_of(rows: Sequence[Any], former: Sequence[Any]) -> Names:
    names, known = Names(), {row.key: _person(row) for row in rows}
    for row in former:
        if row.person_key in known:
            names.add(known[row.person_key], row.name, former=True)
    for row in rows:
        names.add(known[row.key], row.name)
        names.add_exactly(known[row.key], row.username or "", Precedence.PART)
    return names
