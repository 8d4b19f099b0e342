"""The record of erasures as a file beside the backups, where it outlives a lost or corrupt database."""

import asyncio
import os
from collections.abc import Iterable
from pathlib import Path

import structlog
from pydantic import TypeAdapter, ValidationError

from memory.store import backups, drafts, erasures
from memory.store.database import Database, StoreError
from memory.store.erasures import ErasureEntry

FILE_NAME = "erasures.jsonl"

_ENTRY = TypeAdapter(ErasureEntry)
log = structlog.get_logger()


class ErasureList:
    """Mirrors a store's record of erasures to a file, an entry a line. With no data folder it keeps no file."""

    def __init__(self, db: Database, folder: Path | None = None, listed: Iterable[ErasureEntry] = ()) -> None:
        self._db = db
        self._folder = folder
        self._listed = {entry.id for entry in listed}
        self._through = 0
        self._turn = asyncio.Lock()

    async def update(self) -> None:
        """Add what has been committed since, and sync it. If the file cannot be written, the next call tries again."""
        if self._folder is None:
            return
        async with self._turn:
            if not (new := await erasures.after(self._db.reader, self._through)):
                return
            try:
                await asyncio.to_thread(append, self._folder, [e for e in new.values() if e.id not in self._listed])
            except StoreError as error:
                log.warning("erasures are not listed beside the backups", cause=str(error))
            else:
                self._through, self._listed = max(new), set()


def path(folder: Path) -> Path:
    """Where the list of this data folder is."""
    return backups.home(folder) / FILE_NAME


def read(*files: Path) -> list[ErasureEntry]:
    """The entries of those of the lists that exist, each once and oldest first."""
    found: dict[str, ErasureEntry] = {}
    for file in files:
        try:
            lines = file.read_bytes().splitlines()
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            raise StoreError(f"{file} lists what was erased, and cannot be read: {error.strerror}") from None
        for number, line in enumerate(lines, 1):
            try:
                if line:
                    entry = _ENTRY.validate_json(line)
                    found.setdefault(entry.id, entry)
            except ValidationError:  # As a kill leaves it. The store still has the entry, and lists it again.
                log.info("passed over a damaged line", file=str(file), line=number)
    return sorted(found.values(), key=lambda entry: entry.at)


def append(folder: Path, entries: Iterable[ErasureEntry]) -> None:
    if not (lines := b"".join(_ENTRY.dump_json(entry) + b"\n" for entry in entries)):
        return
    file = backups.new_path(folder, "erasures").with_name(FILE_NAME)
    try:
        with open(file, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as opened:
            opened.seek(max(opened.tell() - 1, 0))
            opened.write(lines if opened.read(1) in (b"", b"\n") else b"\n" + lines)
        drafts.publish(file, file)  # Syncs it, and its name.
    except OSError as error:
        raise StoreError(f"{file} cannot be written: {error.strerror}") from None
