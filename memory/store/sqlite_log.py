"""Moving SQLite's write-ahead log into the database, and zeroing the unused space of the pages that it held.

`secure_delete` zeroes a row where it is. But when SQLite rearranges a page it leaves copies of rows in the gap between
the page's cell pointers and its cells, and those outlast the row's deletion. Every page that changes passes through the
log, so every checkpoint is made here, and the log is kept until the gaps are zeroed. The cost follows what was written
since the last one, and not the size of the store. The layout is that of https://sqlite.org/fileformat2.html.

Writing behind SQLite's back is safe because no reader looks into a gap, the write lock keeps the gaps where they are,
and a write that is cut short changes no other byte. After a crash the log is still there, so the work is done again.
Nothing else in the process may open the database as a plain file, since closing it would drop SQLite's locks.
"""

import os
import sqlite3
import struct
from collections.abc import Iterable
from pathlib import Path

import structlog

log = structlog.get_logger()

LONG_BYTES = 4 << 20
"""The size past which the log is due for a checkpoint, and to which it is cut back after one."""

_FILE_HEADER, _LOG_HEADER, _FRAME_HEADER = 100, 32, 24
_TREE_HEADERS = {2: 12, 5: 12, 10: 8, 13: 8}
"""The header's length, by the first byte of a b-tree page."""
_LOCK_BYTE = 1 << 30


class Log:
    """The write-ahead log. Close it last, since closing a file drops all of the process's locks on it."""

    def __init__(self, database: Path) -> None:
        self._path = database.with_name(f"{database.name}-wal")
        self._database = database.open("r+b", buffering=0)
        self._connection = sqlite3.connect(database, timeout=0, check_same_thread=False)

    def is_long(self) -> bool:
        try:
            return self._path.stat().st_size > LONG_BYTES
        except FileNotFoundError:
            return False

    def checkpoint(self, *, every_page: bool = False) -> bool:
        """Move the log into the database, or return False if a reader needs it. The caller holds the write lock."""
        self._connection.execute("PRAGMA schema_version").fetchall()  # Only a read makes it find the log.
        [(busy, frames, moved)] = self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
        if busy or moved < frames:
            return False
        header = self._read(0, _FILE_HEADER)
        size = 65_536 if header[16:18] == b"\0\1" else int.from_bytes(header[16:18])
        count = os.fstat(self._database.fileno()).st_size // size
        maps = _pointer_maps(header, size, count)
        pages = range(1, count + 1) if every_page else self._pages(frames, size)
        # The first holds the schema.
        self._zero_gaps((number for number in pages if 1 < number <= count and number not in maps), size, count)
        return True

    def close(self) -> None:
        self._connection.close()
        self._database.close()

    def _pages(self, frames: int, size: int) -> list[int]:
        if frames <= 0:
            return []
        numbers = set()
        with self._path.open("rb", buffering=0) as file:
            for frame in range(frames):
                file.seek(_LOG_HEADER + frame * (_FRAME_HEADER + size))
                numbers.add(int.from_bytes(file.read(4)))
        return sorted(numbers)

    def _zero_gaps(self, pages: Iterable[int], size: int, count: int) -> None:
        changed, doubtful = False, 0
        for number in pages:
            offset = (number - 1) * size
            if not (gap := _soiled_gap(page := self._read(offset, size))):
                continue
            # Overflow and freelist pages begin with a page's number. Under 128 GiB, no b-tree's header reads as one.
            if int.from_bytes(page[:4]) <= count:
                doubtful += 1
            else:
                self._database.seek(offset + gap.start)
                self._database.write(bytes(len(gap)))
                changed = True
        if changed:
            os.fsync(self._database.fileno())
        if doubtful:
            log.warning("the database is too large to clear some pages", pages=doubtful, fix="run `omoide migrate`")

    def _read(self, offset: int, length: int) -> bytes:
        self._database.seek(offset)
        return self._database.read(length)


def _pointer_maps(header: bytes, size: int, count: int) -> set[int]:
    """Return the pages that `auto_vacuum` keeps its maps in, if it was ever turned on. They can begin as a b-tree's do."""
    if not any(header[52:56]):
        return set()
    lock_page = _LOCK_BYTE // size + 1
    return {number + (number == lock_page) for number in range(2, count + 1, (size - header[20]) // 5 + 1)}


def _soiled_gap(page: bytes) -> range | None:
    """Return a b-tree page's gap, if anything is left in it. A page whose header disagrees with its cells has none."""
    if (header := _TREE_HEADERS.get(page[0])) is None:
        return None
    cells, content = struct.unpack_from(">HH", page, 3)
    start, end = header + 2 * cells, content or 65_536
    if not start < end <= len(page) or page.count(0, start, end) == end - start:
        return None
    return range(start, end) if min(struct.unpack_from(f">{cells}H", page, header), default=end) >= end else None
