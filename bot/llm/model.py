"""The language model, as the rest of the bot knows it: lines in, words and tool calls out, and one way to fail."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.config.conversation import ModelSettings
from bot.llm.failures import Failure, ModelFailed
from bot.llm.prompts import PromptMessage
from bot.llm.types import Completion, Listener, LookUps, Tool
from memory.breaker import CircuitBreaker

if TYPE_CHECKING:
    from bot.llm.providers import Provider

_PAUSE_SECONDS = 30
_OUTAGES = frozenset({Failure.TIMEOUT, Failure.UNREACHABLE, Failure.RATE_LIMITED, Failure.SERVER_ERROR})


class Model:
    def __init__(self, settings: ModelSettings) -> None:
        """Raises `Misconfigured` where the key cannot be read."""
        self.settings = settings
        self.tokens: Counter[str] = Counter()
        """Since the start, under `input` and `output`, as the provider counted them."""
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
    ) -> Completion:
        """Run the model, with all its look-ups, within the configured time. Raises `ModelFailed`."""
        try:
            completion = await self._complete(lines, tools, listener, look_ups)
        except ModelFailed as failed:
            self.requests[failed.failure.value] += 1
            if failed.failure in _OUTAGES:
                self._breaker.failed(failed.failure.value)
            raise
        self.requests["ok"] += 1
        self._breaker.succeeded()
        return completion

    async def close(self) -> None:
        if self._provider:
            await self._provider.close()

    async def _complete(
        self, lines: Sequence[PromptMessage], tools: Sequence[Tool], listener: Listener | None, look_ups: LookUps | None
    ) -> Completion:
        if self._breaker.is_open:
            raise ModelFailed(Failure.RESTING)
        async with self._loading:
            provider = self._provider = self._provider or await asyncio.to_thread(self._load)
        from bot.llm.request import complete

        try:
            async with asyncio.timeout(self.settings.timeout_seconds), self._turns:
                completion = await complete(provider, lines, tools, listener, look_ups)
        except TimeoutError:
            raise ModelFailed(Failure.TIMEOUT) from None
        self.tokens.update(input=completion.input_tokens, output=completion.output_tokens)
        if not {call.name for call in completion.calls} <= {tool.name for tool in tools}:
            raise ModelFailed(Failure.MALFORMED)
        if not (completion.text or completion.calls):
            raise ModelFailed(Failure.EMPTY)
        return completion

    def _load(self) -> "Provider":
        """Load the provider on first use, since the SDKs take seconds to import."""
        from bot.llm.providers import connect

        return connect(self.settings, self._key)
