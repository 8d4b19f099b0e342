"""Memories as rows. These functions check nothing: their callers hold a view."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, bindparam, func, select

from memory.model import Kind, Memory, Origin, Period, Shelf, State
from memory.store.database import Prepared, Tx, among, upsert
from memory.store.schema import memories, shelves
from memory.text.ids import random_id

_PERIOD = TypeAdapter(Period)

COLUMNS = [column for column in memories.c if column.name not in ("fingerprint", "vector", "embedder")]

_BY_ID = Prepared(select(*COLUMNS).where(memories.c.id == bindparam("known_as")))
_BY_KEY = Prepared(select(*COLUMNS).where(among(memories.c.key, "keys")))
_VERSION = Prepared(select(shelves.c.version).where(shelves.c.shelf == bindparam("of")))
_LAST_POSITION = Prepared(select(func.max(memories.c.position)).where(memories.c.shelf == bindparam("of")))
_OF_WORKSPACES = Prepared(
    select(shelves.c.shelf)
    .where(shelves.c.owner_key.is_(None), shelves.c.group_key.is_(None))
    .order_by(shelves.c.shelf)
)
_shelf = upsert(shelves).values(
    shelf=bindparam("name"),
    scope=bindparam("of"),
    owner_key=bindparam("owner"),
    group_key=bindparam("place"),
    version=1,
)
_LOCK = Prepared(
    _shelf.on_conflict_do_update(index_elements=["shelf"], set_={"version": shelves.c.version + 1}).returning(
        shelves.c.version
    )
)


async def lock(tx: Tx, wanted: Collection[Shelf]) -> dict[Shelf, int]:
    """Lock shelves for the rest of the transaction and bump their versions. Returns the previous versions.

    The transaction must run `alone`. It then waits for no other, so it may lock shelves in any order.
    """
    return {
        shelf: await tx.value(_LOCK, name=shelf.key, of=shelf.scope.value, owner=shelf.owner, place=shelf.group) - 1
        for shelf in set(wanted)
    }


async def version(tx: Tx, shelf: Shelf) -> int:
    return await tx.value(_VERSION, of=shelf.key) or 0


async def next_position(tx: Tx, shelf: Shelf) -> float:
    """The place after the end of a shelf's index."""
    return float(await tx.value(_LAST_POSITION, of=shelf.key) or 0) + 1


async def workspace_shelves(tx: Tx, platform: str) -> list[Shelf]:
    """The shelves of those of a platform's workspaces that have ever held a memory."""
    found = map(Shelf.parse, await tx.column(_OF_WORKSPACES))
    return [shelf for shelf in found if shelf.workspace and shelf.workspace.platform == platform]


async def by_id(tx: Tx, id: str) -> Memory | None:
    row = await tx.first(_BY_ID, known_as=id)
    return from_row(row) if row else None


async def by_key(tx: Tx, keys: Collection[int]) -> dict[int, Memory]:
    return {row.key: from_row(row) for row in await tx.all(_BY_KEY, keys=list(keys))} if keys else {}


async def where(tx: Tx, *conditions: ColumnElement[bool]) -> list[Memory]:
    return [from_row(row) for row in await tx.all(select(*COLUMNS).where(*conditions).order_by(memories.c.key))]


async def unused_id(tx: Tx) -> str:
    while True:
        id = random_id()
        if await tx.first(_BY_ID, known_as=id) is None:
            return id


def from_row(row: Any) -> Memory:
    return Memory(
        key=row.key,
        id=row.id,
        revision=row.revision,
        author=row.author_key,
        formed_in=row.formed_in,
        persona=row.persona,
        created_at=moment(row.created_at),
        changed_at=moment(row.changed_at),
        contradicts=row.contradicts,
        **read_content(row),
    )


def read_content(row: Any) -> dict[str, Any]:
    """The fields that a memory's row and each of its revisions have in common."""
    return {
        "shelf": Shelf.parse(row.shelf),
        "text": row.text,
        "kind": Kind(row.kind),
        "period": _PERIOD.validate_json(row.period) if row.period else None,
        "state": State(row.state),
        "origin": Origin(row.origin),
        "name": row.name,
        "hint": row.hint,
        "position": row.position,
    }


def write_content(memory: Memory) -> dict[str, Any]:
    return {
        "shelf": memory.shelf.key,
        "text": memory.text,
        "kind": memory.kind.value,
        "period": _PERIOD.dump_json(memory.period).decode() if memory.period else None,
        "state": memory.state.value,
        "origin": memory.origin.value,
        "name": memory.name,
        "hint": memory.hint,
        "position": memory.position,
    }


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
