"""Decides whether and how a statement is saved. Chat, the screen, MCP and imports only parse and word."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from bot.language.dates import BadDates, Conventions, ParsedPeriod, Span, date_words, sure_period
from bot.language.statements import Doubt, assess, confides
from memory.editing.amend import Rewrite
from memory.editing.correcting import Correction, Unclear, corrected, meant_to_forget
from memory.editing.parts import TextPart, edited
from memory.editing.pointing import Pointed
from memory.limits import Limits
from memory.model import STANDING, Draft, Kind, Memory, Period, PeriodType, Scope, Shelf
from memory.outcomes import Reason, Refused
from memory.text.normalize import plain
from memory.text.signatures import signed
from memory.text.tokens import tokenize


class MissingDays(Exception):
    """A statement is meant to be dated, and neither it nor its options name a day."""


@dataclass(frozen=True, slots=True)
class SaveOptions:
    """What came with a statement. Whatever is left out is taken from the text, or from the `old` statement."""

    said_at: datetime
    zone: str
    limits: Limits
    kind: Kind | None = None
    dated: bool = False
    type: PeriodType | None = None
    start: date | None = None
    until: date | None = None
    show_from: date | None = None
    keep_until: date | None = None
    details: dict[str, Any] = field(default_factory=dict)
    """Other fields of `Period`, such as the title."""
    complete: bool = False
    """The options are a whole record, such as an edit form or an imported row, so what they leave out stays empty."""
    old: Draft | None = None
    """The statement that is being edited."""
    insist: bool = False
    conventions: Conventions = field(default_factory=Conventions)
    picked: int | None = None
    """Which of the choices of a `DayInDoubt` was meant."""


def prepare(text: str, audience: Scope, options: SaveOptions) -> Draft | Doubt:
    """Return the draft to save, or the doubt to raise first. Raises `BadDates`, `MissingDays` or `Refused`."""
    old, period = options.old, period_for(text, options)
    assessed = assess(text, in_group=audience.traits.shared)
    if assessed.doubt and not (options.insist or _excused(assessed.doubt, audience, period, options)):
        return assessed.doubt
    kind = Kind.FACT if period and assessed.kind not in STANDING else assessed.kind
    return Draft(text, options.kind or (old.kind if old else kind), period)


def quoted(text: str, speaker: str, audience: Scope, options: SaveOptions) -> Draft | Doubt:
    """Like `prepare`, for someone else's words. `speaker` is their name, or empty if that is unknown."""
    draft = prepare(text, audience, options)
    if isinstance(draft, Doubt):
        return draft
    if audience.traits.shared and not options.insist and confides(text):
        return Doubt.PERSONAL
    kind = options.kind or (Kind.RULE if draft.kind is Kind.RULE else Kind.FACT)
    return Draft(signed(text, speaker) if speaker else text, kind, draft.period)


def exposes_someone(memory: Memory, shelf: Shelf) -> bool:
    """Whether a move would give other people's details new readers. No other doubt depends on who can see it."""
    was, will_be = memory.scope.traits.audience, shelf.scope.traits.audience
    new_readers = will_be > was or (will_be == was and shelf.group != memory.shelf.group)
    return new_readers and assess(memory.text, in_group=True).doubt is Doubt.PERSONAL


def with_options(old: Draft, options: SaveOptions) -> Draft:
    """Return a statement with the options that are given, and all else as it was. Raises `MissingDays` or `Refused`."""
    kind, was = options.kind or old.kind, old.period
    if was is None:
        dated = options.type or options.start or options.until or options.show_from or options.keep_until
        return Draft(old.text, kind, period_for(old.text, options) if dated else None)
    start, until = options.start or was.start, options.until or was.until
    try:  # It is still used for as many days before and after.
        show_from = options.show_from or start - (was.start - was.show_from)
        keep_until = options.keep_until or until + (was.keep_until - was.until)
    except OverflowError:
        raise Refused(Reason.BAD_DATES) from None
    period = replace(was, start=start, until=until, show_from=show_from, keep_until=keep_until)
    return Draft(old.text, kind, replace(period, type=options.type or was.type))


def _excused(doubt: Doubt, audience: Scope, period: Period | None, options: SaveOptions) -> bool:
    """Whether the doubt was already accepted for the old text, or is answered by the days, a type or a kind."""
    old = options.old
    if old and assess(old.text, in_group=audience.traits.shared).doubt is doubt:
        return True
    # An edit form sends back the kind and type that it was given, which is no choice.
    typed = options.type not in (None, old.period.type if old and old.period else None)
    if doubt is Doubt.TASK:
        return typed or options.kind not in (None, old.kind if old else None)
    planned = period is not None and (period.until > period.start or is_appointment(period))
    return doubt is Doubt.TRANSIENT and (typed or planned)


def is_appointment(period: Period) -> bool:
    return period.type is PeriodType.APPOINTMENT or period.time_of_day is not None


def rewritten(old: Draft, correction: Correction, picked: Sequence[TextPart] = ()) -> Rewrite | Unclear:
    """Return a statement's text as a correction leaves it. New days take the old ones' place, however each is worded."""
    result, value = corrected(old.text, correction, picked), correction.text.strip(" .。")
    new_days = date_words(value) if old.period and not correction.former else []
    if len(new_days) != 1 or tokenize(value.replace(new_days[0], " ")):
        return result
    old_days = date_words(old.text)
    in_digits = all(any(map(str.isdigit, days)) for days in (*new_days, *old_days))
    if len(old_days) > 1 or (old_days and in_digits and isinstance(result, Rewrite) and result.sure):
        return result
    return Rewrite(old.text.replace(old_days[0], new_days[0], 1) if old_days else f"{old.text} ({value})")


def to_forget(old: Draft, target: str) -> Pointed:
    """Return the parts that a target asks to forget. One that holds an event's only days may stand for the event."""
    pointed = meant_to_forget(old.text, target)
    rest = edited(old.text, dropped=pointed.parts)
    undated = old.period and rest and date_words(old.text) and not date_words(rest)
    return replace(pointed, sure=False) if undated else pointed


def remainder(old: Draft, dropped: Sequence[TextPart], options: SaveOptions) -> Draft:
    """Return a statement without some of its parts, and without its days if those went with them."""
    text = edited(old.text, dropped=dropped)
    dated = old.period and (date_words(text) or not date_words(old.text))
    return Draft(text, old.kind, period_for(text, replace(options, old=old, picked=0)) if dated else None)


def period_for(text: str, options: SaveOptions) -> Period | None:
    """Return the days of a dated statement, or None for one that lasts. An edit that names none keeps the old.

    Raises `DayInDoubt`, a kind of `BadDates`, where the words could mean several days.
    """
    old = options.old
    if old and old.period and options.complete and options.dated and text != old.text:
        options = _left_to_text(options, old.period)
    was = old.period if old and not options.complete else None
    type, limits = options.type or (was.type if was else None), options.limits
    keeps_days = old and not (options.complete or options.start or options.until) and _names_no_new_day(text, old.text)
    if keeps_days and not (type or options.dated or options.show_from or options.keep_until):
        return None
    span, reading = _kept_days(text, was, type) if was and keeps_days else _days(text, type, options)
    if span is None:
        return was
    try:
        show_from = options.show_from or span.start - timedelta(days=limits.show_days)
        keep_until = options.keep_until or span.until + timedelta(days=limits.keep_days)
    except OverflowError:
        raise Refused(Reason.BAD_DATES) from None
    type = type or (reading.type if reading else PeriodType.COMMITMENT)
    period = Period(type, span.start, span.until, show_from, keep_until, options.zone, time_of_day=span.time_of_day)
    if reading and not options.complete:
        period = replace(period, title=reading.title, location=reading.location)
    if old and was:
        period = _inheriting(period, was, old.text, options)
    return replace(period, **{name: value for name, value in options.details.items() if value or was})


def _names_no_new_day(text: str, old: str) -> bool:
    """Whether an edit left the words for the days alone. "Tomorrow" then still counts from when it was first said."""
    words = date_words(text)
    return not words or list(map(plain, words)) == list(map(plain, date_words(old)))


def _kept_days(text: str, was: Period, type: PeriodType | None) -> tuple[Span, ParsedPeriod | None]:
    reading = None
    with suppress(BadDates):  # The title and the place are read from the words around a date.
        dated, noon = text if date_words(text) else f"{text} {was.start}", time(12, tzinfo=ZoneInfo(was.zone))
        reading = sure_period(dated, datetime.combine(was.start, noon), was.zone, Conventions(), type=type, picked=0)
    return Span(was.start, was.until, reading.span.time_of_day if reading else None), reading


def _inheriting(period: Period, was: Period, old_text: str, options: SaveOptions) -> Period:
    """Keep what was set apart from the old text, and the days of use while the days themselves stay."""
    title = period.title if plain(was.title) in plain(old_text) else was.title
    location = period.location or was.location
    period = replace(period, title=title, location=location, address=was.address, tags=was.tags)
    period = replace(period, time_of_day=period.time_of_day or was.time_of_day)
    if (period.start, period.until) != (was.start, was.until):
        return period
    show_from, keep_until = options.show_from or was.show_from, options.keep_until or was.keep_until
    return replace(period, show_from=show_from, keep_until=keep_until, zone=was.zone)


def _left_to_text(options: SaveOptions, was: Period) -> SaveOptions:
    """Leave out the fields that a form sent back as it got them, so that they follow its new text."""
    if (options.start, options.until) != (was.start, was.until):
        return options
    return replace(
        options,
        complete=False,
        start=None,
        until=None,
        show_from=None if options.show_from == was.show_from else options.show_from,
        keep_until=None if options.keep_until == was.keep_until else options.keep_until,
        details={name: value for name, value in options.details.items() if value != getattr(was, name)},
    )


def _days(text: str, type: PeriodType | None, options: SaveOptions) -> tuple[Span | None, ParsedPeriod | None]:
    """Return the span, and what the text says of it. A single day is both ends, and a lone end starts today."""
    today, reading = options.said_at.astimezone(ZoneInfo(options.zone)).date(), None

    def read(type: PeriodType | None, picked: int | None = options.picked) -> ParsedPeriod | None:
        return sure_period(text, options.said_at, options.zone, options.conventions, type=type, picked=picked)

    if given := options.start or options.until:
        with suppress(BadDates):
            reading = None if options.complete else read(type, picked=0)
        said = reading.span if reading else Span(given, given)
        return Span(options.start or today, options.until or max(said.until, given), said.time_of_day), reading
    if options.dated or options.type or options.show_from or options.keep_until:
        reading = read(type) or read(PeriodType.COMMITMENT)
        if reading is None:
            raise MissingDays
    elif not options.complete:
        reading = read(type)
    return reading.span if reading else None, reading
