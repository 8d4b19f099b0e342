"""Reading a topic's messages, through a view."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, select

from memory.access import View
from memory.limits import Limits
from memory.memories import copies
from memory.messages import hidden
from memory.messages.expiry import FLEETING_FOR
from memory.messages.holding import may_show, memories_held, showable
from memory.model import UNRECORDED, Memory, Message, Place, Role, State, Topic
from memory.people.gate import Gate
from memory.search.corpus import Query
from memory.search.history import Days, HistoryIndex
from memory.search.history.days import NAMES_THE_DAYS, SAID_THEN
from memory.search.ranking.question import Inquiry
from memory.search.ranking.ranker import THE_BEST, likely
from memory.search.ranking.scan import Reach
from memory.store import memories as memory_rows
from memory.store import messages as rows
from memory.store import provenance, rooms
from memory.store.database import Database, Prepared, among
from memory.store.provenance import Thing
from memory.store.schema import messages, topics

MOST_TALK = 100
"""Messages that one reading of days or of a thread gives."""
_AROUND = 15
_TALK = select(*rows.COLUMNS).where(messages.c.searchable, messages.c.role == Role.TALK.value).limit(MOST_TALK)
_WINDOW = Prepared(
    select(*rows.COLUMNS)
    .where(messages.c.topic_key == bindparam("topic"), messages.c.number.between(bindparam("first"), bindparam("last")))
    .where(~messages.c.withheld, ~messages.c.fleeting | (messages.c.at >= bindparam("since")))
    .order_by(messages.c.number)
)
_ORIGINS = Prepared(
    select(messages.c.key, messages.c.id, topics.c.thread, *rows.TOPIC_COLUMNS)
    .join(topics)
    .where(among(messages.c.key, "keys"), messages.c.role == Role.TALK.value, messages.c.id.is_not(None))
)


class Whereabouts(NamedTuple):
    """Where a message is on its platform."""

    thread: str
    id: str


class Sources(NamedTuple):
    """What a message was made from."""

    memories: tuple[Memory, ...] = ()
    messages: tuple[Message, ...] = ()


class History:
    def __init__(self, db: Database, gate: Gate, index: HistoryIndex, limits: Limits) -> None:
        self._db = db
        self._gate = gate
        self._index = index
        self._limits = limits

    async def topic_at(self, place: Place) -> Topic | None:
        row = await self._db.reader.first(select(*rows.TOPIC_COLUMNS).where(topics.c.address == place.address))
        return Topic(*row) if row else None

    async def next_at(self, place: Place) -> tuple[Topic, str]:
        """The place's topic as one more message would leave it, and the platform's id for it if it is a DM."""
        reader, person = self._db.reader, None if place.group else place.person.key
        known = select(topics.c.dm).where(topics.c.person_key == person).order_by(topics.c.active_at.desc())
        dm = await reader.value(known.limit(1)) if person else None
        if topic := await self.topic_at(place):
            return replace(topic, length=topic.length + 1), dm or ""
        group = place.group.key if place.group else None
        return Topic(UNRECORDED, group, person, 1, await rooms.key_of(reader, place.room)), dm or ""

    async def latest_in_dm(self, view: View) -> Topic | None:
        """The topic that was last active in the asker's DM with the view's persona."""
        theirs = select(*rows.TOPIC_COLUMNS).where(topics.c.person_key == view.asker.key)
        latest = theirs.where(topics.c.persona == view.persona).order_by(topics.c.active_at.desc()).limit(1)
        row = await self._db.reader.first(latest)
        return Topic(*row) if row and view.opens(Topic(*row)) else None

    async def own_message(self, view: View, key: int) -> Message | None:
        """One of the asker's messages in this place, unless it has been withdrawn."""
        message = (await rows.unwithheld(self._db.reader, [key])).get(key)
        if message is None or message.author != view.asker.key:
            return None
        return message if view.opens(await rows.topic(self._db.reader, message.topic)) else None

    async def message(self, view: View, key: int) -> Message | None:
        """Someone's talk in this place, if the asker may be told it."""
        message = (await rows.unwithheld(self._db.reader, [key])).get(key)
        if (
            not message
            or message.role is not Role.TALK
            or not view.opens(await rows.topic(self._db.reader, message.topic))
        ):
            return None
        return next(iter(await self._still_visible(view, [message])), None)

    async def with_id(self, view: View, topic: Topic, id: str) -> Message | None:
        """Like `message`, by the platform's id, in any topic of this one's room."""
        here = select(messages.c.key).join(topics).where(messages.c.id == id, topics.c.room_key + 0 == topic.room)
        key = await self._db.reader.value(here.limit(1))
        return await self.message(view, key) if key else None

    async def thread_of(self, place: Place, id: str) -> str:
        """The thread of a place's message, by the platform's id. Empty if it is in none, or is not stored."""
        here = topics.c.group_key == place.group.key if place.group else topics.c.person_key == place.person.key
        found = select(topics.c.thread).join(messages).where(messages.c.id == id, here)
        return await self._db.reader.value(found.limit(1)) or ""

    async def copy_of(self, view: View, message: Message) -> Memory | None:
        """The memory in use that is a copy of a whole message, if it may be seen here."""
        found = await copies.of(self._db.reader, message.key)
        view = await self._gate.with_owners(view, [memory.shelf for memory in found])
        whole = (memory for memory in found if copies.is_whole(memory, message.text or message.quote))
        return next((memory for memory in whole if memory.state is State.ACTIVE and view.sees(memory)), None)

    async def original_of(self, view: View, memory: Memory) -> Message | None:
        """The message here that a memory is a copy of, if the asker may be told it."""
        keys = await copies.originals(self._db.reader, memory)
        return await self.message(view, min(keys)) if keys else None

    async def whereabouts(self, view: View, keys: Collection[int]) -> dict[int, Whereabouts]:
        """Where these messages are, as far as they are people's talk in this place."""
        found = await self._db.reader.all(_ORIGINS, keys=list(keys)) if keys else ()
        return {key: Whereabouts(thread, id) for key, id, thread, *topic in found if view.opens(Topic(*topic))}

    async def window(self, view: View, topic: Topic) -> list[Message]:
        """The recent messages before the topic's latest, oldest first."""
        if not view.opens(topic):
            return []
        span = {"first": topic.length - self._limits.window_messages, "last": topic.length - 1}
        found = await self._db.reader.all(_WINDOW, topic=topic.key, since=(view.now - FLEETING_FOR).timestamp(), **span)
        return await self._still_visible(view, [rows.from_row(row) for row in found])

    async def search(
        self, view: View, topic: Topic, query: Query, *, limit: int, before: int | None = None, cutoff: bool = True
    ) -> list[Message]:
        """The topic's messages that bear on a query, the best first."""
        if not view.opens(topic):
            return []
        reach = Reach.of(view, topic, before, whole_room=False, replies=True)
        ranking = await self._index.rank(topic, Inquiry(query, view.asker.key), reach, max(limit, THE_BEST))
        if cutoff:
            ranking = likely(ranking)
        return await self.readable(view, {each.line.key: each.line.text for each in ranking[:limit]})

    async def naming(self, view: View, topic: Topic, days: Days, *, whole_room: bool) -> list[Message]:
        """The talk here that names any of these days, the soonest days first."""
        naming = _TALK.where(*NAMES_THE_DAYS).order_by(messages.c.last_day, messages.c.key.desc())
        span = {"first": days.first.toordinal(), "last": days.last.toordinal()}
        return await self._talk(view, topic, naming, span, whole_room=whole_room)

    async def said_on(
        self, view: View, topic: Topic, days: Days, by: Collection[int], *, whole_room: bool
    ) -> list[Message]:
        """The last talk of these days here, by these people or, with none given, by anyone."""
        said = _TALK.where(*SAID_THEN, *([messages.c.author_key.in_(by)] if by else [])).order_by(messages.c.at.desc())
        return await self._talk(
            view, topic, said, dict(zip(("start", "end"), days.seconds, strict=True)), whole_room=whole_room
        )

    async def thread(self, view: View, topic: Topic, about: Message, *, whole_room: bool) -> list[Message]:
        """The last talk of a message's thread with its opener, or else the talk around it, in the order said."""
        reader, m = self._db.reader, messages.c
        thread = await reader.value(select(topics.c.thread).where(topics.c.key == about.topic))
        opener = thread or about.id
        replies = _TALK.where(m.topic_key.in_(_threads_under(opener, topic))).order_by(m.at.desc())
        found = await self._talk(view, topic, replies, {}, whole_room=whole_room) if opener else []
        if found:
            found += await self._talk(view, topic, _TALK.where(m.id == opener), {}, whole_room=whole_room)
        if about not in found:
            near = m.topic_key == about.topic, m.number.between(about.number - _AROUND, about.number + _AROUND)
            found += await self._talk(view, topic, _TALK.where(*near), {}, whole_room=whole_room)
        return sorted(set(found), key=lambda message: (message.at, message.key))

    async def readable(self, view: View, texts: Mapping[int, str]) -> list[Message]:
        """Given the texts that a search of this place found, by key: the messages that still say so and may be shown."""
        found = await rows.unwithheld(self._db.reader, texts)
        return await self._still_visible(
            view, [found[key] for key in texts if key in found and found[key].text == texts[key]]
        )

    async def behind_last_answer(self, view: View, topic: Topic) -> tuple[list[Memory], list[Message]]:
        """The memories and earlier messages that the bot's last answer drew on, as far as they may still be seen."""
        reader = self._db.reader
        answers = select(messages.c.key).where(
            messages.c.topic_key == topic.key, messages.c.role.in_([Role.REPLY, Role.ANSWER])
        )
        last = await reader.value(answers.order_by(messages.c.number.desc()).limit(1)) if view.opens(topic) else None
        if last is None:
            return [], []
        used = await memory_rows.by_key(
            reader, (await provenance.sources(reader, Thing.MESSAGE, [last], Thing.MEMORY))[last]
        )
        view = await self._gate.with_owners(view, [memory.shelf for memory in used.values()])
        quoted = await rows.unwithheld(
            reader, (await provenance.sources(reader, Thing.MESSAGE, [last], Thing.MESSAGE))[last]
        )
        asked = max(quoted, default=None)
        return (
            [memory for memory in used.values() if memory.state is State.ACTIVE and view.sees(memory)],
            await self._still_visible(view, [message for key, message in sorted(quoted.items()) if key != asked]),
        )

    async def sources(self, view: View, topic: Topic, read: Sequence[Message]) -> dict[int, Sources]:
        """For each of these messages, as `window` or `search` gave them, what it was directly made from."""
        reader = self._db.reader
        keys = [m.key for m in read if m.role is not Role.TALK and m.topic == topic.key] if view.opens(topic) else []
        shown = await provenance.sources(reader, Thing.MESSAGE, keys, Thing.MEMORY)
        quoted = await provenance.sources(reader, Thing.MESSAGE, keys, Thing.MESSAGE)
        held = await memory_rows.by_key(reader, set().union(*shown.values()))
        view = await self._gate.with_owners(view, [memory.shelf for memory in held.values()])
        said = await rows.unwithheld(reader, set().union(*quoted.values()))
        return {
            message.key: Sources(
                tuple(held[key] for key in shown.get(message.key, ()) if key in held and view.sees(held[key])),
                tuple(said[key] for key in quoted.get(message.key, ()) if key in said),
            )
            for message in read
        }

    async def still_stand(self, view: View, topic: Topic, memories: Sequence[Memory], read: Sequence[Message]) -> bool:
        """Whether what was read for a reply a while ago is unchanged, and may still be shown here."""
        reader, read = self._db.reader, [message for message in read if message.key != UNRECORDED]
        now = await memory_rows.by_key(reader, [memory.key for memory in memories])
        view = await self._gate.with_owners(view, [memory.shelf for memory in now.values()])
        held = {m.key: m.text for m in now.values() if m.state is State.ACTIVE and may_show(view, m)}
        found = await rows.unwithheld(reader, [message.key for message in read])
        said = {message.key: message for message in await self._still_visible(view, list(found.values()))}
        return (
            view.opens(topic)
            and all(held.get(memory.key) == memory.text for memory in memories)
            and all(m.key in said and (m.author is None or said[m.key].text == m.text) for m in read)
        )

    async def _talk(
        self, view: View, topic: Topic, chosen: Select[*tuple[Any, ...]], span: Mapping[str, float], *, whole_room: bool
    ) -> list[Message]:
        if not view.opens(topic):
            return []
        here = messages.c.room_key == topic.room if whole_room else messages.c.topic_key == topic.key
        told = messages.c.at >= (view.since.timestamp() if view.since else 0)
        found = await self._db.reader.all(chosen.where(here, told).params(span))
        return await self._still_visible(view, [rows.from_row(row) for row in found])

    async def _still_visible(self, view: View, found: Sequence[Message]) -> list[Message]:
        """Leave out what the asker could not scroll back to, and what holds a memory that they may no longer see."""
        found = await hidden.heard(self._db.reader, view, found)
        reader = self._db.reader
        held = await memories_held(reader, found, in_group=view.group is not None)
        allowed = await showable(reader, self._gate, view, held)
        return [message for message in found if message.key in allowed]


def _threads_under(opener: str | None, topic: Topic) -> Select[int]:
    here = topics.c.group_key == topic.group if topic.group else topics.c.person_key == topic.person
    return select(topics.c.key).where(here, topics.c.thread == opener)
