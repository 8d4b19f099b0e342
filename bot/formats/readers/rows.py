"""From a row of named values to a statement on a shelf. Every list of memories ends here, whatever its format."""

import hashlib
import re
from collections.abc import Collection, Iterator
from datetime import datetime

from bot.config import Settings
from bot.formats.items import Item, ListItem, Options, Remark, Skipped, Unreadable
from bot.formats.platforms import CHOICES, platform_named
from bot.formats.readers import privacy
from bot.formats.readers.listing import Listing, Row
from bot.formats.readers.statements import RowStatement, days_in, with_its_day
from bot.formats.values import BadValue, Order, choice, keyword, order_of, shown
from bot.language.dates import BadDates, DateFault
from bot.language.statements import Doubt
from memory.model import Kind, Origin, Scope, State
from memory.transfer.records import Listed

_WITH_DAYS = ("type", "time", "zone", "title", "location", "address", "tags")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_DOUBTS_NAMED = 10
_IN_DOUBT = "its words could mean several days; write the day as 2027-08-12, or give --dates dmy or mdy"
_NO_SUCH_DAYS = "its days do not exist, or are out of order"
_GONE = ("forgotten", "deleted")
_OWNERLESS = "marked private, with no owner; take such entries with --person ID, or remove the mark"


def entries(
    listing: Listing, options: Options, settings: Settings, platforms: Collection[str], now: datetime
) -> Iterator[Item]:
    """Yields each row as a statement or as skipped, and all else that the file holds as ignored."""
    name, rows = listing.name, list(map(with_its_day, listing.rows))
    owners = {owner for row in rows if (owner := _owner(row))}
    if options.person and len(owners) > 1 and not options.only:
        raise Unreadable(
            f"{name}: it holds the memories of {len(owners)} people, and --person would give them all to one. "
            f"Choose whose to take, as in --only {shown(min(owners))}"
        )
    order = options.dates or order_of(day for row in rows for day in days_in(row))
    whole = _digest(rows)
    yield from listing.left_out
    doubted, guessed = [], []
    for number, row in enumerate(rows):
        where = f"{name}, {row.where}"
        if options.only and _owner(row) != options.only:
            yield Skipped("memories", "not those of the person named with --only")
        elif keyword(row.cells.get("state")) in _GONE:
            yield Skipped("memories", "marked as forgotten or deleted", where)
        elif row.private and not (options.person or _owner(row)):
            yield Skipped("memories", _OWNERLESS, where)
        else:
            try:
                listed, doubt = _listed(
                    row, row.source or f"{whole}:{number}", options, settings, platforms, order, now
                )
            except BadDates as bad:
                yield Skipped("memories", _IN_DOUBT if bad.cause is DateFault.IN_DOUBT else _NO_SUCH_DAYS, where)
                continue
            except BadValue as bad:
                raise Unreadable(f"{where}: {bad}") from None
            listing.unused |= {listing.spellings[column]: None for column in _unused(row, listed, options)}
            doubted += [f"{row.where} ({doubt})"] if doubt else []
            guessed += [row.where] if _counted_from_today(row, listed) else []
            yield ListItem(listed, where)
    if doubted:
        some = ", ".join(doubted[:_DOUBTS_NAMED])
        yield Remark(
            f"{name}: a chat would ask before saving {len(doubted):,} of these, and an import does not: {some}."
        )
    yield from listing.unused_fields()
    if guessed:
        yield Remark(
            f"{name}: it does not say when it was written, so days are counted from today in {', '.join(guessed)}."
        )


def _digest(rows: list[Row]) -> str:
    """It is of the whole list, so that the digest of a statement that is later erased tells nothing of it."""
    said = ["\n".join(filter(None, [*row.about, row.day, row.cells.get("text")])) for row in rows]
    return hashlib.blake2b(repr(said).encode(errors="replace"), digest_size=16).hexdigest()


def _counted_from_today(row: Row, listed: Listed) -> bool:
    anchored = listed.created_at or row.cells.keys() & {"from", "until"} or re.search(r"\d{4}", listed.text)
    return listed.period is not None and not anchored


def _owner(row: Row) -> str | None:
    return row.cells.get("user_id") or row.cells.get("owner")


def _unused(row: Row, listed: Listed, options: Options) -> list[str]:
    """Returns the row's columns that a flag overrode, or that its memory has no use for."""
    person = options.only or (None if options.person else listed.author)
    unused = {
        "owner": not (person or listed.about.endswith(row.cells.get("owner", ""))) or "user_id" in row.cells,
        "user_id": not person,
        "group": listed.group is None or options.group not in (None, row.cells.get("group")),
        "workspace": listed.workspace != row.cells.get("workspace"),
        "platform": options.platform not in (None, row.cells.get("platform")),
        "scope": options.scope is listed.scope and keyword(row.cells.get("scope")) != listed.scope,
        "kind": options.kind is not None,
    } | dict.fromkeys(_WITH_DAYS, listed.period is None)
    return [column for column in row.cells if unused.get(column)]


def _listed(
    row: Row,
    source: str,
    options: Options,
    settings: Settings,
    platforms: Collection[str],
    order: Order | None,
    now: datetime,
) -> tuple[Listed, Doubt | None]:
    cells, scope = row.cells, _scope(row, options)
    person = options.person or (_id(cells, "user_id") or _id(cells, "owner") if scope.traits.has_owner else None)
    group = options.group or _id(cells, "group") if scope.traits.has_group else None
    if scope.traits.has_owner and not person:
        raise BadValue(f"a {scope} memory is someone's; say whose with --person ID")
    if scope.traits.has_group and not group:
        raise BadValue(f"a {scope} memory belongs to a group; say which with --group ID")
    kind = options.kind or (choice(Kind, cells["kind"], "kind") if cells.get("kind") else None)
    statement = RowStatement(row, scope, settings, order, now)
    draft, doubt = statement.draft(kind)
    state = keyword(cells.get("state"))
    return Listed(
        platform=options.platform or _platform(cells.get("platform"), platforms),
        source=source,
        scope=scope,
        owner=person if scope.traits.has_owner else None,
        group=group,
        workspace=options.workspace or _id(cells, "workspace") if scope is Scope.WORKSPACE else None,
        author=person,
        text=draft.text,
        about=statement.about,
        kind=draft.kind,
        period=draft.period,
        state=State.ARCHIVED if state == "paused" else choice(State, state or State.ACTIVE, "state"),
        origin=Origin.ASKED,
        name=cells.get("name", ""),
        hint=cells.get("hint", ""),
        id=cells.get("id"),
        created_at=statement.stated_at,
    ), doubt


def _id(cells: dict[str, str], column: str) -> str | None:
    if _ROUNDED.fullmatch(id := cells.get(column, "")):
        raise BadValue(f"the {column} {shown(id)} is an id that a spreadsheet has rounded; format the column as text")
    return re.sub(r"^(-?\d+)\.0$", r"\1", id) or None


def _platform(named: str | None, known: Collection[str]) -> str:
    if not named and len(known) != 1:
        raise BadValue(f"say which platform it is for, with --platform {CHOICES}")
    return platform_named(named or min(known), known)


def _scope(row: Row, options: Options) -> Scope:
    """Returns where a row goes. No flag shows it more widely than the list says that it may be shown."""
    if row.private:
        return Scope.PRIVATE
    named = _named_scope(row, options)
    if named is Scope.LOCAL and options.scope is not Scope.PRIVATE:
        return named
    if options.workspace:
        if named is Scope.PRIVATE or _owner(row):
            raise BadValue("it is one person's memory, which no flag gives to a whole workspace")
        return Scope.WORKSPACE
    if scope := options.scope or named:
        return scope
    if options.group and not options.person and "user_id" in row.cells:
        raise BadValue("it is one user's memory. Leave out --group to keep it theirs, or share it with --scope group")
    flagged = options.person or options.group
    person, group = (options.person, options.group) if flagged else (_owner(row), row.cells.get("group"))
    if not person and not group:
        raise BadValue("say whose memory it is, with --person ID, --group ID or both")
    return Scope.LOCAL if person and group else Scope.GROUP if group else Scope.PRIVATE


def _named_scope(row: Row, options: Options) -> Scope | None:
    if not (named := keyword(row.cells.get("scope"))):
        return None
    if named == Scope.PUBLIC and (options.person or _owner(row)):
        return Scope.PUBLIC
    if named == Scope.WORKSPACE and row.cells.get("workspace") and not (options.person or options.group):
        return Scope.WORKSPACE
    return Scope.GROUP if privacy.is_open(named) else choice(Scope, row.cells["scope"], "scope")
