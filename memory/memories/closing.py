"""Tracks whether a group is closed. What was learned in a closed group does not stay public."""

from functools import partial
from typing import Any

from sqlalchemy import select

from memory import access
from memory.memories.cache import ShelfCache
from memory.memories.transaction import Transactions
from memory.model import Change, Clock, Group, Kind, Memory, Origin, Scope, State
from memory.people.directory import Directory
from memory.store import memories as rows
from memory.store import provenance
from memory.store.database import Database, among
from memory.store.provenance import Thing
from memory.store.schema import memberships, memories, messages, shelves, topics
from memory.text.normalize import fingerprint

_LEARNED_AS_PUBLIC = (
    memories.c.origin == Origin.LEARNED.value,
    memories.c.state == State.ACTIVE.value,
    memories.c.kind != Kind.STYLE.value,
    memories.c.shelf.in_(select(shelves.c.shelf).where(shelves.c.scope == Scope.PUBLIC.value)),
)


class Closing:
    def __init__(
        self, db: Database, directory: Directory, transactions: Transactions, cache: ShelfCache, clock: Clock
    ) -> None:
        self._db = db
        self._directory = directory
        self._transactions = transactions
        self._cache = cache
        self._clock = clock

    async def follow(self, group: Group, closed: bool | None) -> None:
        """Store what the platform says of a group now. Not knowing stops public learning there, and moves nothing."""
        if closed == group.closed or (closed is None and group.closed):
            return
        if closed:
            # It counts as unknown until the work is done: nothing new becomes public, and after a crash this runs again.
            await self._directory.set_closed(group, closed=None)
            for memory in await self._learned_in(group):
                await self._transactions.retry_if_stale(memory.shelf, partial(self._make_local, memory.key, group))
        await self._directory.set_closed(group, closed=closed)

    async def _learned_in(self, group: Group) -> list[Memory]:
        """Find what was learned in a group. A memory goes by its first source, wherever it was first formed."""
        reader = self._db.reader
        seen = select(memberships.c.person_key).where(memberships.c.group_key == group.key)
        theirs = memories.c.shelf.in_(select(shelves.c.shelf).where(shelves.c.owner_key.in_(seen)))
        found = await rows.where(reader, *_LEARNED_AS_PUBLIC, theirs | (memories.c.formed_in == group.key))
        sources = await provenance.sources(reader, Thing.MEMORY, [memory.key for memory in found], Thing.MESSAGE)
        first = {key: min(keys) for key, keys in sources.items() if keys}
        said = select(messages.c.key, topics.c.group_key).join(topics).where(among(messages.c.key, [*first.values()]))
        places = dict(await reader.all(said))
        return [memory for memory in found if places.get(first.get(memory.key), memory.formed_in) == group.key]

    async def _make_local(self, key: int, group: Group) -> None:
        """Move a memory to its local shelf, even a full one. If its equal is there already, it is archived."""
        for memory in await rows.where(self._db.reader, *_LEARNED_AS_PUBLIC, memories.c.key == key):
            [owner] = (await self._directory.people([memory.shelf.owner or 0])).values()
            view = access.in_group(owner, group, self._clock())
            shelf = view.shelf(Scope.LOCAL)
            cached = await self._cache.one(shelf)
            state = State.ARCHIVED if cached.equal_to(fingerprint(memory.draft)) else State.ACTIVE
            async with self._transactions.begin(
                view, read={shelf: cached.version}, held=[memory], undoable=False
            ) as changes:
                position = None if memory.position is None else await changes.last_position(shelf)
                kept: dict[str, Any] = {"changed_at": memory.changed_at, "contradicts": None, "position": position}
                await changes.revise(memory, Change.MOVED, shelf=shelf, state=state, **kept)
