"""Messages and topics as rows. These functions check nothing: their callers hold a view."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, insert, select

from memory.model import Message, Role, Topic
from memory.store.database import Prepared, Tx, among
from memory.store.memories import moment
from memory.store.schema import messages, topics
from memory.store.spelling import folded_at_once

COLUMNS = [
    messages.c[name]
    for name in ("key", "topic_key", "number", "role", "author_key", "text", "at", "id", "quote", "reply_to")
]
TOPIC_COLUMNS = [topics.c[name] for name in ("key", "group_key", "person_key", "length", "room_key")]

_INSERT = Prepared(
    insert(messages)
    .values({c: bindparam(f"new_{c.name}") for c in messages.c if c.name not in ("key", "vector", "first_day")})
    .returning(messages.c.key)
)
_TOPIC = Prepared(select(*TOPIC_COLUMNS).where(topics.c.key == bindparam("topic")))
_UNWITHHELD = Prepared(select(*COLUMNS).where(among(messages.c.key, "keys"), ~messages.c.withheld))


async def add(
    tx: Tx,
    topic: Topic,
    position: int,
    role: Role,
    text: str,
    at: datetime,
    *,
    author: int | None = None,
    id: str | None = None,
    quote: str = "",
    reply_to: str | None = None,
    withheld: bool = False,
    fleeting: bool = False,
    learnable: bool = False,
) -> Message:
    """Store a message as the topic's latest. The topic and its room have been lengthened for it."""
    searchable = role in (Role.TALK, Role.REPLY) and not (withheld or fleeting)
    key = await tx.value(
        _INSERT,
        new_topic_key=topic.key,
        new_number=topic.length,
        new_room_key=topic.room,
        new_position=position,
        new_reply_to=reply_to,
        new_last_day=None if role is Role.TALK else 0,
        new_linked=None if role is Role.TALK and topic.group else True,
        new_role=role.value,
        new_author_key=author,
        new_id=id,
        new_text=text,
        new_folded=folded_at_once(text),
        new_quote=quote,
        new_at=at.timestamp(),
        new_withheld=withheld,
        new_searchable=searchable,
        new_fleeting=fleeting,
        new_learned=False if learnable else None,
        new_embedder="" if searchable else None,
    )
    return Message(key, topic.key, topic.length, role, author, text, at, id, quote, reply_to)


async def topic(tx: Tx, key: int) -> Topic:
    return Topic(*await tx.first(_TOPIC, topic=key))


async def unwithheld(tx: Tx, keys: Collection[int]) -> dict[int, Message]:
    return {row.key: from_row(row) for row in await tx.all(_UNWITHHELD, keys=list(keys))} if keys else {}


def from_row(row: Any) -> Message:
    role, at = Role(row.role), moment(row.at)
    return Message(
        row.key, row.topic_key, row.number, role, row.author_key, row.text, at, row.id, row.quote, row.reply_to
    )
