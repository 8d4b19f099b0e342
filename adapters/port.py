"""What every platform looks like to the bot: the events that come in, the replies that go out, and the adapter.

Text is plain in both directions. Coming in, a mention is `<@id>`, code is in backticks, the bot's own mention is taken
out, and a slash command is the text `/memory …`, `/remember …` or `/forget …`. Going out, nothing is markup and nothing
pings: it is the adapter's job to make the platform show the text as it is.

Where a platform marks a mention but gives only a username, the mention is `<@@username>`, for the bot to resolve.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Protocol

from adapters.menu import Menu


@dataclass(frozen=True, slots=True)
class Chat:
    """A group, or one person's DM."""

    platform: str
    id: str
    is_group: bool
    name: str = ""
    thread: str = ""
    """An open thread or forum topic within it. A private thread is a group of its own."""
    space: str = ""
    """The workspace or server that it belongs to, where the platform has those."""
    parent: str = ""
    """The channel that a private thread is in. It shares that channel's place in the operator's lists, and no more."""
    closed: bool | None = None
    """Whether some of the workspace's members cannot join and read the group. None where that is unknown."""


@dataclass(frozen=True, slots=True)
class User:
    id: str
    name: str = ""
    username: str = ""
    locale: str = ""
    timezone: str = ""
    is_bot: bool = False
    anonymous: bool = False
    """Speaks for a chat, under an id that others share, and so has no personal memory."""


@dataclass(frozen=True, slots=True)
class Said:
    """A message, or a slash command."""

    chat: Chat
    user: User
    id: str
    """Unique within the chat, and the same on a second delivery."""
    text: str
    """The sender's own words."""
    addressed: bool = True
    """It is in a DM, mentions the bot, replies to it, or is a slash command."""
    quote: str = ""
    """Quoted or forwarded words that came with it."""
    mentioned: tuple[User, ...] = ()
    at: datetime | None = None
    """When it was sent, where the platform says."""
    token: str = ""
    """Whatever the adapter needs to answer this event. The bot stores it and hands it back."""
    reply_to: str | None = None
    """The id of the message in this chat that it answers. In a thread that hangs from a message, that one's."""
    media: bool = False
    """It came with a picture, a recording or a file, which the bot cannot read. Only in a DM may that be all of it."""
    aside: bool = False
    """Only the bot was shown it, though it is in a group and is no command."""


@dataclass(frozen=True, slots=True)
class PointedAt:
    """Someone asks to remember a message without a word: by a reaction, or from the message's menu."""

    chat: Chat
    """Its thread may be missing, where the platform does not say."""
    user: User
    id: str
    """The gesture's own, and the same on a second delivery."""
    message: str
    token: str = ""
    reaction: bool = False
    """Nobody waits for an answer to it, and others may join in."""


@dataclass(frozen=True, slots=True)
class Pressed:
    """Someone pressed a button, though not necessarily the person it was offered to."""

    chat: Chat
    user: User
    id: str
    data: str
    token: str = ""


@dataclass(frozen=True, slots=True)
class Edited:
    chat: Chat
    user: User
    id: str
    text: str
    quote: str = ""


@dataclass(frozen=True, slots=True)
class Deleted:
    chat: Chat
    id: str


@dataclass(frozen=True, slots=True)
class ThreadDeleted(Deleted):
    """An open thread is gone with all its messages, which are not reported one by one. The `id` is the thread's."""


@dataclass(frozen=True, slots=True)
class Joined:
    chat: Chat
    user: User | None
    """None for the bot."""
    at: datetime | None = field(default=None, compare=False)
    """The latest that it can have been, where the platform says."""


@dataclass(frozen=True, slots=True)
class Left:
    platform: str
    group: str | None
    """None for every group."""
    user: str | None
    """None for the bot."""


@dataclass(frozen=True, slots=True)
class MembershipChanged:
    """Membership may have changed (a role, a permission, a lost connection), so it must be asked for again."""

    platform: str
    group: str | None = None
    user: str | None = None


@dataclass(frozen=True, slots=True)
class Renamed:
    """A group has a new name, a new id, or both."""

    platform: str
    group: str
    name: str = ""
    new_id: str = ""


@dataclass(frozen=True, slots=True)
class Closed:
    """A group that was open to its workspace no longer is. That one has opened shows in the `Chat` of its next event."""

    platform: str
    group: str


Event = Said | PointedAt | Pressed | Edited | Deleted | Joined | Left | MembershipChanged | Renamed | Closed


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    data: str
    """At most 64 bytes. It comes back in `Pressed`."""


@dataclass(frozen=True, slots=True)
class File:
    name: str
    content: bytes
    media_type: str = "application/octet-stream"


@dataclass(frozen=True, slots=True)
class Link:
    """An address from `Adapter.link` in a reply's text. Where it can, the platform shows the label in its place."""

    url: str
    label: str


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    buttons: tuple[Button, ...] = ()
    files: tuple[File, ...] = ()
    quiet: bool = False
    """Better shown to the asker alone, where the platform can do that. It is no secret: see `Adapter.send_private`."""
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True)
class Address:
    """Where a reply goes: the chat and thread, whom it answers, and the token of their event."""

    chat: Chat
    user: str = ""
    token: str = ""


class MemberStatus(StrEnum):
    NO = "no"
    UNKNOWN = "unknown"
    MEMBER = "member"
    ADMIN = "admin"


class VisibleHistory(StrEnum):
    """How far back a member of a group can scroll."""

    NOTHING = "nothing"
    UNKNOWN = "unknown"
    SINCE_JOINING = "since_joining"
    SINCE_MOVE = "since_move"
    """To the start, but not into what was said under a former id before they joined."""
    ALL = "all"


@dataclass(frozen=True, slots=True)
class Finding:
    """One line of `omoide doctor`."""

    subject: str
    ok: bool
    detail: str = ""
    fix: str = ""


@dataclass(frozen=True, slots=True)
class HomeEntry:
    text: str
    details: str
    button: Button
    """It comes back as pressed in the person's DM."""


@dataclass(frozen=True, slots=True)
class HomePage:
    """One page of a person's own memories, for a place on the platform that only they see."""

    title: str
    note: str = ""
    entries: tuple[HomeEntry, ...] = ()
    number: int = 1
    turns: Mapping[int, str] = field(default_factory=dict)
    """The neighboring pages, with a label for each."""


class Misconfigured(Exception):
    """The adapter cannot work until the operator acts. The message names the platform and the fix, and no token."""


class Undelivered(Exception):
    """A reply could not be sent, even after waiting out rate limits. The message holds no user text."""


class NotAlone(Undelivered):
    """A quiet reply cannot be shown to its asker alone in this group, and was not sent."""


class Host(Protocol):
    """The bot, as far as an adapter may know it."""

    @property
    def menu(self) -> Menu:
        """The slash commands, by name."""

    async def deliver(self, event: Event) -> None:
        """Return once the event is durable, and only then may it be acknowledged. The reply comes later."""

    async def describe(self, groups: Sequence[Chat]) -> None:
        """Tell how groups stand on connecting, since they may have changed unheard. Only known ones are stored."""

    async def catch_up(self, platform: str, in_space: Callable[[str], bool] | None = None) -> None:
        """Say that events may have been lost, in all spaces or in some, before delivering any that came after."""

    async def suggest(self, chat: Chat, user: User, typed: str) -> Sequence[tuple[str, str]]:
        """Complete a command's target with (label, value) pairs that this person may see here."""

    async def home(self, dm: Chat, user: User, page: int) -> HomePage | None:
        """List a person's own memories. None for someone who may not use the bot."""

    def translations(self, text: str) -> dict[str, str]:
        """Translate an English label into each locale (`fr`, `ja`, `zh_Hans`, …) that the bot speaks."""


class Adapter(Protocol):
    @property
    def platform(self) -> str:
        """The tenant's name in every event. It is settled by `connect`."""

    async def connect(self) -> None:
        """Sign in. Raises `Misconfigured` where trying again cannot help."""

    async def listen(self, host: Host) -> None:
        """Deliver events until cancelled, connecting again after a drop. Replies can still be sent afterwards."""

    async def close(self) -> None: ...

    async def send(self, to: Address, reply: Reply) -> str | None:
        """Send a reply of any length. Returns a handle for `revise`, or None where it cannot be edited.

        An empty reply to an event with a token says that no answer will come, which ends any sign of waiting for one.
        """

    async def revise(self, to: Address, handle: str, reply: Reply) -> None:
        """Replace a reply that was sent, as it is being written."""

    async def send_private(self, user: str, reply: Reply) -> bool:
        """Send something that nobody else may see. False where the platform or the person does not allow it."""

    async def typing(self, to: Address) -> None:
        """Show that a reply is on its way, if the platform can. Never raises."""

    def link(self, chat: Chat, id: str) -> str | None:
        """The address of a message in this chat and thread, without a call to the platform. None if it has none."""

    async def membership(self, group: str, user: str) -> MemberStatus:
        """Whether the person and the bot are both in the group just now. Never raises, and never guesses."""

    async def visible_history(self, group: str, user: str) -> VisibleHistory:
        """Asked for each reply in a group, so it seldom calls the platform. Never raises, and never guesses."""

    async def members(self, group: str) -> frozenset[str] | None:
        """Everyone in the group just now, or None where the whole list cannot be had."""

    async def is_active(self, user: str) -> bool | None:
        """False if the platform says that the account is deactivated, and None if it cannot be asked just now."""

    async def check(self) -> list[Finding]:
        """Examine the token, scopes and rights, without `connect` having been called."""
