"""From a row of named values to a statement on a shelf. Every list of memories ends here, whatever its format."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from zoneinfo import ZoneInfo

from bot.config import Settings
from bot.language.dates import Span
from bot.language.statements import assess
from bot.language.zones import find_zone
from bot.periods import period_of
from bot.transfer.items import Entry, Item, Options, Skipped, Unreadable
from bot.transfer.values import BadValue, Order, choice, instant, keyword, order_of, shown
from memory.model import STANDING, Kind, Origin, Period, PeriodType, Scope, State
from memory.outcomes import Refused
from memory.transfer.records import Listed

_DAYS = ("from", "until", "show_from", "keep_until")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_GONE = ("forgotten", "deleted")


@dataclass(frozen=True, slots=True)
class Row:
    where: str
    cells: dict[str, str]
    """By the names of the CSV export's columns."""
    source: str = ""
    """Its id in the program that it came from."""


def entries(
    name: str, rows: Sequence[Row], options: Options, settings: Settings, usual_platform: str | None
) -> Iterator[Item]:
    owners = {owner for row in rows if (owner := row.cells.get("owner"))}
    if options.person and len(owners) > 1 and not options.only:
        raise Unreadable(
            f"{name}: it holds the memories of {len(owners)} people, and --person would give them all to one. "
            f"Choose whose to take, as in --only {shown(min(owners))}"
        )
    order = options.dates or order_of(row.cells.get(day, "") for row in rows for day in (*_DAYS, "created_at"))
    # Of the whole list, so that the digest of a statement that is later erased tells nothing of it.
    whole = hashlib.blake2b(
        repr([row.cells.get("text", "") for row in rows]).encode(errors="replace"), digest_size=16
    ).hexdigest()
    for number, row in enumerate(rows):
        where = f"{name}, {row.where}"
        if options.only and row.cells.get("owner") != options.only:
            yield Skipped("memories", "not those of the person named with --only")
        elif keyword(row.cells.get("state")) in _GONE:
            yield Skipped("memories", "marked as forgotten or deleted")
        else:
            if usual_platform:
                row = replace(row, cells={"platform": usual_platform} | row.cells)
            try:
                yield Entry(_listed(row, row.source or f"{whole}:{number}", options, settings, order), where)
            except BadValue as bad:
                raise Unreadable(f"{where}: {bad}") from None


def _listed(row: Row, source: str, options: Options, settings: Settings, order: Order | None) -> Listed:
    cells, text = row.cells, row.cells.get("text", "")
    person, group = options.person or _id(cells, "owner"), options.group or _id(cells, "group")
    scope = options.scope or _scope(cells.get("scope"), person, group)
    if scope is not Scope.GROUP and not person:
        raise BadValue(f"a {scope} memory is someone's; say whose with --person ID")
    if scope in (Scope.GROUP, Scope.LOCAL) and not group:
        raise BadValue(f"a {scope} memory belongs to a group; say which with --group ID")
    if not (platform := options.platform or cells.get("platform")):
        raise BadValue("say which platform it is for, with --platform slack:TEAM, discord, telegram or terminal")
    period = _period(cells, settings, order)
    state = keyword(cells.get("state"))
    return Listed(
        platform=platform,
        source=source,
        scope=scope,
        owner=None if scope is Scope.GROUP else person,
        group=group if scope in (Scope.GROUP, Scope.LOCAL) else None,
        author=person,
        text=text,
        kind=options.kind or _kind(cells.get("kind"), text, scope, period),
        period=period,
        state=State.ARCHIVED if state == "paused" else choice(State, state or State.ACTIVE, "state"),
        origin=Origin.ASKED,
        name=cells.get("name", ""),
        hint=cells.get("hint", ""),
        created_at=instant(cells["created_at"], ZoneInfo(settings.timezone), order) if "created_at" in cells else None,
    )


def _id(cells: dict[str, str], column: str) -> str | None:
    if _ROUNDED.fullmatch(id := cells.get(column, "")):
        raise BadValue(f"the {column} {shown(id)} is an id that a spreadsheet has rounded; format the column as text")
    return re.sub(r"^(-?\d+)\.0$", r"\1", id) or None


def _scope(named: str | None, person: str | None, group: str | None) -> Scope:
    if named:
        return choice(Scope, named, "scope")
    if not person and not group:
        raise BadValue("say whose memory it is, with --person ID, --group ID or both")
    return Scope.LOCAL if person and group else Scope.GROUP if group else Scope.PRIVATE


def _kind(named: str | None, text: str, scope: Scope, period: Period | None) -> Kind:
    if named:
        return choice(Kind, named, "kind")
    kind = assess(text, in_group=scope is Scope.GROUP).kind
    return Kind.FACT if period and kind not in STANDING else kind


def _period(cells: dict[str, str], settings: Settings, order: Order | None) -> Period | None:
    days: dict[str, date] = {day: instant(cells[day], order=order).date() for day in _DAYS if day in cells}
    if not days:
        return None
    if "from" not in days and "until" not in days:
        raise BadValue("it has show_from or keep_until, but neither from nor until")
    start, until = days.get("from") or days["until"], days.get("until") or days["from"]
    if (zone := find_zone(cells.get("zone", settings.timezone))) is None:
        raise BadValue(f"{shown(cells['zone'])} is not a time zone such as Europe/Paris")
    time_of_day = instant(f"2000-01-01 {cells['time']}").time() if "time" in cells else None
    type = choice(PeriodType, cells.get("type", PeriodType.COMMITMENT), "type")
    try:
        period = period_of(
            Span(start, until, time_of_day),
            type,
            zone,
            settings.limits,
            show_from=days.get("show_from"),
            keep_until=days.get("keep_until"),
        )
    except Refused:
        raise BadValue("its days are out of range") from None
    return replace(
        period,
        title=cells.get("title", ""),
        location=cells.get("location", ""),
        address=cells.get("address", ""),
        tags=tuple(tag.strip() for tag in cells.get("tags", "").split(",") if tag.strip()),
    )
