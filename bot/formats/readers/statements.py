"""What a row of a list states: its text with its subject, when it was stated, and the days that it is about."""

import re
from dataclasses import replace
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from bot.config import Settings
from bot.drafts import SaveOptions, period_for, prepare
from bot.formats.readers import phrasing, subjects
from bot.formats.readers.listing import Row
from bot.formats.values import BadValue, Order, choice, find_day, instant, shown, time_of_day
from bot.language.dates import Conventions
from bot.language.statements import Doubt
from bot.language.zones import find_zone
from memory.model import Draft, Kind, PeriodType, Scope
from memory.outcomes import Refused

_DAYS = ("from", "until", "show_from", "keep_until")
_STAMP = re.compile(
    r"[\[(（【](?P<stamp>[^\])）】]{2,40})[\])）】][\s.:：,–—-]*|(?P<date>[^:：]{8,24}?)(?:: |：| [-–—] )\s*"
)
_NOON = time(12)


def with_its_day(row: Row) -> Row:
    """Takes a date off the front of a row's text. In brackets, it says when the rest was noted."""
    text = row.cells.get("text", "")
    if _is_exported(row) or not (found := _STAMP.match(text)) or not (rest := text[found.end() :]):
        return row
    if (stamp := found["stamp"]) and (day := find_day(stamp)) and stamp.startswith(day):
        return replace(row, cells=row.cells | {"text": rest}, day=day)
    if stamp and phrasing.is_just("undated", stamp):
        return replace(row, cells=row.cells | {"text": rest})
    if (day := found["date"]) and find_day(day) == day and "date" not in row.cells:
        return replace(row, cells=row.cells | {"text": rest, "date": day})
    return row


def days_in(row: Row) -> list[str]:
    return [row.day, *(row.cells.get(column, "") for column in (*_DAYS, "created_at", "date"))]


class RowStatement:
    def __init__(self, row: Row, scope: Scope, settings: Settings, order: Order | None, now: datetime) -> None:
        self._row = row
        self._scope = scope
        self._settings = settings
        self._order = order
        self._now = now
        self._zone = zone = ZoneInfo(settings.timezone)
        cells = row.cells
        noted = cells.get("date") or row.day
        self._day = instant(noted, zone, order).date() if noted else None
        self._ahead = self._day is not None and self._day > now.astimezone(zone).date()
        """A day that is still to come is the day that the row is about. Any other is the day that it was stated."""
        self.stated_at = instant(cells["created_at"], zone, order) if "created_at" in cells else None
        if self._day and not (self.stated_at or self._ahead):
            self.stated_at = min(datetime.combine(self._day, _NOON, zone), now)
        self._subject = _subject(cells, scope)
        self.about = ", ".join(filter(None, [*row.about, self._subject]))

    def draft(self, kind: Kind | None) -> tuple[Draft, Doubt | None]:
        """Returns it with what a chat would have asked first. Raises `BadDates` if its words give no certain days."""
        text = self._text()
        if len(text) > self._settings.limits.memory_characters:  # It will be skipped, and is not worth reading.
            return Draft(text, kind or Kind.FACT), None
        try:
            saving = replace(self._saving(text), kind=kind)
            draft = verdict = prepare(text, self._scope, saving)
            while not isinstance(draft, Draft):  # Listing a statement is insisting on it.
                draft = prepare(text, self._scope, replace(saving, insist=True))
        except Refused:
            raise BadValue("its days are out of range") from None
        if text and self._day and (self._ahead or ("date" in self._row.cells and not self._is_of_oneself())):
            draft = replace(draft, text=phrasing.after(str(self._day), text))
        return draft, verdict if isinstance(verdict, Doubt) else None

    def _text(self) -> str:
        text = self._row.cells.get("text", "")
        if not _is_exported(self._row):
            text = text.replace("\N{NO-BREAK SPACE}", " ")
        lacking = [] if self._is_of_oneself() else [*self._row.lacks]
        if self._subject and not subjects.names(text, self._subject):
            lacking.append(self._subject)
        return phrasing.after(", ".join(lacking), text) if text and lacking else text

    def _is_of_oneself(self) -> bool:
        """Whether it is a person's own, and says "I" and nothing that points to its heading."""
        text = self._row.cells.get("text", "")
        return bool(self._scope.traits.has_owner and phrasing.opening("oneself", text)) and not phrasing.has(
            "pronoun", text
        )

    def _saving(self, text: str) -> SaveOptions:
        """Date columns come first. Without them the text is read as it would have been in a chat, when it was stated."""
        settings, cells = self._settings, self._row.cells
        conventions = Conventions.of(settings.timezone, quarters_from=settings.quarters_from)
        if self._order:
            conventions = replace(conventions, day_first=self._order == "dmy")
        said_at = min(self.stated_at or self._now, self._now).astimezone(self._zone)
        if said_at.time() == time():  # A day alone. Just after midnight, "tomorrow" would be in doubt.
            said_at = datetime.combine(said_at.date(), _NOON, self._zone)
        saving = SaveOptions(said_at, settings.timezone, settings.limits, conventions=conventions)
        if days := {day: instant(cells[day], order=self._order).date() for day in _DAYS if day in cells}:
            return _with_columns(saving, days, cells)
        if self._day and self._ahead and not (find_day(text) and period_for(text, saving)):
            return _with_columns(saving, {"from": self._day}, cells)
        return replace(saving, complete=_is_exported(self._row))


def _subject(cells: dict[str, str], scope: Scope) -> str:
    """In a table that was not made for Omoide, a name, or a person in the first column, is what a row is about."""
    if "subject" in cells or cells.keys() & {"id", "hint", "kind", "scope"}:
        return cells.get("subject", "")
    of_a_person = next(iter(cells), "") == "owner" and not scope.traits.has_owner
    return cells["owner"] if of_a_person else cells.get("name", "")


def _is_exported(row: Row) -> bool:
    """Whether it is a row of Omoide's CSV export, which has days only if its columns say so."""
    return row.cells.keys() >= {"id", "kind", "created_at"}


def _with_columns(saving: SaveOptions, days: dict[str, date], cells: dict[str, str]) -> SaveOptions:
    if "from" not in days and "until" not in days:
        raise BadValue("it has show_from or keep_until, but neither from nor until")
    if (zone := find_zone(cells.get("zone", saving.zone))) is None:
        raise BadValue(f"{shown(cells['zone'])} is not a time zone such as Europe/Paris")
    details = {
        "time_of_day": time_of_day(cells["time"]) if "time" in cells else None,
        "tags": tuple(tag.strip() for tag in cells.get("tags", "").split(",") if tag.strip()),
    }
    return replace(
        saving,
        complete=True,
        zone=zone,
        type=choice(PeriodType, cells["type"], "type") if "type" in cells else None,
        start=days.get("from") or days["until"],
        until=days.get("until") or days["from"],
        show_from=days.get("show_from"),
        keep_until=days.get("keep_until"),
        details=details | {name: cells.get(name) for name in ("title", "location", "address")},
    )
