"""The parts of the port that only some adapters have. The bot finds them with `isinstance`."""

from typing import Protocol, runtime_checkable

from adapters.archive import Archive
from adapters.port import Chat, Said


@runtime_checkable
class HasOutsiders(Protocol):
    """An adapter of a platform with guests, or with groups that organizations share. On any other, nobody is an outsider.

    Both are asked for each reply, so they seldom call the platform. They never raise, and give None where it is unknown.
    """

    async def is_outsider(self, user: str) -> bool | None: ...

    async def has_outsiders(self, group: str) -> bool | None: ...


@runtime_checkable
class KeepsRosters(Protocol):
    """An adapter that answers `membership` and `members` from lists that it read a while ago."""

    @property
    def roster_lag(self) -> float:
        """The most seconds for which it can miss a leave that it was not told of."""


@runtime_checkable
class ReadsMessages(Protocol):
    """An adapter that can get a message which someone has just pointed at, though it was never delivered."""

    async def read_message(self, chat: Chat, id: str) -> Said | None:
        """The message as it now reads. None if it is the bot's own, has no words or cannot be had. Never raises."""


@runtime_checkable
class KeepsArchive(Protocol):
    """An adapter with an archive. It calls `Host.catch_up` whenever events may have been lost."""

    @property
    def archive(self) -> Archive: ...
