"""A dated memory's four days, laid out on a line."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

from bot.language.labels import PERIOD_TYPES, PHASES
from bot.language.wording import Wording
from memory.model import Period, Phase


@dataclass(frozen=True, slots=True)
class Timeline:
    """The line is not to scale: each of the four days stands above its label, however close together they fall."""

    phase: Phase
    status: str
    type: str
    today: float
    """In percent of the line's length."""

    @classmethod
    def of(cls, period: Period, now: datetime, t: Wording) -> Self:
        phase = period.phase(now)
        return cls(phase, t(PHASES[phase]), t(PERIOD_TYPES[period.type]), _position(period, now))


def _position(period: Period, now: datetime) -> float:
    """The four days are at 12.5%, 37.5%, 62.5% and 87.5%. Today is in the stretch that its phase belongs to."""
    today = now.astimezone(ZoneInfo(period.zone)).date()
    match period.phase(now):
        case Phase.NOT_YET:
            return 3
        case Phase.UPCOMING:
            left, first, last = 12.5, period.show_from, period.start
        case Phase.UNDER_WAY:
            left, first, last = 37.5, period.start, period.until
        case Phase.OVER:
            left, first, last = 62.5, period.until, period.keep_until
        case Phase.EXPIRED:
            return 97
    return round(left + 25 * ((today - first) / (last - first) if last > first else 0.5), 1)
