"""Notices the clock leaping ahead, which would make everything look old enough to erase."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import structlog
from sqlalchemy import delete, func, select

from memory.model import Clock
from memory.store.database import Database, upsert
from memory.store.memories import moment
from memory.store.schema import clock_readings, memories, messages

log = structlog.get_logger()

_LEAP_SECONDS = 3_600
_DOUBT_SECONDS = 24 * 3_600
_DOWNTIME_SECONDS = 2 * _DOUBT_SECONDS
"""A longer gap between two runs counts as a leap."""


def _uptime() -> float:
    """Return the machine's uptime. It includes sleep, which is no leap of the clock."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


@dataclass(frozen=True, slots=True)
class ClockReadings:
    """The clock readings that one run stores for the next."""

    trusted: float
    """The last time that the clock showed and was believed."""
    doubted: float | None = None
    """The time that it leapt to, while that is in doubt."""

    @classmethod
    async def load(cls, db: Database) -> Self | None:
        """Read the last readings, or None for an empty store. One that was never swept goes by its latest change."""
        stored = dict(await db.reader.all(select(clock_readings.c.name, clock_readings.c.at)))
        if "trusted" in stored:
            return cls(stored["trusted"], stored.get("doubted"))
        latest = [await db.reader.value(select(func.max(at))) for at in (messages.c.at, memories.c.changed_at)]
        return cls(max(filter(None, latest))) if any(latest) else None

    async def save(self, db: Database) -> None:
        async with db.write(durable=False) as tx:
            for name, at in (("trusted", self.trusted), ("doubted", self.doubted)):
                if at is None:
                    await tx.run(delete(clock_readings).where(clock_readings.c.name == name))
                else:
                    saving = upsert(clock_readings).values(name=name, at=at)
                    await tx.run(saving.on_conflict_do_update(index_elements=["name"], set_={"at": at}))


class ClockWatch:
    """Compares the clock with the machine's uptime, and at the start with the last run's readings."""

    def __init__(
        self, clock: Clock, last_run: ClockReadings | None = None, uptime: Callable[[], float] = _uptime
    ) -> None:
        self._clock = clock
        self._uptime = uptime
        self.believe()
        if last_run:
            self._resume(last_run)

    def believe(self) -> None:
        """Trust the clock as it is, as when a simulation has just set it."""
        now, uptime = self._clock().timestamp(), self._uptime()
        self._trusted_offset = self._offset = now - uptime
        self._leapt_at = uptime
        self.readings = ClockReadings(now)

    def is_trusted(self) -> bool:
        """Whether the clock is trusted: after a leap, not until it is put back or has kept its new time for a day."""
        now, uptime = self._clock().timestamp(), self._uptime()
        before, self._offset = self._offset, now - uptime
        if self._offset - before > _LEAP_SECONDS:
            self._leapt_at = uptime
        doubted_for = uptime - self._leapt_at
        if self._offset - self._trusted_offset > _LEAP_SECONDS and doubted_for < _DOUBT_SECONDS:
            self.readings = ClockReadings(self.readings.trusted, now - doubted_for)
            return False
        self._trusted_offset, self.readings = self._offset, ClockReadings(now)
        return True

    def trusted_time(self) -> datetime:
        """The time now or, while that is in doubt, the last that was believed."""
        if not self.is_trusted():
            log.warning("the clock has leapt ahead, so nothing expires for a day", fix="check the system's time")
        return moment(self.readings.trusted)

    def _resume(self, last_run: ClockReadings) -> None:
        now, trusted, doubted = self.readings.trusted, last_run.trusted, last_run.doubted
        if doubted is None and now - trusted <= _DOWNTIME_SECONDS:
            return
        if doubted is not None and now - doubted > _DOWNTIME_SECONDS:
            trusted = doubted  # The clock has borne it out. Or a program that runs weekly would never expire anything.
        elif doubted is not None and now >= doubted:
            self._leapt_at -= now - doubted
        elif now - trusted <= _DOWNTIME_SECONDS:
            return
        self._trusted_offset -= now - trusted
        self.readings = ClockReadings(trusted)
