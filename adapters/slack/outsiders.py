"""Who is a guest or belongs to another organization, and which channels have such a person in them."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection

from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.api import Json
from adapters.slack.rosters import entries

KEPT_SECONDS = 600
"""How long the list of accounts is used. An event reports each change to one, and a newcomer is looked up."""

_LEAST_SECONDS = 60
_MOST_LOOKED_UP = 20


def teams_of(account: Json) -> list[str | None]:
    return [account.get("team_id"), *account.get("enterprise_user", {}).get("teams", ())]


def is_outsider(account: Json, team: str) -> bool:
    marked = any(account.get(mark) for mark in ("is_restricted", "is_ultra_restricted", "is_stranger"))
    return marked or team not in teams_of(account)


class Outsiders:
    """Reads the workspace's accounts once for all channels, so that a roster costs no call for each member."""

    def __init__(
        self,
        client: AsyncWebClient,
        team: str,
        look_up: Callable[[str], Awaitable[Json]],
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._client = client
        self._team = team
        self._look_up = look_up
        self._clock = clock
        self._verdicts: dict[str, bool] = {}
        self._read_at: float | None = None
        self._changed: set[str] = set()
        """Those whom the walk that is under way may show as they were."""
        self._walking: asyncio.Task[None] | None = None

    async def among(self, users: Collection[str]) -> bool | None:
        """Whether one of them is an outsider. None if too many of them are unknown, until the list is read again."""
        if self._age() > KEPT_SECONDS:
            await asyncio.shield(self._walk())
        elif self._age() > KEPT_SECONDS / 2:
            self._walk()
        verdicts = self._verdicts
        if any(map(verdicts.get, users)):
            return True
        unknown = [user for user in users if user not in verdicts]
        if len(unknown) > _MOST_LOOKED_UP:
            if self._age() > _LEAST_SECONDS:
                self._walk()
            return None
        return any(map(self._counts, await asyncio.gather(*map(self._look_up, unknown))))

    def changed(self, user: str) -> None:
        self._verdicts.pop(user, None)
        self._changed.add(user)

    def doubt(self) -> None:
        self._read_at = None

    async def close(self) -> None:
        if self._walking:
            self._walking.cancel()
            await asyncio.gather(self._walking, return_exceptions=True)

    def _age(self) -> float:
        return float("inf") if self._read_at is None else abs(self._clock() - self._read_at)

    def _counts(self, account: Json) -> bool:
        """A deactivated account reads nothing."""
        return not account.get("deleted") and is_outsider(account, self._team)

    def _walk(self) -> asyncio.Task[None]:
        if self._walking is None or self._walking.done():
            self._changed.clear()
            self._walking = asyncio.create_task(self._read(self._clock()))
            # With nobody left waiting, asyncio would log a failure, and that quotes Slack's response.
            self._walking.add_done_callback(lambda task: task.cancelled() or task.exception())
        return self._walking

    async def _read(self, began: float) -> None:
        found = {account["id"]: self._counts(account) async for account in entries(self._client.users_list)}
        self._verdicts = {id: verdict for id, verdict in found.items() if id not in self._changed}
        self._read_at = began
