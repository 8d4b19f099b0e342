"""The things that the core stores, as frozen values.

People, groups, topics, messages and memories each have a `key`, which is ours and never changes. An `id` is what the
outside sees: a platform's id for a person or group, and the short id of a memory.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, time
from enum import IntEnum, StrEnum
from typing import NamedTuple
from urllib.parse import quote, unquote
from zoneinfo import ZoneInfo

Clock = Callable[[], datetime]


class Scope(StrEnum):
    GROUP = "group"
    PUBLIC = "public"
    PRIVATE = "private"
    LOCAL = "local"
    WORKSPACE = "workspace"

    @property
    def traits(self) -> "ScopeTraits":
        return _SCOPES[self]


class Audience(IntEnum):
    """Who can see a memory, from the fewest people to the most."""

    OWNER = 1
    GROUP = 2
    OWNERS_GROUPS = 3
    WORKSPACE = 4


class Section(StrEnum):
    """A part of a shelf with a limit of its own."""

    ABOUT_ME = "about_me"
    NOTES = "notes"
    DATED = "dated"
    GROUP = "group"


class ScopeTraits(NamedTuple):
    """What a scope is. Limits, exports, withdrawal and the checks on a statement follow from these."""

    has_owner: bool
    has_group: bool
    audience: Audience
    sections: tuple[Section, ...] = (Section.ABOUT_ME, Section.NOTES, Section.DATED)

    @property
    def shared(self) -> bool:
        """Whether anyone but an owner can see it."""
        return self.audience > Audience.OWNER


_SCOPES = {
    Scope.GROUP: ScopeTraits(has_owner=False, has_group=True, audience=Audience.GROUP, sections=(Section.GROUP,)),
    Scope.PUBLIC: ScopeTraits(has_owner=True, has_group=False, audience=Audience.OWNERS_GROUPS),
    Scope.PRIVATE: ScopeTraits(has_owner=True, has_group=False, audience=Audience.OWNER),
    Scope.LOCAL: ScopeTraits(has_owner=True, has_group=True, audience=Audience.GROUP),
    Scope.WORKSPACE: ScopeTraits(
        has_owner=False, has_group=False, audience=Audience.WORKSPACE, sections=(Section.GROUP,)
    ),
}


class Kind(StrEnum):
    RULE = "rule"
    STYLE = "style"
    CORRECTION = "correction"
    PROFILE = "profile"
    DUTY = "duty"
    FACT = "fact"


STANDING = frozenset({Kind.RULE, Kind.STYLE, Kind.CORRECTION})
"""Used in every reply."""
RECALLED = frozenset({Kind.PROFILE, Kind.DUTY, Kind.FACT})
"""Used only when they bear on the message."""
ABOUT_ME = frozenset({Kind.PROFILE, Kind.STYLE, Kind.CORRECTION})
"""One of the two sections of a personal shelf. The other kinds are its notes."""


class State(StrEnum):
    ACTIVE = "active"
    ARCHIVED = "archived"
    FORGOTTEN = "forgotten"


class Origin(StrEnum):
    ASKED = "asked"
    LEARNED = "learned"


class PeriodType(StrEnum):
    TRAVEL = "travel"
    STAY = "stay"
    APPOINTMENT = "appointment"
    HEALTH = "health"
    FAMILY = "family"
    WORK = "work"
    PREFERENCE = "preference"
    COMMITMENT = "commitment"


class Phase(StrEnum):
    """Where a dated memory stands on a given day. It is used in the middle three."""

    NOT_YET = "not_yet"
    UPCOMING = "upcoming"
    UNDER_WAY = "under_way"
    OVER = "over"
    EXPIRED = "expired"


@dataclass(frozen=True, slots=True)
class Period:
    """What makes a memory dated. All four days are inclusive, and are days in `zone`."""

    type: PeriodType
    start: date
    until: date
    show_from: date
    keep_until: date
    zone: str = "UTC"
    title: str = ""
    location: str = ""
    address: str = ""
    tags: tuple[str, ...] = ()
    time_of_day: time | None = None

    def phase(self, now: datetime) -> Phase:
        today = now.astimezone(ZoneInfo(self.zone)).date()
        if today < self.show_from:
            return Phase.NOT_YET
        if today > self.keep_until:
            return Phase.EXPIRED
        if today < self.start:
            return Phase.UPCOMING
        return Phase.UNDER_WAY if today <= self.until else Phase.OVER

    def overlaps(self, other: "Period") -> bool:
        return self.start <= other.until and other.start <= self.until


@dataclass(frozen=True, slots=True)
class Preferences:
    """What a person has set for themself. None leaves it to the platform or the operator."""

    language: str | None = None
    gender: str | None = None
    timezone: str | None = None
    persona: str | None = None
    learning: bool = True
    history: bool = True
    sharing: bool = True


@dataclass(frozen=True, slots=True)
class Person:
    key: int
    platform: str
    id: str
    name: str
    preferences: Preferences = Preferences()
    last_language: str | None = None
    profile_timezone: str | None = None


class Workspace(NamedTuple):
    """The groups of one organization: those of a platform that have this `id` as their `space`."""

    platform: str
    id: str


@dataclass(frozen=True, slots=True)
class Group:
    key: int
    platform: str
    id: str
    name: str
    roster_version: int = field(default=0, compare=False)
    former_id: str | None = None
    """The id that it first had, if the platform has given it another."""
    space: str | None = field(default=None, compare=False)
    """The workspace or server that it belongs to, where the platform has said."""
    closed: bool | None = field(default=None, compare=False)
    """Whether some of the workspace's members cannot join and read it. None where that is unknown."""
    moved_at: float | None = field(default=None, compare=False)
    """When it was last given another id, in seconds since the epoch."""

    @property
    def workspace(self) -> Workspace | None:
        return Workspace(self.platform, self.space) if self.space else None

    @property
    def is_open(self) -> bool:
        """Unknown counts as closed."""
        return self.closed is not None and not self.closed


class Shelf(NamedTuple):
    """One scope of one owner in one place: the unit of access, of limits and of caching."""

    scope: Scope
    owner: int | None = None
    group: int | None = None
    workspace: Workspace | None = None

    @property
    def key(self) -> str:
        if self.workspace:
            return ":".join([self.scope, *(quote(part, safe="") for part in self.workspace)])
        return f"{self.scope}:{self.owner or ''}:{self.group or ''}"

    @classmethod
    def of_workspace(cls, workspace: Workspace) -> "Shelf":
        return cls(Scope.WORKSPACE, workspace=workspace)

    @classmethod
    def parse(cls, key: str) -> "Shelf":
        scope, owner, group = key.split(":")
        if scope == Scope.WORKSPACE:
            return cls.of_workspace(Workspace(unquote(owner), unquote(group)))
        return cls(Scope(scope), int(owner) if owner else None, int(group) if group else None)


@dataclass(frozen=True, slots=True)
class Draft:
    """A statement on its way to a shelf."""

    text: str
    kind: Kind = Kind.FACT
    period: Period | None = None


@dataclass(frozen=True, slots=True)
class Memory:
    key: int
    id: str
    shelf: Shelf
    text: str
    kind: Kind
    period: Period | None
    state: State
    origin: Origin
    revision: int
    author: int | None
    """Who stated it. None once they have erased everything of theirs."""
    formed_in: int | None
    """The group where it was stated, or None for a DM."""
    persona: str
    created_at: datetime
    changed_at: datetime
    name: str
    hint: str
    position: float | None
    """Its place in the shelf's index, lowest first. None when it is unlisted."""
    contradicts: int | None = None
    """On a learned memory: the older one, asked for explicitly, that it disagrees with."""

    @property
    def scope(self) -> Scope:
        return self.shelf.scope

    @property
    def disputes(self) -> int | None:
        """What it `contradicts`, until someone confirms it. The link stays, for when that is undone."""
        return self.contradicts if self.origin is Origin.LEARNED else None

    @property
    def draft(self) -> Draft:
        return Draft(self.text, self.kind, self.period)

    def expired(self, now: datetime) -> bool:
        return self.period is not None and self.period.phase(now) is Phase.EXPIRED

    def in_season(self, now: datetime) -> bool:
        return self.period is None or self.period.phase(now) not in (Phase.NOT_YET, Phase.EXPIRED)


class Change(StrEnum):
    SAVED = "saved"
    UPDATED = "updated"
    MOVED = "moved"
    FORGOTTEN = "forgotten"
    ARCHIVED = "archived"
    RESTORED = "restored"
    MERGED = "merged"
    """Forgotten, because another memory took its place."""
    ADOPTED = "adopted"
    """Learned at first, and then asked for."""
    REJECTED = "rejected"
    """Forgotten, because it should not have been learned."""
    INDEXED = "indexed"
    UNDONE = "undone"


@dataclass(frozen=True, slots=True)
class Revision:
    """One step in a memory's history, and the memory as that step left it."""

    number: int
    change: Change
    shelf: Shelf
    text: str
    actor: int | None
    at: datetime
    period: Period | None = None


@dataclass(frozen=True, slots=True)
class Place:
    """Where someone speaks: a thread of a group, or of their DM with one persona."""

    person: Person
    group: Group | None = None
    thread: str = ""
    persona: str = ""
    dm: str = ""
    """The platform's id for the DM."""

    @property
    def address(self) -> str:
        where = ["group", self.group.key] if self.group else ["dm", self.person.key, self.persona]
        return json.dumps([*where, self.thread])

    @property
    def room(self) -> str:
        """The address that all the threads here share."""
        return f"group {self.group.key}" if self.group else f"dm {self.person.key} {self.persona}"


@dataclass(frozen=True, slots=True)
class Topic:
    """One conversation, in a group or in one person's DM."""

    key: int
    group: int | None
    person: int | None
    length: int
    """The number of its latest message."""
    room: int
    """It is shared by all the topics of a group, or of a DM with one persona."""


class Role(StrEnum):
    TALK = "talk"
    """A person's ordinary message."""
    COMMAND = "command"
    """A person's command. Never searched, summarized or learned from."""
    REPLY = "reply"
    """The bot's part in the conversation, in words of its own."""
    ANSWER = "answer"
    """The bot's answer when it only quoted what it knows. Never searched or summarized."""
    NOTICE = "notice"
    """The bot's answer to a command. Never searched or summarized."""
    WIPED = "wiped"
    """All that is left of a message that is no longer kept: its id, and its link to what was learned from it."""


UNRECORDED = 0
"""The key of a dry run's message, and of its topic and room if those do not exist yet."""


@dataclass(frozen=True, slots=True)
class Message:
    key: int
    topic: int
    number: int
    """Its place in the topic, from 1."""
    role: Role
    author: int | None
    """None for the bot."""
    text: str
    at: datetime
    id: str | None = None
    quote: str = ""
    """Someone else's words that came with it."""
    reply_to: str | None = None
    """The platform's id for the message that it answers."""
