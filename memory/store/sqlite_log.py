"""Moving SQLite's write-ahead log into the database, and zeroing the unused space of the pages that it held.

`secure_delete` zeroes a row where it is. But when SQLite rearranges a page it leaves copies of rows in the gap between
the page's cell pointers and its cells, and those outlast the row's deletion. Every page that changes passes through the
log, so every checkpoint is made here, and the log is kept until the gaps are zeroed. The cost follows what was written
since the last one, and not the size of the store. The layout is that of https://sqlite.org/fileformat2.html.
"""

import os
import sqlite3
import struct
from collections.abc import Iterable
from pathlib import Path

LONG_BYTES = 4 << 20
"""The size past which the log is due for a checkpoint, and to which it is cut back after one."""

_FILE_HEADER, _LOG_HEADER, _FRAME_HEADER = 100, 32, 24
_TREE_HEADERS = {2: 12, 5: 12, 10: 8, 13: 8}
"""The header's length, by the first byte of a b-tree page."""
_MOST_PAGES = 1 << 25
"""Other pages begin with a page number. From this one on, 128 GiB into the file, they could be taken for a b-tree's."""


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
        has_pointer_maps = any(header[52:56])
        if count < _MOST_PAGES and not has_pointer_maps:
            pages = range(1, count + 1) if every_page else self._pages(frames, size)
            self._zero_gaps((number for number in pages if 1 < number <= count), size)  # The first holds the schema.
        return True

    def close(self) -> None:
        self._connection.close()
        self._database.close()

    def _pages(self, frames: int, size: int) -> list[int]:
        if frames <= 0:
            return []
        numbers = set()
        with self._path.open("rb", buffering=0) as log:
            for frame in range(frames):
                log.seek(_LOG_HEADER + frame * (_FRAME_HEADER + size))
                numbers.add(int.from_bytes(log.read(4)))
        return sorted(numbers)

    def _zero_gaps(self, pages: Iterable[int], size: int) -> None:
        changed = False
        for number in pages:
            offset = (number - 1) * size
            if gap := _soiled_gap(self._read(offset, size)):
                self._database.seek(offset + gap.start)
                self._database.write(bytes(len(gap)))
                changed = True
        if changed:
            os.fsync(self._database.fileno())

    def _read(self, offset: int, length: int) -> bytes:
        self._database.seek(offset)
        return self._database.read(length)


def _soiled_gap(page: bytes) -> range | None:
    """Return a b-tree page's gap, if anything is left in it. A page whose header disagrees with its cells has none."""
    if (header := _TREE_HEADERS.get(page[0])) is None:
        return None
    cells, content = struct.unpack_from(">HH", page, 3)
    start, end = header + 2 * cells, content or 65_536
    if not start < end <= len(page) or page.count(0, start, end) == end - start:
        return None
    return range(start, end) if min(struct.unpack_from(f">{cells}H", page, header), default=end) >= end else None
