"""A reply on its way out: shown as it is written where the platform can edit a message, and otherwise sent whole."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from adapters.port import Adapter, Address, Reply, Undelivered

_LONG = 200
"""In bytes. A shorter reply is over too soon to be worth editing."""
_PAUSE_SECONDS = 5
"""Between edits. Telegram allows a bot twenty messages a minute in a group, and other replies need their share."""
_TYPING_SECONDS = 4
"""The sign lasts five on Telegram."""
_WITHDRAWN = Reply("…")


class Stream:
    def __init__(self, adapter: Adapter, to: Address, typing_seconds: float = _TYPING_SECONDS) -> None:
        self._adapter = adapter
        self._to = to
        self._typing_seconds = typing_seconds
        self._showing: asyncio.Task[None] | None = None
        self._shown = ""
        self._handle: str | None = None
        self._next_at = 0.0

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Show that a reply is on its way for as long as the block runs. No edit outlasts it."""
        await self._adapter.typing(self._to)
        typing = asyncio.create_task(self._keep_typing())
        try:
            yield
            await self._settle()
        finally:
            tasks = [typing, *filter(None, [self._showing])]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._showing = None

    def wants(self, text: str) -> bool:
        """Whether it is time to show this much of the reply."""
        can_show = self._handle is not None or not self._shown
        return can_show and text != self._shown and len(text.encode()) >= _LONG and time.monotonic() >= self._next_at

    async def show(self, text: str) -> None:
        """Start showing this much. The platform may be slow to take it, and the model's time must not run meanwhile."""
        await self._settle()
        self._next_at = float("inf")
        self._showing = asyncio.create_task(self._show(text))

    async def withdraw(self) -> None:
        """Take back what has been shown, where that can be done."""
        await self._settle()
        if self._handle and self._shown:
            with suppress(Undelivered):
                await self._put(_WITHDRAWN)
                self._shown = ""

    async def finish(self, reply: Reply) -> None:
        """Send the final text. Raises `Undelivered`."""
        await self._settle()
        if self._handle is None:  # What was sent cannot be edited, so only the rest follows.
            reply = replace(reply, text=reply.text.removeprefix(self._shown).lstrip() if self._shown else reply.text)
        await (self._put(reply) if reply.text or reply.files else self.withdraw())

    async def _keep_typing(self) -> None:
        while True:
            await asyncio.sleep(self._typing_seconds)
            if not self._shown:
                await self._adapter.typing(self._to)

    async def _show(self, text: str) -> None:
        with suppress(Undelivered):  # The whole reply is tried again at the end.
            await self._put(Reply(text))
            self._shown = text
        self._next_at = time.monotonic() + _PAUSE_SECONDS

    async def _settle(self) -> None:
        if showing := self._showing:
            self._showing = None
            await showing

    async def _put(self, reply: Reply) -> None:
        if self._handle:
            await self._adapter.revise(self._to, self._handle, reply)
        else:
            self._handle = await self._adapter.send(self._to, reply)
