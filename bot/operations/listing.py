"""The people or the groups in the store, for an operator who needs an id."""

import json
from collections.abc import AsyncIterator
from datetime import UTC, datetime

from bot.app.control import Json, Progress
from bot.app.wiring import App
from memory.store import census
from memory.text.normalize import plain

_KINDS = {"people": census.of_people, "groups": census.of_groups}


async def operation(app: App, arguments: Json, progress: Progress) -> Json:
    """List those whose name or id holds the words, the latest active first, as lines of JSON."""
    words, platform = plain(arguments["words"]).lstrip("@#"), arguments["platform"]
    rows = [
        row
        for row in await _KINDS[arguments["kind"]](app.core.db)
        if platform in (None, row["platform"], row["platform"].partition(":")[0])
        and any(words in plain(row.get(field) or "") for field in ("name", "username", "id"))
    ]
    return {"output": _lines(sorted(rows, key=lambda row: -(row["last_active"] or 0)))}


async def _lines(rows: list[Json]) -> AsyncIterator[bytes]:
    for row in rows:
        at = row["last_active"] and datetime.fromtimestamp(row["last_active"], UTC).isoformat(timespec="seconds")
        yield json.dumps(row | {"last_active": at}).encode() + b"\n"
