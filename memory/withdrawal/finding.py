"""Finds the stored messages that state what is being taken back, in every thread where it could have been said."""

import asyncio
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Select, and_, or_, select, true

from memory.embedding.embedder import Vectors
from memory.embedding.vectors import normalized
from memory.model import Role, Shelf
from memory.search.corpus import Document
from memory.store.database import Tx, among
from memory.store.schema import groups, memberships, memories, messages, people, topics
from memory.store.spelling import may_contain
from memory.text.tokens import fold
from memory.withdrawal.claim import ALIKE
from memory.withdrawal.redacting import OMISSION, rest_of
from memory.withdrawal.retracted import Retracted, Voice

_COLUMNS = [messages.c[name] for name in ("key", "role", "author_key", "text", "quote", "topic_key", "number")]
_ANSWERED_WITHIN = 3
"""How many messages back the question may be that a bare value answers."""
_COMPARED = 5_000
"""How many of the latest messages are compared by their vectors. All are by their words."""
_TERMS_SOUGHT = 3
"""Of a fact's terms. In Chinese and Japanese a term may be one character, which many messages have."""
_MOST_KEYWORDS = 64
"""The database reads each text once for each. With more, it is quicker to fetch them all."""
_QUOTING = '>"“«「『'


@dataclass(slots=True)
class Found:
    whole: set[int] = field(default_factory=set)
    rests: dict[int, tuple[str, str]] = field(default_factory=dict)
    """The messages that say other things too, each with the text and the quote that would be left."""

    @property
    def keys(self) -> set[int]:
        return self.whole | self.rests.keys()


@dataclass(frozen=True, slots=True)
class FactSearch:
    retracted: Retracted
    reach: ColumnElement[bool]
    """The messages in which it could have been stated."""
    owner: int | None
    names: Mapping[int, str]
    """The first names of the people whom it is about."""
    memory: int | None = None
    """The memory whose vector stands for it."""

    @classmethod
    async def of(
        cls, tx: Tx, shelf: Shelf, texts: Iterable[str], *, keeping: str = "", hearsay: bool = True
    ) -> "FactSearch":
        """Prepare to look for statements of a shelf. With `hearsay`, what others say of its owner counts too."""
        texts = list(texts)
        members = select(memberships.c.person_key).where(memberships.c.group_key.in_(groups_of(shelf)))
        known = people.c.key.in_(members) | (people.c.key == shelf.owner)
        folded, names, mentions = fold("\n".join(texts)), {}, {}
        for key, id, name in await tx.all(select(people.c.key, people.c.id, people.c.name).where(known)):
            first, mention = name.strip().partition(" ")[0], f"<@{id}>"
            if first and (key == shelf.owner or fold(first) in folded or fold(mention) in folded):
                names[key] = mentions[mention] = first
        owner = names.get(shelf.owner or 0, "") if hearsay else ""
        retracted = await asyncio.to_thread(Retracted, texts, keeping=keeping, names=mentions, owner=owner)
        return cls(retracted, _reach(shelf, [owner, "<@"] if owner else []), shelf.owner, names)

    def like(self, memory: int) -> "FactSearch":
        return replace(self, memory=memory)

    def widened_to(self, more: ColumnElement[bool]) -> "FactSearch":
        return replace(self, reach=self.reach | more)

    async def run(self, tx: Tx, *where: ColumnElement[bool], linked: Collection[int] = ()) -> Found:
        """Find the messages that state it. Those `linked` to it are known to, in whatever words."""
        rows = [*await tx.all(select(*_COLUMNS).where(among(messages.c.key, linked), *where))]
        if self.retracted.claims:
            worded = may_state(self.retracted, self.names)
            rows += [
                row
                for row in await tx.all(select(*_COLUMNS).where(self.reach, worded, *where))
                if row.key not in linked
            ]
        likely = await asyncio.to_thread(self._likely, rows, linked)
        before = {row.key: await _before(tx, row) for row, may_answer in likely if may_answer}
        found = await asyncio.to_thread(self._judge, [row for row, _ in likely], before, linked)
        found.whole |= await self._reworded(tx, *where) - found.keys
        return found

    async def _reworded(self, tx: Tx, *where: ColumnElement[bool]) -> set[int]:
        """Find the talk that says it in other words altogether, by the vectors that are stored already."""
        held = await tx.first(select(memories).where(memories.c.key == (self.memory or 0)))
        if (
            held is None
            or not self.retracted.is_one_fact
            or (vector := Document(held.text, held.vector).vector) is None
        ):
            return set()
        embedded = messages.c.role == Role.TALK, messages.c.embedder == held.embedder, messages.c.vector.is_not(None)
        talk = select(messages.c.key, messages.c.vector).where(self.reach, *embedded, *where)
        alike = _alike(await tx.all(talk.order_by(messages.c.key.desc()).limit(_COMPARED)), vector)
        rows = await tx.all(select(*_COLUMNS).where(among(messages.c.key, alike)))

        def judge() -> set[int]:
            owned = (row for row in rows if self._voice(row).owns)
            return {row.key for row in owned if self.retracted.is_reworded_in(row.text, alike[row.key])}

        return await asyncio.to_thread(judge)

    def _likely(self, rows: Sequence[Any], linked: Collection[int]) -> list[tuple[Any, bool]]:
        return [
            (row, row.role == Role.TALK and self.retracted.may_answer(row.text))
            for row in rows
            if row.key in linked or self.retracted.may_be_in(f"{row.text}\n{row.quote}", self._voice(row))
        ]

    def _judge(self, rows: Sequence[Any], before: Mapping[int, list[str]], linked: Collection[int]) -> Found:
        found, retracted = Found(), self.retracted
        for row in rows:
            if row.role != Role.TALK and row.key in linked:
                found.whole.add(row.key)
                continue
            said = retracted.stated_in(row.text, self._voice(row), before=[*before.get(row.key, ()), row.quote])
            quoted = retracted.stated_in(row.quote)
            if not (said or quoted):
                if row.key in linked and retracted.claims and not retracted.is_kept_in(row.text):
                    found.whole.add(row.key)
                continue
            rest = rest_of(row.text, said), (rest_of(row.quote, quoted) or OMISSION) if quoted else row.quote
            if row.role == Role.TALK and rest[0] and not retracted.stated_in(rest[0], self._voice(row)):
                found.rests[row.key] = rest
            else:
                found.whole.add(row.key)
        return found

    def _voice(self, row: Any) -> Voice:
        owns = self.owner is None or row.author_key in (self.owner, None)
        return Voice(self.names.get(row.author_key, ""), owns)


def may_state(retracted: Retracted, names: Mapping[int, str] | None = None) -> ColumnElement[bool]:
    """True of at least the messages that `may_be_in` passes. The `names` stand for mentions, and for an author's "I"."""
    by_fact = [sets[:_TERMS_SOUGHT] for sets in retracted.keywords]
    if sum(len(words) for sets in by_fact for words in sets) > _MOST_KEYWORDS:
        by_fact = [sets[:1] for sets in by_fact]
    keywords = [word for sets in by_fact for words in sets for word in words]
    if not all(by_fact) or len(keywords) > _MOST_KEYWORDS:
        return true()
    named = [key for key, name in (names or {}).items() if any(word in fold(name) for word in keywords)]
    spelled = [and_(*map(may_contain, sets)) for sets in by_fact] + ([may_contain({"<@"})] if names else [])
    return or_(*spelled, messages.c.quote != "", among(messages.c.author_key, named))


def groups_of(shelf: Shelf) -> Select[tuple[int]]:
    """The keys of a workspace's groups, or that of a shelf's one group."""
    if shelf.workspace is None:
        return select(groups.c.key).where(groups.c.key == (shelf.group or 0))
    platform, id = shelf.workspace
    return select(groups.c.key).where(groups.c.platform == platform, groups.c.space == id)


def in_group(group: int | None) -> ColumnElement[bool]:
    return messages.c.topic_key.in_(select(topics.c.key).where(topics.c.group_key == (group or 0)))


def in_dm(person: int | None) -> ColumnElement[bool]:
    return messages.c.topic_key.in_(select(topics.c.key).where(topics.c.person_key == (person or 0)))


def _reach(shelf: Shelf, names: Sequence[str]) -> ColumnElement[bool]:
    traits = shelf.scope.traits
    if not traits.has_owner:
        return messages.c.topic_key.in_(select(topics.c.key).where(topics.c.group_key.in_(groups_of(shelf))))
    if not traits.shared:
        return in_dm(shelf.owner)
    signs = (messages.c.text.icontains(sign, autoescape=True) for sign in (*_QUOTING, "&gt;", *names))
    by_owner, repeated = messages.c.author_key == shelf.owner, or_(messages.c.quote != "", *signs)
    if traits.has_group:
        return in_dm(shelf.owner) | (in_group(shelf.group) & (by_owner | repeated))
    theirs = select(memberships.c.group_key).where(memberships.c.person_key == shelf.owner)
    in_theirs = messages.c.topic_key.in_(select(topics.c.key).where(topics.c.group_key.in_(theirs)))
    return in_dm(shelf.owner) | by_owner | (in_theirs & repeated)


def _alike(rows: Sequence[Any], vector: Vectors) -> dict[int, float]:
    """The similarity of each message that comes near the vector, by its key."""
    stored = np.frombuffer(b"".join(packed for _, packed in rows), np.int8).reshape(len(rows), len(vector))
    scores = normalized(stored) @ vector
    return {rows[at].key: float(scores[at]) for at in np.flatnonzero(scores >= ALIKE).tolist()}


async def _before(tx: Tx, row: Any) -> list[str]:
    near = messages.c.number.between(row.number - _ANSWERED_WITHIN, row.number - 1)
    return list(await tx.column(select(messages.c.text).where(messages.c.topic_key == row.topic_key, near)))
