"""Erased text that another program keeps on the disk, by reading the embedded database or by copying it."""

import os
from contextlib import suppress
from pathlib import Path

import structlog

log = structlog.get_logger()

_NOTE_NAME = "log-not-cleared"
_LITESTREAM = ".*-litestream"
_HELD = (
    "another program has been reading the database, so erased text may still be in its files. "
    "Stop that program, and the bot clears them within a minute of running"
)


class UnclearedLog:
    """Whether a reader has kept the log from being cleared. A file says so too, to other commands and the next start."""

    def __init__(self, folder: Path) -> None:
        self._note = folder / _NOTE_NAME
        self._is_set = os.path.lexists(self._note)

    def __bool__(self) -> bool:
        return self._is_set

    def set(self) -> None:
        if not self._is_set:
            log.warning(_HELD)
        self._is_set = True
        with suppress(OSError):  # The disk may be full.
            self._note.touch(0o600)

    def clear(self) -> None:
        log.info("erased text has been cleared from the database's files")
        self._is_set = False
        with suppress(OSError):
            self._note.unlink()


def warnings(folder: Path) -> list[str]:
    """Return a line for each way in which the data folder may hold erased text."""
    copies = [
        f"Litestream keeps erased text in {place} and in its replica, where Omoide cannot erase it. "
        "Use `omoide backup` instead, and delete both"
        for place in folder.glob(_LITESTREAM)
    ]
    return [_HELD, *copies] if UnclearedLog(folder) else copies
