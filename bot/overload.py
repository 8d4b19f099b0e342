"""Turning events away once too many wait, so that a flood cannot fill the disk or put every answer hours behind."""

import structlog

from adapters.port import Pressed, Reply, Said
from bot import lanes, understanding
from bot.config import Settings
from bot.language.detection import detect
from bot.language.wording import find_locale, wording
from memory.core import Core
from memory.dialogue import Dialogue

log = structlog.get_logger()

_QUIET_SECONDS = 60


class Overload:
    def __init__(self, core: Core, settings: Settings) -> None:
        self._core = core
        self._settings = settings
        self._minute = 0.0
        self._told: set[tuple[str, str, str | None]] = set()

    async def refuses(self, event: Said | Pressed) -> bool:
        """A command that forgets or erases has as much room again."""
        chat, limits = event.chat, self._settings.chat
        here, everywhere = await self._core.inbox.crowd(lanes.prefix(chat.platform, chat.id))
        fullness = max(here / limits.waiting_in_a_chat, everywhere / limits.waiting_in_all)
        if fullness < 1 or (fullness < 2 and self._withdraws(event)):
            return False
        if self._is_first(chat.platform, chat.id, None):
            log.warning(
                "too many events wait, so more are turned away", platform=chat.platform, here=here, all=everywhere
            )
        return True

    def notice(self, event: Said | Pressed) -> Reply | None:
        """For those who spoke to the bot, once a minute each."""
        said = event if isinstance(event, Said) else None
        if (said and not said.addressed) or not self._is_first(event.chat.platform, event.chat.id, event.user.id):
            return None
        locale = find_locale(detect(said.text) if said else None) or find_locale(event.user.locale)
        t = wording(locale or self._settings.language)
        return Reply(t("I am too far behind to take that in. Please send it again in a minute."), quiet=True)

    def _withdraws(self, event: Said | Pressed) -> bool:
        return isinstance(event, Said) and understanding.of_message(event, Dialogue(), self._core.clock()).withdraws

    def _is_first(self, platform: str, chat: str, user: str | None) -> bool:
        now = self._core.clock().timestamp()
        if abs(now - self._minute) >= _QUIET_SECONDS:
            self._minute, self._told = now, set()
        first = (platform, chat, user) not in self._told
        self._told.add((platform, chat, user))
        return first
