"""How a to-do repeats: "every other Friday", "每月25号", "tous les matins jusqu'à fin juin"."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise, takewhile
from zoneinfo import ZoneInfo

from bot.language.dates import clock, days_off, mentions, parsing, quoting
from bot.language.dates.conventions import Conventions
from bot.language.dates.grammar import Passage, readings_of
from bot.language.dates.model import TODAY, BadDates, Hour, Phrase, Span, When, ZoneUnknown
from bot.language.dates.resolve import resolve
from bot.language.dates.rules import Piece, RepeatRule, is_only_spoken_of, is_run, read_rule

_LONGEST_WAIT = 4 * 366


@dataclass(frozen=True, slots=True)
class Repeat:
    rule: RepeatRule
    firsts: tuple[Span, ...]
    """When it first comes round, for each of its times of day. The earliest leads."""
    zone: str
    """Whose clocks it keeps to."""
    until: date | None = None


def read_repeat(text: str, now: datetime, zone: str, conventions: Conventions) -> Repeat | None:
    """How the to-do repeats, or None if it does not. Raises `ZoneUnknown` if its hour needs one."""
    for passage in (passage for passages in readings_of(text[: parsing.READ]) for passage in passages):
        hours, passage = clock.take_hours(quoting.without_titles(passage))
        found = passage.scan(passage.grammar.repeat_forms)
        pieces = [(start, end, mentions.in_plain_names(fields)) for start, end, fields in found]
        if any("unit" in fields for *_, fields in pieces):
            break
    else:
        return None
    if is_only_spoken_of(passage, pieces):
        return None
    named = clock.named_zones(passage, hours[0]) if hours else ()
    if hours and not named and not conventions.zone_known:
        raise ZoneUnknown
    zone = named[0] if named and zone not in named else zone
    local = now.astimezone(ZoneInfo(zone))
    phrases = [conventions.applied_to(phrase, passage.grammar) for phrase in parsing.parse(text).phrases]
    apart = [phrase for phrase in phrases if not _is_part_of_rule(passage, phrase, pieces)]
    bounds = [phrase for phrase in apart if _is_a_bound(passage, phrase, pieces)]
    if any(phrase.first.counted_from_today for phrase in apart if phrase not in bounds):
        return None  # "Tomorrow, tell Bo that we meet every Monday."
    rule = read_rule(passage, [piece for piece in pieces if not any(_overlap(piece, phrase) for phrase in bounds)])
    holiday = next((phrase for phrase in phrases if phrase.first.holiday and phrase not in bounds), None)
    if rule and holiday:
        rule = _on_holiday(rule, holiday, local.date())
    if rule is None:
        return None
    bounds += [bound for phrase in phrases if phrase not in apart and (bound := _bound_within(phrase))]
    start, until = _bounds(bounds, local.date())
    days = [(day, at) for at in _times(passage, hours) if (day := _first(rule, start, at, local))]
    firsts = tuple(Span(day, day, at) for day, at in sorted(days) if until is None or day <= until)
    return Repeat(rule, firsts, zone, until) if firsts else None


def _is_a_bound(passage: Passage, phrase: Phrase, pieces: list[Piece]) -> bool:
    """Whether it says when the to-do starts or stops, or what it keeps within: "every day in July"."""
    when = phrase.first
    if phrase.open_ended or phrase.last or phrase.length or when.weeks_on is not None:
        return True
    a_month = (when.month or when.months_on is not None) and not (when.day or when.weekday)
    beside = any(
        passage.fills("joint", min(end, phrase.end), max(start, phrase.start))
        for start, end, fields in pieces
        if fields.get("unit") in ("day", "week", "fortnight")
    )
    return bool(a_month or when.part in ("break", "school")) and beside


def _bound_within(phrase: Phrase) -> Phrase | None:
    """The bound that was read as one phrase with the rule's days: "every Monday for six weeks"."""
    if phrase.length:
        return replace(phrase, first=TODAY)
    weeks_on = phrase.first.weeks_on
    return None if weeks_on is None or weeks_on < 0 else replace(phrase, first=When(weeks_on=weeks_on), last=None)


def _on_holiday(rule: RepeatRule, holiday: Phrase, today: date) -> RepeatRule | None:
    """The rule for a holiday's day, or None for one that moves, which no calendar can repeat."""
    if rule.unit != "year":
        return None if holiday.first.lunar_day else rule
    day = resolve(holiday, today).start
    return replace(rule, days=(day.day,), month=day.month) if days_off.has_one_date(holiday.first) else None


def _times(passage: Passage, hours: tuple[Hour, ...]) -> set[time | None]:
    """The first time of day, and those listed with it: "at 8am and 8pm"."""
    listed = takewhile(lambda pair: passage.fills("next_hour", pair[0].end, pair[1].start), pairwise(hours))
    return {hours[0].time, *(hour.time for _, hour in listed)} if hours else {None}


def _overlap(piece: Piece, phrase: Phrase) -> bool:
    return piece[0] < phrase.end and phrase.start < piece[1]


def _is_part_of_rule(passage: Passage, phrase: Phrase, pieces: list[Piece]) -> bool:
    """Whether it holds the word for "every", or is "the last Friday" or a run of weekdays."""
    run = [
        right
        for left, right in pairwise(pieces)
        if "weekday" in left[2].keys() & right[2].keys() and is_run(passage, left, right)
    ]
    return any(_overlap(piece, phrase) for piece in pieces if piece[2].keys() & {"unit", "nth"} or piece in run)


def _bounds(phrases: list[Phrase], today: date) -> tuple[date, date | None]:
    start, until = today, None
    for phrase in phrases:
        with suppress(BadDates):
            span = resolve(phrase, start if phrase.length and phrase.first == TODAY else today)
            start, until = max(start, span.start), until if phrase.open_ended else span.until
    return start, until


def _first(rule: RepeatRule, start: date, at: time | None, now: datetime) -> date | None:
    days = (start + timedelta(count) for count in range(_LONGEST_WAIT))
    return next((day for day in days if rule.falls_on(day) and (day > now.date() or not at or at > now.time())), None)
