"""The editor's fields, to and from a draft. They stay as typed, so that a form that is turned down comes back whole."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, time
from typing import Self

from pydantic import BaseModel

from bot.language.dates import BadDates, ParsedPeriod, Span, read_period
from bot.language.periods import period_of
from bot.language.statements import assess
from bot.language.wording import N_
from memory.limits import Limits
from memory.model import STANDING, Draft, Kind, Memory, Period, PeriodType
from memory.secrets import mask

_COMMA = re.compile("[,，、]")


class Invalid(Exception):
    def __init__(self, field: str, message: str) -> None:
        """The message is still to be translated."""
        super().__init__(field)
        self.field = field
        self.message = message


class Typed(BaseModel):
    text: str = ""
    shelf: str = ""
    kind: Kind | None = None
    """None leaves it to the words, as in a chat."""

    dated: bool = False
    type: PeriodType | None = None
    title: str = ""
    start: str = ""
    until: str = ""
    time_of_day: str = ""
    show_from: str = ""
    keep_until: str = ""
    location: str = ""
    address: str = ""
    tags: str = ""

    revision: int = 0
    """Of the memory as the person saw it."""
    insisted: bool = False
    replacing: str | None = None
    """The answer to "replace or keep both": the ids to replace, or a dash."""

    @classmethod
    def of(cls, memory: Memory, limits: Limits) -> Self:
        typed = cls(text=memory.text, kind=memory.kind, revision=memory.revision)
        if (period := memory.period) is None:
            return typed
        # A day that is the usual one is left empty, so that it follows the day that it is counted from.
        usual_lead = (period.start - period.show_from).days == limits.show_days
        usual_tail = (period.keep_until - period.until).days == limits.keep_days
        fields = {
            "dated": True,
            "type": period.type,
            "title": period.title,
            "start": period.start.isoformat(),
            "until": period.until.isoformat(),
            "time_of_day": f"{period.time_of_day:%H:%M}" if period.time_of_day else "",
            "show_from": "" if usual_lead else period.show_from.isoformat(),
            "keep_until": "" if usual_tail else period.keep_until.isoformat(),
            "location": period.location,
            "address": period.address,
            "tags": ", ".join(period.tags),
        }
        return typed.model_copy(update=fields)

    def masked(self) -> Self:
        """A secret is the one thing that is not handed back."""
        return self.model_copy(update={name: mask(value) for name, value in self if type(value) is str})

    def draft(self, today: date, zone: str, limits: Limits) -> Draft:
        text = self.text.replace("\r\n", "\n")
        period = self._period(text, today, zone, limits) if self.dated or self.kind is None else None
        kind = self.kind or assess(text, in_group=False).kind
        return Draft(text, Kind.FACT if period and not self.kind and kind not in STANDING else kind, period)

    def _period(self, text: str, today: date, zone: str, limits: Limits) -> Period | None:
        if not self.dated:
            reading = _read(text, today, None)
            return period_of(reading.span, reading.type, zone, limits, reading=reading) if reading else None
        span, reading = self._span(text, today)
        period = period_of(
            span,
            self.type or (reading.type if reading else PeriodType.COMMITMENT),
            zone,
            limits,
            show_from=self._day("show_from"),
            keep_until=self._day("keep_until"),
        )
        if period.until < period.start:
            raise Invalid("until", N_("The last day cannot be before the first."))
        if period.show_from > period.until:
            raise Invalid("show_from", N_("It must come into use by its last day."))
        if period.keep_until < period.until:
            raise Invalid("keep_until", N_("It must stay in use until its last day, at least."))
        suggested = reading if reading and not self.revision else None
        return replace(
            period,
            title=self.title or (suggested.title if suggested else ""),
            location=self.location or (suggested.location if suggested else ""),
            address=self.address,
            tags=tuple(dict.fromkeys(filter(None, map(str.strip, _COMMA.split(self.tags))))),
            time_of_day=self._time() or span.time_of_day,
        )

    def _span(self, text: str, today: date) -> tuple[Span, ParsedPeriod | None]:
        """A single day is both ends, and a lone end starts today. With neither, the text must name the days."""
        start, until = self._day("start"), self._day("until")
        if given := until or start:
            reading = None
            with suppress(Invalid):
                reading = _read(text, today, self.type)
            return Span(start or today, given), reading
        reading = _read(text, today, self.type) or _read(text, today, PeriodType.COMMITMENT)
        if reading is None:
            raise Invalid("start", N_("Give the days, in their fields or in the text."))
        return reading.span, reading

    def _day(self, field: str) -> date | None:
        typed = getattr(self, field).strip()
        try:
            return date.fromisoformat(typed) if typed else None
        except ValueError:
            raise Invalid(field, N_("That is not a day. Write it as 2027-08-12.")) from None

    def _time(self) -> time | None:
        try:
            return time.fromisoformat(self.time_of_day).replace(tzinfo=None) if self.time_of_day else None
        except ValueError:
            raise Invalid("time_of_day", N_("That is not a time. Write it as 14:30.")) from None


def _read(text: str, today: date, type: PeriodType | None) -> ParsedPeriod | None:
    try:
        return read_period(text, today, type=type)
    except BadDates:
        raise Invalid("text", N_("The days in this text do not exist, or end before they start.")) from None
