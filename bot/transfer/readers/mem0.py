"""Memories as JSON: what mem0's `get_all` returns, OpenMemory's `memories.json`, or a plain list of texts."""

from itertools import islice
from typing import Any

from bot.transfer.documents import Document
from bot.transfer.items import Unreadable
from bot.transfer.readers.rows import Row
from bot.transfer.values import as_typed

_MOST = 200_000
_TEXT = ("memory", "content", "text", "data")


def read(document: Document, path: str) -> list[Row]:
    # OpenMemory's memories name their user by a key of its own.
    user = document.value("user.user_id") if path == "memories.item" else None
    rows = [_row(document.name, n, entry, user) for n, entry in enumerate(islice(document.values(path), _MOST + 1), 1)]
    if len(rows) > _MOST:
        raise Unreadable(f"{document.name}: a list may have at most {_MOST:,} memories")
    return rows


def _row(name: str, number: int, entry: Any, user: object) -> Row:
    where = f"entry {number}"
    if isinstance(entry, str):
        return Row(where, {"text": as_typed(entry).strip()})
    key = next((key for key in _TEXT if key in entry), None) if isinstance(entry, dict) else None
    if key is None or not isinstance(entry[key], str | None):
        raise Unreadable(f"{name}, {where}: it has no text under “memory”, “content” or “text”")
    given = {
        "text": entry[key],
        "owner": user or entry.get("user_id"),
        "created_at": entry.get("created_at"),
        "state": "deleted" if entry.get("deleted_at") else entry.get("state"),
    }
    cells = {column: as_typed(str(value)).strip() for column, value in given.items() if value not in (None, "")}
    # Only an id that is unique across files can stand for the memory.
    id = str(entry.get("id") or "").strip().lower()
    return Row(where, cells, f"mem0:{id}" if len(id) >= 32 else "")
