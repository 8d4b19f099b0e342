"""The data folder, which one process holds at a time."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from memory.store import backups, drafts, private
from memory.store.database import StoreError
from memory.store.sqlite import FILE_NAME, MOVED_NAME

LOCK_NAME = "omoide.lock"
VECTORS_NAME = "vectors"
STAGE_NAME = "restoring"
"""Holds the copy of a backup while it is checked."""

_HAS_STORE_NAME = "has-a-store"
_UNUSED_NAME = "not-yet-live"
"""There from a folder's first use until a bot runs in it. So a folder of an earlier version counts as live."""
_SIGNS_OF_A_STORE = (_HAS_STORE_NAME, FILE_NAME, f"{FILE_NAME}-wal", MOVED_NAME)


class FolderBusy(StoreError):
    """Another process holds the folder."""


@contextmanager
def hold(folder: Path, *, reading: bool = False) -> Iterator[None]:
    """Make the folder if need be, lock it, and close it to other users. The lock dies with the process."""
    lock = FileLock(folder / LOCK_NAME, mode=0o600, blocking=False, thread_local=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not reading and not is_live(folder):
            (folder / _UNUSED_NAME).touch(0o600)
        lock.acquire()
    except Timeout:
        raise FolderBusy(f"the data folder {folder} is in use by another Omoide process") from None
    except OSError as error:
        cause = os.strerror(error.errno).lower() if error.errno else str(error)
        raise StoreError(f"the data folder {folder} cannot be written: {cause}") from None
    try:
        for place in (folder, backups.home(folder)):
            private.close(place)
            if not reading:
                private.keep_from_git(place)
        _clear_leftovers(folder)
        yield
    finally:
        lock.release()


def had_store(folder: Path) -> bool:
    """Return whether the folder has ever had a store, in it or on a server."""
    return any(os.path.lexists(folder / name) for name in _SIGNS_OF_A_STORE)


def note_store(folder: Path) -> None:
    with suppress(OSError):
        (folder / _HAS_STORE_NAME).touch(0o600, exist_ok=False)


def is_live(folder: Path) -> bool:
    """Return whether a bot or an application has run in the folder, or may have."""
    used = had_store(folder) or os.path.lexists(folder / LOCK_NAME)
    return used and not os.path.lexists(folder / _UNUSED_NAME)


def note_live(folder: Path) -> None:
    (folder / _UNUSED_NAME).unlink(missing_ok=True)


def _clear_leftovers(folder: Path) -> None:
    """Remove what a killed restore, backup or export left, of this version or an earlier one."""
    for left in (folder / STAGE_NAME, *folder.glob(".export-*")):
        shutil.rmtree(left, ignore_errors=True)
    with suppress(OSError):
        for part in backups.home(folder).glob(".*.db.*.part*"):
            part.unlink()
    drafts.clear_abandoned(folder, backups.home(folder))
