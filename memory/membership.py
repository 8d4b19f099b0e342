"""What the core asks of a platform: who is in a group."""

from enum import Enum, auto
from typing import Protocol

from memory.model import Group, Person


class Presence(Enum):
    ABSENT = auto()
    UNKNOWN = auto()
    MEMBER = auto()
    ADMIN = auto()


class Roster(Protocol):
    """The platforms, as far as the core may know them."""

    async def presence(self, group: Group, person: Person) -> Presence:
        """Whether the person and the bot are both in the group."""

    async def members(self, group: Group) -> frozenset[str] | None:
        """The ids of all its members, or None where they cannot be listed."""


class NoRoster:
    """For use without a platform: nobody is confirmed but by their own messages."""

    async def presence(self, group: Group, person: Person) -> Presence:
        return Presence.UNKNOWN

    async def members(self, group: Group) -> frozenset[str] | None:
        return None
