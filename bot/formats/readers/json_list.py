"""Memories as JSON: what mem0's `get_all` returns, OpenMemory's `memories.json`, or a list of texts or of rows."""

from collections.abc import Iterator
from typing import Any

from bot.formats.documents import InputFile
from bot.formats.items import Remark, Unreadable
from bot.formats.readers import privacy, transcripts
from bot.formats.readers.columns import columns_of
from bot.formats.readers.listing import Listing
from bot.formats.values import as_typed

_UNIQUE_ID = 32
"""Only an id this long is unique across files, and can stand for the memory."""
_MEM0_DEFAULT = 20


def read(document: InputFile, key: str) -> Listing:
    """Returns the list under `key`, or with no key the list that the file is."""
    listing, [whole] = Listing(document.name), document.values("")
    entries, around = (whole.pop(key, None), whole) if key else (whole, {})
    if not isinstance(entries, list):
        raise Unreadable(f"{document.name}: it has “{key}” twice")
    listing.check_size(len(entries))
    if entries and isinstance(entries[0], dict) and transcripts.is_message(*_cells(entries[0])):
        raise Unreadable(f"{document.name}: {transcripts.REFUSAL}")
    if key == "results":
        listing.left_out += _unread_pages(document.name, around, len(entries))
    # OpenMemory's memories name their user by a key of its own.
    user = around["user"].pop("user_id", None) if isinstance(around.get("user"), dict) else None
    listing.unused |= dict.fromkeys(name for name, value in around.items() if value not in (None, "", [], {}))
    settings = {name: value for name, value in around.items() if name == "tags" or not isinstance(value, list)}
    if any(privacy.field_marks(name, value) for name, value in _fields(settings)):
        listing.all_private = True
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, str):
            listing.add_text(f"entry {number}", as_typed(entry).strip())
        else:
            _add(listing, f"entry {number}", entry if isinstance(entry, dict) else {}, user)
    return listing


def _unread_pages(name: str, around: dict[str, Any], here: int) -> list[Remark]:
    """Warn of what mem0 has not handed over: its hosted client returns a page, and its library a default number."""
    count, more = around.pop("count", None), around.pop("next", None)
    if more or (isinstance(count, int) and count > here):
        total = f" of {count:,}" if isinstance(count, int) else ""
        return [
            Remark(f"{name} is one page, with {here:,}{total} memories. Save mem0's other pages, and import them too.")
        ]
    if here == _MEM0_DEFAULT and count is None:
        return [Remark(f"{name} has {here} memories, where mem0 stops by default. Give get_all a larger top_k.")]
    return []


def _cells(entry: dict[str, Any]) -> tuple[list[str], list[str]]:
    fields = dict(_fields(entry))
    return list(fields), list(fields.values())


def _add(listing: Listing, where: str, entry: dict[str, Any], user: object) -> None:
    if user:
        entry["user_id"] = user
    if entry.pop("deleted_at", None):
        entry["state"] = "deleted"
    if "text" not in columns_of(list(entry)):
        entry["text"] = entry.pop("data", False)
    if not isinstance(list(entry.values())[columns_of(list(entry))["text"]], str | None):
        raise Unreadable(f"{listing.name}, {where}: it has no text under “memory”, “content” or “text”")
    id = str(entry.get("id") or "").strip().lower()
    source = f"mem0:{id}" if len(id) >= _UNIQUE_ID else ""
    if source:
        del entry["id"]
    names, values = _cells(entry)
    listing.add(where, names, values, columns_of(names), source=source)


def _fields(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Yields each value as a cell would hold it, under a dotted name such as `metadata.visibility`."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields(inner, f"{name[-200:]}.{key}" if name else key)
    elif isinstance(value, list) and any(isinstance(inner, dict | list) for inner in value):
        for number, inner in enumerate(value, 1):
            yield from _fields(inner, f"{name[-200:]}.{number}")
    elif value is not None:
        yield name, as_typed(", ".join(map(str, value)) if isinstance(value, list) else str(value)).strip()
