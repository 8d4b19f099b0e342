"""Wiping text from the disk: a memory, its earlier texts, its messages, and all that was made from them."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from datetime import datetime
from math import inf

from sqlalchemy import ColumnElement, delete, false, func, or_, select, update

from memory import access
from memory.access import View
from memory.limits import Limits
from memory.memories import copies, rewinding
from memory.memories.cache import ShelfCache
from memory.memories.naming import by_first_words
from memory.memories.rewinding import EarlierState
from memory.memories.splitting import strike_from_histories
from memory.memories.transaction import Changes, Transactions
from memory.memories.twins import learned_twins
from memory.model import Clock, Group, Memory, Origin, Person, Role, Scope, Shelf, State, Workspace
from memory.outcomes import Reason, Refused
from memory.people import directory
from memory.search.history import HistoryIndex
from memory.store import erasures, inbox, provenance, schema
from memory.store import memories as rows
from memory.store.database import Database, Tx, among
from memory.store.dialogue import NO_QUESTION
from memory.store.erasure_list import ErasureList
from memory.store.erasures import ErasureAct, ErasureEntry
from memory.store.provenance import Thing
from memory.store.schema import dialogues, marks, memories, messages, revisions, shelves, topics
from memory.text.exchanges import sides
from memory.text.normalize import plain
from memory.text.signatures import unsigned
from memory.withdrawal import learning_bar, taking, withdrawal
from memory.withdrawal.finding import FactSearch, Found


class Erasure:
    """Erases memories and messages. `erase_from_copies` repeats a requested erasure in the automatic backups."""

    def __init__(
        self,
        db: Database,
        transactions: Transactions,
        cache: ShelfCache,
        index: HistoryIndex,
        limits: Limits,
        clock: Clock,
        listing: ErasureList,
        erase_from_copies: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self._db = db
        self._transactions = transactions
        self.redactor = transactions.redactor
        self._cache = cache
        self._index = index
        self._limits = limits
        self._clock = clock
        self._listing = listing
        self._erase_from_copies = erase_from_copies

    async def erase(self, view: View, id: str) -> int:
        """Erase a memory, and count the messages that went with it. When this returns, its text is in no file."""

        async def attempt(memory: Memory) -> int:
            access.check_erase(view, memory)
            async with self._transactions.begin(view, held=[memory]) as changes:
                tx, cause = changes.tx, view.cause
                # An "undo" after this must not reach past it to some earlier change.
                mine = revisions.c.actor_key == view.asker.key, revisions.c.topic_key == cause.topic
                await tx.run(update(revisions).where(*mine).values(batch=None))
                equals = [memory, *await _equals(tx, view, memory)]
                return await self.wipe_statement(tx, equals, view.now, view=view)

        taken = await self._transactions.retry_on(view, id, attempt)
        await self.scrub_everywhere()
        return taken

    async def erase_own(self, view: View) -> None:
        """Erase all of the asker's own memories and messages. What they wrote for a group stays, without their name."""
        if Shelf(Scope.PUBLIC, view.asker.key) not in view.grants:
            raise Refused(Reason.NOT_OWNER)
        await self.erase_person(view.asker, event=view.cause.event)

    async def erase_person(self, person: Person, *, event: int | None = None) -> None:
        """Erase all of a person's own memories and messages, for the operator."""
        async with self._db.write() as tx:
            await self.wipe_person(tx, person.key)
            name = erasures.person(person.platform, person.id)
            await erasures.note(tx, [ErasureEntry(ErasureAct.ERASED, name, self._clock().timestamp())])
            await inbox.done(tx, event)
        await self.scrub_everywhere()

    async def erase_group(self, group: Group) -> None:
        """Erase a group's memories, its members' local ones and its messages, for the operator."""
        async with self._db.write() as tx:
            await self.wipe_group(tx, group.key)
            await erasures.note_group(tx, group.key, self._clock())
        await self.scrub_everywhere()

    async def erase_workspace(self, workspace: Workspace, groups: Collection[Group]) -> None:
        """Erase a workspace's memories, and each of its groups as `erase_group` does, for the operator."""
        shelf, now = Shelf.of_workspace(workspace), self._clock()
        async with self._db.write() as tx:
            await self._wipe_all(tx, await self._lock(tx, shelves.c.shelf == shelf.key), false(), inf)
            await learning_bar.note_time(tx, shelf, now, learning_bar.wordless)
            for group in groups:
                await self.wipe_group(tx, group.key)
                await erasures.note_group(tx, group.key, now)
        await self.scrub_everywhere()

    async def wipe_person(self, tx: Tx, key: int, *, until: float = inf) -> None:
        """Delete a person's own memories and messages up to a time, and take their name off the rest."""
        written = select(memories.c.shelf).where(memories.c.author_key == key)
        held = await self._lock(tx, or_(shelves.c.owner_key == key, shelves.c.shelf.in_(written)))
        in_dm = messages.c.topic_key.in_(select(topics.c.key).where(topics.c.person_key == key))
        await learning_bar.mark(tx, Shelf(Scope.PRIVATE, key), self._clock())
        while quoted := await copies.of_words_by(tx, key, until):  # Each ends with their name.
            await rows.lock(tx, [memory.shelf for memory in quoted])
            for copy in quoted:
                await self._wipe_copy(tx, copy)
        own = [shelf for shelf in held if shelf.owner == key]
        await self._wipe_all(tx, own, or_(messages.c.author_key == key, in_dm), until)
        await tx.run(update(memories).where(memories.c.author_key == key).values(author_key=None))
        await tx.run(update(revisions).where(revisions.c.actor_key == key).values(actor_key=None, batch=None))
        await tx.run(delete(dialogues).where(dialogues.c.person_key == key))
        await tx.run(delete(marks).where(marks.c.person_key == key))
        # Their DM's index may name a memory that has since moved to a group.
        await tx.run(update(topics).where(topics.c.person_key == key).values(snapshot=None))
        await directory.erase_details(tx, key)

    async def wipe_group(self, tx: Tx, key: int, *, until: float = inf) -> None:
        """Delete a group's memories and messages up to a time."""
        held = await self._lock(tx, shelves.c.group_key == key)
        await learning_bar.mark(tx, Shelf(Scope.GROUP, None, key), self._clock())
        said = messages.c.topic_key.in_(select(topics.c.key).where(topics.c.group_key == key))
        await self._wipe_all(tx, held, said, until)

    async def wipe_statement(self, tx: Tx, equals: Sequence[Memory], now: datetime, *, view: View | None = None) -> int:
        """Delete a memory and its equals, whose shelves are locked, with whatever states any of their texts.

        Returns how many messages that is, for the view that asked.
        """
        keys, shelf = [each.key for each in equals], equals[0].shelf
        told = await tx.all(select(revisions.c.shelf, revisions.c.text).where(among(revisions.c.memory_key, keys)))
        search = await FactSearch.of(tx, shelf, [text for _, text in told])
        for former in {Shelf.parse(place) for place, _ in told} - {shelf}:
            search = search.widened_to((await FactSearch.of(tx, former, [])).reach)
        found = await search.like(keys[0]).run(tx, linked=await withdrawal.linked_messages(tx, keys))
        found.whole |= await taking.questions_naming(tx, equals[0]) - found.keys
        taken = await taking.count(tx, view, found.keys) if view else 0
        await withdrawal.unlink_messages(tx, keys, found.rests)
        await self.wipe_parts(tx, found)
        await self.wipe_memories(tx, equals, also={*found.whole, *(view.cause.messages if view else ())})
        await learning_bar.mark(tx, shelf, now, search.retracted)
        await learning_bar.note_time(tx, shelf, now, learning_bar.wordless)
        return taken

    async def wipe_parts(self, tx: Tx, found: Found) -> None:
        """Cut a fact out of the messages that say other things too, and delete the replies made from them."""
        await self.wipe_messages(tx, await provenance.made_from(tx, Thing.MESSAGE, Thing.MESSAGE, found.rests))
        await self.redactor.redact(tx, found.rests)

    async def wipe_copies(self, tx: Tx, message: int, was: str = "", now: str = "") -> dict[Memory, list[int]]:
        """Delete the memories that only copy a message that is gone, or what it no longer says.

        Returns each with the keys of the memories that it had replaced, which are back.
        """
        return {copy: await self._wipe_copy(tx, copy) for copy in await copies.orphaned(tx, message, was, now)}

    async def _wipe_copy(self, tx: Tx, copy: Memory) -> list[int]:
        earlier, displaced = await rewinding.before_copy(tx, copy), await rewinding.displaced_by(tx, copy)
        await self.unsay(tx, copy, earlier)
        back = [copy.key] if earlier else []
        for memory in displaced:
            if earlier := await rewinding.before_giving_way(tx, memory):
                back.append((await self.rewind(tx, memory, earlier)).key)
        return back

    async def unsay(self, tx: Tx, memory: Memory, earlier: EarlierState | None) -> None:
        """Delete the words of a memory, whose shelf is locked, that no message states any longer.

        What they had replaced comes back. It gets a new id, since backups and exports are cleared of the old one.
        """
        if earlier is None:
            await self.wipe_memories(tx, [memory], talk=False)
            return
        await self._wipe_traces(tx, [memory], talk=False)
        await self.rewind(tx, memory, earlier, id=await rows.unused_id(tx))

    async def rewind(self, tx: Tx, memory: Memory, earlier: EarlierState, **fields: str) -> Memory:
        """Put a memory back as it was, in nobody's name."""
        changes = Changes(tx, access.of_operator(memory.shelf, self._clock()), by_first_words, self.redactor, None)
        return await rewinding.rewind(changes, memory, earlier, **fields)

    async def wipe_earlier_texts(self, tx: Tx, message: int, still_said: str = "") -> None:
        """Delete what a memory once said, where it was learned or copied from this message alone and has changed since."""
        linked = (await provenance.sources(tx, Thing.MESSAGE, [message], Thing.MEMORY))[message]
        linked |= await provenance.made_from(tx, Thing.MEMORY, Thing.MESSAGE, [message])
        if not linked:
            return
        its_own = await tx.first(select(messages).where(messages.c.key == message))
        said = plain(its_own.text or its_own.quote) if its_own else ""
        copied = said if its_own and its_own.role == Role.TALK else ""
        for memory in (await rows.by_key(tx, linked)).values():
            its = revisions.c.memory_key == memory.key
            steps = await tx.all(select(revisions.c.text, revisions.c.origin).where(its))
            others = among(messages.c.key, await withdrawal.linked_messages(tx, [memory.key]) - {message})
            beside = await tx.all(
                select(messages.c.key, messages.c.role, messages.c.text, messages.c.author_key).where(others)
            )
            standing = plain("\n".join([memory.text, still_said, *(m.text for m in beside if m.role == Role.TALK)]))
            learned = {text for text, origin in steps if origin == Origin.LEARNED and _is_from(text, said)}
            typed = plain("\n".join(m.text for m in beside if m.author_key))
            asked = {text for text, origin in steps if origin == Origin.ASKED and _is_only_in(text, copied, typed)}
            unsaid = {text for text in learned | asked if plain(unsigned(text)) not in standing}
            if unsaid:
                await rows.lock(tx, [memory.shelf])
                await tx.run(delete(revisions).where(its, among(revisions.c.text, unsaid)))
                await tx.run(update(revisions).where(its).values(batch=None))  # There is nothing to undo to.
                await _drop_snapshots(tx, [memory.shelf], [memory.id])
                await self.wipe_messages(tx, [m.key for m in beside if any(plain(t) in plain(m.text) for t in unsaid)])

    async def wipe_memories(
        self, tx: Tx, wiped: Collection[Memory], *, also: Collection[int] = (), talk: bool = True
    ) -> None:
        """Delete memories, whose shelves are locked, with their messages and those `also` given. Then call `scrub`."""
        keys = [memory.key for memory in wiped]
        await self._wipe_traces(tx, wiped, also=also, talk=talk)
        await provenance.drop(tx, Thing.MEMORY, keys)
        await strike_from_histories(tx, keys)
        await tx.run(delete(revisions).where(among(revisions.c.memory_key, keys)))
        await tx.run(delete(memories).where(among(memories.c.key, keys)))

    async def _wipe_traces(self, tx: Tx, wiped: Collection[Memory], *, also: Collection[int] = (), talk: bool) -> None:
        """Record that memories are erased, and delete what holds their words besides their own rows."""
        keys = [memory.key for memory in wiped]
        said, now = {*also, *await withdrawal.linked_messages(tx, keys, talk=talk)}, self._clock()
        act = ErasureAct.ERASED if talk else ErasureAct.UNSAID
        await erasures.note(
            tx, (ErasureEntry(act, erasures.memory(m.id, m.created_at), now.timestamp()) for m in wiped)
        )
        await erasures.note_messages(tx, ErasureAct.ERASED, said, now)
        await self.wipe_messages(tx, said)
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
        self._cache.drop({memory.shelf for memory in wiped})

    async def wipe_messages(self, tx: Tx, keys: Collection[int]) -> None:
        """Delete messages and all that was made from them, but for memories. It records no erasure. Then call `scrub`."""
        keys = list(await provenance.descendants(tx, Thing.MESSAGE, keys))
        if not keys:
            return
        await withdrawal.touch_topics(tx, keys)
        await self._index.purge(tx, keys)
        await provenance.drop(tx, Thing.MESSAGE, keys)
        await tx.run(update(dialogues).where(among(dialogues.c.message_key, keys)).values(NO_QUESTION))
        await tx.run(delete(schema.inbox).where(among(schema.inbox.c.message_key, keys)))
        deleting = delete(messages).where(among(messages.c.key, keys)).returning(messages.c.vector.is_not(None))
        if any(await tx.column(deleting)):
            await self.redactor.schedule_rebuild(tx)

    async def scrub(self) -> None:
        """List what was just erased beside the backups, and clear it out of the database's files."""
        await asyncio.gather(self._db.scrub(), self._listing.update())

    async def scrub_everywhere(self) -> None:
        """Scrub, and repeat the erasure in the automatic backups."""
        await self.scrub()
        if self._erase_from_copies:
            await self._erase_from_copies()

    async def _wipe_all(self, tx: Tx, held: Collection[Shelf], said: ColumnElement[bool], until: float) -> None:
        places = [shelf.key for shelf in held]
        wiped = await rows.where(tx, among(memories.c.shelf, places), memories.c.created_at <= until)
        theirs = select(messages.c.key).where(said, messages.c.at <= until)
        # One entry for their author or group covers the messages up to now. Any that is dated later needs its own.
        await self.wipe_memories(
            tx, wiped, also=await tx.column(theirs.where(messages.c.at > self._clock().timestamp()))
        )
        await self.wipe_messages(tx, await tx.column(theirs))
        # A memory that has moved to a shelf that stays must not keep what it said on these.
        await tx.run(delete(revisions).where(among(revisions.c.shelf, places), revisions.c.at <= until))

    async def _lock(self, tx: Tx, which: ColumnElement[bool]) -> list[Shelf]:
        return list(
            await rows.lock(tx, [Shelf.parse(shelf) for shelf in await tx.column(select(shelves.c.shelf).where(which))])
        )


def _is_from(text: str, said: str) -> bool:
    """Whether a learned text holds a message's words. An expired message has none left to tell by."""
    return not said or any(plain(side) in said for side in sides(text))


def _is_only_in(text: str, said: str, others: str) -> bool:
    """Whether a text that was asked for is a copy of what was said, and in nobody else's message."""
    words = plain(unsigned(text))
    return words in said and words not in others


async def _equals(tx: Tx, view: View, memory: Memory) -> list[Memory]:
    """Find the forgotten or replaced equals on a memory's shelf and its learned twins, which would keep it on disk."""
    retired = await rows.where(tx, memories.c.shelf == memory.shelf.key, memories.c.state != State.ACTIVE)
    same = (other for other in retired if other.key != memory.key and plain(other.text) == plain(memory.text))
    equals = (*same, *await learned_twins(tx, memory))
    return [other for other in equals if other.shelf.owner == view.asker.key or access.may_erase(view, other)]


async def _drop_snapshots(tx: Tx, places: Collection[Shelf], ids: Collection[str]) -> None:
    """Delete index snapshots, which hold names made from a memory's text."""
    groups = {shelf.group for shelf in places if shelf.scope is Scope.GROUP}
    owners = {shelf.owner for shelf in places if shelf.owner}
    near = or_(among(topics.c.group_key, groups), among(topics.c.person_key, owners))
    taken = await tx.all(select(topics.c.key, topics.c.snapshot).where(near, topics.c.snapshot.is_not(None)))
    holding = [key for key, snapshot in taken if any(f'"{id}"' in snapshot for id in ids)]
    await tx.run(update(topics).where(among(topics.c.key, holding)).values(snapshot=None))
