"""The days that messages name, by which "what's on next week?" finds them. The queue is an empty `last_day`."""

import asyncio
import json
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, literal_column, select, update

from memory.store.database import Database, Prepared
from memory.store.memories import moment
from memory.store.schema import messages, people

Dater = Callable[[str, datetime, str | None], tuple[date, date] | None]
"""Gives the first and last day that a text names, from when it was said and its author's zone, if that is known."""

_BATCH = 256
_MOST_FOUND = 48


class Days(NamedTuple):
    """The days that a question asks about, both included, in the asker's zone."""

    first: date
    last: date
    zone: str

    @property
    def seconds(self) -> tuple[float, float]:
        """From the midnight before the first to the one after the last."""
        days = self.first, min(self.last, date.max - timedelta(days=1)) + timedelta(days=1)
        start, end = (datetime.combine(day, time(), ZoneInfo(self.zone)).timestamp() for day in days)
        return start, end


_m = messages.c
# The zero is spelled out, so that the planner takes the partial index.
NAMES_THE_DAYS = _m.last_day > literal_column("0"), _m.last_day >= bindparam("first"), _m.first_day <= bindparam("last")
SAID_THEN = _m.at >= bindparam("start"), _m.at < bindparam("end")
_WAITING = Prepared(
    select(_m.key, _m.text, _m.at, people.c.preferences, people.c.profile_timezone)
    .select_from(messages.outerjoin(people))
    .where(_m.last_day.is_(None))
    .order_by(_m.key)
    .limit(_BATCH)
)
_STORE = update(messages).where(_m.key == bindparam("message"), _m.text == bindparam("saying"))
_in_room = select(_m.position).where(_m.room_key == bindparam("room"), _m.searchable)
_NAMING = Prepared(_in_room.where(*NAMES_THE_DAYS).order_by(_m.last_day).limit(_MOST_FOUND))
_SAID = Prepared(_in_room.where(*SAID_THEN).order_by(_m.at.desc()).limit(_MOST_FOUND))


async def date_waiting(db: Database, dater: Dater) -> bool:
    """Read one batch for its days, and say whether there was one."""
    if not (batch := await db.reader.all(_WAITING)):
        return False
    dated = await asyncio.to_thread(_read, batch, dater)
    async with db.write(durable=False) as tx:
        await tx.many(_STORE, dated)
    return True


async def naming(db: Database, room: int, days: Days) -> list[int]:
    """The positions of the messages that name any of these days."""
    return await db.reader.column(_NAMING, room=room, first=days.first.toordinal(), last=days.last.toordinal())


async def said_on(db: Database, room: int, days: Days) -> list[int]:
    """The positions of the last messages of these days."""
    return await db.reader.column(_SAID, room=room, start=days.seconds[0], end=days.seconds[1])


def _read(rows: Sequence[Any], dater: Dater) -> list[dict[str, Any]]:
    dated = []
    for row in rows:
        zone = json.loads(row.preferences or "{}").get("timezone") or row.profile_timezone
        named = dater(row.text, moment(row.at), zone)
        first, last = (day.toordinal() for day in named) if named else (0, 0)
        dated.append({"message": row.key, "saying": row.text, "first_day": first, "last_day": last})
    return dated
