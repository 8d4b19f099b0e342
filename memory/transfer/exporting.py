"""Reading an export: for a person through their view, and for the operator."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, false, select, true, tuple_

from memory.access import View
from memory.model import Change, Group, Memory, Origin, Person, Role, Scope, Shelf
from memory.outcomes import Reason, Refused
from memory.people.directory import read_preferences
from memory.store import erasures, provenance
from memory.store import memories as rows
from memory.store.database import Database, among
from memory.store.provenance import Thing
from memory.store.schema import groups, memories, messages, people, revisions, shelves, topics
from memory.transfer.records import GroupRecord, MemoryRecord, MessageRecord, PersonRecord, RevisionRecord

_PAGE = 500


@dataclass(frozen=True, slots=True)
class _Extent:
    """What one reader may export. All else is left out, and is not even named."""

    shelves: ColumnElement[bool]
    messages: ColumnElement[bool]
    own: ColumnElement[bool]
    """The people whose settings are included."""
    only: tuple[int, ...] | None = None
    """The keys of the groups that may be named, if not all may."""
    since: datetime | None = None
    """What was learned from talk before this time is left out."""


class Exporting:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of_view(self, view: View, scope: Scope | None = None) -> "Export":
        """Export everything of the asker's own in a DM, the group's memories in a group, or the `workspace` scope's."""
        if scope is Scope.WORKSPACE:
            return self.of_workspace(view.shelf(scope))
        readable = [shelf for shelf, grant in view.grants.items() if grant.removed]
        if view.group is None and Shelf(Scope.PRIVATE, view.asker.key) in readable:
            return self.of_person(view.asker)
        if view.group is not None and view.shelf(Scope.GROUP) in readable:
            return self.of_group(view.group, with_messages=False, since=view.since)
        raise Refused(Reason.NOT_MEMBER)

    def of_person(self, person: Person) -> "Export":
        """Export a person, for the operator. A message that holds a group's or another's memory stays out."""
        theirs = shelves.c.owner_key == person.key
        foreign = memories.c.shelf.not_in(select(shelves.c.shelf).where(theirs).correlate(None))
        said = (messages.c.author_key == person.key) & ~provenance.message_holds(foreign)
        return Export(self._db, _Extent(theirs, said, people.c.key == person.key))

    def of_group(self, group: Group, *, with_messages: bool = True, since: datetime | None = None) -> "Export":
        shelf = shelves.c.shelf == Shelf(Scope.GROUP, None, group.key).key
        said = topics.c.group_key == group.key if with_messages else false()
        return Export(self._db, _Extent(shelf, said, false(), (group.key,), since))

    def of_workspace(self, shelf: Shelf) -> "Export":
        """Export a workspace's memories. It names no group, since its members are not all in each."""
        return Export(self._db, _Extent(shelves.c.shelf == shelf.key, false(), false(), ()))

    def of_everything(self) -> "Export":
        return Export(self._db, _Extent(true(), true(), true()))


class Export:
    """An export, read a page at a time, so that its size does not matter and no writer waits for it."""

    def __init__(self, db: Database, extent: _Extent) -> None:
        self._reader = db.reader
        self._extent = extent
        self._shelves = select(shelves.c.shelf).where(extent.shelves)
        self._held: ColumnElement[bool] = memories.c.shelf.in_(self._shelves)
        self._steps: ColumnElement[bool] = revisions.c.shelf.in_(self._shelves)
        if extent.since:
            older = select(memories.c.key).where(self._held, memories.c.created_at < extent.since.timestamp())
            self._held &= (memories.c.origin != Origin.LEARNED) | (memories.c.created_at >= extent.since.timestamp())
            self._steps &= (revisions.c.origin != Origin.LEARNED) | revisions.c.memory_key.not_in(older.correlate(None))
        self._said = and_(
            extent.messages,
            messages.c.author_key.is_not(None),
            ~messages.c.fleeting,
            (messages.c.text != "") | (messages.c.quote != ""),
        )

    async def people(self) -> list[PersonRecord]:
        """Those whose export it is, in full, and by name alone whoever else it refers to."""
        own = self._extent.own
        named = (
            people.c.key.in_(select(memories.c.author_key).where(self._held))
            | people.c.key.in_(select(revisions.c.actor_key).join(memories).where(self._held, self._steps))
            | people.c.key.in_(select(messages.c.author_key).join(topics).where(self._said))
        )
        chosen = select(people, own.label("own")).where(own | named).order_by(people.c.platform, people.c.id)
        return [_person(row) for row in await self._reader.all(chosen)]

    async def groups(self) -> list[GroupRecord]:
        holding = self._shelves.where(
            shelves.c.shelf.in_(select(memories.c.shelf)) | shelves.c.shelf.in_(select(revisions.c.shelf))
        )
        named = (
            groups.c.key.in_(holding.with_only_columns(shelves.c.group_key))
            | groups.c.key.in_(select(memories.c.formed_in).where(self._held))
            | groups.c.key.in_(select(topics.c.group_key).join(messages).where(self._said))
        )
        only = self._extent.only
        chosen = select(groups).where(named if only is None else among(groups.c.key, only))
        found = await self._reader.all(chosen.order_by(groups.c.platform, groups.c.id))
        return [GroupRecord(row.platform, row.id, row.name, row.space) for row in found]

    async def memories(self) -> AsyncIterator[list[MemoryRecord]]:
        page = select(*rows.COLUMNS).where(self._held).order_by(memories.c.key).limit(_PAGE)
        async for found in self._pages(page, lambda last: memories.c.key > last.key):
            yield await self._memory_records([rows.from_row(row) for row in found])

    async def messages(self) -> AsyncIterator[list[MessageRecord]]:
        """What people said, topic by topic. The bot's replies are made from memories, and are left behind."""
        m, order = messages.c, (messages.c.topic_key, messages.c.number)
        page = (
            select(m.key, *order, m.id, m.role, m.at, m.text, m.quote, m.reply_to, m.withheld)
            .add_columns(topics.c.address, topics.c.dm, topics.c.thread, topics.c.persona)
            .add_columns(people.c.platform, people.c.id.label("author"), groups.c.id.label("group"))
            .select_from(messages.join(topics).join(people, m.author_key == people.c.key).outerjoin(groups))
            .where(self._said)
            .order_by(*order)
            .limit(_PAGE)
        )
        closed: dict[int, int] = {}
        async for found in self._pages(page, lambda last: tuple_(*order) > (last.topic_key, last.number)):
            stated, named = await self._links([row.key for row in found])
            for row in found:
                if row.address is None:
                    closed.setdefault(row.topic_key, len(closed) + 1)
            yield [_message(row, closed.get(row.topic_key, 0), stated[row.key], named[row.key]) for row in found]

    async def _pages(
        self, page: Select[*tuple[Any, ...]], after: Callable[[Any], ColumnElement[bool]]
    ) -> AsyncIterator[Sequence[Any]]:
        found = await self._reader.all(page)
        while found:
            yield found
            found = await self._reader.all(page.where(after(found[-1])))

    async def _memory_records(self, found: list[Memory]) -> list[MemoryRecord]:
        steps = select(revisions).where(among(revisions.c.memory_key, [memory.key for memory in found]), self._steps)
        history: dict[int, list[Any]] = defaultdict(list)
        for row in await self._reader.all(steps.order_by(revisions.c.number)):
            history[row.memory_key].append(row)
        names = await self._names(found, [row for steps_of_one in history.values() for row in steps_of_one])
        opposed = await self._ids({memory.contradicts for memory in found if memory.contradicts})
        return [
            MemoryRecord(
                platform=names.platform(memory.shelf),
                id=memory.id,
                author=names.person(memory.author),
                formed_in=names.group(memory.formed_in),
                persona=memory.persona if self._extent.only is None else "",
                created_at=memory.created_at,
                changed_at=memory.changed_at,
                contradicts=opposed.get(memory.contradicts or 0),
                history=tuple(names.step(row) for row in history[memory.key]),
                **names.content({field: getattr(memory, field) for field in _CONTENT}),
            )
            for memory in found
        ]

    async def _names(self, found: list[Memory], steps: list[Any]) -> "_Names":
        held = {memory.shelf for memory in found} | {Shelf.parse(row.shelf) for row in steps}
        who = {shelf.owner for shelf in held} | {m.author for m in found} | {row.actor_key for row in steps}
        where = {shelf.group for shelf in held} | {memory.formed_in for memory in found}
        if self._extent.only is not None:
            where &= {*self._extent.only}
        known = [
            await self._reader.all(select(table).where(among(table.c.key, keys - {None})))
            for table, keys in ((people, who), (groups, where))
        ]
        return _Names(*({row.key: row for row in rows_of_one} for rows_of_one in known))

    async def _links(self, keys: list[int]) -> tuple[dict[int, list[str]], dict[int, list[str]]]:
        """For each message, the exported memories that it stated, and those that it named."""
        made = await provenance.made_from(self._reader, Thing.MEMORY, Thing.MESSAGE, keys)
        sources = await provenance.sources(self._reader, Thing.MEMORY, made, Thing.MESSAGE)
        targets = await provenance.sources(self._reader, Thing.MESSAGE, keys, Thing.MEMORY)
        ids = await self._ids(made.union(*targets.values()))
        stated: dict[int, list[str]] = defaultdict(list)
        for memory in made & ids.keys():
            for message in sources[memory]:
                stated[message].append(ids[memory])
        return stated, {key: [ids[memory] for memory in named if memory in ids] for key, named in targets.items()}

    async def _ids(self, keys: Collection[int]) -> dict[int, str]:
        chosen = select(memories.c.key, memories.c.id).where(among(memories.c.key, keys), self._held)
        return dict(await self._reader.all(chosen)) if keys else {}


_CONTENT = ("shelf", "text", "kind", "period", "state", "origin", "name", "hint", "position")


@dataclass(frozen=True, slots=True)
class _Names:
    """Turns our keys into the platform's ids."""

    people: dict[int, Any]
    groups: dict[int, Any]

    def person(self, key: int | None) -> str | None:
        return self.people[key].id if key in self.people else None

    def group(self, key: int | None) -> str | None:
        return self.groups[key].id if key in self.groups else None

    def platform(self, shelf: Shelf) -> str:
        if shelf.workspace:
            return shelf.workspace.platform
        return str((self.people[shelf.owner] if shelf.owner else self.groups[shelf.group or 0]).platform)

    def content(self, fields: dict[str, Any]) -> dict[str, Any]:
        shelf = fields.pop("shelf")
        place = {"group": self.group(shelf.group), "workspace": shelf.workspace and shelf.workspace.id}
        return fields | {"scope": shelf.scope, "owner": self.person(shelf.owner)} | place

    def step(self, row: Any) -> RevisionRecord:
        content = self.content(rows.read_content(row))
        return RevisionRecord(
            change=Change(row.change), at=rows.moment(row.at), actor=self.person(row.actor_key), **content
        )


def _person(row: Any) -> PersonRecord:
    if not row.own:
        return PersonRecord(row.platform, row.id, row.name)
    details = row.username or "", row.profile_timezone or "", read_preferences(row.preferences)
    return PersonRecord(row.platform, row.id, row.name, *details)


def _message(row: Any, closed: int, stated: list[str], named: list[str]) -> MessageRecord:
    return MessageRecord(
        platform=row.platform,
        chat=row.group or row.dm,
        dm=row.group is None,
        thread=row.thread,
        persona=row.persona,
        closed=closed,
        id=row.id or erasures.stand_in_id(row.key, row.at),
        author=row.author,
        at=rows.moment(row.at),
        text=row.text,
        quote=row.quote,
        reply_to=row.reply_to,
        role=Role(row.role),
        withheld=bool(row.withheld),
        stated=tuple(sorted(stated)),
        named=tuple(sorted(named)),
    )
