"""How long things are kept. The store remembers, so that opening it without its config erases nothing early."""

from datetime import datetime

import structlog
from sqlalchemy import select

from memory.limits import FOREVER, Limits
from memory.store.database import Database, Tx, upsert
from memory.store.schema import retention

log = structlog.get_logger()

_DAY = 24 * 3_600
_REMEMBERED = frozenset({"message_days", "restore_days"})


async def adopt(db: Database, limits: Limits, *, keep: bool = True) -> Limits:
    """Return the limits, with the store's retention wherever none was given. With `keep`, a given one is stored."""
    stored = await _stored(db.reader)
    for name in _REMEMBERED & limits.model_fields_set:
        given = getattr(limits, name)
        days = None if given == FOREVER else given
        if keep and stored.get(name) != (days, 0):
            values = {"days": days, "applies_from": 0.0}
            setting = upsert(retention).values(name=name, **values)
            async with db.write() as tx:
                await tx.run(setting.on_conflict_do_update(index_elements=["name"], set_=values))
            log.info("the store has a new retention limit", limit=name, days=given)
        stored[name] = days, 0
    return limits.model_copy(update={name: FOREVER if days is None else days for name, (days, _) in stored.items()})


async def cutoffs(tx: Tx, limits: Limits, now: datetime) -> tuple[float | None, float | None]:
    """The times before which messages, and forgotten memories, have expired. None where none have.

    They are read from the store, since another process may have been given a longer limit.
    """
    stored = {"message_days": (None, 0.0), "restore_days": (limits.restore_days, 0.0)} | await _stored(tx)

    def cutoff(days: int | None, applies_from: float) -> float | None:
        return None if days is None or now.timestamp() < applies_from else now.timestamp() - days * _DAY

    return cutoff(*stored["message_days"]), cutoff(*stored["restore_days"])


async def _stored(tx: Tx) -> dict[str, tuple[int | None, float]]:
    return {row.name: (row.days, row.applies_from) for row in await tx.all(select(retention))}
