"""The automatic backups of the store. Erasures reach them, and they are deleted after 30 days."""

import asyncio
import os
import re
import shutil
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import structlog

from memory.recovery.reapplying import reapply
from memory.store import backups, drafts, erasure_list, sqlite
from memory.store.database import StoreError
from memory.store.erasures import WIPING, ErasureEntry

KEPT = timedelta(days=30)

_NAME = re.compile(r"(\d{8}-\d{6})-\d{6}-(?:replaced|before-postgresql\.db|before-upgrade-from-\w+\.db)")
_PATIENCE_SECONDS = 5
_REST_SECONDS = 3600

log = structlog.get_logger()


class UnaskedCopies:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._turn = asyncio.Lock()
        self._running: set[asyncio.Task[None]] = set()
        self._followed_bytes = 0
        self._rests_until = 0.0

    async def follow(self) -> None:
        """Bring the copies up to the list of erasures. If they are large, the work goes on after this returns."""
        task = asyncio.create_task(self._follow())
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        if (await asyncio.wait([task], timeout=_PATIENCE_SECONDS))[1]:
            self._rests_until = time.monotonic() + _REST_SECONDS

    async def sweep(self) -> None:
        """Remove the old ones, by the system's clock, which named them. The rest follow the list: large ones, hourly."""
        for copy, made in (await asyncio.to_thread(self._find)).items():
            if datetime.now(UTC) - made > KEPT and not self._running:
                await asyncio.to_thread(_remove, copy)
        if time.monotonic() >= self._rests_until:
            await self.follow()

    async def close(self) -> None:
        await asyncio.gather(*self._running)

    def _find(self) -> dict[Path, datetime]:
        named = ((path, _NAME.fullmatch(path.name)) for path in backups.home(self._folder).glob("*"))
        return {path: datetime.strptime(f"{name[1]}Z", "%Y%m%d-%H%M%S%z") for path, name in named if name}

    async def _follow(self) -> None:
        async with self._turn:
            list_file, copies = erasure_list.path(self._folder), await asyncio.to_thread(self._find)
            if not copies or (size := await asyncio.to_thread(_size, list_file)) == self._followed_bytes:
                return
            self._followed_bytes = size
            for copy in copies:
                try:
                    listed = await asyncio.to_thread(erasure_list.read, list_file)
                    await _erase_from(copy if copy.suffix else copy / sqlite.FILE_NAME, listed, copy.parent)
                except (StoreError, sqlite3.Error, OSError) as error:
                    log.warning("a copy cannot be erased from", copy=str(copy), cause=str(error))


async def _erase_from(file: Path, listed: Sequence[ErasureEntry], home: Path) -> None:
    """Erase from an upgraded copy. The file keeps its own schema, so that an older Omoide can restore it."""
    wipes = sum(entry.act in WIPING or entry.detail == ("history", "off") for entry in listed)
    if not wipes or wipes == await asyncio.to_thread(_wipes_applied, file):
        return
    with drafts.folder(home) as place:
        kept, upgraded = place / "kept.db", place / sqlite.FILE_NAME
        await asyncio.to_thread(_copy, file, upgraded)
        db = await sqlite.Sqlite.open(upgraded, back_up=False)
        try:
            await reapply(db, listed)
        finally:
            await db.close()
        await asyncio.to_thread(_write_back, upgraded, file, kept, wipes)


def _size(file: Path) -> int:
    return file.stat().st_size if os.path.exists(file) else 0  # noqa: PTH110 (`Path.exists` may raise)


def _wipes_applied(file: Path) -> int:
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as copy:
        return int(copy.execute("PRAGMA user_version").fetchone()[0])


def _copy(file: Path, target: Path) -> None:
    """Copy a database and its log as plain files, since merely opening a corrupt one may change it."""
    shutil.copy(file, target)
    with suppress(FileNotFoundError):
        shutil.copy(f"{file}-wal", f"{target}-wal")


def _write_back(upgraded: Path, file: Path, kept: Path, wipes: int) -> None:
    """Fill the file's own tables and columns from the upgraded copy.

    An index whose key has changed since is left empty, to be filled again, and a counter that has gone starts from 0.
    """
    _copy(file, kept)
    with closing(sqlite3.connect(kept, isolation_level=None)) as copy:
        copy.execute("PRAGMA journal_mode=OFF")
        copy.execute("ATTACH ? AS upgraded", (str(upgraded),))
        own = "SELECT name FROM main.sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
        for table in {name for (name,) in copy.execute(own)} - {"alembic_version"}:
            is_key, now = (
                dict(copy.execute("SELECT name, pk FROM pragma_table_info(?, ?)", (table, schema)))
                for schema in ("main", "upgraded")
            )
            copy.execute(f'DELETE FROM main."{table}"')
            if all(name in now for name in is_key if is_key[name]):
                values = ", ".join(f'"{name}"' if name in now else "0" for name in is_key)
                copy.execute(f'INSERT INTO main."{table}" SELECT {values} FROM upgraded."{table}"')
        copy.execute("DETACH upgraded")
        copy.execute(f"PRAGMA user_version = {wipes}")
        copy.execute("VACUUM")
    for suffix in ("-wal", "-shm"):
        Path(f"{file}{suffix}").unlink(missing_ok=True)
    drafts.publish(kept, file)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()
