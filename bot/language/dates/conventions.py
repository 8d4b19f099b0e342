"""What the same words mean to different people: the order of 03/04, whose holidays, and when the first quarter is."""

from dataclasses import dataclass, replace
from typing import Self

from babel.core import get_global

from bot.language.dates.grammar import Grammar
from bot.language.dates.model import Phrase, When

_MONTH_FIRST = frozenset({"US", "PH", "CN", "TW", "JP", "KR", "HU", "MN"})
_EITHER_FIRST = frozenset({"CA", "ZA"})


@dataclass(frozen=True, slots=True)
class Conventions:
    countries: tuple[str, ...] = ()
    """That of the person's time zone and that of their locale, as far as these have one."""
    day_first: bool | None = None
    """Whether 03/04 is in April when they write English. None if nothing settles it."""
    quarters_from: int = 1
    """The month in which the first quarter starts."""
    zone_known: bool = True
    """False if their time zone is only the default."""

    @classmethod
    def of(cls, zone: str, locale: str = "", *, quarters_from: int = 1, zone_known: bool = True) -> Self:
        """The conventions of someone in that zone, with a platform's locale such as `en-GB`."""
        territories, region = get_global("zone_territories"), locale.replace("_", "-").partition("-")[2].upper()
        found = territories.get(zone) or territories.get(get_global("zone_aliases").get(zone, "")), region
        countries = tuple(dict.fromkeys(code for code in found if code and len(code) == 2 and code != "ZZ"))
        # Platforms give en-US to all who never chose, so it does not outweigh a zone that says otherwise.
        orders = {code not in _MONTH_FIRST for code in countries if code not in _EITHER_FIRST}
        day_first = orders.pop() if len(orders) == 1 and not _EITHER_FIRST.intersection(countries) else None
        return cls(countries, day_first, quarters_from, zone_known)

    def applied_to(self, phrase: Phrase, grammar: Grammar) -> Phrase:
        first, last = (when and self._filled_in(when, grammar) for when in (phrase.first, phrase.last))
        return replace(phrase, first=first or phrase.first, last=last)

    def _filled_in(self, when: When, grammar: Grammar) -> When:
        if when.either_order and self.day_first:
            when = replace(when, month=when.day, day=when.month)
        if when.holiday or when.working_days:
            when = replace(when, countries=(*self.countries, grammar.country))
        return replace(when, quarters_from=self.quarters_from) if when.is_quarter else when


UNKNOWN = Conventions()
