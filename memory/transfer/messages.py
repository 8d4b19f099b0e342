"""Importing messages, a batch to a transaction."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import insert, select

from memory.directory import Directory, outdate_rosters
from memory.limits import Limits
from memory.model import Clock, Group, Person, Place, Role, Scope, Shelf
from memory.search.history import filing
from memory.search.tokens import MENTION
from memory.secrets import mask
from memory.store import deliveries, provenance
from memory.store.database import Database, Tx, among, upsert
from memory.store.provenance import Thing
from memory.store.schema import groups, memberships, messages, topics
from memory.text import clean
from memory.transfer import placing
from memory.transfer.placing import Slot
from memory.transfer.records import FOREIGN, Conversation, Fate, MessageRecord
from memory.transfer.register import Register
from memory.transfer.retractions import Retractions, just_after

_SECRET_MARGIN = 4_000
"""Read past the limit before masking, so that no secret is cut in two and half of it kept."""


@dataclass(frozen=True, slots=True)
class Terms:
    characters: int
    """How much of a message is kept."""
    learn: bool = False
    as_of: datetime | None = None
    """Where the messages were already checked against what had been taken back by this time."""

    def since(self, record: MessageRecord) -> float:
        """Only what was taken back after this keeps the message out."""
        return just_after(self.as_of) if self.as_of else record.at.timestamp()


@dataclass(slots=True)
class _Arrival:
    record: MessageRecord
    digest: bytes
    fate: Fate = Fate.TAKEN


@dataclass(frozen=True, slots=True)
class _Admitted:
    arrival: _Arrival
    place: Place

    @property
    def holders(self) -> list[Shelf]:
        own, group = Shelf(Scope.PRIVATE, self.place.person.key), self.place.group
        return [own, Shelf(Scope.GROUP, None, group.key)] if group else [own]


class _Moved(Exception):
    """What a batch was checked against has changed."""


class _NoRoom(Exception):
    def __init__(self, slot: Slot, count: int) -> None:
        self.slot = slot
        self.count = count


class MessageIntake:
    """A rehearsal writes nothing, and counts into `expected` how many messages each topic must make room for."""

    def __init__(
        self,
        db: Database,
        directory: Directory,
        register: Register,
        limits: Limits,
        clock: Clock,
        memory_keys: Mapping[str, int],
        *,
        rehearsal: bool,
    ) -> None:
        self._db = db
        self._directory = directory
        self._register = register
        self._limits = limits
        self._clock = clock
        self._memory_keys = memory_keys
        self._rehearsal = rehearsal
        self._retractions = Retractions()
        self._slots: dict[Conversation, Slot] = {}
        self.expected: Counter[Conversation] = Counter()

    async def take(self, records: Sequence[MessageRecord], terms: Terms) -> list[Fate]:
        while True:
            arrivals = [_Arrival(record, _digest(record)) for record in records]
            admitted = await self._sift(arrivals, terms)
            counts = Counter(one.arrival.record.conversation for one in admitted)
            if self._rehearsal:
                self.expected.update(counts)
                break
            try:
                await self._store(arrivals, admitted, terms)
            except _Moved:
                continue
            except _NoRoom as wanted:
                await placing.make_room(self._db, wanted.slot, wanted.count, self._limits.window_messages)
                continue
            self._count_off(counts)
            break
        return [arrival.fate for arrival in arrivals]

    def _count_off(self, counts: Counter[Conversation]) -> None:
        """A topic that has had all of its messages is forgotten, or a million threads would fill the memory."""
        for conversation, count in counts.items():
            self.expected[conversation] -= count
            if self.expected[conversation] <= 0:
                del self.expected[conversation], self._slots[conversation]

    async def _sift(self, arrivals: list[_Arrival], terms: Terms) -> list[_Admitted]:
        reader = self._db.reader
        seen = await deliveries.known(reader, [arrival.digest for arrival in arrivals])
        oldest = self._clock() - timedelta(days=self._limits.message_days)
        for arrival in arrivals:
            if arrival.digest in seen:
                arrival.fate = Fate.KNOWN
            elif arrival.record.at < oldest:
                arrival.fate = Fate.TOO_OLD
            seen.add(arrival.digest)
        placed = [_Admitted(one, await self._place(one.record)) for one in arrivals if one.fate is Fate.TAKEN]
        if not placed:
            return []
        since = min(terms.since(one.arrival.record) for one in placed)
        await self._retractions.read(reader, {shelf for one in placed for shelf in one.holders}, since)
        stored = await _stored_twins(reader, placed)
        # Read again for every batch, since people go on choosing while an import runs.
        authors = await self._directory.people({one.place.person.key for one in placed})

        def judge() -> None:
            for one in placed:
                one.arrival.fate = self._fate(one, authors.get(one.place.person.key, one.place.person), stored, terms)
                if one.arrival.fate is Fate.TAKEN and not self._rehearsal:
                    one.arrival.record = _storable(one.arrival.record, terms.characters)

        await asyncio.to_thread(judge)
        admitted = [one for one in placed if one.arrival.fate is Fate.TAKEN]
        for record in (one.arrival.record for one in admitted if "<@" in one.arrival.record.text):
            for mention in MENTION.finditer(record.text):
                await self._register.mentioned(record.platform, mention[0].strip("<@>"))
        return admitted

    def _fate(self, one: _Admitted, author: Person, stored: Mapping[Any, list[str]], terms: Terms) -> Fate:
        record, group = one.arrival.record, one.place.group
        sent = record.at.timestamp()
        for id in stored.get((author.key, group and group.key, sent), ()):
            if id == record.id or id.startswith(FOREIGN) != record.id.startswith(FOREIGN):
                return Fate.KNOWN
        if not author.preferences.history:
            return Fate.NO_HISTORY
        if any(self._retractions.erased_since(shelf, sent) for shelf in one.holders):
            return Fate.ERASED
        if self._retractions.echoed(
            one.holders, f"{record.text}\n{record.quote}"[: 2 * terms.characters], terms.since(record)
        ):
            return Fate.WITHDRAWN
        return Fate.TAKEN

    async def _place(self, record: MessageRecord) -> Place:
        person = await self._register.person(record.platform, record.author)
        if record.dm:
            return Place(person, None, record.thread, record.persona, record.chat)
        return Place(person, await self._register.group(record.platform, record.chat), record.thread)

    async def _store(self, arrivals: list[_Arrival], admitted: list[_Admitted], terms: Terms) -> None:
        # What was taken back is noted too, so that it stays out once its memory is erased and can no longer be compared.
        settled = [arrival.digest for arrival in arrivals if arrival.fate in (Fate.TAKEN, Fate.WITHDRAWN)]
        if not settled:
            return
        runs: dict[Conversation, list[_Admitted]] = defaultdict(list)
        for one in admitted:
            runs[one.arrival.record.conversation].append(one)
        async with self._db.write(durable=False) as tx:
            if await deliveries.known(tx, settled) or not await self._retractions.stands(tx):
                raise _Moved
            await deliveries.note(tx, settled, self._clock())
            slots = await self._claim(tx, runs)
            ordered = [(slots[conversation], run) for conversation, run in runs.items()]
            values = [
                _row(one, slot.topic, number, terms)
                for slot, run in ordered
                for number, one in enumerate(run, slot.after + 1)
            ]
            keys = await _insert(tx, values)
            await filing.queue(tx, keys)
            for key, one in zip(keys, (one for _, run in ordered for one in run), strict=True):
                await self._link(tx, key, one.arrival.record)
            await _note_members(tx, {(one.place.group, one.place.person) for one in admitted if one.place.group})
        self._slots |= {c: Slot(slots[c].topic, slots[c].after + len(run)) for c, run in runs.items()}

    async def _claim(self, tx: Tx, runs: Mapping[Conversation, list[_Admitted]]) -> dict[Conversation, Slot]:
        window = self._limits.window_messages
        unmet = {conversation: run for conversation, run in runs.items() if conversation not in self._slots}
        opened, found = await _open_topics(tx, unmet, window)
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


def _digest(record: MessageRecord) -> bytes:
    """The same as that of the message's live delivery."""
    return deliveries.digest(deliveries.name("Said", record.platform, not record.dm, record.chat, record.id))


def _storable(record: MessageRecord, limit: int) -> MessageRecord:
    text, quote = (part and mask(clean(part[: limit + _SECRET_MARGIN]))[:limit] for part in (record.text, record.quote))
    return record if (text, quote) == (record.text, record.quote) else replace(record, text=text, quote=quote)


async def _stored_twins(tx: Tx, placed: list[_Admitted]) -> dict[Any, list[str]]:
    """The ids of the stored messages by author, group and time, for those that came under another digest."""
    chosen = select(messages.c.author_key, topics.c.group_key, messages.c.at, messages.c.id).join(topics)
    stored = defaultdict(list)
    times = {one.arrival.record.at.timestamp() for one in placed}
    for author, group, at, id in await tx.all(chosen.where(messages.c.at.in_(times))):
        stored[author, group, at].append(id or "")
    return stored


async def _open_topics(
    tx: Tx, runs: Mapping[Conversation, list[_Admitted]], window: int
) -> tuple[dict[Conversation, int], dict[Conversation, int]]:
    """The topics that were made for these runs, with room for them, and those that were there already."""
    addresses = {conversation: run[0].place.address for conversation, run in runs.items() if not conversation.closed}
    chosen = select(topics.c.address, topics.c.key).where(among(topics.c.address, addresses.values()))
    known = dict(await tx.all(chosen)) if addresses else {}
    found = {conversation: known[address] for conversation, address in addresses.items() if address in known}
    new = {c: _topic(run, addresses.get(c), window) for c, run in runs.items() if c not in found}
    if any(conversation.closed for conversation in new):  # It has no address to be found by.
        return {c: await tx.value(insert(topics).values(row).returning(topics.c.key)) for c, row in new.items()}, found
    await tx.many(insert(topics), list(new.values()))
    known = dict(await tx.all(chosen)) if new else {}
    return {conversation: known[addresses[conversation]] for conversation in new}, found


def _topic(run: list[_Admitted], address: str | None, window: int) -> dict[str, Any]:
    place = run[0].place
    return {
        "address": address,
        "group_key": place.group and place.group.key,
        "person_key": None if place.group else place.person.key,
        "dm": place.dm,
        "thread": place.thread,
        "persona": place.persona,
        "length": len(run) + window,
        "version": 0,
        "active_at": run[-1].arrival.record.at.timestamp(),
    }


def _row(one: _Admitted, topic: int, number: int, terms: Terms) -> dict[str, Any]:
    record, author = one.arrival.record, one.place.person
    searchable = record.role is Role.TALK and not record.withheld
    return {
        "topic_key": topic,
        "number": number,
        "role": record.role.value,
        "author_key": author.key,
        "id": record.id,
        "text": record.text,
        "quote": record.quote,
        "at": record.at.timestamp(),
        "withheld": record.withheld,
        "searchable": searchable,
        "fleeting": False,
        "learned": False if searchable and terms.learn and author.preferences.learning else None,
        "embedder": "" if searchable else None,
    }


async def _insert(tx: Tx, values: list[dict[str, Any]]) -> list[int]:
    """Returns their keys, in order."""
    if not values:
        return []
    last = select(messages.c.key).order_by(messages.c.key.desc()).limit(1)
    before = await tx.value(last) or 0
    await tx.many(insert(messages), values)
    added = await tx.all(select(messages.c.topic_key, messages.c.number, messages.c.key).where(messages.c.key > before))
    keys = {(topic, number): key for topic, number, key in added}
    return [keys[row["topic_key"], row["number"]] for row in values]


async def _note_members(tx: Tx, pairs: set[tuple[Group, Person]]) -> None:
    """That someone once spoke in a group is only a lead: the platform is asked whether they are still there."""
    leads = [{"group_key": group.key, "person_key": person.key, "present": True} for group, person in pairs]
    await tx.many(upsert(memberships).on_conflict_do_nothing(), leads)
    await outdate_rosters(tx, among(groups.c.key, {group.key for group, _ in pairs}))
