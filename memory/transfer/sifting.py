"""Which messages of a batch may be imported, and in what form."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import select

from memory.limits import FOREVER, Limits
from memory.model import Clock, Person, Place, Scope, Shelf
from memory.people.directory import Directory
from memory.secrets import mask
from memory.store import deliveries, erasures
from memory.store.database import Database, Tx
from memory.store.erasures import FOREIGN, ErasureAct, ErasureEntry, Name
from memory.store.schema import messages, topics
from memory.text.normalize import clean
from memory.text.tokens import MENTION
from memory.transfer.records import ImportResult, MessageRecord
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
    listed_at: datetime | None = None
    """Where the bot read them from their platform, when. No operator has looked at them, so a doubt keeps one out."""
    is_recent: bool = False
    """They may be their topic's latest, and so belong in its recent window."""

    def since(self, record: MessageRecord) -> float:
        """The time after which a withdrawal keeps the message out."""
        return just_after(self.as_of) if self.as_of else record.at.timestamp()


@dataclass(slots=True)
class IncomingMessage:
    record: MessageRecord
    digest: bytes
    fate: ImportResult = ImportResult.TAKEN
    twin: bool = False
    """It is stored already, under another digest."""


@dataclass(frozen=True, slots=True)
class Admitted:
    arrival: IncomingMessage
    place: Place

    @property
    def holders(self) -> list[Shelf]:
        own, group = Shelf(Scope.PRIVATE, self.place.person.key), self.place.group
        shared = [Shelf.of_workspace(group.workspace)] if group and group.workspace else []
        return [own, Shelf(Scope.GROUP, None, group.key), *shared] if group else [own]


class MessageFilter:
    """Decides which messages are imported. `kept_out` has the ids of memories erased or taken back here."""

    def __init__(
        self,
        db: Database,
        directory: Directory,
        register: Register,
        limits: Limits,
        clock: Clock,
        kept_out: Collection[str],
    ) -> None:
        self._kept_out = kept_out
        self._db = db
        self._directory = directory
        self._register = register
        self._limits = limits
        self._clock = clock
        self.retractions = Retractions()
        """As they stood for the last batch."""

    async def sift(self, arrivals: list[IncomingMessage], terms: Terms, *, masking: bool) -> list[Admitted]:
        """Set each message's result, and return those to be stored. A dry run skips masking, which is slow."""
        reader = self._db.reader
        seen = await deliveries.known(reader, [arrival.digest for arrival in arrivals])
        days = self._limits.message_days
        oldest = None if days == FOREVER else self._clock() - timedelta(days=days)
        for arrival in arrivals:
            if arrival.digest in seen:
                arrival.fate = ImportResult.KNOWN
            elif oldest and arrival.record.at < oldest:
                arrival.fate = ImportResult.TOO_OLD
            seen.add(arrival.digest)
        placed = [Admitted(one, await self._place(one.record)) for one in arrivals if one.fate is ImportResult.TAKEN]
        if not placed:
            return []
        since = min(terms.since(one.arrival.record) for one in placed)
        subjects = {name for one in placed for name in (*_names(one.arrival.record), *_holders(one.arrival.record))}
        await self.retractions.read(reader, {shelf for one in placed for shelf in one.holders}, subjects, since)
        stored = await _stored_twins(reader, placed)
        # Read again for every batch, since people go on choosing while an import runs.
        authors = await self._directory.people({one.place.person.key for one in placed})

        def judge() -> None:
            for one in placed:
                one.arrival.fate = self._fate(one, authors.get(one.place.person.key, one.place.person), stored, terms)
                if one.arrival.fate is ImportResult.TAKEN and masking:
                    one.arrival.record = storable(one.arrival.record, terms.characters)

        await asyncio.to_thread(judge)
        admitted = [one for one in placed if one.arrival.fate is ImportResult.TAKEN]
        for record in (one.arrival.record for one in admitted if "<@" in one.arrival.record.text):
            for mention in MENTION.finditer(record.text):
                await self._register.mentioned(record.platform, mention[0].strip("<@>"))
        return admitted

    def _fate(self, one: Admitted, author: Person, stored: Mapping[Any, list[str]], terms: Terms) -> ImportResult:
        record, group = one.arrival.record, one.place.group
        sent = record.at.timestamp()
        for id in stored.get((author.key, group and group.key, sent), ()):
            if id == record.id or id.startswith(FOREIGN) != record.id.startswith(FOREIGN):
                one.arrival.twin = True
                return ImportResult.KNOWN
        was_off = terms.listed_at and self.retractions.kept_no_history(
            erasures.person(author.platform, author.id), sent
        )
        if was_off or not author.preferences.history:
            return ImportResult.NO_HISTORY
        acts = {entry.act for entry in self.retractions.entries(*_names(record)) if _outdates(entry, record, terms)}
        if acts & erasures.WIPING or self.retractions.erased_since(_holders(record), sent):
            return ImportResult.ERASED
        if terms.listed_at and self.retractions.may_repeat(one.holders, sent):
            return ImportResult.ERASED
        if acts or any(id in self._kept_out for id in (*record.stated, *record.named)):
            return ImportResult.WITHDRAWN
        if self.retractions.echoed(
            one.holders, f"{record.text}\n{record.quote}"[: 2 * terms.characters], terms.since(record)
        ):
            return ImportResult.WITHDRAWN
        return ImportResult.TAKEN

    async def _place(self, record: MessageRecord) -> Place:
        person = await self._register.person(record.platform, record.author)
        if record.dm:
            return Place(person, None, record.thread, record.persona, record.chat)
        return Place(person, await self._register.group(record.platform, record.chat), record.thread)


def digest_of(record: MessageRecord) -> bytes:
    """Return the digest that the message would have had if delivered live."""
    return deliveries.digest(deliveries.name("Said", record.platform, not record.dm, record.chat, record.id))


def _names(record: MessageRecord) -> list[Name]:
    """Return a message's names in the record of erasures, under both kinds of id."""
    return [
        erasures.message(record.platform, record.chat, record.id, in_group=not record.dm),
        erasures.sending(
            record.platform, record.author, record.at.timestamp(), foreign=not record.id.startswith(FOREIGN)
        ),
    ]


def _holders(record: MessageRecord) -> list[Name]:
    author = erasures.person(record.platform, record.author)
    return [author] if record.dm else [author, erasures.group(record.platform, record.chat)]


def _outdates(entry: ErasureEntry, record: MessageRecord, terms: Terms) -> bool:
    """Whether an entry outdates a message. Only a listing, or Omoide's own export, can show that it is later."""
    if entry.act is ErasureAct.EDITED and terms.listed_at:
        return entry.at > terms.listed_at.timestamp()
    if entry.act is ErasureAct.EDITED and terms.as_of:
        return entry.at >= terms.as_of.timestamp()
    return not (entry.act is ErasureAct.WITHHELD and record.withheld)


def storable(record: MessageRecord, limit: int) -> MessageRecord:
    text, quote = (part and mask(clean(part[: limit + _SECRET_MARGIN]))[:limit] for part in (record.text, record.quote))
    return record if (text, quote) == (record.text, record.quote) else replace(record, text=text, quote=quote)


async def _stored_twins(tx: Tx, placed: list[Admitted]) -> dict[Any, list[str]]:
    """The ids of the stored messages by author, group and time, for those that came under another digest."""
    chosen = select(messages.c.author_key, topics.c.group_key, messages.c.at, messages.c.id).join(topics)
    stored = defaultdict(list)
    times = {one.arrival.record.at.timestamp() for one in placed}
    for author, group, at, id in await tx.all(chosen.where(messages.c.at.in_(times))):
        stored[author, group, at].append(id or "")
    return stored
