"""Counting the model's tokens, and the operator's daily budget, which all processes share."""

from collections.abc import Awaitable, Callable
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from bot.llm.failures import Failure, ModelFailed
from bot.llm.metering import TokenMeter
from bot.llm.types import Charge
from memory.model import Clock
from memory.store.usage import UsageCounts, UsageLog, UsageRow


class Spending:
    def __init__(self, usage: UsageLog, budget: int, clock: Clock, zone: str | None) -> None:
        self.budget = budget
        """Tokens a day, in and out. 0 is no limit."""
        self._usage = usage
        self._clock = clock
        self._zone = ZoneInfo(zone or "UTC")

    @property
    def today(self) -> date:
        return self._clock().astimezone(self._zone).date()

    async def is_spent(self) -> bool:
        return self.budget > 0 and await self._usage.tokens_on(self.today) >= self.budget

    async def count(self, charge: Charge, meter: TokenMeter, *, failed: bool) -> None:
        counts = UsageCounts(1, int(failed), meter.input, meter.cached, meter.output)
        await self._usage.add(self.today, charge.task.value, charge.group, counts)

    async def recent(self, days: int) -> list[UsageRow]:
        return await self._usage.since(self.today - timedelta(days=days - 1))


def unless_spent(job: Callable[[str], Awaitable[None]]) -> Callable[[str], Awaitable[None]]:
    """Make a job end quietly on a day whose budget is spent. Put off, such jobs would use up the next day's."""

    async def run(subject: str) -> None:
        try:
            await job(subject)
        except ModelFailed as failed:
            if failed.failure is not Failure.BUDGET_SPENT:
                raise

    return run
