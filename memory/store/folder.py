"""The data folder, which one process holds at a time."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from memory.store.database import StoreError

LOCK_NAME = "omoide.lock"
VECTORS_NAME = "vectors"
STAGE_NAME = "restoring"
"""Holds the copy of a backup while it is checked."""


class FolderBusy(StoreError):
    """Another process holds the folder."""


@contextmanager
def hold(folder: Path) -> Iterator[None]:
    """Make the folder if need be, readable by its owner alone, and lock it. The lock dies with the process."""
    lock = FileLock(folder / LOCK_NAME, blocking=False, thread_local=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise FolderBusy(f"the data folder {folder} is in use by another Omoide process") from None
    except OSError as error:
        cause = os.strerror(error.errno).lower() if error.errno else str(error)
        raise StoreError(f"the data folder {folder} cannot be written: {cause}") from None
    try:
        shutil.rmtree(folder / STAGE_NAME, ignore_errors=True)  # Left by a restore that was killed.
        yield
    finally:
        lock.release()
