"""Stores topics, people's messages and the bot's replies, with their edits and deletions."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, bindparam, case, func, select, update

from memory.access import View
from memory.limits import Limits
from memory.memories import copies
from memory.memories.erasure import Erasure
from memory.messages import overtaking
from memory.messages.disowning import disown, read_replies_again
from memory.messages.expiry import FLEETING_FOR, Expiry
from memory.messages.overtaking import LatestWords
from memory.model import UNRECORDED, Clock, Memory, Message, Person, Place, Role, State, Topic
from memory.people import membership
from memory.secrets import mask
from memory.store import deliveries, erasures, inbox, jobs, provenance, rooms
from memory.store import memories as memory_rows
from memory.store import messages as rows
from memory.store.database import Database, Prepared, Tx, among, upsert
from memory.store.erasures import ErasureAct, ErasureEntry
from memory.store.provenance import Thing
from memory.store.schema import groups, messages, people, topics
from memory.text.normalize import clean
from memory.text.offloading import offload_if_long
from memory.withdrawal import learning_bar, withdrawal
from memory.withdrawal.redacting import as_edited

_longer = {"length": topics.c.length + 1, "active_at": bindparam("now")}
_OPEN = Prepared(
    upsert(topics)
    .values(
        address=bindparam("at_address"),
        group_key=bindparam("place"),
        person_key=bindparam("with_person"),
        dm=bindparam("in_dm"),
        thread=bindparam("in_thread"),
        persona=bindparam("as_persona"),
        length=1,
        room_key=bindparam("room"),
        active_at=bindparam("now"),
    )
    .on_conflict_do_update(
        index_elements=["address"],
        set_=_longer
        | {
            "dm": bindparam("in_dm"),  # A topic that an import began may not have known it.
            "snapshot": case((topics.c.active_at >= bindparam("idle_since"), topics.c.snapshot)),
        },
    )
    .returning(*rows.TOPIC_COLUMNS)
)
_EXTEND = Prepared(
    update(topics).where(topics.c.key == bindparam("topic")).values(_longer).returning(*rows.TOPIC_COLUMNS)
)
_SOURCES = Prepared(
    select(messages.c.withheld, messages.c.fleeting, messages.c.at).where(among(messages.c.key, "keys"))
)
_LEAVING = Prepared(
    select(messages.c.key).where(
        messages.c.topic_key == bindparam("topic"), messages.c.number == bindparam("leaving"), messages.c.fleeting
    )
)


class Recording:
    def __init__(self, db: Database, erasure: Erasure, expiry: Expiry, limits: Limits, clock: Clock) -> None:
        self._db = db
        self._erasure = erasure
        self._expiry = expiry
        self._limits = limits
        self._clock = clock

    async def record(
        self,
        place: Place,
        role: Role,
        text: str,
        at: datetime,
        *,
        id: str | None = None,
        quote: str = "",
        reply_to: str | None = None,
        learnable: bool = True,
        withheld: bool = False,
        present_at: datetime | None = None,
        event: int | None = None,
        ends_event: bool = False,
        early_edit: int | None = None,
    ) -> tuple[Topic, Message]:
        """Add a person's message to the place's topic. `present_at` is when it proved them a member of the group."""
        text, quote = await _storable(text), await _storable(quote)
        async with self._db.write(durable=False, alone=bool(early_edit)) as tx:
            if early_edit:
                await self._erasure.wipe_messages(tx, [early_edit])
            topic, message = await self._record_in(
                tx, place, role, text, at, id=id, quote=quote, reply_to=reply_to, learnable=learnable
            )
            if withheld:
                await withdrawal.hide(tx, [message.key])
            if place.group and present_at:
                await membership.note(tx, place.group.key, place.person.key, present=True, at=present_at)
            await (inbox.done(tx, event) if ends_event else inbox.recorded(tx, event, message.key))
            wiped = await self._slide_window(tx, topic)
        if wiped:
            await self._db.scrub()
        return topic, message

    async def record_unheard(
        self, place: Place, id: str, text: str, at: datetime, quote: str = "", reply_to: str | None = None
    ) -> None:
        """Add talk that was read from the platform, unless it has been delivered since. Nothing is learned from it."""
        digest, text, quote = overtaking.delivery_of(place, id), await _storable(text), await _storable(quote)
        async with self._db.write(durable=False) as tx:
            if await deliveries.known(tx, [digest]):
                return
            await deliveries.note(tx, [digest], self._clock())
            topic, _ = await self._record_in(
                tx, place, Role.TALK, text, at, id=id, quote=quote, reply_to=reply_to, learnable=False
            )
            wiped = await self._slide_window(tx, topic)
        if wiped:
            await self._db.scrub()

    async def _record_in(
        self,
        tx: Tx,
        place: Place,
        role: Role,
        text: str,
        at: datetime,
        *,
        id: str | None,
        quote: str,
        reply_to: str | None = None,
        learnable: bool,
    ) -> tuple[Topic, Message]:
        """The text and the quote have been through `_storable`."""
        preferences, room = place.person.preferences, await rooms.lengthen(tx, place.room)
        topic = Topic(
            *await tx.first(
                _OPEN,
                at_address=place.address,
                room=room.key,
                place=place.group and place.group.key,
                with_person=None if place.group else place.person.key,
                in_dm=place.dm,
                in_thread=place.thread,
                as_persona="" if place.group else place.persona,
                now=at.timestamp(),
                idle_since=(at - timedelta(hours=self._limits.snapshot_idle_hours)).timestamp(),
            )
        )
        return topic, await rows.add(
            tx,
            topic,
            room.length,
            role,
            text,
            at,
            author=place.person.key,
            id=id,
            quote=quote,
            reply_to=reply_to,
            fleeting=not preferences.history,
            learnable=learnable and role is Role.TALK and preferences.learning,
        )

    async def recorded(self, key: int) -> tuple[Topic, Message] | None:
        """A message that was recorded before a crash, so that its event can be taken up again."""
        message = (await rows.unwithheld(self._db.reader, [key])).get(key)
        return (await rows.topic(self._db.reader, message.topic), message) if message else None

    async def record_reply(
        self, view: View, role: Role, text: str, *, memories: Sequence[Memory] = (), quoted: Collection[int] = ()
    ) -> bool:
        """Add the bot's reply to the view's topic, made from these memories and messages, and end the view's event.

        Returns whether all of those still stand as they were read. If not, the reply is withheld from the start, and if
        any has been erased it is not stored at all.
        """
        cause = view.cause
        drawn_on, text = {*quoted, *cause.messages}, await _storable(text)
        async with self._db.write(durable=False, alone=False) as tx:
            await inbox.done(tx, cause.event)
            assert cause.topic is not None
            room = await rooms.lengthen_around(tx, cause.topic)
            topic = Topic(*await tx.first(_EXTEND, topic=cause.topic, now=view.now.timestamp()))
            current = await memory_rows.by_key(tx, [memory.key for memory in memories])
            said = await tx.all(_SOURCES, keys=list(drawn_on))
            exists = len(said) == len(drawn_on) and all(memory.key in current for memory in memories)
            stands = (
                exists and not any(row.withheld for row in said) and all(_stands(m, current[m.key]) for m in memories)
            )
            if exists:
                fleeting = not view.asker.preferences.history or any(row.fleeting for row in said)
                at = max([view.now, *(memory_rows.moment(row.at) for row in said)])  # The clock may be behind.
                reply = await rows.add(tx, topic, room.length, role, text, at, withheld=not stands, fleeting=fleeting)
                await provenance.link(tx, Thing.MESSAGE, reply.key, Thing.MESSAGE, drawn_on)
                await provenance.link(tx, Thing.MESSAGE, reply.key, Thing.MEMORY, current)
                if role is Role.NOTICE and cause.message:  # The command named what its answer shows.
                    await provenance.link(tx, Thing.MESSAGE, cause.message, Thing.MEMORY, current)
            wiped = await self._slide_window(tx, topic)
        if wiped:
            await self._db.scrub()
        return stands

    async def note_target(self, view: View, memory: Memory) -> None:
        """Link the view's message to the memory it describes. It goes with it even if the command is refused."""
        async with self._db.write(durable=False, alone=False) as tx:
            for message in view.cause.messages:
                await provenance.link(tx, Thing.MESSAGE, message, Thing.MEMORY, [memory.key])

    async def recast_as_command(self, message: Message) -> bool:
        """Mark a message taken for talk as a command. False if it has been changed or withdrawn since."""
        if message.key == UNRECORDED:
            return True
        async with self._db.write() as tx:
            stored = (await rows.unwithheld(tx, [message.key])).get(message.key)
            if stored is None or stored.text != message.text:
                return False
            await disown(tx, self._erasure, message.key)
            await self._erasure.redactor.unindex(tx, [message.key])
            command = {"role": Role.COMMAND.value, "searchable": False, "learned": None, "embedder": None}
            await tx.run(update(messages).where(messages.c.key == message.key).values(command))
        await self._erasure.scrub()
        return True

    async def close_topic(self, view: View) -> None:
        """End the topic, so that the next message here starts a new one."""
        async with self._db.write() as tx:
            await tx.run(update(topics).where(topics.c.key == view.cause.topic).values(address=None, snapshot=None))
            fleeting = select(messages.c.key).where(messages.c.topic_key == view.cause.topic, messages.c.fleeting)
            await self._expiry.let_go(tx, await overtaking.less_early_edits(tx, await tx.column(fleeting)))
            await inbox.done(tx, view.cause.event)
        await self._db.scrub()

    async def count_history(self, person: Person) -> int:
        """How many of someone's messages `drop_history` would wipe at once."""
        theirs = messages.c.author_key == person.key, ~messages.c.fleeting
        count: int = await self._db.reader.value(
            select(func.count()).select_from(messages.join(topics)).where(*theirs, self._is_past())
        )
        return count

    async def drop_history(self, person: Person) -> None:
        """Wipe the history of someone who turned it off. Only a recent window stays, for a day."""
        async with self._db.write() as tx:
            theirs = await tx.column(select(messages.c.key).where(messages.c.author_key == person.key))
            await erasures.note_messages(tx, ErasureAct.ERASED, theirs, self._clock())
            keys = await provenance.descendants(tx, Thing.MESSAGE, theirs)
            past = select(messages.c.key).join(topics).where(among(messages.c.key, keys), self._is_past())
            await self._expiry.let_go(tx, await tx.column(past))
            await self._erasure.redactor.unindex(tx, keys)
            await tx.run(
                update(messages)
                .where(among(messages.c.key, keys))
                .values(fleeting=True, searchable=False, embedder=None)
            )
        await self._erasure.scrub()

    async def edit(
        self,
        place: Place,
        id: str,
        text: str,
        at: datetime,
        quote: str = "",
        *,
        withheld: bool = False,
        event: int | None = None,
    ) -> None:
        """Apply the author's edit of a message, and remove what was made from its old words."""
        text, quote = await _storable(text), await _storable(quote)
        async with self._db.write() as tx:
            await inbox.done(tx, event)
            if (old := await _find(tx, _at(place), id)) is None:
                if await overtaking.may_yet_come(tx, place, id, at):
                    _, early = await self._record_in(
                        tx, place, Role.TALK, text, at, id=id, quote=quote, learnable=False
                    )
                    await withdrawal.hide(tx, [early.key])
                    await tx.run(
                        update(messages).where(messages.c.key == early.key).values(fleeting=True, embedder=None)
                    )
                name = overtaking.name_of(place, id)
                await erasures.note(tx, [ErasureEntry(ErasureAct.EDITED, name, self._clock().timestamp())])
            elif old.author_key == place.person.key and (old.text, old.quote) != (text, quote):
                was = old.text or old.quote
                erased = await self._erasure.wipe_copies(tx, old.key, was, text or quote)
                await copies.ask_again(tx, erased, old.key, old.author_key, was)
                await self._rewrite(tx, old, place, text, quote)
                if withheld:
                    await withdrawal.withhold_messages(tx, [old.key])
        await self._erasure.scrub()

    async def latest_words(self, place: Place, id: str, text: str, quote: str) -> LatestWords | None:
        """Return an arriving message's words, after any edit that overtook it. None if it is already gone."""
        if not await erasures.acts_on(self._db.reader, overtaking.name_of(place, id)):
            return LatestWords(text, quote)
        if (early := await _find(self._db.reader, _at(place) & overtaking.EARLY_EDIT, id)) is None:
            return None
        is_theirs = early.author_key == place.person.key
        return LatestWords(early.text, early.quote, early.key) if is_theirs else LatestWords(text, quote, early.key)

    async def commands_sent_after(self, message: Message) -> list[str]:
        """Return the words of its author's later commands that overtook a message. They are not to be shown."""
        return await overtaking.commands_ahead(self._db.reader, message)

    async def delete(self, platform: str, chat: str, id: str, *, in_group: bool, event: int | None = None) -> None:
        """Apply the deletion of a message, given the platform's ids for it and for its group or DM."""
        if in_group:
            here: ColumnElement[bool] = topics.c.group_key.in_(
                select(groups.c.key).where(groups.c.platform == platform, groups.c.id == chat)
            )
        else:
            on_platform = select(people.c.key).where(people.c.key == topics.c.person_key, people.c.platform == platform)
            here = (topics.c.dm == chat) & on_platform.exists()
        async with self._db.write() as tx:
            await inbox.done(tx, event)
            if (old := await _find(tx, here, id)) is None:  # A backup or an export may still have it.
                name = erasures.message(platform, chat, id, in_group=in_group)
                await erasures.note(tx, [ErasureEntry(ErasureAct.ERASED, name, self._clock().timestamp())])
            else:
                await self._delete(tx, [old.key])
        await self._erasure.scrub()

    async def delete_thread(self, platform: str, group: str, thread: str, *, event: int | None = None) -> None:
        """Apply the deletion of a group's thread, which takes all its messages with it."""
        within = groups.c.platform == platform, groups.c.id == group, topics.c.thread == thread, topics.c.thread != ""
        said = select(messages.c.key).select_from(messages.join(topics).join(groups))
        async with self._db.write() as tx:
            await inbox.done(tx, event)
            await self._delete(tx, await tx.column(said.where(*within)))
        await self._erasure.scrub()

    async def _delete(self, tx: Tx, keys: Sequence[int]) -> None:
        await erasures.note_messages(tx, ErasureAct.ERASED, keys, self._clock())
        for key in keys:
            await self._erasure.wipe_earlier_texts(tx, key)
            await disown(tx, self._erasure, key)
            await self._erasure.wipe_copies(tx, key)
        await self._erasure.wipe_messages(tx, keys)

    async def _rewrite(self, tx: Tx, old: Any, place: Place, text: str, quote: str) -> None:
        text, quote = as_edited(old.text, text), as_edited(old.quote, quote)
        await erasures.note_messages(tx, ErasureAct.EDITED, [old.key], self._clock())
        await self._erasure.wipe_earlier_texts(tx, old.key, still_said=text)
        await read_replies_again(tx, old.key)
        lost = await disown(tx, self._erasure, old.key, still_said=text)
        # After a withdrawal a message is read again only to replace what the edit takes from it.
        settled = old.learned and not any(memory.state is State.ACTIVE for memory in lost)
        barred = settled and await learning_bar.covers(tx, old.key)
        await self._erasure.wipe_messages(tx, await provenance.made_from(tx, Thing.MESSAGE, Thing.MESSAGE, [old.key]))
        await self._erasure.redactor.unindex(tx, [old.key])
        learnable = old.learned is not None and place.person.preferences.learning
        words = {} if old.role == Role.WIPED else {"text": text, "quote": quote}
        changes = {**words, "learned": bool(barred) if learnable else None}
        await tx.run(
            update(messages).where(messages.c.key == old.key).values(embedder="" if old.searchable else None, **changes)
        )

    def _is_past(self) -> ColumnElement[bool]:
        """A condition on messages with their topics: that one is too old to keep for someone with `history` off."""
        return (
            (messages.c.number <= topics.c.length - self._limits.window_messages)
            | topics.c.address.is_(None)
            | (messages.c.at < (self._clock() - FLEETING_FOR).timestamp())
        )

    async def _slide_window(self, tx: Tx, topic: Topic) -> bool:
        """Process the message that has just left the recent window. True if it was wiped."""
        leaving = topic.length - self._limits.window_messages
        if leaving <= 0:
            return False
        if leaving % self._limits.window_messages == 0:
            await jobs.ask(tx, withdrawal.SUMMARIZE, topic.key)
        fleeting = await overtaking.less_early_edits(tx, await tx.column(_LEAVING, topic=topic.key, leaving=leaving))
        await self._expiry.let_go(tx, fleeting)
        return bool(fleeting)


async def _find(tx: Tx, here: ColumnElement[bool], id: str) -> Any:
    return await tx.first(select(messages).join(topics).where(messages.c.id == id, here))


def _at(place: Place) -> ColumnElement[bool]:
    return topics.c.group_key == place.group.key if place.group else topics.c.person_key == place.person.key


async def _storable(text: str) -> str:
    return await offload_if_long([text], mask, clean(text)) if text else text


def _stands(read: Memory, now: Memory) -> bool:
    return now.state is State.ACTIVE and (read.text, read.shelf) == (now.text, now.shelf)
