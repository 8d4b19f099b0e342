"""The `Host` that adapters are given: event delivery, the menu, autocomplete, the home page and translations."""

from collections.abc import Callable, Sequence

from adapters.port import (
    Chat,
    Event,
    HomePage,
    User,
)
from bot.auth.admission import Admission
from bot.commands.table import MENU
from bot.config import Settings
from bot.history.gaps import Gaps
from bot.language.wording import LOCALES, SOURCE_LOCALE, wording
from bot.pipeline.home import home_page
from bot.pipeline.intake import EventIntake
from bot.platforms import Platforms
from bot.turn import dm_view
from memory.core import Core
from memory.text.normalize import clean, shorten
from memory.text.tokens import fold

_SUGGESTIONS = 25


class Bot:
    menu = MENU

    def __init__(self, core: Core, settings: Settings, platforms: Platforms, intake: EventIntake, gaps: Gaps) -> None:
        self._core = core
        self._settings = settings
        self._intake = intake
        self._gaps = gaps
        self._admission = Admission(core, platforms, settings.language)

    async def deliver(self, event: Event) -> None:
        await self._intake.deliver(event)

    async def describe(self, groups: Sequence[Chat]) -> None:
        await self._intake.describe(groups)

    async def catch_up(self, platform: str, in_space: Callable[[str], bool] | None = None) -> None:
        await self._gaps.catch_up(platform, in_space)

    async def suggest(self, chat: Chat, user: User, typed: str) -> Sequence[tuple[str, str]]:
        core = self._core
        person = await core.directory.find_person(chat.platform, user.id)
        group = await core.directory.find_group(chat.platform, chat.id) if chat.is_group else None
        if (
            person is None
            or (chat.is_group and group is None)
            or await self._admission.ignores(chat)
            or not await self._admission.admits(chat, user)
        ):
            return []
        if group:
            view = await core.gate.group(person, group, to_change=False)
        else:
            view = await dm_view(core, person)
        words = fold(clean(typed)).split()
        found = [
            m for m in await core.reading.listing(view) if all(word in fold(f"#{m.id} {m.text}") for word in words)
        ]
        return [(shorten(memory.text, 100), f"#{memory.id}") for memory in found[:_SUGGESTIONS]]

    async def home(self, dm: Chat, user: User, page: int) -> HomePage | None:
        if await self._admission.ignores(dm) or not await self._admission.admits(dm, user):
            return None
        return await home_page(self._core, self._settings, dm.platform, user, page)

    def translations(self, text: str) -> dict[str, str]:
        return {locale: wording(locale)(text) for locale in LOCALES if locale != SOURCE_LOCALE}
