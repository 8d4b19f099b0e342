"""Brings a group's stored talk in line with what its platform lists: new messages, edits and deletions."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, func, select

from memory.limits import FOREVER, Limits
from memory.memories.erasure import Erasure
from memory.messages.overtaking import EARLY_EDIT
from memory.messages.recording import Recording
from memory.model import Clock, Group, Place, Role, Scope, Shelf
from memory.people.directory import Directory
from memory.store import erasures
from memory.store.database import Database, among
from memory.store.erasures import ErasureAct
from memory.store.memories import moment
from memory.store.schema import messages, topics, withdrawals
from memory.transfer.intake import Intakes
from memory.transfer.records import ImportResult, MessageRecord, PersonRecord
from memory.transfer.sifting import Terms, storable
from memory.withdrawal import learning_bar

_DRIFT = timedelta(minutes=10)
"""How far a message's stored time may be from its platform's."""

_m = messages.c
_SLASH_OR_PRESS = (_m.role == Role.COMMAND.value) & ((_m.text == "") | _m.text.startswith("/"))
_LISTABLE = _m.id.is_not(None) & ~EARLY_EDIT & ~_SLASH_OR_PRESS


class ListedTalk:
    def __init__(
        self,
        db: Database,
        directory: Directory,
        intakes: Intakes,
        recording: Recording,
        erasure: Erasure,
        limits: Limits,
        clock: Clock,
    ) -> None:
        self._db = db
        self._directory = directory
        self._intakes = intakes
        self._recording = recording
        self._erasure = erasure
        self._limits = limits
        self._clock = clock

    def within_retention(self, since: datetime) -> datetime:
        days = self._limits.message_days
        return since if days == FOREVER else max(since, self._clock() - timedelta(days=days))

    async def barred_until(self, group: Group) -> datetime | None:
        """When the group or its workspace last took back something whose words are gone. Nothing older is taken in."""
        shared = [Shelf.of_workspace(group.workspace)] if group.workspace else []
        holders = [learning_bar.wordless(shelf) for shelf in (Shelf(Scope.GROUP, None, group.key), *shared)]
        at = await self._db.reader.value(select(func.max(withdrawals.c.at)).where(withdrawals.c.holder.in_(holders)))
        return moment(at) if at else None

    async def take(
        self, group: Group, people: Iterable[PersonRecord], said: Sequence[MessageRecord], terms: Terms
    ) -> int:
        """Import messages, oldest first, and count those that were new."""
        async with self._intakes.one_at_a_time():
            intake = self._intakes.begin(self._intakes.dry_run())
            for person in people:
                await intake.register.introduce(person, needed=False)
            fates = await intake.messages.take(said, terms)
        if taken := [record.id for record, fate in zip(said, fates, strict=True) if fate is ImportResult.TAKEN]:
            async with self._db.write() as tx:
                early = select(_m.key).join(topics).where(_of(group), among(_m.id, taken), EARLY_EDIT)
                await self._erasure.wipe_messages(tx, await tx.column(early))
            await self._erasure.scrub()
        return len(taken)

    async def edit(self, group: Group, record: MessageRecord, terms: Terms) -> None:
        """Give a stored message its listed words, unless it has been edited again since the listing."""
        assert terms.listed_at
        reader, name = self._db.reader, erasures.message(group.platform, group.id, record.id, in_group=True)
        stored = select(_m.key).join(topics).where(_of(group), _m.id == record.id, _LISTABLE)
        author = await self._directory.find_person(group.platform, record.author)
        if author is None or await reader.first(stored) is None:
            return
        entries = (await erasures.about(reader, [name])).get(name, [])
        if not any(entry.act is ErasureAct.EDITED and entry.at > terms.listed_at.timestamp() for entry in entries):
            new, place = storable(record, terms.characters), Place(author, group, record.thread)
            await self._recording.edit(place, new.id, new.text, self._clock(), new.quote, withheld=new.withheld)

    async def delete(
        self, group: Group, thread: str, span: tuple[datetime, datetime], last_key: int, is_gone: Callable[[str], bool]
    ) -> int:
        """Delete the messages that are gone, among those from about a span of time that were stored up to a key."""
        start, end = span[0].timestamp() - _DRIFT.total_seconds(), span[1].timestamp() + _DRIFT.total_seconds()
        held = select(_m.id).join(topics).where(_of(group), topics.c.thread == thread, _LISTABLE)
        ids = await self._db.reader.column(held.where(_m.at.between(start, end), _m.key <= last_key))
        for id in (gone := list(filter(is_gone, ids))):
            await self._recording.delete(group.platform, group.id, id, in_group=True)
        return len(gone)

    async def last_key(self) -> int:
        return await self._db.reader.value(select(func.max(_m.key))) or 0

    async def threads(self, group: Group, since: datetime) -> list[str]:
        """The threads that have stored messages from after a time, the latest first."""
        held = select(topics.c.thread).select_from(messages.join(topics)).where(_of(group), topics.c.thread != "")
        recent = held.where(_LISTABLE, _m.at >= since.timestamp()).group_by(topics.c.thread)
        return list(await self._db.reader.column(recent.order_by(func.max(_m.at).desc())))


def _of(group: Group) -> ColumnElement[bool]:
    return topics.c.group_key == group.key
