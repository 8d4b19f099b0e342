"""Temporary files that hold stored text, and their cleanup after a killed process."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

_PREFIX = ".omoide-draft-"
_LOCK_NAME = "lock"


@contextmanager
def folder(place: Path | None = None) -> Iterator[Path]:
    """Make a private folder in `place`, or among the temporary files. It is locked until it is removed."""
    place = place or Path(tempfile.gettempdir())
    _clear(place)
    with tempfile.TemporaryDirectory(dir=place, prefix=_PREFIX) as made, _lock(Path(made)):
        yield Path(made)


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """Open a private file that takes the target's place once it is whole. On Linux it has no name until then."""
    _clear(target.parent)
    try:
        descriptor = os.open(target.parent, os.O_TMPFILE | os.O_WRONLY, 0o600)
    except (AttributeError, OSError):
        with folder(target.parent) as place:
            (draft := place / "draft").touch(0o600)
            with draft.open("wb") as file:
                yield file
            publish(draft, target)
        return
    with os.fdopen(descriptor, "wb") as file:
        yield file
        file.flush()
        os.fsync(descriptor)
        with folder(target.parent) as place:
            # Given a descriptor, which an absolute path makes idle, Python links the file and not its symlink.
            os.link(f"/proc/self/fd/{descriptor}", place / "draft", src_dir_fd=descriptor)
            publish(place / "draft", target)


@contextmanager
def noted(data: Path, place: Path) -> Iterator[None]:
    """Note in the data folder that drafts are being made in `place`, so that the next start looks there."""
    note = data / f"{_PREFIX}{secrets.token_hex(4)}"
    with suppress(OSError):  # On a full disk, they are left to the next draft in that place.
        note.symlink_to(place)
    try:
        yield
    finally:
        with suppress(OSError):
            note.unlink()


def clear_abandoned(data: Path, *places: Path) -> None:
    """Remove what killed processes left in these places, in those noted, and among the temporary files."""
    with suppress(OSError):
        for note in data.glob(f"{_PREFIX}*"):
            _clear(note)
            note.unlink()
    with suppress(OSError):
        for place in (*places, Path(tempfile.gettempdir())):
            _clear(place)


def publish(file: Path, target: Path) -> None:
    """Give a file the target's name, once it is on the disk."""
    _sync(file)
    file.replace(target)
    if os.name == "posix":
        _sync(target.parent)


def _clear(place: Path) -> None:
    for draft in place.glob(f"{_PREFIX}*"):
        with suppress(OSError):  # It is in use, or is another user's.
            # One that is still empty may be about to be locked.
            if _is_own_folder(draft) and any(file.name != _LOCK_NAME for file in draft.iterdir()):
                with _lock(draft):
                    shutil.rmtree(draft)


def _is_own_folder(path: Path) -> bool:
    return not path.is_symlink() and (os.name != "posix" or path.stat().st_uid == os.geteuid())


def _lock(draft: Path) -> FileLock:
    return FileLock(draft / _LOCK_NAME, blocking=False, thread_local=False)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
