"""How many model replies a person has left today, by their own clock."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, time, timedelta
from enum import Enum, auto
from zoneinfo import ZoneInfo

from bot.config.conversation import ModelSettings
from bot.turn import Turn


class Remaining(Enum):
    PLENTY = auto()
    FEW = auto()
    NONE = auto()


class Quota:
    def __init__(self, settings: ModelSettings) -> None:
        self._daily = settings.daily_replies
        self._closing = settings.closing_replies
        self._under_way: Counter[str] = Counter()

    @asynccontextmanager
    async def hold(self, turn: Turn) -> AsyncIterator[Remaining]:
        """Set a reply aside while it is being written, so that a burst of messages cannot overdraw."""
        mark = _mark(turn)
        ahead = self._under_way[mark]
        self._under_way[mark] += 1
        try:
            left = self._daily - ahead - await turn.core.marks.count(mark) if self._daily else None
            yield (
                Remaining.PLENTY
                if left is None or left > self._closing
                else Remaining.FEW
                if left > 0
                else Remaining.NONE
            )
        finally:
            self._under_way -= Counter([mark])

    async def spend(self, turn: Turn) -> None:
        """Count a reply that the model wrote."""
        if self._daily:
            await turn.core.marks.add(_mark(turn), person=turn.view.asker.key, until=_midnight(turn))


def used_up(turn: Turn) -> str:
    return turn.t(
        "That is all of today's replies. They resume at 00:00 on {day} ({zone}). Memory commands still work.",
        day=turn.t.day(_midnight(turn).date()),
        zone=turn.zone,
    )


def _mark(turn: Turn) -> str:
    """Return the quota's key. It names no day, so a change of time zone does not reset it."""
    return f"replies:{turn.view.asker.key}"


def _midnight(turn: Turn) -> datetime:
    return datetime.combine(turn.day_of(turn.view.now) + timedelta(days=1), time(), ZoneInfo(turn.zone))
