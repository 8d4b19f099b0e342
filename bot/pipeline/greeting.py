"""What the bot tells a group, once: what it keeps and answers from, and how to see and delete that."""

from dataclasses import replace

from adapters.port import Chat, Reply, Said
from adapters.registry import PLATFORMS
from bot.commands import history
from bot.commands.phrasing import lines
from bot.config import Settings
from bot.language.wording import Wording, wording
from bot.platforms import Platforms
from memory.core import Core
from memory.limits import FOREVER


class Greeter:
    def __init__(self, core: Core, platforms: Platforms, settings: Settings) -> None:
        self._core = core
        self._platforms = platforms
        self._settings = settings
        self._greeted: set[tuple[str, str]] = set()

    async def greeting(self, chat: Chat) -> Reply | None:
        """Return the greeting, or None if the group has had it."""
        if (chat.platform, chat.id) in self._greeted:
            return None
        core = self._core
        group = await core.directory.group(chat.platform, chat.id, chat.name)
        is_first = await core.marks.add(f"greeted:{group.key}") == 1
        self._greeted.add((chat.platform, chat.id))
        t, days = wording(self._settings.language), core.limits.message_days
        if days == FOREVER:
            text = t(
                "Hello, I am Omoide. I keep this group's messages until they are deleted, what you ask me to remember, and lasting things that you say about yourselves. “/memory list” shows what I know, “/memory forget” removes it, and “/memory erase all” wipes everything of yours."
            )
        else:
            text = t(
                "Hello, I am Omoide. I keep this group's messages for {days} days, what you ask me to remember, and lasting things that you say about yourselves. “/memory list” shows what I know, “/memory forget” removes it, and “/memory erase all” wipes everything of yours.",
                days=days,
            )
        if self._settings.conversation.whole_room:
            text += "\n" + t(
                "Ask me anything here, and I answer from all that this group has said, in any of its threads."
            )
        earlier = self._of_history(t, chat.platform)
        return replace(earlier, text=lines(text, earlier.text)) if is_first else None

    def _of_history(self, t: Wording, platform: str) -> Reply:
        """Say how the bot can come to know what the group said before."""
        if self._platforms.archive(platform) is None:
            return Reply(history.needs_import(t, platform) if platform in PLATFORMS else "")
        days = history.days_to_read(self._settings, self._core.limits)
        return history.offer(t, days) if days else Reply("")

    async def belated_greeting(self, said: Said) -> Reply | None:
        """Return the greeting at a group's first message, for one that was allowed after the bot joined.

        Where a whole server is listed, a channel is greeted once it speaks to the bot, and not all of them unasked.
        """
        chat, audience = said.chat, self._platforms.audience(said.chat.platform)
        is_due = chat.is_group and not audience.everyone and (said.addressed or chat.space not in audience.spaces)
        return await self.greeting(chat) if is_due else None
