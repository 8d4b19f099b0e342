"""The part of the port for platforms that keep what was said, and let the bot list it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol

from adapters.port import Chat, Said

EVER = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class ArchivePage:
    """Some messages of a group or of one of its threads, as they now read."""

    said: tuple[Said, ...] = ()
    edited: Mapping[str, datetime] = field(default_factory=dict)
    """When each of those that have been edited last was."""
    complete: tuple[datetime, datetime] | None = None
    """Whatever was sent strictly between these times, and is not among `ids`, has been deleted."""
    ids: frozenset[str] = frozenset()
    """Every message that exists, including the bot's own and those without words."""
    threads: Mapping[str, datetime] = field(default_factory=dict)
    """Threads of the group, with the time of the last message of each. Each is listed on pages of its own."""
    next: str | None = None
    """The cursor of the next page. It holds no text, and can be stored."""


class Unlistable(Exception):
    """The bot is not in the group, or may not read back in it. The message holds no user text."""


class NotNow(Exception):
    """The platform did not answer. The message holds no user text."""


class Throttled(NotNow):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"rate limited for {seconds:.0f} s")
        self.seconds = seconds


class Archive(Protocol):
    """Both calls raise `Unlistable` or `NotNow`."""

    async def group(self, id: str) -> Chat:
        """Describe a group that the bot is in just now."""

    async def page(self, chat: Chat, since: datetime, cursor: str = "", *, urgent: bool = False) -> ArchivePage:
        """List a page of what was said since a time. Unless it is `urgent`, part of the rate limit is left unused."""

    def sent_at(self, id: str) -> datetime | None:
        """The platform's own time for a message's id. None if it is no such id."""
