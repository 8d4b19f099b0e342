"""What the steps of the date parser hand to each other, and to its callers."""

from dataclasses import dataclass
from datetime import date, time
from enum import StrEnum

from memory.model import PeriodType


@dataclass(frozen=True, slots=True)
class Span:
    """Days from `start` to `until`, both included, and the time on the first if one was said."""

    start: date
    until: date
    time_of_day: time | None = None


@dataclass(frozen=True, slots=True)
class ParsedPeriod:
    span: Span
    type: PeriodType
    title: str
    location: str
    occasions: tuple[Span, ...] = ()
    """The separate days that were named, which `span` runs over, each with its own time."""


class DateFault(StrEnum):
    IMPOSSIBLE = "impossible"
    BACKWARDS = "backwards"
    UNANNOUNCED = "unannounced"
    """The calendars do not have that holiday, or its days off, for that year."""
    IN_DOUBT = "in_doubt"


class BadDates(ValueError):
    """A phrase gives no days that can be saved."""

    def __init__(self, cause: DateFault, phrase: str) -> None:
        # The phrase is someone's words, so it stays out of the message, which may be logged.
        super().__init__(f"the days are {cause.replace('_', ' ')}")
        self.cause = cause
        self.phrase = phrase


class DayInDoubt(BadDates):
    """The words can mean different days. Whoever can ask offers the `choices`, and whoever cannot saves nothing."""

    def __init__(self, choices: tuple[Span, ...]) -> None:
        super().__init__(DateFault.IN_DOUBT, "")
        self.choices = choices


class ZoneUnknown(DayInDoubt):
    """The day or the hour depends on a time zone that nobody has given."""

    def __init__(self) -> None:
        super().__init__(())


@dataclass(frozen=True, slots=True)
class Length:
    days: int = 0
    months: int = 0

    def __neg__(self) -> "Length":
        return Length(-self.days, -self.months)


@dataclass(frozen=True, slots=True)
class When:
    """What was said of a day, week, month or year. Whatever was left unsaid is None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    """Monday is 1."""
    week: int | None = None
    """The ISO number of a week."""
    last_week: int | None = None
    """The number of the last, where several weeks are named."""
    days_on: int | None = None
    """Counted from today, as the next three are from this week, month and year: tomorrow is 1."""
    weeks_on: int | None = None
    months_on: int | None = None
    years_on: int | None = None
    side: int | None = None
    """Which occurrence: the last before today (-1), the current or next (0), or the first after today (1)."""
    nth: int | None = None
    """Which such weekday or week of the month (the last is -1), or the weekday after (1) or before (-1) a holiday."""
    part: str | None = None
    """A stretch of the week, month or year, such as `weekend` or `late`, or a holiday's `break` or `school` break."""
    holiday: str | None = None
    """A key of `holidays.toml`, or `long_weekend`, or `lunar_date` with the next two."""
    lunar_month: int | None = None
    lunar_day: int | None = None
    quarter: int | None = None
    quarters_on: int | None = None
    working_days: int | None = None
    """Which working day of the month or quarter (the last is -1), or how many after the holiday or today."""
    either_order: bool | None = None
    """It was written as 03/04, and was read month first for want of a sign."""
    countries: tuple[str, ...] | None = None
    """Whose holidays are meant, the likeliest first. This and the next come from `Conventions`."""
    quarters_from: int | None = None
    offset: Length | None = None
    """How long after all of the above, or after today if nothing else was said."""

    @property
    def counted_from_today(self) -> bool:
        """Whether it would mean another time if said next year, month or week, and so cannot be a habit."""
        relative = (self.days_on, self.weeks_on, self.months_on, self.quarters_on, self.years_on, self.side)
        return any(value is not None for value in relative) or self.only_counts

    @property
    def only_counts(self) -> bool:
        """Whether it is nothing but a distance from today."""
        return self == When(offset=self.offset, working_days=self.working_days, countries=self.countries)

    @property
    def is_quarter(self) -> bool:
        return self.quarter is not None or self.quarters_on is not None

    @property
    def is_named(self) -> bool:
        """Whether it is a holiday, a quarter or the like, which people also speak of without meaning its days."""
        return bool(self.holiday or self.is_quarter or self.week or self.working_days)


TODAY = When(days_on=0)


@dataclass(frozen=True, slots=True)
class Mention:
    """A stretch of text that names a time (`when`) or an amount of it (`length`)."""

    start: int
    end: int
    when: When | None = None
    length: Length | None = None
    bare: bool = False
    """Only a number, which is a day if it is one end of a range: the 12 of "12 to 19 August"."""
    doubtful: bool = False
    """Often something other than a date, as 3/4 is."""


@dataclass(frozen=True, slots=True)
class Phrase:
    """A whole expression of time. With neither `last` nor `length`, it is all of `first`."""

    start: int
    end: int
    text: str
    first: When
    last: When | None = None
    length: Length | None = None
    open_ended: bool = False
    """It says when something begins and not when it ends: "since May", "from Monday on"."""
    doubtful: bool = False

    @property
    def vague(self) -> bool:
        """Whether any other phrase in the text is more likely to be its date."""
        only_a_length = self.length is not None and self.first == TODAY
        only_a_year = self.first == When(self.first.year, years_on=self.first.years_on, offset=self.first.offset)
        only_a_name = self.last is None and self.length is None and bool(self.first.holiday or self.first.is_quarter)
        return only_a_length or only_a_year or only_a_name


@dataclass(frozen=True, slots=True)
class Hour:
    """A time of day, and where the text says it."""

    start: int
    end: int
    time: time
    either_half: bool = False
    """Nothing says whether it is before or after noon."""
    past_midnight: bool = False
    """It is in the night after the day that was named: "tonight at 1", 金曜の25時."""
