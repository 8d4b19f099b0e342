"""Keeps a failing embedder from being tried, and waited for, on every message."""

from collections.abc import Callable

from memory.embedding.embedder import VectorsDown

FIRST_PAUSE = 5.0
LONGEST_PAUSE = 300.0


class Backoff:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._pause = 0.0
        self._until = 0.0
        self.reason: str | None = None
        """Why the last attempt failed, or None if it did not."""

    def check(self) -> None:
        """Raise the last failure again while its pause lasts."""
        if self.reason and self._clock() < self._until:
            raise VectorsDown(self.reason)

    def failed(self, reason: str) -> None:
        if self._clock() >= self._until:  # Calls that fail together are one failure.
            self._pause = min(max(self._pause * 2, FIRST_PAUSE), LONGEST_PAUSE)
            self._until = self._clock() + self._pause
        self.reason = reason

    def succeeded(self) -> None:
        self._pause = self._until = 0.0
        self.reason = None
