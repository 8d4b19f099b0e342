"""Saves what was learned from a message, under stricter rules than what was asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, select, update

from memory.access import View
from memory.memories.cache import ShelfCache
from memory.memories.conflicts import ConflictFinder, Conflicts, PreparedDraft
from memory.memories.transaction import Changes, Transactions
from memory.memories.writing import Writing
from memory.model import Audience, Draft, Group, Kind, Memory, Message, Origin, Person, Scope, Shelf
from memory.outcomes import Refused
from memory.people.directory import Directory, read_preferences
from memory.store import messages as rows
from memory.store import provenance
from memory.store.database import Database, Prepared, Tx, among
from memory.store.provenance import Thing
from memory.store.schema import groups, messages, people, topics
from memory.withdrawal import learning_bar

_sources = select(*rows.COLUMNS, topics.c.group_key, topics.c.persona).join(topics)
_waiting = (
    _sources.where(messages.c.learned == False)  # noqa: E712 (SQLite uses the index for `= 0` only)
    .order_by(messages.c.key)
    .limit(bindparam("most"))
)
_WAITING = Prepared(_waiting)
_WAITING_HERE = Prepared(
    _waiting.where((messages.c.author_key + 0 == bindparam("person")) | (topics.c.group_key + 0 == bindparam("place")))
)


@dataclass(frozen=True, slots=True)
class UnlearnedMessage:
    """A message that has not been learned from yet, with who said it and where."""

    message: Message
    author: Person
    group: Group | None
    persona: str


class _Withdrawn(Exception):
    """Since it was read, the message or the consent to learn from it has gone, or its group has closed."""


class Learning:
    def __init__(
        self,
        db: Database,
        directory: Directory,
        transactions: Transactions,
        cache: ShelfCache,
        finder: ConflictFinder,
        writing: Writing,
    ) -> None:
        self._db = db
        self._directory = directory
        self._transactions = transactions
        self._cache = cache
        self._finder = finder
        self._writing = writing

    async def waiting(self, limit: int, *, near: View | None = None) -> list[UnlearnedMessage]:
        """The oldest messages not yet learned from: all, or those of a view's asker and of its group."""
        if near:
            place = near.group and near.group.key
            found = await self._db.reader.all(_WAITING_HERE, most=limit, person=near.asker.key, place=place)
        else:
            found = await self._db.reader.all(_WAITING, most=limit)
        return await self._sources(found)

    async def again(self, key: int) -> list[UnlearnedMessage]:
        """One message, if it may still be learned from."""
        chosen = _sources.where(messages.c.key == key, messages.c.learned.is_not(None))
        return await self._sources(await self._db.reader.all(chosen))

    async def between(self, topic: int, first: int, last: int) -> list[UnlearnedMessage]:
        """A topic's messages with these numbers, as far as they may still be learned from."""
        within = messages.c.topic_key == topic, messages.c.number.between(first, last)
        chosen = _sources.where(*within, messages.c.learned.is_not(None)).order_by(messages.c.number)
        return await self._sources(await self._db.reader.all(chosen))

    async def _sources(self, found: Sequence[Any]) -> list[UnlearnedMessage]:
        authors = await self._directory.people({row.author_key for row in found})
        groups = await self._directory.groups({row.group_key for row in found if row.group_key})
        return [
            UnlearnedMessage(rows.from_row(row), authors[row.author_key], groups.get(row.group_key), row.persona)
            for row in found
        ]

    async def finish(self, sources: list[UnlearnedMessage]) -> None:
        """Mark messages as learned from, unless they were edited meanwhile."""
        read = {source.message.key: source.message.text for source in sources}
        async with self._db.write(durable=False) as tx:
            same = [key for key, message in (await rows.unwithheld(tx, read)).items() if message.text == read[key]]
            learnable = messages.c.learned.is_not(None)
            await tx.run(update(messages).where(among(messages.c.key, same), learnable).values(learned=True))

    async def start_over(self, platform: str) -> None:
        """Have every message of a platform that may be learned from read again, but for those since outgrown."""
        theirs = messages.c.author_key.in_(select(people.c.key).where(people.c.platform == platform))
        outgrown = messages.c.key.in_(provenance.all_made(Thing.MESSAGE, Thing.MEMORY))
        again = messages.c.learned, theirs, ~outgrown, ~learning_bar.BEHIND_A_MARK
        async with self._db.write() as tx:
            await tx.run(update(messages).where(*again).values(learned=False))

    async def learn(self, view: View, message: Message, scope: Scope, draft: Draft) -> Memory | None:
        """Keep a statement from the view's own message. Returns the memory if it is new or changed.

        From a DM only `private` is learned, and never from a group. From a closed group only a style is `public`.
        In doubt, or with no room, nothing is.
        """
        if scope.traits.shared == (view.group is None) or message.author != view.asker.key:
            return None
        if view.group and not view.group.is_open and _needs_open_group(scope, draft.kind):
            scope = Scope.LOCAL
        shelf = view.shelf(scope)
        if not view.grant(shelf).change or await learning_bar.bars(self._db.reader, shelf, message.key, message.at):
            return None
        try:
            statement = await self._finder.prepare(self._writing.vet(draft), urgent=False)
            if scope.traits.has_owner and scope is not Scope.PUBLIC:
                public = await self._cache.one(view.shelf(Scope.PUBLIC))
                if (await self._finder.find(view, statement, public)).same:
                    return None
            return await self._transactions.retry_if_stale(
                shelf, lambda: self._attempt(view, message, shelf, statement)
            )
        except (Refused, _Withdrawn):
            return None

    async def _attempt(self, view: View, message: Message, shelf: Shelf, statement: PreparedDraft) -> Memory | None:
        cached = await self._cache.one(shelf)
        verdict = await self._finder.find(view, statement, cached)
        if not verdict.certain or not all([await self._is_older(rival, message) for rival in verdict.rivals]):
            return None
        outgrown = [rival for rival in verdict.wholly_replaced if rival.origin is Origin.LEARNED]
        if not verdict.same:
            self._writing.check_room(view, shelf, cached, statement.draft, outgrown[:1])
        async with self._transactions.begin(view, read={shelf: cached.version}, undoable=False) as changes:
            await _check_source(changes.tx, shelf, message)
            if view.group and _needs_open_group(shelf.scope, statement.draft.kind):
                await _check_open(changes.tx, view.group)
            return await _keep(changes, shelf, statement, verdict, message.at)

    async def _is_older(self, memory: Memory, message: Message) -> bool:
        """Whether the memory is older than the message, so that the latest wins in any order of reading."""
        if memory.changed_at != message.at:
            return memory.changed_at < message.at
        sources = await provenance.sources(self._db.reader, Thing.MEMORY, [memory.key], Thing.MESSAGE)
        return max(sources[memory.key], default=0) < message.key


def _needs_open_group(scope: Scope, kind: Kind) -> bool:
    return scope.traits.audience > Audience.GROUP and kind is not Kind.STYLE


async def _check_open(tx: Tx, group: Group) -> None:
    closed = await tx.value(select(groups.c.closed).where(groups.c.key == group.key).with_for_update(read=True))
    if closed is None or closed:
        raise _Withdrawn


async def _check_source(tx: Tx, shelf: Shelf, message: Message) -> None:
    learnable = messages.c.key == message.key, messages.c.learned.is_not(None)
    row = await tx.first(select(messages.c.text, people.c.preferences).join(people).where(*learnable))
    consents = row is not None and row.text == message.text and read_preferences(row.preferences).learning
    if not consents or await learning_bar.bars(tx, shelf, message.key, message.at):
        raise _Withdrawn


async def _keep(
    changes: Changes, shelf: Shelf, statement: PreparedDraft, verdict: Conflicts, said_at: datetime
) -> Memory | None:
    if verdict.same:
        await changes.cite(verdict.same)
        return None
    # What was asked for is never overwritten: the newer statement is kept beside it.
    asked = next((rival.key for rival in verdict.rivals if rival.origin is Origin.ASKED), None)
    outgrown = next((rival for rival in verdict.rivals if rival.origin is Origin.LEARNED), None)
    draft, embedded = statement.draft, statement.embedded
    if outgrown and (rest := verdict.rests.get(outgrown.key)):  # Its other facts stay, with their own sources.
        await changes.reword(outgrown, rest.draft, rest.embedded, changed_at=outgrown.changed_at)
        outgrown = None
    if outgrown is None:
        times = {"created_at": said_at, "changed_at": said_at}
        return await changes.add(shelf, draft, embedded, origin=Origin.LEARNED, contradicts=asked, **times)
    # Its old sources said something else. They stay linked, for erasure, but no longer keep it alive.
    former = (await provenance.sources(changes.tx, Thing.MEMORY, [outgrown.key], Thing.MESSAGE))[outgrown.key]
    await provenance.unlink(changes.tx, Thing.MEMORY, outgrown.key, Thing.MESSAGE, former)
    for key in former:
        await provenance.link(changes.tx, Thing.MESSAGE, key, Thing.MEMORY, [outgrown.key])
    return await changes.reword(
        outgrown, draft, embedded, contradicts=asked or outgrown.contradicts, changed_at=said_at
    )
