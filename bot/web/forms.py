"""The editor's fields, to and from a draft. They stay as typed, so that a form that is turned down comes back whole."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, time
from typing import Self

from pydantic import BaseModel, ValidationError

from bot.drafts import MissingDays, SaveOptions, prepare
from bot.language.dates import BadDates, DateFault
from bot.language.statements import Doubt
from bot.language.wording import N_
from memory.limits import Limits
from memory.model import Draft, Kind, Memory, PeriodType, Scope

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

    @classmethod
    def resumed(cls, fields: Mapping[str, str]) -> Self:
        """Return the form with these fields, which nothing has checked."""
        try:
            return cls.model_validate({name: value for name, value in fields.items() if value})
        except ValidationError:
            return cls(text=fields["text"])

    def draft(self, text: str, scope: Scope, options: SaveOptions) -> Draft | Doubt:
        """Return what `prepare` makes of the form. Raises `Invalid` with the field to put right."""
        lasting = self.kind is not None and not self.dated
        options = replace(options, kind=self.kind, insist=self.insisted, complete=lasting or options.old is not None)
        if self.dated:
            tags = tuple(dict.fromkeys(filter(None, map(str.strip, _COMMA.split(self.tags)))))
            details = self.model_dump(include={"title", "location", "address"})
            options = replace(
                options,
                dated=True,
                type=self.type,
                start=self._day("start"),
                until=self._day("until"),
                show_from=self._day("show_from"),
                keep_until=self._day("keep_until"),
                details=details | {"tags": tags, "time_of_day": self._time()},
            )
        try:
            draft = prepare(text, scope, options)
        except BadDates as bad:
            if bad.cause in (DateFault.IN_DOUBT, DateFault.UNANNOUNCED):
                raise Invalid(
                    "text", N_("I cannot be sure which days this means. Write the dates out, with the month's name.")
                ) from None
            raise Invalid("text", N_("The days in this text do not exist, or end before they start.")) from None
        except MissingDays:
            raise Invalid("start", N_("Give the days, in their fields or in the text.")) from None
        if isinstance(draft, Draft) and (period := draft.period):
            if period.until < period.start:
                raise Invalid("until", N_("The last day cannot be before the first."))
            if period.show_from > period.until:
                raise Invalid("show_from", N_("It must come into use by its last day."))
            if period.keep_until < period.until:
                raise Invalid("keep_until", N_("It must stay in use until its last day, at least."))
        return draft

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
