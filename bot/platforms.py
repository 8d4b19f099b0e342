"""The connected platforms, by name. To the core they are its roster."""

from adapters.abilities import HasOutsiders, KeepsArchive, KeepsRosters
from adapters.archive import Archive
from adapters.port import Adapter, MemberStatus, VisibleHistory
from adapters.settings import AllowList
from memory.membership import Presence, Scrollback
from memory.model import Group, Person

_PRESENCE = {
    MemberStatus.NO: Presence.ABSENT,
    MemberStatus.UNKNOWN: Presence.UNKNOWN,
    MemberStatus.MEMBER: Presence.MEMBER,
    MemberStatus.ADMIN: Presence.ADMIN,
}
_SCROLLBACK = {visible: Scrollback[visible.name] for visible in VisibleHistory}
_EVERYONE = AllowList(everyone=True)


class Platforms:
    def __init__(self) -> None:
        self.adapters: dict[str, Adapter] = {}
        self.web_url: str | None = None
        """Where people reach the web server, while it listens."""
        self.stopped: set[str] = set()
        self.behind: set[tuple[str, str]] = set()
        """The groups that the bot is still catching up on, by platform and id."""
        self._audiences: dict[str, AllowList] = {}

    def add(self, adapter: Adapter, audience: AllowList = _EVERYONE) -> None:
        """Once it is connected, and so knows its name."""
        self.adapters[adapter.platform] = adapter
        self._audiences[adapter.platform] = audience

    def listening(self) -> list[str]:
        return sorted(self.adapters.keys() - self.stopped)

    def audience(self, platform: str) -> AllowList:
        return self._audiences[platform]

    def archive(self, platform: str) -> Archive | None:
        adapter = self.adapters.get(platform)
        return adapter.archive if isinstance(adapter, KeepsArchive) else None

    async def presence(self, group: Group, person: Person) -> Presence:
        adapter = self.adapters.get(group.platform)
        return _PRESENCE[await adapter.membership(group.id, person.id)] if adapter else Presence.UNKNOWN

    async def is_outsider(self, person: Person) -> bool | None:
        adapter = self.adapters.get(person.platform)
        return await adapter.is_outsider(person.id) if isinstance(adapter, HasOutsiders) else adapter is None

    async def has_outsiders(self, group: Group) -> bool | None:
        adapter = self.adapters.get(group.platform)
        return await adapter.has_outsiders(group.id) if isinstance(adapter, HasOutsiders) else adapter is None

    def lag(self, platform: str) -> float:
        adapter = self.adapters.get(platform)
        return adapter.roster_lag if isinstance(adapter, KeepsRosters) else 0

    async def scrollback(self, group: Group, person: Person) -> Scrollback:
        adapter = self.adapters.get(group.platform)
        return _SCROLLBACK[await adapter.visible_history(group.id, person.id)] if adapter else Scrollback.UNKNOWN

    async def members(self, group: Group) -> frozenset[str] | None:
        adapter = self.adapters.get(group.platform)
        return await adapter.members(group.id) if adapter else None
