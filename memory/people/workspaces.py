"""Which workspaces a person is in, and who is an outsider to them. What is unknown counts against reading."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Collection, Sequence

from cachetools import TTLCache
from sqlalchemy import bindparam, func, select

from memory.limits import Limits
from memory.membership import KnowsOutsiders, Roster
from memory.model import Clock, Group, Person, Workspace
from memory.people.membership import Membership
from memory.store.database import Database, Prepared
from memory.store.memories import workspace_shelves
from memory.store.schema import groups, memberships

_PATIENCE_SECONDS = 5
_MOST_SEARCHED = 3
"""With more workspaces than this, as on a bot that anyone may add, a person counts only where they have been seen."""
_GROUPS_TRIED = 8
"""Where someone has not been seen in a workspace, they are looked for in this many of its largest groups."""

_SEEN_IN = Prepared(
    select(groups)
    .join(memberships)
    .where(memberships.c.person_key == bindparam("who"), groups.c.space.is_not(None))
    .order_by(memberships.c.present.desc(), func.coalesce(memberships.c.confirmed_at, 0).desc(), groups.c.key)
)
_LARGEST = Prepared(
    select(groups)
    .join(memberships)
    .where(groups.c.platform == bindparam("on"), groups.c.space == bindparam("known_as"), memberships.c.present)
    .group_by(groups.c.key)
    .order_by(func.count().desc(), groups.c.key)
    .limit(_GROUPS_TRIED)
)


class Workspaces:
    def __init__(self, db: Database, membership: Membership, roster: Roster, limits: Limits, clock: Clock) -> None:
        self._db = db
        self._membership = membership
        self._roster = roster if isinstance(roster, KnowsOutsiders) else None
        self._looked_for: TTLCache[tuple[int, Workspace], None] = TTLCache(
            10_000, limits.membership_seconds, lambda: clock().timestamp()
        )

    async def is_outsider(self, person: Person) -> bool:
        return self._roster is not None and await _unless_denied(self._roster.is_outsider(person))

    async def has_outsiders(self, group: Group) -> bool:
        return self._roster is not None and await _unless_denied(self._roster.has_outsiders(group))

    async def of(self, person: Person, *, empty_too: bool = False) -> dict[Workspace, Group]:
        """The workspaces that a person is in, each with a group where that is confirmed. An outsider is in none.

        Those that have never held a memory are left out unless `empty_too`, so that they cost no call to the platform.
        """
        if empty_too:
            spaces = select(groups.c.space).where(groups.c.platform == person.platform, groups.c.space.is_not(None))
            found = await self._db.reader.column(spaces.distinct().order_by(groups.c.space))
            wanted = [Workspace(person.platform, id) for id in found]
        else:
            wanted = [s.workspace for s in await workspace_shelves(self._db.reader, person.platform) if s.workspace]
        if not wanted or await self.is_outsider(person):
            return {}
        seen = defaultdict(list)
        for group in (Group(*row) for row in await self._db.reader.all(_SEEN_IN, who=person.key)):
            seen[group.workspace].append(group)
        wanted = [each for each in wanted if seen[each] or len(wanted) <= _MOST_SEARCHED]
        proofs = await asyncio.gather(*(self._proof(person, each, seen[each]) for each in wanted))
        return {workspace: group for workspace, group in zip(wanted, proofs, strict=True) if group}

    async def _proof(self, person: Person, workspace: Workspace, seen: Sequence[Group]) -> Group | None:
        """Find one group of the workspace that the person is confirmed to be in. The likeliest is asked about alone."""
        return (
            await self._first_confirmed(person, seen[:1])
            or await self._first_confirmed(person, seen[1:])
            or await self._look_for(person, workspace, seen)
        )

    async def _look_for(self, person: Person, workspace: Workspace, tried: Collection[Group]) -> Group | None:
        """Someone who has only ever read is in no group that the core knows of. Not finding them records nothing."""
        if (person.key, workspace) in self._looked_for:
            return None
        for row in await self._db.reader.all(_LARGEST, on=workspace.platform, known_as=workspace.id):
            if (group := Group(*row)) not in tried and await self._membership.is_found_in(group, person):
                return await self._first_confirmed(person, [group])
        self._looked_for[person.key, workspace] = None
        return None

    async def _first_confirmed(self, person: Person, places: Sequence[Group]) -> Group | None:
        confirmed = await self._membership.confirm([(group, person) for group in places])
        return next((group for group, yes in zip(places, confirmed, strict=True) if yes), None)


async def _unless_denied(answer: Awaitable[bool | None]) -> bool:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await answer is not False
    except TimeoutError:
        return True
