"""What the core asks of a platform: who is in a group, and how far back they can scroll."""

from enum import Enum, auto
from typing import Protocol, runtime_checkable

from memory.model import Group, Person


class Presence(Enum):
    ABSENT = auto()
    UNKNOWN = auto()
    MEMBER = auto()
    ADMIN = auto()


class Scrollback(Enum):
    """How much of a group's history the platform shows to a member."""

    NOTHING = auto()
    UNKNOWN = auto()
    SINCE_JOINING = auto()
    SINCE_MOVE = auto()
    """All of it, but for what was said under a former id before they joined."""
    ALL = auto()


class Roster(Protocol):
    """The platforms, as far as the core may know them."""

    async def presence(self, group: Group, person: Person) -> Presence:
        """Whether the person and the bot are both in the group."""

    async def members(self, group: Group) -> frozenset[str] | None:
        """The ids of all its members, or None where they cannot be listed."""


@runtime_checkable
class HidesHistory(Protocol):
    """A roster of platforms that can hide a group's history. With any other, every member may be told all of it."""

    async def scrollback(self, group: Group, person: Person) -> Scrollback: ...


@runtime_checkable
class KnowsOutsiders(Protocol):
    """A roster of platforms with guests or people of other organizations. With any other, nobody is an outsider.

    None, for unknown, counts as yes.
    """

    async def is_outsider(self, person: Person) -> bool | None: ...

    async def has_outsiders(self, group: Group) -> bool | None: ...


@runtime_checkable
class Lags(Protocol):
    """A roster whose answers can be out of date. The time for which they are trusted is shortened by as much."""

    def lag(self, platform: str) -> float:
        """The most seconds by which an answer can be behind."""


class NoRoster:
    """For use without a platform: nobody is confirmed but by their own messages."""

    async def presence(self, group: Group, person: Person) -> Presence:
        return Presence.UNKNOWN

    async def members(self, group: Group) -> frozenset[str] | None:
        return None
