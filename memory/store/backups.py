"""Where backups go. Whichever database it came from, a backup is one SQLite file that only its owner can read."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from pathlib import Path

from memory.store import drafts, private
from memory.store.database import StoreError

_SQLITE_HEADER = b"SQLite format 3\0"


def home(folder: Path) -> Path:
    """Return the backups' folder. It is outside the data folder, where an erasure leaves no copy."""
    folder = folder.absolute()
    return folder.with_name(f"{folder.name}-backups")


def new_path(folder: Path, occasion: str) -> Path:
    """A new name for a backup of this data folder."""
    try:
        home(folder).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise StoreError(f"{home(folder)} is needed for a backup, and cannot be made: {error.strerror}") from None
    private.keep_from_git(home(folder))
    return home(folder) / name(occasion)


def name(occasion: str) -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{occasion}.db"


def is_database(file: Path) -> bool:
    with file.open("rb") as source:
        return source.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def listed(folder: Path) -> list[Path]:
    """Return the backups beside this data folder, oldest first."""
    return sorted(file for file in home(folder).glob("[!.]*.db") if file.is_file())


@asynccontextmanager
async def new_file(target: Path) -> AsyncIterator[Path]:
    """An empty private file, which takes the target's name once it is whole and on the disk."""
    try:
        with drafts.folder(target.parent) as place:
            await asyncio.to_thread((draft := place / "draft").touch, 0o600)
            yield draft
            await asyncio.to_thread(drafts.publish, draft, target)
    except OSError as error:
        raise StoreError(f"{target} cannot be written: {error.strerror}") from None
