"""Plans, reads and stores a topic's summaries.

They form a tree over the messages' numbers. A leaf covers a window's length of messages, and each node above it four
nodes below. A reply is shown the few that cover all that has left the window: up to three leaves (recent), up to three
of the level above (older), and one for everything before (archive). The rest are kept so that, when a message is
withdrawn, only the path above it is made again.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, insert, select

from memory.access import View
from memory.limits import Limits
from memory.messages import hidden, holding
from memory.model import Memory, Message, Role, Scope, State, Topic
from memory.people.gate import Gate
from memory.secrets import mask
from memory.store import memories as memory_rows
from memory.store import messages as rows
from memory.store import provenance
from memory.store.database import Database, Prepared, Tx, among
from memory.store.provenance import Thing
from memory.store.schema import messages, summaries, topics
from memory.text.normalize import clean

_BRANCHES = 4
_MOST_FOLLOWED = 32
"""Summaries of one level that are looked into for the messages behind some words."""

_SPANNING = Prepared(
    select(summaries).where(
        summaries.c.topic_key == bindparam("topic"),
        among(summaries.c.first, "firsts"),
        among(summaries.c.last, "lasts"),
    )
)
_BY_KEY = Prepared(select(summaries).where(among(summaries.c.key, "keys")))
_SAID = Prepared(
    select(*rows.COLUMNS)
    .where(messages.c.topic_key == bindparam("topic"), messages.c.number.between(bindparam("first"), bindparam("last")))
    .where(messages.c.searchable)
    .order_by(messages.c.number)
)


class Layer(StrEnum):
    RECENT = "recent"
    OLDER = "older"
    ARCHIVE = "archive"


class MessageRange(NamedTuple):
    """The numbers of a first and a last message."""

    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1


@dataclass(frozen=True, slots=True)
class Summary:
    key: int
    layer: Layer
    span: MessageRange
    text: str
    """Empty where nothing in its span was worth keeping."""


@dataclass(frozen=True, slots=True)
class PendingSummary:
    """A summary that is yet to be written, from either messages or other summaries."""

    topic: int
    span: MessageRange
    prominent: bool
    """Replies will see it, or it is of what has only just left the window. The rest are parts of a backlog."""
    messages: tuple[Message, ...] = ()
    parts: tuple[Summary, ...] = ()
    group: int | None = None


class Summaries:
    def __init__(self, db: Database, gate: Gate, limits: Limits) -> None:
        self._db = db
        self._gate = gate
        self._leaf = limits.window_messages

    async def read(self, view: View, topic: Topic) -> list[Summary]:
        """What a reply is shown, oldest first. Until the latest are written, those before them stand in."""
        spans = {*self._cover(topic.length), *self._cover(topic.length - self._leaf)}
        if not spans or not view.opens(topic):
            return []
        found = await self._stored(topic.key, spans)
        chosen: list[Summary] = []
        for span in sorted(found, key=lambda span: (span.first, -span.last)):
            if not chosen or chosen[-1].span.last < span.first:
                chosen.append(found[span])
        reader = self._db.reader
        chosen = [s for s in chosen if s.text and not await hidden.hides_any(reader, view, topic.key, *s.span)]
        held = await holding.in_summaries(reader, [summary.key for summary in chosen if topic.group])
        unseen = held.keys() - await holding.showable(reader, self._gate, view, held)
        return [summary for summary in chosen if summary.key not in unseen]

    async def topics(self, view: View) -> list[tuple[Topic, datetime]]:
        """The topics here that have summaries, each with when it was last active, the latest first."""
        here = [topics.c.group_key == view.group.key] if view.group else [topics.c.person_key == view.asker.key]
        if view.persona and not view.asker.preferences.sharing:
            here.append(topics.c.persona == view.persona)
        if view.since:
            here.append(topics.c.active_at >= view.since.timestamp())
        written = select(summaries.c.key).where(summaries.c.topic_key == topics.c.key, summaries.c.text != "")
        chosen = select(topics.c.active_at, *rows.TOPIC_COLUMNS).where(*here, written.exists())
        found = await self._db.reader.all(chosen.order_by(topics.c.active_at.desc(), topics.c.key.desc()))
        return [(Topic(*row), memory_rows.moment(at)) for at, *row in found if view.opens(Topic(*row))]

    async def behind(
        self, view: View, topic: Topic, shown: Collection[Summary], bears: Callable[[str], bool]
    ) -> list[Message] | None:
        """The messages from which these summaries have some words. None if any has been withdrawn since it was read."""
        reader, keys = self._db.reader, {summary.key for summary in shown}
        if not keys:
            return []
        level = [row for row in await reader.all(_BY_KEY, keys=list(keys)) if row.topic_key == topic.key]
        if len(level) < len(keys) or not view.opens(topic):
            return None
        said: set[int] = set()
        while followed := [row.key for row in level if bears(row.text)][:_MOST_FOLLOWED]:
            said.update(*(await provenance.sources(reader, Thing.SUMMARY, followed, Thing.MESSAGE)).values())
            parts = await provenance.sources(reader, Thing.SUMMARY, followed, Thing.SUMMARY)
            level = list(await reader.all(_BY_KEY, keys=[key for some in parts.values() for key in some]))
        return [message for message in (await rows.unwithheld(reader, said)).values() if bears(message.text)]

    async def wanted(self, topic: int) -> PendingSummary | None:
        """The next summary to write for a topic that is under way, or None when it has them all."""
        row = await self._db.reader.first(select(topics).where(topics.c.key == topic, topics.c.address.is_not(None)))
        cover = spans = self._cover(row.length) if row else []
        missing, found = None, await self._stored(topic, spans)
        while lacking := next((span for span in spans if span not in found), None):
            missing, spans = lacking, self._parts(lacking)
            found = await self._stored(topic, spans)
        if missing is None:
            return None
        said = () if spans else await self._summarizable(self._db.reader, topic, row.persona, missing)
        prominent = missing in cover or missing.last == cover[-1].last
        return PendingSummary(topic, missing, prominent, said, tuple(found[span] for span in spans), row.group_key)

    async def keep(self, wanted: PendingSummary, text: str) -> bool:
        """Store a summary, unless what it was written from has changed meanwhile."""
        topic, span, parts = wanted.topic, wanted.span, [part.key for part in wanted.parts]
        # One that is made from others is also tied to the talk that would hide it, so that `read` need not descend.
        said = [each.key for each in wanted.messages] + await holding.repeated_in(self._db.reader, text, parts)
        async with self._db.write(durable=False) as tx:
            # This transaction runs alone, so no message can be withdrawn between the check and the commit.
            persona = await tx.value(select(topics.c.persona).where(topics.c.key == topic).with_for_update())
            if parts:
                stands = len(await tx.all(_BY_KEY, keys=parts)) == len(parts)
            else:
                stands = await self._summarizable(tx, topic, persona, span) == wanted.messages
            if not stands:
                return False
            values = {"topic_key": topic, "layer": self._layer(span).value, "text": mask(clean(text)), **span._asdict()}
            key = await tx.value(insert(summaries).values(values).returning(summaries.c.key))
            await provenance.link(tx, Thing.SUMMARY, key, Thing.MESSAGE, said)
            await provenance.link(tx, Thing.SUMMARY, key, Thing.SUMMARY, parts)
            if span.first == 1:
                await self._drop_former_archives(tx, topic, span)
        return True

    async def _summarizable(self, tx: Tx, topic: int, persona: str, span: MessageRange) -> tuple[Message, ...]:
        """Leave out replies that hold a memory which may be hidden later, since any next speaker sees a summary."""
        said = [rows.from_row(row) for row in await tx.all(_SAID, topic=topic, **span._asdict())]
        replies = [message.key for message in said if message.role is Role.REPLY]
        drawn_on = await provenance.sources(tx, Thing.MESSAGE, replies, Thing.MEMORY)
        held = await memory_rows.by_key(tx, set().union(*drawn_on.values()))
        place = await rows.topic(tx, topic) if held else None
        lasting = {key for key, memory in held.items() if place and _always_visible(memory, place, persona)}
        return tuple(message for message in said if drawn_on.get(message.key, set()) <= lasting)

    async def _drop_former_archives(self, tx: Tx, topic: int, latest: MessageRange) -> None:
        shorter = summaries.c.topic_key == topic, summaries.c.first == 1, summaries.c.last < latest.last
        found = await tx.all(select(summaries.c.key, summaries.c.last).where(*shorter))
        former = [key for key, last in found if self._node_within(last) != last]
        if keys := await provenance.descendants(tx, Thing.SUMMARY, former):
            await provenance.drop(tx, Thing.SUMMARY, keys)
            await tx.run(delete(summaries).where(among(summaries.c.key, keys)))

    async def _stored(self, topic: int, spans: Collection[MessageRange]) -> dict[MessageRange, Summary]:
        if not spans:
            return {}
        firsts, lasts = zip(*spans, strict=True)
        found = map(_summary, await self._db.reader.all(_SPANNING, topic=topic, firsts=list(firsts), lasts=list(lasts)))
        return {summary.span: summary for summary in found if summary.span in spans}

    def _cover(self, length: int) -> list[MessageRange]:
        """The spans that a reply is shown, in a topic of this length."""
        left = max(length - self._leaf, 0)
        archived = left - left % (self._leaf * _BRANCHES**2)
        return [*([MessageRange(1, archived)] if archived else []), *self._nodes(archived + 1, left)]

    def _parts(self, span: MessageRange) -> list[MessageRange]:
        if span.size == self._leaf:
            return []
        if self._node_within(span.size) != span.size:
            return self._nodes(*span)
        step = span.size // _BRANCHES
        return [MessageRange(first, first + step - 1) for first in range(span.first, span.last + 1, step)]

    def _nodes(self, first: int, last: int) -> list[MessageRange]:
        """The largest whole nodes from `first` on."""
        found = []
        while last - first + 1 >= self._leaf:
            size = self._node_within(last - first + 1)
            found.append(MessageRange(first, first + size - 1))
            first += size
        return found

    def _node_within(self, count: int) -> int:
        size = self._leaf
        while size * _BRANCHES <= count:
            size *= _BRANCHES
        return size

    def _layer(self, span: MessageRange) -> Layer:
        return {self._leaf: Layer.RECENT, self._leaf * _BRANCHES: Layer.OLDER}.get(span.size, Layer.ARCHIVE)


def _always_visible(memory: Memory, topic: Topic, persona: str) -> bool:
    """Whether only a change to the memory itself can hide it here. Such a change withholds the replies that held it."""
    if memory.state is not State.ACTIVE or memory.period:
        return False
    if topic.group:
        return memory.scope is Scope.GROUP
    with_this_persona = memory.scope.traits.shared or memory.persona in ("", persona)
    return memory.shelf.owner == topic.person and not memory.scope.traits.has_group and with_this_persona


def _summary(row: Any) -> Summary:
    return Summary(row.key, Layer(row.layer), MessageRange(row.first, row.last), row.text)
