"""Putting a whole store in place: from a backup, or from the data folder into PostgreSQL. No bot may be running."""

import asyncio
import shutil
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import delete, update

from memory.recovery.reapplying import reapply
from memory.store import audit, backups, drafts, erasure_list, jobs, postgres, sqlite
from memory.store import folder as data_folder
from memory.store.database import StoreError
from memory.store.erasures import ErasureEntry
from memory.store.jobs import REBUILD_VECTORS
from memory.store.marks import CREDENTIALS
from memory.store.schema import marks
from memory.store.search_schema import indexed_rooms

_LOG_FILES = [sqlite.FILE_NAME + suffix for suffix in ("-wal", "-shm", "-journal")]
_DATABASE_FILES = [*_LOG_FILES, sqlite.FILE_NAME]


@dataclass(frozen=True, slots=True)
class Moved:
    holdings: dict[str, int]
    kept: Path | None = None
    """Where the store that was in the data folder is now."""
    found_list: bool = False
    """Whether a restore had a list of erasures to go by."""


async def restore(backup: Path, folder: Path, url: str = "", *, replace: bool = False) -> Moved:
    """Restore a backup: into an empty PostgreSQL database if there is a `url`, or else into the data folder.

    What was erased or taken back since is so again, by the lists beside the data folder and beside the backup.
    """
    with data_folder.hold(folder):
        occupied = not url and any((folder / name).exists() for name in _DATABASE_FILES)
        if occupied and not replace:
            raise StoreError(f"{folder} already holds a store; --replace sets that one aside")
        lists = erasure_list.path(folder), backup.parent / erasure_list.FILE_NAME
        listed = await asyncio.to_thread(erasure_list.read, *lists)
        async with _staged(backup, folder, listed) as (file, holdings):
            if url:
                await postgres.load(url, file)
                return Moved(holdings, found_list=bool(listed))
            kept = await asyncio.to_thread(_set_aside, folder) if occupied else None
            await asyncio.to_thread(_swap_in, file, folder)
            data_folder.note_store(folder)
            (folder / sqlite.MOVED_NAME).unlink(missing_ok=True)
            return Moved(holdings, kept, bool(listed))


async def move(folder: Path, url: str) -> Moved:
    """Move the embedded store to PostgreSQL. Its file becomes a backup, as erasures would no longer reach it."""
    with data_folder.hold(folder):
        db = await sqlite.Sqlite.open_unchanged(folder / sqlite.FILE_NAME)
        try:
            await db.back_up(backup := backups.new_path(folder, "before-postgresql"))
        finally:
            await db.close()
        try:
            async with _staged(backup, folder) as (file, holdings):
                await postgres.load(url, file)
        except StoreError:
            backup.unlink()
            raise
        (folder / sqlite.MOVED_NAME).touch()
        await asyncio.to_thread(_clear, folder, _DATABASE_FILES)
        return Moved(holdings, backup)


@asynccontextmanager
async def _staged(
    backup: Path, folder: Path, listed: Sequence[ErasureEntry] | None = None
) -> AsyncIterator[tuple[Path, dict[str, int]]]:
    """A checked, upgraded copy of a backup, with what it holds. Its vectors are marked to be filed in Chroma again.

    `listed` is the list of erasures, for a backup that may be out of date.
    """
    stage = folder / data_folder.STAGE_NAME
    try:
        file = await asyncio.to_thread(_copy_in, backup, stage / "store")
        try:
            holdings = await _prepare(file, listed)
        except StoreError as error:
            raise StoreError(str(error).replace(str(file), str(backup))) from None
        yield file, holdings
    finally:
        await asyncio.to_thread(shutil.rmtree, stage, ignore_errors=True)


async def _prepare(file: Path, listed: Sequence[ErasureEntry] | None) -> dict[str, int]:
    db = await sqlite.Sqlite.open(file)
    try:
        if problems := await audit.problems(db):
            raise StoreError(f"{file} is damaged, and nothing was changed: {problems[0]}")
        await reapply(db, listed or ())
        async with db.write() as tx:
            if listed is not None:  # Any token, session or link may have been revoked since.
                await tx.run(delete(marks).where(CREDENTIALS))
            await tx.run(update(indexed_rooms).values(vectors_through=0))
            await jobs.ask(tx, REBUILD_VECTORS)  # It drops whatever a Chroma server holds of another time.
        return await audit.holdings(db)
    finally:
        await db.close()


def _copy_in(backup: Path, place: Path) -> Path:
    try:
        if not backups.is_database(backup):
            raise StoreError(f"{backup} is not a backup of Omoide")
        place.mkdir(parents=True)
        file = shutil.copyfile(backup, place / sqlite.FILE_NAME)
        file.chmod(0o600)
    except OSError as error:
        raise StoreError(f"{backup} cannot be copied into the data folder: {error.strerror}") from None
    return file


def _set_aside(folder: Path) -> Path:
    """Keep the old database as plain files, not through SQLite, since it is usually corrupt."""
    kept = backups.new_path(folder, "replaced").with_suffix("")
    try:
        kept.mkdir(mode=0o700)
        for name in _DATABASE_FILES:
            if (folder / name).exists():
                (part := kept / f"{name}.part").touch(0o600)
                drafts.publish(shutil.copyfile(folder / name, part), kept / name)
    except OSError as error:
        raise StoreError(f"the store cannot be set aside in {kept}, so it was left: {error.strerror}") from None
    return kept


def _swap_in(file: Path, folder: Path) -> None:
    """Replace the database by one rename, so that a kill at any moment leaves the old store or the new one.

    The old log must go first, or it would be applied to the new database. So the old database takes it in, if it can.
    """
    database = folder / sqlite.FILE_NAME
    if database.exists():
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(database)) as old:
            old.execute("PRAGMA journal_mode=DELETE")
    _clear(folder, _LOG_FILES)
    drafts.publish(file, database)


def _clear(folder: Path, files: list[str]) -> None:
    for name in files:
        (folder / name).unlink(missing_ok=True)
    shutil.rmtree(folder / data_folder.VECTORS_NAME, ignore_errors=True)
