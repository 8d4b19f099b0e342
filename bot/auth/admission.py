"""Who may use the bot, and what it says to those who may not. Nothing of a stranger's is stored."""

from cachetools import FIFOCache

from adapters.port import Chat, Reply, User
from bot.language.wording import find_locale, wording
from bot.platforms import Platforms
from memory.core import Core
from memory.model import Group

_STRANGERS_REMEMBERED = 10_000


class Admission:
    def __init__(self, core: Core, platforms: Platforms, language: str) -> None:
        self._core = core
        self._platforms = platforms
        self._language = language
        self._told: FIFOCache[tuple[str, str], None] = FIFOCache(_STRANGERS_REMEMBERED)

    async def ignores(self, chat: Chat) -> bool:
        """An ignored group stays so under a new id."""
        audience = self._platforms.audience(chat.platform)
        if audience.ignores(chat):
            return True
        group = await self._core.directory.find_group(chat.platform, chat.id) if audience.ignore else None
        return group is not None and group.former_id in audience.ignore

    def covers(self, chat: Chat) -> bool:
        """Whether the operator's lists speak of a group, one way or the other."""
        audience = self._platforms.audience(chat.platform)
        return audience.admits(chat, None) or audience.ignores(chat)

    async def admits(self, chat: Chat, user: User | None) -> bool:
        """An allowed group stays so under a new id, and its members may also talk to the bot in their DM."""
        audience = self._platforms.audience(chat.platform)
        if audience.admits(chat, user.id if user else None):
            return True
        directory = self._core.directory
        if chat.is_group:
            group = await directory.find_group(chat.platform, chat.id)
            return group is not None and group.former_id in audience.chats
        person = user and await directory.find_person(chat.platform, user.id)
        groups = await self._core.membership.groups_of(person) if person else []
        return any(
            group.space in audience.spaces or {group.id, group.former_id} & set(audience.chats) for group in groups
        )

    async def place(self, group: Group, told: str = "") -> None:
        """Store a group's workspace: the one that the operator lists it in, or else the one that the platform has `told`."""
        listed = self._platforms.audience(group.platform).space_of(group.id, group.former_id)
        space = (told or group.space) if listed is None else listed or None
        if space != group.space:
            await self._core.directory.describe(group, space=space)

    async def place_all(self, platform: str) -> None:
        """Apply the operator's list, so that a group which was taken off it is out before anyone speaks there."""
        for group in await self._core.directory.groups_on(platform):
            await self.place(group)

    def turn_away(self, chat: Chat, user: User | None) -> Reply | None:
        """The one line that a stranger gets, the first time."""
        if (chat.platform, chat.id) in self._told:
            return None
        self._told[chat.platform, chat.id] = None
        t = wording(find_locale(user.locale if user else None) or self._language)
        if chat.is_group or user is None:
            return Reply(t("I am not open to this chat. To allow it, give my operator its id: {id}", id=chat.id))
        return Reply(t("I am not open to everyone. To be allowed, give my operator your id: {id}", id=user.id))
