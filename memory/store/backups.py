"""Where backups go. Whichever database it came from, a backup is one SQLite file that only its owner can read."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

from memory.store.database import StoreError


def home(folder: Path) -> Path:
    """Beside the data folder and not in it, since an erasure leaves no copy in there."""
    folder = folder.absolute()
    return folder.with_name(f"{folder.name}-backups")


def beside(folder: Path, occasion: str) -> Path:
    """A new name for a backup of this data folder."""
    try:
        home(folder).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise StoreError(f"{home(folder)} is needed for a backup, and cannot be made: {error.strerror}") from None
    return home(folder) / name(occasion)


def name(occasion: str) -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{occasion}.db"


@asynccontextmanager
async def new_file(target: Path) -> AsyncIterator[Path]:
    """An empty private file, which takes the target's name once it is whole and on the disk."""
    try:
        descriptor, part = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.", suffix=".part")
        os.close(descriptor)
        try:
            yield Path(part)
            await asyncio.to_thread(publish, Path(part), target)
        finally:
            await asyncio.to_thread(Path(part).unlink, missing_ok=True)
    except OSError as error:
        raise StoreError(f"{target} cannot be written: {error.strerror}") from None


def publish(file: Path, target: Path) -> None:
    _sync(file)
    file.replace(target)
    if os.name == "posix":
        _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
