"""Who is in which group now. The platform is asked, and its answer is cached briefly.

Answers are kept in the database, so that a leave seen by one process holds at once in every other.
"""

import asyncio
from collections.abc import Collection, Sequence
from datetime import datetime

from cachetools import LRUCache
from sqlalchemy import ColumnElement, bindparam, or_, select, true, update

from memory.limits import Limits
from memory.membership import Lags, Presence, Roster, Scrollback
from memory.model import Clock, Group, Person
from memory.people import absence, joining
from memory.people.directory import ROSTER_VERSION, Directory, outdate_rosters
from memory.store.database import Database, Prepared, Tx, among, upsert
from memory.store.schema import groups, memberships, people

_CACHED_ROSTERS = 256
_CHECKS_AT_ONCE = 8
_PATIENCE_SECONDS = 5


_KNOWN = Prepared(
    select(memberships).where(among(memberships.c.group_key, "groups"), among(memberships.c.person_key, "people"))
)
_row = upsert(memberships).values(
    group_key=bindparam("place"), person_key=bindparam("who"), present=bindparam("there"), confirmed_at=bindparam("at")
)
_ADD = Prepared(_row.on_conflict_do_nothing().returning(memberships.c.group_key))
_RENEW = Prepared(
    update(memberships)
    .where(memberships.c.group_key == bindparam("place"), memberships.c.person_key == bindparam("who"))
    # A leave outranks what was learned before it, though that may be written after it.
    .where(
        or_(memberships.c.present, memberships.c.confirmed_at.is_(None), memberships.c.confirmed_at < bindparam("at"))
    )
    .values(present=bindparam("there"), confirmed_at=bindparam("at"))
    .returning(memberships.c.group_key)
)


async def note(tx: Tx, group: int, person: int, *, present: bool, at: datetime | None, lag: float = 0) -> None:
    """Record a membership as known at a given time. With no time it is unconfirmed, and will be checked.

    `lag` is how old the knowledge may have been by then.
    """
    row = {"place": group, "who": person, "there": present, "at": at.timestamp() - lag if at else None}
    was = await tx.first(_KNOWN, groups=[group], people=[person])
    if not await tx.first(_RENEW, **row):
        if not await tx.first(_ADD, **row):
            return
        await outdate_rosters(tx, groups.c.key == group)
    if present and was and not was.present:
        await joining.note_return(tx, group, person, at)
    if present and not (was and was.present):
        await absence.end(tx, group, person)
    # One who was absent and has yet to be confirmed again may have been back meanwhile.
    elif not present and (was is None or was.present or was.confirmed_at is None):
        await absence.begin(tx, group, person)


class Membership:
    def __init__(self, db: Database, directory: Directory, roster: Roster, limits: Limits, clock: Clock) -> None:
        self._db = db
        self._directory = directory
        self._roster = roster
        self.joining = joining.Joining(db, roster, clock)
        self._trust = limits.membership_seconds
        self._clock = clock
        self._turns = asyncio.Semaphore(_CHECKS_AT_ONCE)
        self._rosters: LRUCache[int, tuple[int, float, frozenset[int]]] = LRUCache(_CACHED_ROSTERS)

    async def confirm(self, pairs: Sequence[tuple[Group, Person]]) -> list[bool]:
        """For each pair, whether the person and the bot are confirmed to be in the group. Unknown is no."""
        if not pairs:
            return []
        now = self._clock()
        keys = [(group.key, person.key) for group, person in pairs]
        rows = await self._db.reader.all(_KNOWN, groups=list({g for g, _ in keys}), people=list({p for _, p in keys}))
        known = {(row.group_key, row.person_key): bool(row.present) for row in rows if self._fresh(row.confirmed_at)}
        asking = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}
        answers = await asyncio.gather(*(self._ask(*pair) for pair in asking.values()))
        learned = {
            key: answer is not Presence.ABSENT
            for key, answer in zip(asking, answers, strict=True)
            if answer is not Presence.UNKNOWN
        }
        if learned:
            async with self._db.write(durable=False) as tx:
                for (group, person), present in sorted(learned.items()):
                    lag = self._lag(asking[group, person][0].platform)
                    await note(tx, group, person, present=present, at=now, lag=lag)
        return [known.get(key, learned.get(key, False)) for key in keys]

    async def has_left(self, group: Group, person: Person) -> bool:
        """Whether the last that is known is that they, or the bot, are not in the group."""
        row = await self._db.reader.first(_KNOWN, groups=[group.key], people=[person.key])
        return row is not None and not row.present

    async def is_found_in(self, group: Group, person: Person) -> bool:
        """Ask the platform about a mere guess, and record nothing."""
        return await self._ask(group, person) in (Presence.MEMBER, Presence.ADMIN)

    async def is_admin(self, group: Group, person: Person) -> bool:
        return await self._ask(group, person) is Presence.ADMIN

    async def everyone(self, group: Group) -> frozenset[int]:
        """All the confirmed members that the core knows of."""
        version = await self._db.reader.value(ROSTER_VERSION, of=group.key)
        cached = self._rosters.get(group.key)
        if cached and cached[0] == version and self._fresh(cached[1]):
            return cached[2]
        asked_at = self._clock().timestamp() - self._lag(group.platform)
        ids = await self._roster.members(group)
        if ids is None:
            return await self._everyone_seen(group)
        known = select(people.c.key).where(people.c.platform == group.platform, among(people.c.id, ids))
        if self._lag(group.platform):
            gone = select(memberships.c.person_key).where(memberships.c.group_key == group.key, _left_since(asked_at))
            known = known.where(people.c.key.not_in(gone))
        members = frozenset(await self._db.reader.column(known))
        self._rosters[group.key] = version, asked_at, members
        return members

    async def _everyone_seen(self, group: Group) -> frozenset[int]:
        seen = await self._db.reader.column(
            select(memberships.c.person_key).where(memberships.c.group_key == group.key)
        )
        return await self.among(group, seen)

    async def among(self, group: Group, keys: Collection[int]) -> frozenset[int]:
        """Those of these people who are confirmed members."""
        found = list((await self._directory.people(keys)).values())
        confirmed = await self.confirm([(group, person) for person in found])
        return frozenset(person.key for person, yes in zip(found, confirmed, strict=True) if yes)

    async def groups_of(self, person: Person) -> list[Group]:
        """The groups where this person has been seen and is confirmed to be."""
        seen = await self._db.reader.column(
            select(memberships.c.group_key).where(memberships.c.person_key == person.key)
        )
        found = list((await self._directory.groups(seen)).values())
        confirmed = await self.confirm([(group, person) for group in found])
        return [group for group, yes in zip(found, confirmed, strict=True) if yes]

    async def share_a_group(self, one: Person, other: Person) -> bool:
        for seen, unseen in ((one, other), (other, one)):
            if any(await self.confirm([(group, unseen) for group in await self.groups_of(seen)])):
                return True
        return False

    async def acquainted(self, person: Person, keys: Collection[int]) -> list[int]:
        """Those of these people who are confirmed to share a group with this one."""
        others = (await self._directory.people(keys)).values()
        return [other.key for other in others if await self.share_a_group(person, other)]

    async def joined(self, group: Group, person: Person | None, at: datetime | None = None) -> None:
        """Record that someone joined, or with None that the bot did. `at` is when, if the platform says."""
        hidden = person is not None and await self.joining.scrollback(group, person) is Scrollback.SINCE_JOINING
        async with self._db.write() as tx:
            if person:
                await note(tx, group.key, person.key, present=True, at=None)
                await joining.note_join(tx, group.key, person.key, at, self._clock(), hidden=hidden)
                await absence.end(tx, group.key, person.key)
            await _reset(tx, groups.c.key == group.key, person, confirmed_at=None)

    async def left(self, platform: str, group: Group | None, person: Person | None) -> None:
        """Record that someone (None: the bot) left one group (None: all of the platform's)."""
        now = self._clock()
        async with self._db.write() as tx:
            if person:
                seen = select(memberships.c.group_key).where(memberships.c.person_key == person.key)
                for key in [group.key] if group else await tx.column(seen):
                    await note(tx, key, person.key, present=False, at=now)
            await _reset(tx, _groups(platform, group), person, present=False, confirmed_at=now.timestamp())

    async def doubt(self, platform: str, group: Group | None = None, person: Person | None = None) -> None:
        """Expire confirmed memberships, so that the platform is asked again."""
        lag = self._lag(platform)
        # A roster that is behind would undo a recent leave.
        rows = [~_left_since(self._clock().timestamp() - lag)] if lag else []
        async with self._db.write() as tx:
            await _reset(tx, _groups(platform, group), person, *rows, confirmed_at=None)

    async def _ask(self, group: Group, person: Person) -> Presence:
        if group.platform != person.platform:
            return Presence.ABSENT
        try:
            async with self._turns, asyncio.timeout(_PATIENCE_SECONDS):
                return await self._roster.presence(group, person)
        except TimeoutError:
            return Presence.UNKNOWN

    def _lag(self, platform: str) -> float:
        return self._roster.lag(platform) if isinstance(self._roster, Lags) else 0

    def _fresh(self, at: float | None) -> bool:
        return at is not None and 0 <= self._clock().timestamp() - at <= self._trust


def _groups(platform: str, group: Group | None) -> ColumnElement[bool]:
    return groups.c.key == group.key if group else groups.c.platform == platform


def _left_since(at: float) -> ColumnElement[bool]:
    return ~memberships.c.present & (memberships.c.confirmed_at >= at)


async def _reset(
    tx: Tx, which: ColumnElement[bool], person: Person | None, *rows: ColumnElement[bool], **values: float | bool | None
) -> None:
    who = memberships.c.person_key == person.key if person else true()
    places = memberships.c.group_key.in_(select(groups.c.key).where(which))
    await tx.run(update(memberships).where(places, who, *rows).values(values))
    await outdate_rosters(tx, which)
