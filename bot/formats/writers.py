"""An export as JSON, which holds everything, or as Markdown or CSV, which hold its memories as they stand."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from bot.formats import format
from bot.formats.cells import guarded
from bot.language.labels import KINDS, PERIOD_TYPES, SCOPES, STATES
from bot.language.wording import Wording
from memory.model import Origin, State
from memory.text.normalize import clean
from memory.text.tokens import MENTION
from memory.transfer import Export
from memory.transfer.records import MemoryRecord

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&!]|^[-+=]")
_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")
"""U+0080 to U+009F, which JSON allows as they are, and a terminal obeys."""
_COLUMNS = (
    *("id", "text", "scope", "kind", "state", "platform", "owner", "group", "name", "hint", "origin", "created_at"),
    *("type", "from", "until", "show_from", "keep_until", "time", "zone", "title", "location", "address", "tags"),
    "workspace",
)


@dataclass(frozen=True, slots=True)
class Occasion:
    """When an export is made, and the language and time zone of whoever will read it."""

    now: datetime
    t: Wording
    zone: str


async def _json(export: Export, occasion: Occasion) -> AsyncIterator[bytes]:
    """Write JSON with a record a line, so that two exports can be compared with `diff`."""
    head = {"format": format.NAME, "version": format.VERSION, "exported_at": occasion.now.isoformat()}
    yield json.dumps(head).removesuffix("}").encode()
    sections: tuple[tuple[str, TypeAdapter[Any], AsyncIterator[Sequence[Any]]], ...] = (
        ("people", format.PEOPLE, _one_page(await export.people())),
        ("groups", format.GROUPS, _one_page(await export.groups())),
        ("memories", format.MEMORIES, export.memories()),
        ("messages", format.MESSAGES, export.messages()),
    )
    for name, codec, pages in sections:
        yield f',\n"{name}": ['.encode()
        before = b"\n"
        async for page in pages:
            records = b",\n".join(codec.dump_json(record, exclude_defaults=True) for record in page)
            yield before + _CONTROL.sub(lambda found: b"\\u00%02x" % found[0][1], records)
            before = b",\n"
        yield b"\n]"
    yield b"}\n"


async def _one_page(records: Sequence[Any]) -> AsyncIterator[Sequence[Any]]:
    if records:
        yield records


async def _csv(export: Export, occasion: Occasion) -> AsyncIterator[bytes]:
    yield ",".join(_COLUMNS).encode("utf-8-sig") + b"\r\n"  # Without the mark, Excel does not read it as UTF-8.
    async for page in export.memories():
        lines = io.StringIO()
        csv.DictWriter(lines, _COLUMNS, quoting=csv.QUOTE_ALL).writerows(map(_row, page))
        yield lines.getvalue().encode()


def _row(memory: MemoryRecord) -> dict[str, object]:
    texts = {column: getattr(memory, column) or "" for column in _COLUMNS[: _COLUMNS.index("created_at")]}
    texts["workspace"] = memory.workspace or ""
    days: dict[str, object] = {"created_at": memory.created_at.isoformat(timespec="seconds")}
    if period := memory.period:
        texts |= {"type": period.type, "zone": period.zone, "tags": ", ".join(period.tags)}
        texts |= {"title": period.title, "location": period.location, "address": period.address}
        days |= {"from": period.start, "until": period.until, "time": period.time_of_day}
        days |= {"show_from": period.show_from, "keep_until": period.keep_until}
    return {column: guarded(clean(text)) for column, text in texts.items()} | days


async def _markdown(export: Export, occasion: Occasion) -> AsyncIterator[bytes]:
    t = occasion.t
    people = {(person.platform, person.id): person.name for person in await export.people()}
    groups = {(group.platform, group.id): group.name for group in await export.groups()}
    shelves: dict[tuple[str, ...], list[str]] = defaultdict(list)
    async for page in export.memories():
        for memory in page:
            whose = people.get((memory.platform, memory.owner or "")), groups.get((memory.platform, memory.group or ""))
            heading = " · ".join(filter(None, [*whose, t(SCOPES[memory.scope])]))
            shelf = heading, memory.platform, memory.owner or "", memory.group or memory.workspace or ""
            shelves[shelf].append(_item(memory, people, occasion))
    title = t("Memories as of {day}", day=_day(occasion.now, occasion))
    yield f"{format.MARKDOWN_MARK}\n\n# {title}\n".encode()
    for (heading, *_), items in sorted(shelves.items()):
        yield f"\n## {_escaped(heading)}\n\n{''.join(items)}".encode()


def _item(memory: MemoryRecord, people: dict[tuple[str, str], str], occasion: Occasion) -> str:
    t = occasion.t
    details = [f"#{memory.id}", t(KINDS[memory.kind])]
    if period := memory.period:
        days = t("{start} to {end}", start=t.day(period.start), end=t.day(period.until))
        details += [t(PERIOD_TYPES[period.type]), days, period.location]
    if memory.state is not State.ACTIVE:
        details.append(t(STATES[memory.state]))
    name, day = people.get((memory.platform, memory.author or ""), t("someone")), _day(memory.created_at, occasion)
    if memory.origin is Origin.LEARNED:
        details.append(t("learned from {name} on {day}", name=name, day=day))
    else:
        details.append(t("asked for by {name} on {day}", name=name, day=day))
    text = MENTION.sub(lambda found: people.get((memory.platform, found[0][2:-1]), found[0]), memory.text)
    lines = [_escaped(line) for line in text.splitlines() if line.strip()]
    return "- " + "\\\n  ".join([*lines, f"*{_escaped(' · '.join(filter(None, details)))}*"]) + "\n"


def _day(moment: datetime, occasion: Occasion) -> str:
    return occasion.t.day(moment.astimezone(ZoneInfo(occasion.zone)).date())


def _escaped(line: str) -> str:
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", _MARKUP.sub(r"\\\g<0>", clean(line).strip()))


@dataclass(frozen=True, slots=True)
class Writer:
    suffix: str
    media_type: str
    write: Callable[[Export, Occasion], AsyncIterator[bytes]]


WRITERS = {
    "json": Writer(".json", "application/json", _json),
    "markdown": Writer(".md", "text/markdown", _markdown),
    "csv": Writer(".csv", "text/csv", _csv),
}
