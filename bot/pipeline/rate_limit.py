"""How often one person may address the bot."""

from collections import OrderedDict, deque
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

_MINUTE = 60


class Pace(Enum):
    FINE = auto()
    JUST_OVER = auto()
    """The first message past the limit, which gets a notice."""
    OVER = auto()


@dataclass(slots=True)
class _Sender:
    sent: deque[float]
    """When the last messages that were let through were sent."""
    came: float = 0
    told: bool = False


class RateLimiter:
    """Counts within this process, and remembers only those who were heard from in the last minute."""

    def __init__(self, per_minute: int) -> None:
        self._limit = per_minute
        self._recent: OrderedDict[int, _Sender] = OrderedDict()

    def pace(self, person: int, *, sent: datetime, came: datetime) -> Pace:
        """Judge a message by when it was sent, so that those which piled up during an outage are not a flood."""
        if not self._limit:
            return Pace.FINE
        while self._recent and abs(came.timestamp() - next(iter(self._recent.values())).came) >= _MINUTE:
            self._recent.popitem(last=False)
        sender = self._recent[person] = self._recent.pop(person, _Sender(deque(maxlen=self._limit)))
        times = [*sender.sent, sent.timestamp()]
        over = len(times) > self._limit and max(times) - min(times) < _MINUTE
        told, sender.told, sender.came = sender.told, over, came.timestamp()
        if over:
            return Pace.OVER if told else Pace.JUST_OVER
        sender.sent.append(sent.timestamp())
        return Pace.FINE
