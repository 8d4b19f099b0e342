"""The days that a question asks about, or that a message names. Unlike a dated memory's, they may be past."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta, tzinfo
from enum import Enum, auto
from zoneinfo import ZoneInfo

from bot.language.dates import parsing
from bot.language.dates.conventions import UNKNOWN, Conventions
from bot.language.dates.grammar import Passage, readings_of
from bot.language.dates.model import TODAY, BadDates, Length, Phrase, When
from bot.language.dates.occurrences import add
from bot.language.dates.resolve import resolve

Days = tuple[date, date]
"""The first and the last, both included."""

_DAY = timedelta(days=1)
_WEEK = Length(days=7)
_JUST_PAST = timedelta(days=60)
"""With no tense to go by, a date of the calendar that passed this lately is not next year's."""
_OPEN_END = timedelta(days=90)
_UP_TO_TODAY = {"few_days": Length(days=4), "past_week": _WEEK, "past_month": Length(months=1)}
_SENTENCE_END = re.compile(r"[;!?。\n]|\. ")


class _Tense(Enum):
    PAST = auto()
    FUTURE = auto()
    UNKNOWN = auto()


def days_asked(
    text: str, now: datetime, zone: tzinfo | str, conventions: Conventions = UNKNOWN, *, past: bool = False
) -> Days | None:
    """The days that a question's words of time select, or None if it has none.

    Its tense says which Monday or June is meant. With `past`, it looks back whatever the tense.
    """
    return _days(text, _today(now, zone), conventions, asked=True, past=past)


def days_named(text: str, said_at: datetime, zone: tzinfo | str, conventions: Conventions = UNKNOWN) -> Days | None:
    """The first and last day that a message names, as read when it was said. Quick where it names none."""
    return _days(text, _today(said_at, zone), conventions, asked=False, past=False)


def _today(now: datetime, zone: tzinfo | str) -> date:
    return now.astimezone(ZoneInfo(zone) if isinstance(zone, str) else zone).date()


def _days(text: str, today: date, conventions: Conventions, *, asked: bool, past: bool) -> Days | None:
    readings = [passage for passages in readings_of(text[: parsing.READ]) for passage in passages]
    hinted = [passage for passage in readings if passage.says("hint")]
    if not hinted:
        return None
    parse = parsing.parse(text)
    if length := _length_up_to_today(parse, hinted, past=past):
        with suppress(ValueError, OverflowError):
            return add(today, -length), today
    naming = [phrase for phrase in parse.phrases if _names_days(parse.passage, phrase)]
    phrases = [conventions.applied_to(phrase, parse.passage.grammar) for phrase in naming]
    found: list[Days] = []
    for phrase in [phrase for phrase in phrases if not phrase.vague] or phrases:
        tense = _Tense.PAST if past else _tense(parse.passage, phrase)
        with suppress(BadDates):
            days = _occurrence(phrase, today, tense, asked=asked)
            found.append(_with_its_open_end(parse.passage, phrase, days, today, tense) if asked else days)
    return (min(first for first, _ in found), max(last for _, last in found)) if found else None


def _length_up_to_today(parse: parsing.Parse, readings: list[Passage], *, past: bool) -> Length | None:
    """The length of "the last three days" or "the past week" and, looking back, of a mere "three days"."""
    for mention in parse.mentions:
        if mention.length and (past or parse.passage.before("for_the_last", mention.start)):
            return mention.length
    said = (name for name in _UP_TO_TODAY for passage in readings if passage.has(name, 0, len(passage.text)))
    return _UP_TO_TODAY.get(next(said, ""))


def _names_days(passage: Passage, phrase: Phrase) -> bool:
    """False for a habit ("every Friday"), a mere duration ("for two weeks") and a likely fraction ("3/4")."""
    when = phrase.first
    duration = phrase.doubtful and phrase.length is not None and when == TODAY
    fraction = phrase.doubtful and phrase.last is None and (when.day or 5) <= 4 and (when.month or 5) <= 4
    return not (duration or fraction or passage.before("every", phrase.start))


def _tense(passage: Passage, phrase: Phrase) -> _Tense:
    if _runs_up_to_today(passage, phrase):
        return _Tense.PAST
    breaks = [match.end() for match in _SENTENCE_END.finditer(passage.folded)]
    start = max((end for end in breaks if end <= phrase.start), default=0)
    end = min((end for end in breaks if end > phrase.end), default=len(passage.text))
    # "We moved it to Friday" is in the past tense, and Friday is still to come.
    if _is_led_by(passage, "meant_for", phrase) or passage.after("meant_for_after", phrase.end):
        return _Tense.UNKNOWN
    if passage.has("looks_back", start, end):
        return _Tense.PAST
    if passage.has("planned", start, end) or passage.has("looks_ahead", start, end):
        return _Tense.FUTURE
    return _Tense.PAST if passage.has("past", start, end) else _Tense.UNKNOWN


def _occurrence(phrase: Phrase, today: date, tense: _Tense, *, asked: bool) -> Days:
    """The next occurrence of the phrase, or the one before where that is the likelier."""
    ahead = resolve(phrase, today)
    cycle = _cycle(phrase.last if phrase.last and phrase.first.day and not phrase.first.month else phrase.first)
    if cycle is None or ahead.start <= today or tense is _Tense.FUTURE:
        return ahead.start, ahead.until
    if phrase.first.holiday or phrase.first.quarter:
        # A holiday may move by weeks from one year to the next.
        earlier = resolve(phrase, add(ahead.start, -cycle) - _JUST_PAST)
        first, last = earlier.start, earlier.until
    elif cycle == _WEEK:
        back = timedelta(weeks=1 if ahead.start - today < timedelta(weeks=1) or phrase.last else 2)
        first, last = ahead.start - back, ahead.until - back
    else:
        earlier = resolve(phrase, add(ahead.start, -cycle) - _DAY)
        first, last = earlier.start, earlier.until
    if tense is _Tense.PAST:
        # A message in the past tense often tells of a plan: "we agreed on 15 June".
        looks_back = asked or cycle == _WEEK or today - last < ahead.start - today
    else:
        looks_back = cycle.months == 12 and today - last <= _JUST_PAST and not phrase.first.holiday
    return (first, last) if looks_back else (ahead.start, ahead.until)


def _cycle(when: When) -> Length | None:
    """How often the days come round, or None if the words fix them."""
    if when == When(weeks_on=0, part="weekend"):
        return _WEEK
    fixing = (when.year, when.years_on, when.quarters_on, when.months_on, when.weeks_on, when.days_on, when.offset)
    if when.side or when.only_counts or any(value is not None for value in fixing):
        return None
    if when.month or when.week or when.holiday or when.quarter:
        return Length(months=12)
    return Length(months=1) if when.day else _WEEK


def _with_its_open_end(passage: Passage, phrase: Phrase, days: Days, today: date, tense: _Tense) -> Days:
    """Widen the days of "since Monday", "from June on" and "before Friday"."""
    first, last = days
    if passage.before("ahead_of", phrase.start) or passage.after("ahead_of_after", phrase.end):
        return (today if first > today else first - _OPEN_END), last
    if phrase.open_ended and first > today:
        return first, last + _OPEN_END
    # "The notes from Monday" are of that day alone.
    if _runs_up_to_today(passage, phrase) or (tense is _Tense.PAST and passage.before("onwards", phrase.end)):
        return first, max(last, today)
    return days


def _runs_up_to_today(passage: Passage, phrase: Phrase) -> bool:
    followed = passage.before("ever_since_after", phrase.end) or passage.after("ever_since_after", phrase.end)
    return bool(followed) or _is_led_by(passage, "ever_since", phrase)


def _is_led_by(passage: Passage, name: str, phrase: Phrase) -> bool:
    """Whether one of the named words leads the phrase, which may have been widened over it."""
    return bool(passage.before(name, phrase.start) or passage.after(name, phrase.start))
