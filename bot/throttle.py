"""How often one person may address the bot."""

from collections import OrderedDict, deque
from datetime import datetime
from enum import Enum, auto

_MINUTE = 60


class Pace(Enum):
    FINE = auto()
    JUST_OVER = auto()
    """The first message past the limit, which gets a notice."""
    OVER = auto()


class Throttle:
    """Counts within this process, and remembers only those who spoke in the last minute."""

    def __init__(self, per_minute: int) -> None:
        self._limit = per_minute
        self._recent: OrderedDict[int, tuple[deque[float], bool]] = OrderedDict()

    def pace(self, person: int, at: datetime) -> Pace:
        if not self._limit:
            return Pace.FINE
        now = at.timestamp()
        while self._recent and abs(now - next(iter(self._recent.values()))[0][-1]) >= _MINUTE:
            self._recent.popitem(last=False)
        times, told = self._recent.pop(person, (deque(maxlen=self._limit), False))
        over = len(times) == self._limit and abs(now - times[0]) < _MINUTE
        if not over:
            times.append(now)
        self._recent[person] = times, over
        return Pace.FINE if not over else Pace.OVER if told else Pace.JUST_OVER
