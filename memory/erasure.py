"""Wiping text from the disk: a memory, its earlier texts, its messages, and all that was made from them."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import ColumnElement, delete, func, or_, select, update

from memory import access, directory, withdrawal
from memory.access import View
from memory.dialogue import NO_QUESTION
from memory.ledger import Ledger
from memory.limits import Limits
from memory.model import Clock, Group, Memory, Person, Scope, Shelf, State
from memory.outcomes import Reason, Refused
from memory.search.history import HistoryIndex
from memory.stacks import Stacks
from memory.store import deliveries, inbox, jobs, provenance, schema
from memory.store import memories as rows
from memory.store.database import Database, Tx, among
from memory.store.provenance import Thing
from memory.store.schema import dialogues, marks, memories, messages, revisions, shelves, topics, withdrawals
from memory.text import plain

REBUILD_VECTORS = "rebuild_vectors"
"""The job that takes erased vectors off the disk. Erasures that come close together share one."""


class Erasure:
    def __init__(
        self, db: Database, ledger: Ledger, stacks: Stacks, index: HistoryIndex, limits: Limits, clock: Clock
    ) -> None:
        self._db = db
        self._ledger = ledger
        self._stacks = stacks
        self._index = index
        self._limits = limits
        self._clock = clock

    async def erase(self, view: View, id: str) -> None:
        """When this returns, the memory's text is in no file."""

        async def attempt(memory: Memory) -> None:
            access.check_erase(view, memory)
            async with self._ledger.open(view, held=[memory]) as page:
                tx, cause = page.tx, view.cause
                copies = [memory, *await _retired_copies(tx, view, memory)]
                history = among(revisions.c.memory_key, [copy.key for copy in copies])
                told = await tx.all(select(revisions.c.shelf, revisions.c.text).where(history))
                stray = {
                    key for shelf, text in set(told) for key in await withdrawal.echoes(tx, Shelf.parse(shelf), text)
                }
                await withdrawal.bar_learning(tx, memory.shelf, view.now)
                # An "undo" after this must not reach past it to some earlier change.
                mine = revisions.c.actor_key == view.asker.key, revisions.c.topic_key == cause.topic
                await tx.run(update(revisions).where(*mine).values(batch=None))
                await self.wipe_memories(
                    tx, copies, also={*stray, *await withdrawal.askings(tx, memory), *cause.messages}
                )

        await self._ledger.settle_on(view, id, attempt)
        await self.scrub()

    async def erase_own(self, view: View) -> None:
        """Erase all of the asker's own memories and messages. What they wrote for a group stays, without their name."""
        if Shelf(Scope.PUBLIC, view.asker.key) not in view.grants:
            raise Refused(Reason.NOT_OWNER)
        await self.erase_person(view.asker, event=view.cause.event)

    async def erase_person(self, person: Person, *, event: int | None = None) -> None:
        """The same on the operator's word."""
        async with self._db.write() as tx:
            written = select(memories.c.shelf).where(memories.c.author_key == person.key)
            own = await self._lock(tx, or_(shelves.c.owner_key == person.key, shelves.c.shelf.in_(written)))
            own = [shelf for shelf in own if shelf.owner == person.key]
            in_dm = messages.c.topic_key.in_(select(topics.c.key).where(topics.c.person_key == person.key))
            await withdrawal.bar_learning(tx, Shelf(Scope.PRIVATE, person.key), self._clock())
            await withdrawal.note_time(tx, withdrawal.erased_holder(Shelf(Scope.PRIVATE, person.key)), self._clock())
            await self._wipe_all(tx, own, or_(messages.c.author_key == person.key, in_dm))
            await tx.run(update(memories).where(memories.c.author_key == person.key).values(author_key=None))
            await tx.run(
                update(revisions).where(revisions.c.actor_key == person.key).values(actor_key=None, batch=None)
            )
            await tx.run(delete(dialogues).where(dialogues.c.person_key == person.key))
            await tx.run(delete(marks).where(marks.c.person_key == person.key))
            # Their DM's index may name a memory that has since moved to a group.
            await tx.run(update(topics).where(topics.c.person_key == person.key).values(snapshot=None))
            await directory.erase_details(tx, person)
            await inbox.done(tx, event)
        await self.scrub()

    async def erase_group(self, group: Group) -> None:
        """On the operator's word: a group's memories, its members' local ones, and its messages."""
        async with self._db.write() as tx:
            held = await self._lock(tx, shelves.c.group_key == group.key)
            shelf = Shelf(Scope.GROUP, None, group.key)
            await withdrawal.bar_learning(tx, shelf, self._clock())
            await withdrawal.note_time(tx, withdrawal.erased_holder(shelf), self._clock())
            await self._wipe_all(
                tx, held, messages.c.topic_key.in_(select(topics.c.key).where(topics.c.group_key == group.key))
            )
        await self.scrub()

    async def wipe_memories(
        self, tx: Tx, wiped: Collection[Memory], *, also: Collection[int] = (), talk: bool = True
    ) -> None:
        """Delete memories, whose shelves are locked, with their messages and those `also` given. Then call `scrub`."""
        keys = [memory.key for memory in wiped]
        await self.wipe_messages(tx, {*also, *await withdrawal.linked_messages(tx, keys, talk=talk)})
        await provenance.drop(tx, Thing.MEMORY, keys)
        # So that importing an earlier export does not bring them back.
        await deliveries.note(tx, [deliveries.of_memory(m.id, m.created_at) for m in wiped], self._clock())
        gone = among(revisions.c.memory_key, keys)
        for actor, topic, last in await tx.all(
            select(revisions.c.actor_key, revisions.c.topic_key, func.max(revisions.c.key))
            .where(gone, revisions.c.batch.is_not(None))
            .group_by(revisions.c.actor_key, revisions.c.topic_key)
        ):
            earlier = revisions.c.actor_key == actor, revisions.c.topic_key == topic, revisions.c.key <= last
            await tx.run(update(revisions).where(*earlier).values(batch=None))
        places = {Shelf.parse(shelf) for shelf in await tx.column(select(revisions.c.shelf).where(gone).distinct())}
        await _drop_snapshots(tx, places, {memory.id for memory in wiped})
        await tx.run(delete(revisions).where(gone))
        await tx.run(delete(memories).where(among(memories.c.key, keys)))
        self._stacks.drop({memory.shelf for memory in wiped})

    async def wipe_messages(self, tx: Tx, keys: Collection[int]) -> None:
        """Delete messages and all that was made from them, but for memories. Then call `scrub`."""
        keys = list(await provenance.descendants(tx, Thing.MESSAGE, keys))
        if not keys:
            return
        await withdrawal.touch_topics(tx, keys)
        await self._index.purge(tx, keys)
        await provenance.drop(tx, Thing.MESSAGE, keys)
        await tx.run(update(dialogues).where(among(dialogues.c.message_key, keys)).values(NO_QUESTION))
        await tx.run(delete(schema.inbox).where(among(schema.inbox.c.message_key, keys)))
        await tx.run(delete(withdrawals).where(among(withdrawals.c.holder, list(map(withdrawal.rewritten, keys)))))
        deleting = delete(messages).where(among(messages.c.key, keys)).returning(messages.c.vector.is_not(None))
        if any(await tx.column(deleting)):
            await self.schedule_rebuild(tx)

    async def schedule_rebuild(self, tx: Tx) -> None:
        # Halfway, to leave time for the rebuild itself and for a retry.
        await jobs.ask(tx, REBUILD_VECTORS, due=self._clock() + timedelta(hours=self._limits.vector_erasure_hours / 2))

    async def scrub(self) -> None:
        await self._db.scrub()

    async def _wipe_all(self, tx: Tx, held: Collection[Shelf], said: ColumnElement[bool]) -> None:
        wiped = await rows.where(tx, among(memories.c.shelf, [shelf.key for shelf in held]))
        await self.wipe_memories(tx, wiped, also=await tx.column(select(messages.c.key).where(said)))
        # A memory that has moved to a shelf that stays must not keep what it said on these.
        await tx.run(delete(revisions).where(among(revisions.c.shelf, [shelf.key for shelf in held])))

    async def _lock(self, tx: Tx, which: ColumnElement[bool]) -> list[Shelf]:
        return list(
            await rows.lock(tx, [Shelf.parse(shelf) for shelf in await tx.column(select(shelves.c.shelf).where(which))])
        )


async def _retired_copies(tx: Tx, view: View, memory: Memory) -> list[Memory]:
    """What said the same on its shelf and was forgotten or gave way to it, and would keep its text on the disk."""
    retired = await rows.where(tx, memories.c.shelf == memory.shelf.key, memories.c.state != State.ACTIVE)
    same = (other for other in retired if other.key != memory.key and plain(other.text) == plain(memory.text))
    return [other for other in same if access.may_erase(view, other)]


async def _drop_snapshots(tx: Tx, places: Collection[Shelf], ids: Collection[str]) -> None:
    """An index snapshot holds names made from a memory's text."""
    groups = {shelf.group for shelf in places if shelf.scope is Scope.GROUP}
    owners = {shelf.owner for shelf in places if shelf.owner}
    near = or_(among(topics.c.group_key, groups), among(topics.c.person_key, owners))
    taken = await tx.all(select(topics.c.key, topics.c.snapshot).where(near, topics.c.snapshot.is_not(None)))
    holding = [key for key, snapshot in taken if any(f'"{id}"' in snapshot for id in ids)]
    await tx.run(update(topics).where(among(topics.c.key, holding)).values(snapshot=None))
