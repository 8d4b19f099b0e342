"""What a statement with a date in it is: something that will pass, or a lasting fact. And if it passes, what about."""

import re
from datetime import date, timedelta

from bot.language.dates.grammar import Passage
from bot.language.dates.model import TODAY, ParsedPeriod, Phrase, Span, When
from memory.model import PeriodType

_HORIZON = timedelta(days=550)
"""Something further off is a fact to have at hand, not a plan to be hidden until its month comes."""
_TITLE = 60

# When cues of several types are present the first wins: a dentist's appointment during a trip is an appointment.
_TYPES = (
    PeriodType.APPOINTMENT,
    PeriodType.TRAVEL,
    PeriodType.STAY,
    PeriodType.HEALTH,
    PeriodType.FAMILY,
    PeriodType.WORK,
    PeriodType.PREFERENCE,
)
_CLAUSE_END = re.compile(r"[,;!?。、\n]|\.(?: |$)|: ")


def is_dated(passage: Passage, phrase: Phrase, *, timed: bool) -> bool:
    """Whether the statement is about one occasion. A phrase that could name a habit needs more evidence."""

    named = any(end and end.is_named for end in (phrase.first, phrase.last))
    # The words of a name are no cue: "the Easter holiday", "第2四半期".
    says = (passage.blanked(phrase.start, phrase.end) if named and not phrase.length else passage).says
    if phrase.open_ended or says("lasting"):
        return False
    ends = [phrase.first] if phrase.last is None else [end for end in (phrase.first, phrase.last) if end != TODAY]
    bounded = phrase.last is not None or phrase.length is not None
    relative = any(end.counted_from_today for end in ends or [TODAY])
    on_the_calendar = named or any(end.month and (end.day or end.year or phrase.first == TODAY) for end in ends)

    if named and not relative and phrase.first != TODAY:
        theirs = says("own_plan") or (says("speaker") and says("one_off", "planned"))
        return theirs and not says("change", "habit", "past")
    if bounded and (relative or on_the_calendar) and not phrase.doubtful:
        return relative or not says("past") or says("one_off")
    is_a_cover = bounded and phrase.first == TODAY and phrase.length is None and says("duty")
    if (is_a_cover or (phrase.first.month and says("rota"))) and not (phrase.doubtful or says("habit", "past")):
        return True
    if says("change") or (says("past") and not _lies_ahead(phrase.first) and not says("one_off", "planned")):
        return False
    if relative and not phrase.doubtful and not _is_loose(phrase.first):
        return True
    if says("habit") or (phrase.length and phrase.first == TODAY and says("so_far")):
        return False
    if says("one_off") or (says("planned") and not phrase.doubtful):
        return True
    if (phrase.length and phrase.first.weekday) or (not bounded and _is_one_day(passage, phrase)):
        return True
    a_day = phrase.first.day and (phrase.first.month or passage.grammar.spaced)  # 15号 is as often every month's.
    if (says("own_plan") and (a_day or says("sick_leave"))) or (timed and (on_the_calendar or phrase.first == TODAY)):
        return True
    if bounded and (phrase.first == TODAY or phrase.first.day):
        return says("absence") or (says("spell") and _is_short(phrase))
    return (on_the_calendar or phrase.first == TODAY) and says("event")


def is_engagement(passage: Passage) -> bool:
    """Whether a statement that gives an hour and no day is about one occasion."""
    cue = passage.grammar.pattern("engagement").search(passage.folded)
    return cue is not None and not passage.blanked(*cue.span()).says("lasting", "habit", "past", "change")


def _is_one_day(passage: Passage, phrase: Phrase) -> bool:
    """Whether the way that it is put shows a weekday or a date to be the coming one, and no other."""
    when = phrase.first
    if when.day and passage.says("diary_entry"):
        return True
    return bool(when.weekday or (when.day and when.month)) and not phrase.doubtful and passage.says("coming_day")


def _is_short(phrase: Phrase) -> bool:
    return phrase.length is None or phrase.length.months < 12


def _lies_ahead(when: When) -> bool:
    return any((count or 0) > 0 for count in (when.days_on, when.weeks_on, when.months_on, when.side))


def _is_loose(when: When) -> bool:
    """Whether the phrase is meant loosely, as "today" for these days, or "after 30 days"."""
    return when in (TODAY, When(years_on=when.years_on, offset=when.offset))


def is_current(span: Span, today: date) -> bool:
    """Whether the period is not over yet. What is over is history, which lasts."""
    return span.until >= today and span.start <= today + _HORIZON


def describe(passage: Passage, phrase: Phrase, span: Span, type: PeriodType | None) -> ParsedPeriod:
    location = _location(passage, phrase)
    kinds = (PeriodType.HEALTH,) if passage.says("sick_leave") else _TYPES
    cued = (kind for kind in kinds if passage.says(kind.value, "sick_leave"))
    type = type or next(cued, PeriodType.TRAVEL if location else PeriodType.COMMITMENT)
    return ParsedPeriod(span, type, _title(passage, phrase), location)


def _location(passage: Passage, phrase: Phrase) -> str:
    """Find the place by its capitals, in the text as typed with the dates struck out."""
    text = passage.text[: phrase.start] + "," * (phrase.end - phrase.start) + passage.text[phrase.end :]
    for pattern in passage.grammar.places:
        for match in pattern.finditer(text):
            if not passage.fills("nowhere", *match.span("place")):
                return match["place"]
    return ""


def _title(passage: Passage, phrase: Phrase) -> str:
    """The fuller of the two clauses that touch the date, without the small words at its edges."""
    breaks = [match.span() for match in _CLAUSE_END.finditer(passage.folded)]
    start = max((end for _, end in breaks if end < phrase.start - 1), default=0)
    end = min((start for start, _ in breaks if start > phrase.end + 1), default=len(passage.text))
    sides = (_trim(passage, start, phrase.start), _trim(passage, phrase.end, end))
    title = max(sides, key=len) or passage.text.strip()
    return title if len(title) <= _TITLE else title[: _TITLE + 1].rsplit(" ", 1)[0][:_TITLE]


def _trim(passage: Passage, start: int, end: int) -> str:
    end = min(end, start + 3 * _TITLE)
    if opening := passage.grammar.pattern("opening", r"(?:[\s,.:;、)-]|{})*").match(passage.folded, start, end):
        start = opening.end()
    while start < end and (
        closing := passage.grammar.pattern("closing", r"(?:[\s,.:;、。(-]|{})$").search(passage.folded, start, end)
    ):
        end = closing.start()
    return passage.text[start:end]
