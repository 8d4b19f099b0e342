"""Links from memories and talk to the people that they name. These functions check nothing, and links hold no text."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, func, insert, or_, select, union_all, update

from memory.model import Memory, Message, Role, State
from memory.store import memories as memory_rows
from memory.store import messages as message_rows
from memory.store.database import Prepared, Tx, among, upsert
from memory.store.schema import cursors, memberships, memories, messages, person_links, revisions, topics


class Says(StrEnum):
    """What a source says of a person."""

    NAME = "name"
    DUTY = "duty"
    TURN = "turn"
    """It may be news of a cover or a handover."""
    ABSENCE = "absence"
    NICKNAME = "nickname"


class PersonLink(NamedTuple):
    person: int
    says: Says
    start: int = 0
    end: int = 0
    """Where the nickname stands, or a name that someone else could come to have."""


class Nickname(NamedTuple):
    name: str
    person: int
    memory: int | None
    message: int | None
    """It was taught by this, or else by the memory."""


_BATCH = 64
_l = person_links.c
_CURSOR = "linked revisions"
_linked = select(func.coalesce(func.max(cursors.c.position), 0)).where(cursors.c.name == _CURSOR).scalar_subquery()
_changed = (
    select(*memory_rows.COLUMNS, revisions.c.key.label("change")).join(revisions).where(revisions.c.key > _linked)
)
_WAITING_MEMORIES = Prepared(_changed.order_by(revisions.c.key).limit(_BATCH))
_JUST_SAVED = Prepared(_changed.order_by(revisions.c.key.desc()).limit(_BATCH))
_MOST_JUST_SAVED = 8
_WAITING_TALK = Prepared(
    select(*message_rows.COLUMNS, topics.c.group_key, messages.c.fleeting)
    .join(topics)
    .where(messages.c.linked.is_(None))
    .order_by(messages.c.key)
    .limit(_BATCH)
)
_PINNED = Prepared(
    union_all(
        *(
            select(_l.memory_key, _l.message_key, _l.start, _l.end, _l.person_key).where(
                among(column, name), _l.says == Says.NAME.value, _l.end > 0
            )
            for column, name in ((_l.memory_key, "memories"), (_l.message_key, "messages"))
        )
    )
)
_member = select(memberships.c.person_key).where(
    memberships.c.group_key == bindparam("place"), memberships.c.person_key == _l.person_key
)
_NICKNAMES = Prepared(
    select(
        func.substr(func.coalesce(memories.c.text, messages.c.text), _l.start + 1, _l.end - _l.start).label("name"),
        _l.person_key,
        _l.memory_key,
        _l.message_key,
    )
    .select_from(person_links.outerjoin(memories).outerjoin(messages))
    .where(_l.says == Says.NICKNAME.value, or_(messages.c.searchable, _l.revision == memories.c.revision))
    .where(or_(_l.group_key == bindparam("place"), _l.group_key.is_(None) & _member.exists()))
)


async def waiting_memories(tx: Tx) -> tuple[list[Memory], int]:
    """Some that have changed since they were linked, and the key of the last of those changes."""
    found = await tx.all(_WAITING_MEMORIES)
    return list(dict.fromkeys(map(memory_rows.from_row, found))), found[-1].change if found else 0


async def move_past(tx: Tx, change: int) -> None:
    """Changes to memories are committed one at a time, so none with a lower key can still come."""
    moving = upsert(cursors).values(name=_CURSOR, position=change)
    forwards = cursors.c.position < change
    await tx.run(moving.on_conflict_do_update(index_elements=["name"], set_={"position": change}, where=forwards))


async def just_saved(tx: Tx, group: int) -> list[Memory]:
    """The last few memories that were formed in a group and still wait for their links."""
    found = (row for row in await tx.all(_JUST_SAVED) if row.formed_in == group and row.state == State.ACTIVE)
    return list(dict.fromkeys(map(memory_rows.from_row, found)))[:_MOST_JUST_SAVED]


async def waiting_messages(tx: Tx) -> list[tuple[Message, int | None]]:
    """Each with its group, if it is talk that the group keeps."""
    return [
        (message_rows.from_row(row), row.group_key if row.role == Role.TALK and not row.fleeting else None)
        for row in await tx.all(_WAITING_TALK)
    ]


async def store_for_memory(tx: Tx, memory: Memory, found: Sequence[PersonLink], *, anew: bool = False) -> None:
    """Replace its links, unless it has changed since it was read. Only `anew` replaces those of this revision."""
    its = _l.memory_key == memory.key
    unchanged = select(memories.c.key).where(memories.c.key == memory.key, memories.c.revision == memory.revision)
    if await tx.first(unchanged) and (
        anew or not await tx.first(select(_l.key).where(its, _l.revision == memory.revision))
    ):
        await tx.run(delete(person_links).where(its))
        await _add(tx, found, memory_key=memory.key, revision=memory.revision, group_key=memory.shelf.group)


async def store_for_message(tx: Tx, message: Message, group: int, found: Sequence[PersonLink]) -> None:
    """Add its links, unless it has changed or been linked since it was read."""
    waiting = messages.c.key == message.key, messages.c.text == message.text, messages.c.linked.is_(None)
    if await tx.first(update(messages).where(*waiting).values(linked=True).returning(messages.c.key)):
        await _add(tx, found, message_key=message.key, group_key=group)


async def _add(tx: Tx, found: Sequence[PersonLink], **source: int | None) -> None:
    rows = [
        source | {"person_key": key, "says": says.value, "start": start, "end": end} for key, says, start, end in found
    ]
    if rows:
        await tx.many(insert(person_links), rows)


async def pass_over(tx: Tx, said: Sequence[Message]) -> None:
    """Note that these messages name nobody."""
    unchanged = update(messages).where(messages.c.key == bindparam("message"), messages.c.text == bindparam("saying"))
    if said:
        await tx.many(unchanged, [{"message": each.key, "saying": each.text, "linked": True} for each in said])


async def unlink(tx: Tx, message_keys: Collection[int]) -> None:
    """Drop the links of messages whose words are about to change."""
    await tx.run(delete(person_links).where(among(_l.message_key, message_keys)))
    await tx.run(update(messages).where(among(messages.c.key, message_keys)).values(linked=None))


async def pinned(tx: Tx, sources: Sequence[Memory | Message]) -> Sequence[Any]:
    """Whom each name in these sources meant when it was written."""
    held, said = ([each.key for each in sources if isinstance(each, kind)] for kind in (Memory, Message))
    return await tx.all(_PINNED, memories=held, messages=said) if sources else ()


async def nicknames(tx: Tx, group: int) -> list[Nickname]:
    """Those taught in a group, and those that its people have made public."""
    return [Nickname(*row) for row in await tx.all(_NICKNAMES, place=group)]


async def talk(tx: Tx, group: int, says: Says, person: int | None, limit: int) -> dict[int, str]:
    """The text of the group's latest talk that says this of a person, or of anyone, by key."""
    linked = select(_l.message_key).where(_l.group_key == group, _l.says == says.value)
    linked = linked.where(_l.person_key == person) if person else linked
    chosen = select(messages.c.key, messages.c.text).where(messages.c.key.in_(linked))
    chosen = chosen.where(messages.c.searchable, messages.c.role == Role.TALK.value)
    return dict(await tx.all(chosen.order_by(messages.c.key.desc()).limit(limit)))
