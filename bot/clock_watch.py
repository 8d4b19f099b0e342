"""Notices the clock leaping ahead, which would make everything look old enough to erase."""

import time
from collections.abc import Callable

from memory.model import Clock

_LEAP_SECONDS = 3_600
_DOUBT_SECONDS = 24 * 3_600


def _uptime() -> float:
    """It counts the time that a machine sleeps, which is no leap."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


class ClockWatch:
    def __init__(self, clock: Clock, uptime: Callable[[], float] = _uptime) -> None:
        self._clock = clock
        self._uptime = uptime
        self._trusted = self._offset = clock().timestamp() - uptime()
        self._leapt_at = uptime()

    def is_trusted(self) -> bool:
        """After a leap, not until the clock is put back or has kept to its new time for a day."""
        uptime = self._uptime()
        before, self._offset = self._offset, self._clock().timestamp() - uptime
        if self._offset - before > _LEAP_SECONDS:
            self._leapt_at = uptime
        if self._offset - self._trusted > _LEAP_SECONDS and uptime - self._leapt_at < _DOUBT_SECONDS:
            return False
        self._trusted = self._offset
        return True
