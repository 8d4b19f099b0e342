"""Small expiring values shared by all processes: a notice given once, a day's count, the hash of a token."""

from datetime import datetime

from sqlalchemy import ColumnElement, delete, or_, select, update

from memory.model import Clock
from memory.store.database import Database, upsert
from memory.store.schema import marks

SCREEN, MCP_TOKEN = "screen-", "mcp-token:"
"""How the names begin of the marks that let someone in."""
CREDENTIALS = or_(marks.c.name.startswith(SCREEN), marks.c.name.startswith(MCP_TOKEN))


class Marks:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def add(self, name: str, *, person: int | None = None, until: datetime | None = None) -> int:
        """Count one more, and return the count: 1 means that this is the first time."""
        adding = upsert(marks).values(name=name, person_key=person, count=1, expires_at=until and until.timestamp())
        adding = adding.on_conflict_do_update(index_elements=["name"], set_={"count": marks.c["count"] + 1})
        async with self._db.write() as tx:
            await tx.run(delete(marks).where(marks.c.name == name, ~self._live()))
            count: int = await tx.value(adding.returning(marks.c["count"]))
            return count

    async def count(self, name: str) -> int:
        return await self._db.reader.value(select(marks.c["count"]).where(marks.c.name == name, self._live())) or 0

    async def put(self, prefix: str, value: str | None, *, until: datetime | None = None) -> None:
        """Keep one value under a prefix, as the rest of a mark's name. None removes it."""
        async with self._db.write(durable=False) as tx:
            await tx.run(delete(marks).where(marks.c.name.startswith(prefix, autoescape=True)))
            if value is not None:
                mark = {"name": prefix + value, "count": 1, "expires_at": until and until.timestamp()}
                await tx.run(upsert(marks).values(mark).on_conflict_do_nothing())

    async def value(self, prefix: str) -> str | None:
        named = select(marks.c.name).where(marks.c.name.startswith(prefix, autoescape=True), self._live())
        name: str | None = await self._db.reader.value(named.limit(1))
        return name and name[len(prefix) :]

    async def holder(self, name: str) -> int | None:
        """The person that a mark was made for."""
        key: int | None = await self._db.reader.value(
            select(marks.c.person_key).where(marks.c.name == name, self._live())
        )
        return key

    async def prolong(self, name: str, until: datetime) -> None:
        """Extend a mark's expiry. One that has expired, or was removed, does not come back."""
        async with self._db.write(durable=False) as tx:
            await tx.run(update(marks).where(marks.c.name == name, self._live()).values(expires_at=until.timestamp()))

    async def take(self, name: str) -> int | None:
        """Remove a mark and return its person. Of two callers at once, only one gets it."""
        async with self._db.write() as tx:
            taking = delete(marks).where(marks.c.name == name, self._live()).returning(marks.c.person_key)
            key: int | None = await tx.value(taking)
            return key

    async def exchange(self, old: str, new: str, *, until: datetime) -> None:
        """Put a new mark in the place of a live one, for the same person. Of two callers at once, only one does."""
        async with self._db.write() as tx:
            await tx.run(
                update(marks).where(marks.c.name == old, self._live()).values(name=new, expires_at=until.timestamp())
            )

    async def revoke(self, person: int, prefix: str) -> None:
        async with self._db.write() as tx:
            await tx.run(delete(marks).where(marks.c.person_key == person, marks.c.name.startswith(prefix)))

    async def sweep(self, now: datetime) -> None:
        async with self._db.write(durable=False) as tx:
            await tx.run(delete(marks).where(marks.c.expires_at <= now.timestamp()))

    def _live(self) -> ColumnElement[bool]:
        return or_(marks.c.expires_at.is_(None), marks.c.expires_at > self._clock().timestamp())
