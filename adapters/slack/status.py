"""The status that Slack shows in a message's thread while a reply is on its way."""

import asyncio
import warnings
from contextlib import suppress

from cachetools import TTLCache
from slack_sdk.web.async_client import AsyncWebClient

from adapters.port import Address, Host
from adapters.slack.api import FAILURES
from adapters.slack.directory import SlackDirectory
from adapters.text import N_, translate

# Translators: it follows the bot's name, as in "Omoide is thinking…".
THINKING = N_("is thinking…")

_LASTS_SECONDS = 120
_CALL_SECONDS = 2


class ThinkingStatus:
    def __init__(self, client: AsyncWebClient, directory: SlackDirectory, host: Host) -> None:
        # Its successor is only for apps that are declared as agents.
        warnings.filterwarnings("ignore", message=r"assistant\.threads\.setStatus is deprecated")
        self._client = client
        self._directory = directory
        self._host = host
        self._shown: TTLCache[tuple[str, str], bool] = TTLCache(1000, ttl=_LASTS_SECONDS)

    async def show(self, to: Address) -> None:
        if (thread := _thread(to)) and (to.chat.id, thread) not in self._shown:
            self._shown[to.chat.id, thread] = True
            locale = (await self._directory.person(to.user)).locale
            await self._set(to.chat.id, thread, translate(self._host, THINKING, locale))

    async def clear(self, to: Address) -> None:
        """Slack does that itself only for a reply that everyone sees in the thread."""
        if self._shown.pop((to.chat.id, thread := _thread(to)), False):
            await self._set(to.chat.id, thread, "")

    async def _set(self, channel: str, thread: str, status: str) -> None:
        with suppress(*FAILURES):
            async with asyncio.timeout(_CALL_SECONDS):
                await self._client.assistant_threads_setStatus(channel_id=channel, thread_ts=thread, status=status)


def _thread(to: Address) -> str:
    """A message's token is its timestamp. In a DM the status would draw the person into a thread that stays empty."""
    return to.chat.thread or (to.token if to.chat.is_group else "")
