"""Omoide's own export. It may have been edited since, so it is checked like any other file."""

import math
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bot.formats import format
from bot.formats.documents import InputFile
from bot.formats.items import ImportSource, Item, Options, Unreadable
from bot.formats.values import BadValue, identifier, instant, shown
from bot.language.wording import LOCALES
from bot.language.zones import find_zone
from memory.model import Role
from memory.text.normalize import clean
from memory.transfer.records import Content, MemoryRecord, MessageRecord, PersonRecord

_SECTIONS: dict[str, TypeAdapter[Any]] = {
    "people": format.PEOPLE,
    "groups": format.GROUPS,
    "memories": format.MEMORIES,
    "messages": format.MESSAGES,
}
_NAMES = (
    "platform",
    "id",
    "owner",
    "group",
    "workspace",
    "author",
    "actor",
    "formed_in",
    "chat",
    "thread",
    "persona",
    "reply_to",
)


def source(document: InputFile, options: Options) -> ImportSource:
    try:
        version = identifier(document.value("version"), "version")
        if version != str(format.VERSION):
            raise BadValue(f"it is in version {shown(version)} of the format, and this Omoide reads {format.VERSION}")
        exported_at = instant(document.value("exported_at"), order=options.dates)
    except BadValue as bad:
        raise Unreadable(f"{document.name}: {bad}") from None
    return ImportSource(document.name, "an Omoide export", partial(_read, document, options), exported_at)


def _read(document: InputFile, options: Options) -> Iterator[Item]:
    platforms: set[str] = set()
    for section, codec in _SECTIONS.items():
        for number, fields in enumerate(document.values(f"{section}.item"), 1):
            where = f"{document.name}, entry {number} of {section}"
            try:
                record = codec.validate_python(fields)
                _check(record)
                if section in ("people", "groups"):
                    platforms.add(record.platform)
                elif platforms and record.platform not in platforms:
                    raise BadValue(f"none of the file's people or groups is on the platform {shown(record.platform)}")
            except ValidationError as error:
                fault = error.errors()[0]
                cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "should")
                raise Unreadable(": ".join(filter(None, [where, ".".join(map(str, fault["loc"])), cause]))) from None
            except BadValue as bad:
                raise Unreadable(f"{where}: {bad}") from None
            yield replace(record, platform=options.platform) if options.platform else record


def _check(record: object) -> None:
    """Reject what the types allow but the bot could not use."""
    for field in _NAMES:
        if isinstance(value := getattr(record, field, None), str) and value != clean(value).strip():
            raise BadValue(f"its {field} has spaces around it, or control characters")
        if value == "" and field in ("platform", "id"):
            raise BadValue(f"its {field} is empty")
    for field in ("at", "created_at", "changed_at"):
        if isinstance(moment := getattr(record, field, None), datetime):
            _check_time(field, moment)
    if isinstance(record, Content):
        _check_zone(record.period.zone if record.period else None)
        if not math.isfinite(record.position or 0):
            raise BadValue("its position is not a number")
    if isinstance(record, MemoryRecord):
        for step in record.history:
            _check(step)
    if isinstance(record, MessageRecord):
        if record.role not in (Role.TALK, Role.COMMAND):
            raise BadValue("its role should be talk or command")
        if not record.author or not (record.chat or record.dm):
            raise BadValue("its author or its chat is empty")
    if isinstance(record, PersonRecord):
        _check_zone(record.timezone or None)
        if record.settings:
            _check_zone(record.settings.timezone)
            if record.settings.language not in (None, *LOCALES):
                raise BadValue(f"its language should be one of {', '.join(LOCALES)}")


def _check_time(field: str, moment: datetime) -> None:
    if moment.tzinfo is None:
        raise BadValue(f"its {field} has no time zone; write it as 2027-08-12T09:30:00Z")
    if not datetime(1970, 1, 2, tzinfo=UTC) < moment < datetime(9999, 1, 1, tzinfo=UTC):
        raise BadValue(f"its {field} is out of range")


def _check_zone(zone: str | None) -> None:
    if zone is not None and find_zone(zone) != zone:
        raise BadValue(f"{shown(zone)} is not a time zone such as Europe/Paris")
