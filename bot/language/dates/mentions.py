"""The pieces of a text that name a time, merged where they name one together: "Monday" of "next week"."""

from dataclasses import replace

from bot.language.dates.grammar import Fields, Passage
from bot.language.dates.model import Length, Mention, When

_UNITS = {
    "day": Length(days=1),
    "week": Length(days=7),
    "fortnight": Length(days=14),
    "month": Length(months=1),
    "half_year": Length(months=6),
    "year": Length(months=12),
}
_SYNONYMS = {"mm": "month", "month_number": "month", "dd": "day", "short_weekday": "weekday"}

# Two mentions are about different times if both answer one of these questions.
_QUESTIONS = (
    {"year", "years_on", "days_on", "weeks_on", "months_on", "quarters_on"},
    {"month", "months_on", "week", "quarter", "quarters_on", "holiday"},
    {"day", "nth", "holiday"},
    {"days_on", "weeks_on", "holiday", "quarter"},
    {"working_days"},
    {"part"},
    {"weekday"},
    {"offset"},
)


def find(passage: Passage) -> list[Mention]:
    found: list[Mention] = []
    matches = list(passage.scan(passage.grammar.date_forms))
    # One date that can only be day first, as 25/3 is, shows how its writer orders the others.
    day_first = passage.grammar.day_first
    if any(12 < fields.get("a", 0) <= 31 for *_, fields in matches):
        day_first = True
    elif day_first is None and any(12 < fields.get("b", 0) <= 31 for *_, fields in matches):
        day_first = False
    for start, end, fields in matches:
        if not (mention := _mention(start, end, fields, day_first=day_first)):
            continue
        while found and (merged := _merge(passage, found[-1], mention)):
            found.pop()
            mention = merged
        found.append(mention)
    return _completed(passage, found)


def _completed(passage: Passage, mentions: list[Mention]) -> list[Mention]:
    """Give each day of a list the month or week that only another names: "10 and 24 March", "下周二和周四"."""
    pairs = [(i, i + 1) for i in range(len(mentions) - 1)]
    for known, other in [*pairs, *(pair[::-1] for pair in reversed(pairs))]:
        left, right = mentions[min(known, other)], mentions[max(known, other)]
        model, mention = mentions[known].when, mentions[other]
        if not (model and mention.when and left.when and right.when and passage.fills("listed", left.end, right.start)):
            continue
        if mention.when == When(day=mention.when.day) and model.day and not mentions[known].bare:
            counts_things = mention.bare and other > known and not passage.after("ends_a_day", mention.end)
            if (left.when.day or 0) < (right.when.day or 0) and not counts_things:
                when = replace(model, day=mention.when.day, weekday=None)
                mentions[other] = replace(mention, when=when, bare=False)
        elif mention.when == When(weekday=mention.when.weekday) and 0 < (left.when.weekday or 0) < (
            right.when.weekday or 0
        ):
            mentions[other] = replace(mention, when=replace(mention.when, weeks_on=model.weeks_on))
    return mentions


def in_plain_names(fields: Fields) -> Fields:
    """The fields of a match under the names of `When`, however each was written."""
    return {_SYNONYMS.get(name, name): value for name, value in fields.items()}


def _mention(start: int, end: int, said: Fields, *, day_first: bool | None) -> Mention | None:
    fields = in_plain_names(said)
    bare, doubtful = fields.pop("bare", False), fields.pop("doubtful", False)
    if fields.pop("ignore", False):
        return None
    if "unit" in fields:
        unit, count = _UNITS[fields.pop("unit")], fields.pop("count", 1)
        length = Length(unit.days * count, unit.months * count)
        if fields.pop("and_a_half", False):
            length = Length(length.days + unit.days // 2 + 15 * (unit.months % 2), length.months + unit.months // 2)
        if "direction" not in fields:
            return Mention(start, end, length=length) if count else None
        fields["offset"] = length if fields.pop("direction") > 0 else -length
    if "direction" in fields:  # The weekday before or after a holiday.
        fields["nth"] = fields.pop("direction")
    if "a" in fields:
        month, day = fields.pop("a"), fields.pop("b")
        year_first = "year" in said and next(iter(said)) == "year"
        if not year_first and (month > 12 or (day_first and day <= 12)):
            month, day = day, month
        if doubtful and not (1 <= month <= 12 and 1 <= day <= 31):
            return None
        fields |= {"month": month, "day": day}
        if day_first is None and not year_first and month != day and 1 <= min(month, day) <= max(month, day) <= 12:
            fields["either_order"] = True
    if "yy" in fields:
        fields["year"] = fields.pop("epoch", 2000) + fields.pop("yy")
    return Mention(start, end, When(**fields), bare=bare, doubtful=doubtful)


def _merge(passage: Passage, left: Mention, right: Mention) -> Mention | None:
    if left.length and right.when and not right.bare:
        return _counted_from(passage, left, right)
    if not left.when or not right.when or right.bare:
        return None
    # As in "明日から2日後", where "from" starts a count and not a range.
    counts_on = right.when == When(offset=right.when.offset) and passage.fills("onwards", left.end, right.start)
    counts_on |= bool(left.when.working_days) and passage.fills("later_than", left.end, right.start)
    if not counts_on and not passage.fills("joint", left.end, right.start):
        return None
    ours, theirs = _said(left.when), _said(right.when)
    if left.bare and "months_on" not in theirs:
        return None
    if any(question & ours.keys() and question & theirs.keys() for question in _QUESTIONS):
        # "Next Friday, 13 March 2026" says one thing twice, and the calendar date is the surer.
        exact = [when for when in (left.when, right.when) if when.month and when.day]
        twice = len(exact) == 1 and not (left.when.day and right.when.day and left.when.day != right.when.day)
        return Mention(left.start, right.end, exact[0]) if twice else None
    return Mention(left.start, right.end, When(**ours | theirs), doubtful=left.doubtful and right.doubtful)


def _counted_from(passage: Passage, amount: Mention, origin: Mention) -> Mention | None:
    """Read a day counted from another: "three weeks from tomorrow". After "for" it is a length instead."""
    if not amount.length or not origin.when or origin.when.offset or passage.before("lasting_for", amount.start):
        return None
    for name, offset in (("later_than", amount.length), ("earlier_than", -amount.length)):
        if passage.fills(name, amount.end, origin.start):
            return Mention(amount.start, origin.end, replace(origin.when, offset=offset))
    return None


def _said(when: When) -> Fields:
    return {name: value for name in When.__slots__ if (value := getattr(when, name)) is not None}
