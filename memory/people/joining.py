"""From when a member may be told a group's talk: no further back than the platform lets them scroll."""

import asyncio
from datetime import datetime, timedelta

from cachetools import TTLCache
from sqlalchemy import bindparam, func, select, update

from memory.membership import HidesHistory, Roster, Scrollback
from memory.model import Clock, Group, Person
from memory.store.database import Database, Prepared, Tx
from memory.store.memories import moment
from memory.store.schema import memberships, messages, topics

_PATIENCE_SECONDS = 5

_theirs = memberships.c.group_key == bindparam("place"), memberships.c.person_key == bindparam("who")
_JOIN = Prepared(select(*memberships.c["joined_at", "history_hidden", "present"]).where(*_theirs))
_FIRST_SAID = Prepared(
    select(func.min(messages.c.at))
    .select_from(messages.join(topics))
    .where(messages.c.author_key == bindparam("who"), topics.c.group_key == bindparam("place"))
)


async def note_return(tx: Tx, group: int, person: int, at: datetime | None) -> None:
    """Record that someone who was out of a group is back. What was said before counts as before their join."""
    await tx.run(update(memberships).where(*_theirs).values(joined_at=at and at.timestamp()), place=group, who=person)


async def note_join(tx: Tx, group: int, person: int, at: datetime | None, now: datetime, *, hidden: bool) -> None:
    """Record a join. One that comes with no time, of someone who has joined and not left, is taken for a repeat."""
    known = (await tx.first(_JOIN, place=group, who=person)).joined_at
    joined = max(known or 0, at.timestamp()) if at else known or now.timestamp()
    joining = update(memberships).where(*_theirs).values(joined_at=joined, history_hidden=hidden)
    await tx.run(joining, place=group, who=person)


class Joining:
    def __init__(self, db: Database, roster: Roster, clock: Clock) -> None:
        self._db = db
        self._roster = roster if isinstance(roster, HidesHistory) else None
        self._clock = clock
        self._first_said: TTLCache[tuple[int, int], float] = TTLCache(10_000, ttl=60)

    async def scrollback(self, group: Group, person: Person) -> Scrollback:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await self._roster.scrollback(group, person) if self._roster else Scrollback.ALL
        except TimeoutError:
            return Scrollback.UNKNOWN

    async def since(self, group: Group, person: Person, *, anonymous: bool = False) -> datetime | None:
        """The time before which the group's talk is hidden from a member. None if none of it is."""
        scrollback = await self.scrollback(group, person)
        if scrollback is Scrollback.NOTHING:
            return self._clock()
        join = await self._db.reader.first(_JOIN, place=group.key, who=person.key)
        # Showing the history to later newcomers may not show it to those who came while it was hidden.
        shown = scrollback in (Scrollback.ALL, Scrollback.SINCE_MOVE) and not (join and join.history_hidden)
        moved = group.moved_at if scrollback is Scrollback.SINCE_MOVE else None
        if shown and moved is None:
            return None
        joined = None if anonymous else (join and join.joined_at) or await self._first_seen(group, person)
        joined = joined or self._clock().timestamp()
        return moment(min(joined, moved) if shown and moved else joined)

    async def is_in(self, group: Group, person: Person) -> bool:
        """Whether the last that is known is that they are in the group, so that a join would be a repeat."""
        join = await self._db.reader.first(_JOIN, place=group.key, who=person.key)
        return bool(join and join.present)

    async def came_with(self, group: Group, person: Person, within: timedelta) -> int:
        """Count those who joined a group at about the same time as someone, them included."""
        join = await self._db.reader.first(_JOIN, place=group.key, who=person.key)
        if not (join and join.joined_at):
            return 0
        near = func.abs(memberships.c.joined_at - join.joined_at) <= within.total_seconds()
        count: int = await self._db.reader.value(select(func.count()).where(memberships.c.group_key == group.key, near))
        return count

    async def _first_seen(self, group: Group, person: Person) -> float | None:
        """Return the time of someone's first message, which stands in for a join that the bot did not see."""
        whose = group.key, person.key
        if whose not in self._first_said:
            if (at := await self._db.reader.value(_FIRST_SAID, place=group.key, who=person.key)) is None:
                return None
            self._first_said[whose] = at
        return self._first_said.get(whose)
