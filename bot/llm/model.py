"""The language model, as the rest of the bot knows it: lines in, words and tool calls out, and one way to fail."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import structlog

from bot.config.conversation import ModelSettings
from bot.llm.failures import Failure, ModelFailed
from bot.llm.health import HealthRecord
from bot.llm.metering import TokenMeter
from bot.llm.prompts import PromptMessage
from bot.llm.spending import Spending
from bot.llm.types import Charge, Completion, Listener, LookUps, Tool
from bot.logs import failure as logged
from memory.breaker import CircuitBreaker
from memory.store.database import StoreError

if TYPE_CHECKING:
    from bot.llm.providers import Provider

log = structlog.get_logger()

_PAUSE_SECONDS = 30
_OUTAGES = frozenset({Failure.TIMEOUT, Failure.UNREACHABLE, Failure.RATE_LIMITED, Failure.SERVER_ERROR})


class Model:
    def __init__(
        self, settings: ModelSettings, spending: Spending | None = None, health: HealthRecord | None = None
    ) -> None:
        """Raises `Misconfigured` where the key cannot be read."""
        self.settings = settings
        self.spending = spending
        self.health = health
        self.failure: Failure | None = None
        """How this process's last request failed. None if it did not."""
        self.tokens: Counter[str] = Counter()
        """Since the start, under `input` and `output`."""
        self.requests: Counter[str] = Counter()
        """Since the start, under `ok` or the kind of failure."""
        self._key = settings.key.reveal() if settings.key else None
        self._provider: Provider | None = None
        self._loading = asyncio.Lock()
        self._turns = asyncio.Semaphore(settings.concurrent_requests)
        self._breaker = CircuitBreaker(threshold=3, first_pause=_PAUSE_SECONDS, longest_pause=_PAUSE_SECONDS)

    async def complete(
        self,
        lines: Sequence[PromptMessage],
        tools: Sequence[Tool] = (),
        listener: Listener | None = None,
        look_ups: LookUps | None = None,
        *,
        charge: Charge,
    ) -> Completion:
        """Run the model, with all its look-ups, within the configured time and budget. Raises `ModelFailed`."""
        if barred := await self._barred():
            self.requests[barred.value] += 1
            raise ModelFailed(barred)
        meter, failure = TokenMeter(), None
        try:
            completion = await self._complete(lines, tools, listener, look_ups, meter)
        except ModelFailed as failed:
            self._note(failure := failed.failure)
            raise
        else:
            self._note(None)
            return completion
        finally:
            await self._record(charge, meter, failed=failure is not None)

    async def outage(self) -> Failure | None:
        """Why the bot is answering without the model, if it is."""
        return Failure.BUDGET_SPENT if await self._is_spent() else self.failure

    async def close(self) -> None:
        if self._provider:
            await self._provider.close()

    async def _barred(self) -> Failure | None:
        if self._breaker.is_open:
            return Failure.RESTING
        return Failure.BUDGET_SPENT if await self._is_spent() else None

    async def _is_spent(self) -> bool:
        return self.spending is not None and await self.spending.is_spent()

    def _note(self, failure: Failure | None) -> None:
        self.failure = failure
        self.requests[failure.value if failure else "ok"] += 1
        if failure is None:
            self._breaker.succeeded()
        elif failure in _OUTAGES:
            self._breaker.failed(failure.value)

    async def _record(self, charge: Charge, meter: TokenMeter, *, failed: bool) -> None:
        """A reply that has been paid for is not lost because it could not be counted."""
        self.tokens.update(input=meter.input, output=meter.output)
        if (prompt := meter.last_prompt) and prompt.is_truncated:
            log.warning("the model's server silently cut a prompt", sent=prompt.sent, read=prompt.read)
        try:
            if self.spending:
                await self.spending.count(charge, meter, failed=failed)
            if self.health:
                await self.health.note(self.failure, prompt)
        except StoreError as error:
            log.warning("a request to the model was not recorded", **logged(error))

    async def _complete(
        self,
        lines: Sequence[PromptMessage],
        tools: Sequence[Tool],
        listener: Listener | None,
        look_ups: LookUps | None,
        meter: TokenMeter,
    ) -> Completion:
        async with self._loading:
            provider = self._provider = self._provider or await asyncio.to_thread(self._load)
        from bot.llm.request import complete

        try:
            async with asyncio.timeout(self.settings.timeout_seconds), self._turns:
                completion = await complete(provider, lines, tools, listener, look_ups, meter)
        except TimeoutError:
            raise ModelFailed(Failure.TIMEOUT) from None
        if not {call.name for call in completion.calls} <= {tool.name for tool in tools}:
            raise ModelFailed(Failure.MALFORMED)
        return completion

    def _load(self) -> "Provider":
        """Load the provider on first use, since the SDKs take seconds to import."""
        from bot.llm.providers import connect

        return connect(self.settings, self._key)
