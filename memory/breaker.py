"""A circuit breaker, which keeps a failing service from being tried, and waited for, on every message."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

FIRST_PAUSE = 5.0
LONGEST_PAUSE = 300.0


@dataclass
class CircuitBreaker:
    """Opens after `threshold` failures in a row, for a pause that doubles each time it opens again."""

    clock: Callable[[], float] = time.monotonic
    threshold: int = 1
    first_pause: float = FIRST_PAUSE
    longest_pause: float = LONGEST_PAUSE
    reason: str = field(default="", init=False)
    """Why the last attempt failed. Empty after a success."""
    _failures: int = field(default=0, init=False)
    _pause: float = field(default=0, init=False)
    _until: float = field(default=0, init=False)

    @property
    def is_open(self) -> bool:
        return self.clock() < self._until

    def failed(self, reason: str) -> None:
        self.reason = reason
        self._failures += 1
        if self._failures >= self.threshold and not self.is_open:  # Calls that fail together open it once.
            self._pause = min(max(self._pause * 2, self.first_pause), self.longest_pause)
            self._until = self.clock() + self._pause

    def succeeded(self) -> None:
        self.reason = ""
        self._failures = 0
        self._pause = self._until = 0
