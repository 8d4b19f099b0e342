"""Embedding a message is the longest step of answering it, so it starts while the message is still being committed."""

import asyncio

from bot.conversation.passages import what_it_asks
from bot.language import grammar
from memory.core import Core
from memory.search.corpus import Query

_AT_ONCE = 4
_KEPT_SECONDS = 1


class Queries:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._started: dict[str, asyncio.Future[Query | None]] = {}

    def anticipate(self, text: str) -> None:
        """It may come to nothing, as with a command, so a flood gets no head start."""
        if len(self._started) < _AT_ONCE and text not in self._started and not text.startswith("/"):
            self._started[text] = asyncio.ensure_future(self._make(text))
            asyncio.get_running_loop().call_later(_KEPT_SECONDS, self._started.pop, text, None)

    def of(self, text: str) -> asyncio.Future[Query | None]:
        """None for a greeting or a filler, which recalls nothing."""
        return self._started.pop(text, None) or asyncio.ensure_future(self._make(text))

    async def _make(self, text: str) -> Query | None:
        return await self._core.query(what_it_asks(text)) if text.strip() and not grammar.is_filler(text) else None
