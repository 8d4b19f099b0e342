"""Slack's long lists of people, each read once for everyone who asks and kept current by events."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from cachetools import LRUCache
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

KEPT_SECONDS = 30
"""How long a list is used, since an event can be lost or go to another process."""

PAGE_SIZE = 1000


@dataclass(slots=True)
class _Reading:
    began: float
    people: asyncio.Task[frozenset[str]]
    changes: dict[str, bool] = field(default_factory=dict)
    """Who has been put on the list or taken off it since. A page that is under way may not show that."""

    @property
    def failed(self) -> bool:
        return self.people.done() and (self.people.cancelled() or self.people.exception() is not None)


class Rosters:
    def __init__(self, client: AsyncWebClient, clock: Callable[[], float] = time.time) -> None:
        self._client = client
        self._clock = clock
        self._readings: LRUCache[str | None, _Reading] = LRUCache(1024)
        """By channel. Under None are the workspace's deactivated accounts."""
        self._under_way: set[asyncio.Task[frozenset[str]]] = set()

    async def of(self, channel: str) -> frozenset[str]:
        return await self._current(channel)

    async def deactivated(self) -> frozenset[str]:
        """Rosters may still list them, and one walk of the workspace is cheaper than a call for each member."""
        return await self._current(None)

    def joined(self, channel: str, user: str, at: float) -> None:
        """Add a member. Slack retries each event on its own, so a join that may predate their leave is not believed."""
        if reading := self._readings.get(channel):
            if at >= reading.began and reading.changes.get(user, True):
                reading.changes[user] = True
            else:
                self.doubt(channel)

    def left(self, channel: str, user: str) -> None:
        if reading := self._readings.get(channel):
            reading.changes[user] = False

    def note_deactivated(self, user: str) -> None:
        if reading := self._readings.get(None):
            reading.changes[user] = True

    def doubt(self, channel: str) -> None:
        self._readings.pop(channel, None)

    def doubt_all(self) -> None:
        self._readings.clear()

    async def close(self) -> None:
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)

    async def _current(self, channel: str | None) -> frozenset[str]:
        while True:
            reading = self._readings.get(channel)
            if reading is None or reading.failed or (reading.people.done() and not self._is_recent(reading)):
                reading = self._readings[channel] = self._start(channel)
            # One who gives up must not end the walk, which may be waiting out a rate limit for everyone.
            people = await asyncio.shield(reading.people)
            if self._readings.get(channel) is reading and self._is_recent(reading):
                added = {user for user, is_listed in reading.changes.items() if is_listed}
                return people.difference(reading.changes) | added if reading.changes else people

    def _is_recent(self, reading: _Reading) -> bool:
        return 0 <= self._clock() - reading.began <= KEPT_SECONDS

    def _start(self, channel: str | None) -> _Reading:
        self._under_way.add(task := asyncio.create_task(self._walk(channel)))
        task.add_done_callback(self._finish)
        return _Reading(self._clock(), task)

    def _finish(self, task: asyncio.Task[frozenset[str]]) -> None:
        self._under_way.discard(task)
        if not task.cancelled():
            task.exception()  # With nobody left waiting, asyncio would log it, and it quotes Slack's response.

    async def _walk(self, channel: str | None) -> frozenset[str]:
        if channel is None:
            return frozenset([user["id"] async for user in entries(self._client.users_list) if user.get("deleted")])
        members = partial(self._client.conversations_members, channel=channel)
        return frozenset([user async for user in entries(members)])


async def entries(ask: Callable[..., Awaitable[AsyncSlackResponse]]) -> AsyncIterator[Any]:
    """Read pages until the cursor is empty. A page may be short, or empty, with more to come."""
    cursor = None
    while True:
        page = await ask(cursor=cursor, limit=PAGE_SIZE)
        for entry in page["members"]:
            yield entry
        if not (cursor := (page["response_metadata"] or {}).get("next_cursor")):
            return
