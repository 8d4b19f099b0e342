"""A reply on its way out: shown as it is written where the platform can edit a message, and otherwise sent whole."""

import time
from contextlib import suppress
from dataclasses import replace

from adapters.port import Adapter, Address, Reply, Undelivered

_LONG = 200
"""In bytes. A shorter reply is over too soon to be worth editing."""
_PAUSE_SECONDS = 3
"""Between edits. Telegram allows a bot twenty messages a minute in a group."""
_WITHDRAWN = Reply("…")


class Stream:
    def __init__(self, adapter: Adapter, to: Address) -> None:
        self._adapter = adapter
        self._to = to
        self._shown = ""
        self._handle: str | None = None
        self._next_at = 0.0

    async def begin(self) -> None:
        await self._adapter.typing(self._to)

    def wants(self, text: str) -> bool:
        """Whether it is time to show this much of the reply."""
        can_show = self._handle is not None or not self._shown
        return can_show and text != self._shown and len(text.encode()) >= _LONG and time.monotonic() >= self._next_at

    async def show(self, text: str) -> None:
        with suppress(Undelivered):  # The whole reply is tried again at the end.
            await self._put(Reply(text))
            self._shown = text
        self._next_at = time.monotonic() + _PAUSE_SECONDS

    async def withdraw(self) -> None:
        """Take back what has been shown, where that can be done."""
        if self._handle and self._shown:
            with suppress(Undelivered):
                await self._put(_WITHDRAWN)
                self._shown = ""

    async def finish(self, reply: Reply) -> None:
        """Send the final text. Raises `Undelivered`."""
        if self._handle is None:  # What was sent cannot be edited, so only the rest follows.
            reply = replace(reply, text=reply.text.removeprefix(self._shown).lstrip() if self._shown else reply.text)
        await (self._put(reply) if reply.text or reply.files else self.withdraw())

    async def _put(self, reply: Reply) -> None:
        if self._handle:
            await self._adapter.revise(self._to, self._handle, reply)
        else:
            self._handle = await self._adapter.send(self._to, reply)
