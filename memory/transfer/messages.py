"""Importing messages, a batch to a transaction."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import insert, select

from memory.limits import Limits
from memory.model import Clock, Group, Person, Role
from memory.people.directory import outdate_rosters
from memory.store import deliveries, provenance, rooms
from memory.store.database import Database, Tx, among, upsert
from memory.store.provenance import Thing
from memory.store.schema import groups, memberships, messages, topics
from memory.store.spelling import folded_at_once
from memory.transfer import placing
from memory.transfer.placing import Slot
from memory.transfer.records import ImportResult, MessageRecord, TopicRecord
from memory.transfer.sifting import Admitted, IncomingMessage, MessageFilter, Terms, digest_of


class _Moved(Exception):
    """What a batch was checked against has changed."""


class _NoRoom(Exception):
    def __init__(self, slot: Slot, count: int) -> None:
        self.slot = slot
        self.count = count


@dataclass(slots=True)
class _Positions:
    """The positions that a batch has reserved in a room. Old messages go last there, so that the indexes reach them."""

    room: int
    last: int

    def take(self) -> dict[str, int]:
        self.last += 1
        return {"room_key": self.room, "position": self.last}


class MessageIntake:
    """Imports messages. A dry run only counts into `expected` how many each topic must make room for."""

    def __init__(
        self,
        db: Database,
        message_filter: MessageFilter,
        limits: Limits,
        clock: Clock,
        memory_keys: Mapping[str, int],
        *,
        dry_run: bool,
    ) -> None:
        self._db = db
        self._message_filter = message_filter
        self._limits = limits
        self._clock = clock
        self._memory_keys = memory_keys
        self._dry_run = dry_run
        self._slots: dict[TopicRecord, Slot] = {}
        self.expected: Counter[TopicRecord] = Counter()

    async def take(self, records: Sequence[MessageRecord], terms: Terms) -> list[ImportResult]:
        while True:
            arrivals = [IncomingMessage(record, digest_of(record)) for record in records]
            admitted = await self._message_filter.sift(arrivals, terms, masking=not self._dry_run)
            counts = Counter(one.arrival.record.conversation for one in admitted)
            if self._dry_run:
                self.expected.update(counts)
                break
            try:
                await self._store(arrivals, admitted, terms)
            except _Moved:
                continue
            except _NoRoom as wanted:
                await placing.make_room(self._db, wanted.slot, wanted.count, self._window(terms))
                continue
            self._count_off(counts)
            break
        return [arrival.fate for arrival in arrivals]

    def _window(self, terms: Terms) -> int:
        """How many of a topic's last numbers the messages stay below."""
        return 0 if terms.is_recent else self._limits.window_messages

    def _count_off(self, counts: Counter[TopicRecord]) -> None:
        """Drop each topic that has had all of its messages, or a million threads would fill the RAM."""
        for conversation, count in counts.items():
            self.expected[conversation] -= count
            if self.expected[conversation] <= 0:
                del self.expected[conversation], self._slots[conversation]

    async def _store(self, arrivals: list[IncomingMessage], admitted: list[Admitted], terms: Terms) -> None:
        # What was taken back is noted too, so that it stays out once its memory is erased and can no longer be compared.
        settled = [
            one.digest for one in arrivals if one.twin or one.fate in (ImportResult.TAKEN, ImportResult.WITHDRAWN)
        ]
        if not settled:
            return
        runs: dict[TopicRecord, list[Admitted]] = defaultdict(list)
        for one in admitted:
            runs[one.arrival.record.conversation].append(one)
        async with self._db.write(durable=False) as tx:
            if await deliveries.known(tx, settled) or not await self._message_filter.retractions.stands(tx):
                raise _Moved
            await deliveries.note(tx, settled, self._clock())
            placed = await _reserve_positions(tx, runs)
            slots = await self._claim(tx, runs, placed, self._window(terms))
            ordered = [(slots[conversation], run) for conversation, run in runs.items()]
            values = [
                _row(one, slot.topic, number, terms) | placed[one.place.room].take()
                for slot, run in ordered
                for number, one in enumerate(run, slot.after + 1)
            ]
            keys = await _insert(tx, values)
            for key, one in zip(keys, (one for _, run in ordered for one in run), strict=True):
                await self._link(tx, key, one.arrival.record)
            await _note_members(tx, {(one.place.group, one.place.person) for one in admitted if one.place.group})
        self._slots |= {c: Slot(slots[c].topic, slots[c].after + len(run)) for c, run in runs.items()}

    async def _claim(
        self, tx: Tx, runs: Mapping[TopicRecord, list[Admitted]], placed: Mapping[str, _Positions], window: int
    ) -> dict[TopicRecord, Slot]:
        unmet = {conversation: run for conversation, run in runs.items() if conversation not in self._slots}
        opened, found = await _open_topics(tx, unmet, placed, window)
        slots = {conversation: Slot(topic, 0) for conversation, topic in opened.items()}
        for conversation, run in runs.items():
            if conversation in opened:
                continue
            if conversation in found:
                slot = await placing.find_slot(tx, found[conversation], run[0].arrival.record.at, window)
            else:
                slot = replace(self._slots[conversation])
            if not await placing.claim(tx, slot, len(run), window):
                raise _NoRoom(slot, max(len(run), self.expected[conversation]))
            slots[conversation] = slot
        return slots

    async def _link(self, tx: Tx, key: int, record: MessageRecord) -> None:
        known = self._memory_keys
        for id in record.stated:
            if id in known:
                await provenance.link(tx, Thing.MEMORY, known[id], Thing.MESSAGE, [key])
        await provenance.link(tx, Thing.MESSAGE, key, Thing.MEMORY, [known[id] for id in record.named if id in known])


async def _reserve_positions(tx: Tx, runs: Mapping[TopicRecord, list[Admitted]]) -> dict[str, _Positions]:
    placed = {}
    for address, count in sorted(Counter(one.place.room for run in runs.values() for one in run).items()):
        room = await rooms.lengthen(tx, address, count)
        placed[address] = _Positions(room.key, room.length - count)
    return placed


async def _open_topics(
    tx: Tx, runs: Mapping[TopicRecord, list[Admitted]], placed: Mapping[str, _Positions], window: int
) -> tuple[dict[TopicRecord, int], dict[TopicRecord, int]]:
    """The topics that were made for these runs, with room for them, and those that were there already."""
    addresses = {conversation: run[0].place.address for conversation, run in runs.items() if not conversation.closed}
    chosen = select(topics.c.address, topics.c.key).where(among(topics.c.address, addresses.values()))
    known = dict(await tx.all(chosen)) if addresses else {}
    found = {conversation: known[address] for conversation, address in addresses.items() if address in known}
    new = {
        c: _topic(run, addresses.get(c), placed[run[0].place.room].room, window)
        for c, run in runs.items()
        if c not in found
    }
    if any(conversation.closed for conversation in new):  # It has no address to be found by.
        return {c: await tx.value(insert(topics).values(row).returning(topics.c.key)) for c, row in new.items()}, found
    await tx.many(insert(topics), list(new.values()))
    known = dict(await tx.all(chosen)) if new else {}
    return {conversation: known[addresses[conversation]] for conversation in new}, found


def _topic(run: list[Admitted], address: str | None, room: int, window: int) -> dict[str, Any]:
    place = run[0].place
    return {
        "address": address,
        "group_key": place.group and place.group.key,
        "person_key": None if place.group else place.person.key,
        "dm": place.dm,
        "thread": place.thread,
        "persona": place.persona,
        "length": len(run) + window,
        "room_key": room,
        "active_at": run[-1].arrival.record.at.timestamp(),
    }


def _row(one: Admitted, topic: int, number: int, terms: Terms) -> dict[str, Any]:
    record, author = one.arrival.record, one.place.person
    searchable = record.role is Role.TALK and not record.withheld
    return {
        "topic_key": topic,
        "number": number,
        "role": record.role.value,
        "author_key": author.key,
        "id": record.id,
        "text": record.text,
        "folded": folded_at_once(record.text),
        "quote": record.quote,
        "reply_to": record.reply_to,
        "at": record.at.timestamp(),
        "withheld": record.withheld,
        "searchable": searchable,
        "fleeting": False,
        "learned": False if searchable and terms.learn and author.preferences.learning else None,
        "embedder": "" if searchable else None,
    }


async def _insert(tx: Tx, values: list[dict[str, Any]]) -> list[int]:
    """Insert messages, and return their keys in order."""
    if not values:
        return []
    last = select(messages.c.key).order_by(messages.c.key.desc()).limit(1)
    before = await tx.value(last) or 0
    await tx.many(insert(messages), values)
    added = await tx.all(select(messages.c.topic_key, messages.c.number, messages.c.key).where(messages.c.key > before))
    keys = {(topic, number): key for topic, number, key in added}
    return [keys[row["topic_key"], row["number"]] for row in values]


async def _note_members(tx: Tx, pairs: set[tuple[Group, Person]]) -> None:
    """Record the speakers as unconfirmed members. The platform is asked whether they are still there."""
    leads = [{"group_key": group.key, "person_key": person.key, "present": True} for group, person in pairs]
    await tx.many(upsert(memberships).on_conflict_do_nothing(), leads)
    await outdate_rosters(tx, among(groups.c.key, {group.key for group, _ in pairs}))
