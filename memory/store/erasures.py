"""The record of what was erased or taken back, which every restore and import consults.

An entry names its subject by ids that mean the same in any copy of the store. It holds no text and no digest of one.
Entries are only ever added, in the transaction of the change, which must run `alone`.
"""

import json
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import bindparam, func, select

from memory.model import Memory, Shelf, State
from memory.store import deliveries
from memory.store.database import Prepared, Tx, among, upsert
from memory.store.schema import erasures, groups, messages, people, topics

FOREIGN = "~"
"""Begins the id of a message that the bot would know by another id, had it seen it."""

Name = tuple[str, ...]
"""What kind of thing it is, then its ids."""


class ErasureAct(StrEnum):
    ERASED = "erased"
    UNSAID = "unsaid"
    """A learned memory was erased because no message states it any longer."""
    EDITED = "edited"
    WITHHELD = "withheld"
    FORGOTTEN = "forgotten"
    ARCHIVED = "archived"
    RESTORED = "restored"
    CORRECTED = "corrected"
    MOVED = "moved"
    """Out of some readers' sight. The detail is where to: a scope, a platform, an owner and a group."""
    SWITCHED = "switched"
    """The detail is one of a person's `SWITCHES`, and "on" or "off"."""
    COPIED = "copied"
    """An import made a memory of the subject. The detail names that memory, whose fate the subject then shares."""


WIPING = frozenset({ErasureAct.ERASED, ErasureAct.UNSAID, ErasureAct.EDITED})
SWITCHES = ("learning", "history", "sharing")
_LAST_KEY = Prepared(select(func.max(erasures.c.key)))
_ACTS_ON = Prepared(select(erasures.c.act).where(erasures.c.subject == bindparam("name")))
_STATES = {
    ErasureAct.FORGOTTEN: State.FORGOTTEN,
    ErasureAct.ARCHIVED: State.ARCHIVED,
    ErasureAct.RESTORED: State.ACTIVE,
}


@dataclass(frozen=True, slots=True)
class ErasureEntry:
    act: ErasureAct
    subject: Name
    at: float
    detail: Name = ()
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    """A copy of the store that holds this id has had the change."""


@dataclass(slots=True)
class ErasureEffect:
    """The combined effect of a run of entries on one memory."""

    erased: bool = False
    corrected: bool = False
    state: State = State.ACTIVE
    moved_to: Name = ()

    @classmethod
    def of(cls, entries: Iterable[ErasureEntry]) -> "ErasureEffect":
        outcome = cls()
        for entry in entries:
            outcome.erased |= entry.act in WIPING
            outcome.corrected |= entry.act is ErasureAct.CORRECTED
            outcome.state = _STATES.get(entry.act, outcome.state)
            if entry.act is ErasureAct.MOVED:
                outcome.moved_to = entry.detail
        return outcome


def memory(id: str, created_at: datetime) -> Name:
    """Name a memory in the record. A short id alone may recur, and a CSV export has the time to the second."""
    return "memory", id, str(int(created_at.timestamp()))


def message(platform: str, chat: str, id: str, *, in_group: bool) -> Name:
    return "message", platform, "group" if in_group else "dm", chat, id


def sending(platform: str, author: str, at: float, *, foreign: bool) -> Name:
    """Name a message by its author and time, for exports that give it another id than the bot saw."""
    return "sending", deliveries.digest(deliveries.name(platform, author, f"{at:.3f}", foreign)).hex()


def person(platform: str, id: str) -> Name:
    return "person", platform, id


def group(platform: str, id: str) -> Name:
    return "group", platform, id


def stand_in_id(key: int, at: float) -> str:
    """The id of a message that its platform gave none."""
    return f"{FOREIGN}{key}@{at}"


async def note(tx: Tx, entries: Iterable[ErasureEntry]) -> None:
    rows = [asdict(e) | {"act": e.act.value, "subject": _text(e.subject), "detail": _text(e.detail)} for e in entries]
    if rows:
        await tx.many(upsert(erasures).on_conflict_do_nothing(), rows)


async def note_messages(tx: Tx, act: ErasureAct, keys: Collection[int], now: datetime) -> None:
    """Record an act on people's messages, while they are still stored. The bot's replies follow from those."""
    chosen = (
        select(messages.c.key, messages.c.id, messages.c.at, topics.c.dm, groups.c.former_id)
        .add_columns(people.c.platform, people.c.id.label("author"), groups.c.id.label("group"))
        .select_from(messages.join(topics).join(people, messages.c.author_key == people.c.key).outerjoin(groups))
        .where(among(messages.c.key, keys))
    )
    names = []
    for row in await tx.all(chosen) if keys else ():
        id = row.id or stand_in_id(row.key, row.at)
        chats = filter(None, (row.group, row.former_id)) if row.group else [row.dm]
        names += [message(row.platform, chat, id, in_group=bool(row.group)) for chat in chats]
        if row.id:
            names.append(sending(row.platform, row.author, row.at, foreign=id.startswith(FOREIGN)))
    await note(tx, (ErasureEntry(act, name, now.timestamp()) for name in dict.fromkeys(names)))


async def note_group(tx: Tx, key: int, now: datetime) -> None:
    """Record that a group was erased, under each id that it has had."""
    row = await tx.first(select(groups).where(groups.c.key == key))
    ids = filter(None, (row.id, row.former_id))
    await note(tx, (ErasureEntry(ErasureAct.ERASED, group(row.platform, id), now.timestamp()) for id in ids))


async def note_change(tx: Tx, before: Memory, after: Memory, now: datetime, *, corrected: bool) -> None:
    """Record whatever a change to a memory takes back."""
    acts: dict[ErasureAct, Name] = {ErasureAct.CORRECTED: ()} if corrected else {}
    if after.state is not before.state:
        acts |= {act: () for act, state in _STATES.items() if state is after.state}
    if after.shelf != before.shelf and before.scope.traits.shared:
        acts[ErasureAct.MOVED] = await _place(tx, after.shelf)
    name = memory(before.id, before.created_at)
    await note(tx, (ErasureEntry(act, name, now.timestamp(), detail) for act, detail in acts.items()))


async def about(tx: Tx, subjects: Collection[Name]) -> dict[Name, list[ErasureEntry]]:
    """The entries of each of these, oldest first."""
    found = defaultdict(list)
    chosen = select(erasures).where(among(erasures.c.subject, [_text(subject) for subject in subjects]))
    for row in await tx.all(chosen.order_by(erasures.c.at, erasures.c.key)):
        entry = _entry(row)
        found[entry.subject].append(entry)
    return found


async def acts_on(tx: Tx, subject: Name) -> list[ErasureAct]:
    return [ErasureAct(act) for act in await tx.column(_ACTS_ON, name=_text(subject))]


async def after(tx: Tx, key: int) -> dict[int, ErasureEntry]:
    """The entries that were added after the one with this key, by key and in order."""
    return {
        row.key: _entry(row)
        for row in await tx.all(select(erasures).where(erasures.c.key > key).order_by(erasures.c.key))
    }


async def last_key(tx: Tx) -> int:
    return await tx.value(_LAST_KEY) or 0


async def _place(tx: Tx, shelf: Shelf) -> Name:
    if shelf.workspace:
        return shelf.scope.value, shelf.workspace.platform, "", shelf.workspace.id
    owner = await tx.first(select(people).where(people.c.key == shelf.owner))
    where = await tx.first(select(groups).where(groups.c.key == shelf.group))
    return shelf.scope.value, (owner or where).platform, owner.id if owner else "", where.id if where else ""


def _text(name: Name) -> str:
    return json.dumps(name)


def _entry(row: Any) -> ErasureEntry:
    return ErasureEntry(
        ErasureAct(row.act), tuple(json.loads(row.subject)), row.at, tuple(json.loads(row.detail)), row.id
    )
