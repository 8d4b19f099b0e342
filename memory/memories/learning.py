"""Saves what was learned from a message, under stricter rules than what was asked for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import bindparam, select, update

from memory.access import View
from memory.memories import sources
from memory.memories.cache import ShelfCache
from memory.memories.conflicts import ConflictFinder, Conflicts, PreparedDraft
from memory.memories.transaction import Changes, Transactions
from memory.memories.twins import was_rejected
from memory.memories.writing import Writing
from memory.model import Audience, Draft, Group, Kind, Memory, Message, Origin, Person, Scope, Shelf, State
from memory.outcomes import Refused
from memory.people.directory import Directory
from memory.search import recall
from memory.store import memories as memory_rows
from memory.store import messages as rows
from memory.store import provenance
from memory.store.database import Database, Prepared, Tx, among
from memory.store.provenance import Thing
from memory.store.schema import groups, messages, people, topics
from memory.text.exchanges import is_exchange
from memory.withdrawal import learning_bar

_RELATED = 3

_sources = select(*rows.COLUMNS, topics.c.group_key, topics.c.persona).join(topics)
_waiting = (
    _sources.where(messages.c.learned == False)  # noqa: E712 (SQLite uses the index for `= 0` only)
    .where(messages.c.key > bindparam("after"))
    .order_by(messages.c.key)
    .limit(bindparam("most"))
)
_WAITING = Prepared(_waiting)
_WAITING_HERE = Prepared(
    _waiting.where((messages.c.author_key + 0 == bindparam("person")) | (topics.c.group_key + 0 == bindparam("place")))
)
_AROUND = Prepared(
    select(*rows.COLUMNS, messages.c.learned)
    .where(messages.c.topic_key == bindparam("topic"), among(messages.c.number, "numbers"))
    .where(messages.c.author_key.is_not(None), ~messages.c.withheld)
    .order_by(messages.c.number)
)


@dataclass(frozen=True, slots=True)
class UnlearnedMessage:
    """A message that has not been learned from yet, with who said it and where."""

    message: Message
    author: Person
    group: Group | None
    persona: str


class Neighbour(NamedTuple):
    """A person's message, as the context of others."""

    message: Message
    learnable: bool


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

    async def waiting(self, limit: int, *, near: View | None = None, after: int = 0) -> list[UnlearnedMessage]:
        """The oldest messages not yet learned from, `after` a key: all, or those of a view's asker and of its group."""
        if near:
            place = near.group and near.group.key
            found = await self._db.reader.all(
                _WAITING_HERE, most=limit, after=after, person=near.asker.key, place=place
            )
        else:
            found = await self._db.reader.all(_WAITING, most=limit, after=after)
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

    async def around(self, topic: int, numbers: Collection[int]) -> list[Neighbour]:
        """What people said in a topic under these numbers, in order, and is still in use."""
        found = await self._db.reader.all(_AROUND, topic=topic, numbers=list(numbers))
        return [Neighbour(rows.from_row(row), row.learned is not None) for row in found]

    async def related(self, view: View, text: str) -> list[Memory]:
        """The memories nearest to some words, of those that a reply here could draw on."""
        held = [cached for cached in (await self._cache.get(list(view.grants))).values() if cached.memories]
        if not held:
            return []
        statement = await self._finder.prepare(Draft(text), urgent=False)
        pools = [recall.Pool(each.corpus, np.array([view.uses(memory) for memory in each.memories])) for each in held]
        return [held[hit.pool].memories[hit.row] for hit in recall.nearest(statement.document, pools, _RELATED)]

    async def _sources(self, found: Sequence[Any]) -> list[UnlearnedMessage]:
        authors = await self._directory.people({row.author_key for row in found})
        groups = await self._directory.groups({row.group_key for row in found if row.group_key})
        return [
            UnlearnedMessage(rows.from_row(row), authors[row.author_key], groups.get(row.group_key), row.persona)
            for row in found
        ]

    async def finish(self, done: list[UnlearnedMessage]) -> None:
        """Mark messages as learned from, unless they were edited meanwhile."""
        read = {source.message.key: source.message.text for source in done}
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

    async def learn(
        self, view: View, message: Message, scope: Scope, draft: Draft, question: Message | None = None
    ) -> Memory | None:
        """Keep a statement from the view's own message, or its answer to a `question`. Returns it if new or changed.

        From a DM only `private` is learned, and never from a group. From a closed group only a style is `public`.
        Nothing is standing for a group. In doubt, or with no room, nothing is learned.
        """
        if scope.traits.shared == (view.group is None) or message.author != view.asker.key:
            return None
        if view.group and not view.group.is_open and _needs_open_group(scope, draft.kind):
            scope = Scope.LOCAL
        if not scope.traits.has_owner:
            draft = replace(draft, kind=Kind.FACT)
        shelf, reader = view.shelf(scope), self._db.reader
        if not view.grant(shelf).change or await learning_bar.bars(reader, shelf, message.key, message.at):
            return None
        if await _was_retired(reader, message, draft) or await was_rejected(reader, shelf, draft.text):
            return None
        view = replace(view, cause=replace(view.cause, earlier=question.key if question else None))
        said = [question, message] if question else [message]
        try:
            statement = await self._finder.prepare(self._writing.vet(draft), urgent=False)
            if scope.traits.has_owner and scope is not Scope.PUBLIC:
                public = await self._cache.one(view.shelf(Scope.PUBLIC))
                if (await self._finder.find(view, statement, public)).same:
                    return None
            return await self._transactions.retry_if_stale(shelf, lambda: self._attempt(view, said, shelf, statement))
        except (Refused, sources.SourceGone):
            return None

    async def _attempt(
        self, view: View, said: Sequence[Message], shelf: Shelf, statement: PreparedDraft
    ) -> Memory | None:
        cached = await self._cache.one(shelf)
        verdict = await self._finder.find(view, statement, cached)
        older = [await sources.precedes(self._db.reader, rival, said[-1]) for rival in verdict.rivals]
        if not (verdict.certain and all(older)):
            return None
        outgrown = [rival for rival in verdict.wholly_replaced if rival.origin is Origin.LEARNED]
        if not verdict.same:
            self._writing.check_room(view, shelf, cached, statement.draft, outgrown[:1])
        async with self._transactions.begin(view, read={shelf: cached.version}, undoable=False) as changes:
            for message in said:
                await sources.check(changes.tx, shelf, message)
            if view.group and _needs_open_group(shelf.scope, statement.draft.kind):
                await _check_open(changes.tx, view.group)
            # It dates from its first words, so whoever may not read those is not shown it.
            return await _keep(changes, shelf, statement, verdict, said[0].at)


def _needs_open_group(scope: Scope, kind: Kind) -> bool:
    return scope.traits.audience > Audience.GROUP and kind is not Kind.STYLE


async def _check_open(tx: Tx, group: Group) -> None:
    closed = await tx.value(select(groups.c.closed).where(groups.c.key == group.key).with_for_update(read=True))
    if closed is None or closed:
        raise sources.SourceGone


async def _was_retired(tx: Tx, message: Message, draft: Draft) -> bool:
    """Whether the message has taught this before and it has ended since, so that an edit does not bring it back."""
    made = await memory_rows.by_key(tx, await provenance.made_from(tx, Thing.MEMORY, Thing.MESSAGE, [message.key]))
    return any(memory.state is State.ARCHIVED and memory.text == draft.text for memory in made.values())


async def _keep(
    changes: Changes, shelf: Shelf, statement: PreparedDraft, verdict: Conflicts, said_at: datetime
) -> Memory | None:
    if verdict.same:
        # Neither half of an exchange says enough to keep another text alive.
        if verdict.same.text == statement.draft.text or not is_exchange(statement.draft.text):
            await changes.cite(verdict.same)
        return None
    # What was asked for is never overwritten: the newer statement is kept beside it.
    asked = next((rival.key for rival in verdict.rivals if rival.origin is Origin.ASKED), None)
    outgrown = next((rival for rival in verdict.rivals if rival.origin is Origin.LEARNED), None)
    draft, embedded = statement.draft, statement.embedded
    if outgrown and (rest := verdict.rests.get(outgrown.key)):
        await changes.trim(outgrown, rest.draft, rest.embedded)
        outgrown = None
    if outgrown is None:
        times = {"created_at": said_at, "changed_at": said_at}
        return await changes.add(shelf, draft, embedded, origin=Origin.LEARNED, contradicts=asked, **times)
    # Its old sources said something else. They stay linked, for erasure, but no longer keep it alive.
    former = await sources.note_outgrown(changes.tx, outgrown)
    await provenance.unlink(changes.tx, Thing.MEMORY, outgrown.key, Thing.MESSAGE, former)
    return await changes.reword(
        outgrown, draft, embedded, contradicts=asked or outgrown.contradicts, changed_at=said_at
    )
