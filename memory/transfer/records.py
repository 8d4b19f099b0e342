"""What is exported and imported. Records name people and groups by their platform's ids, never by our keys."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from memory.model import Change, Draft, Kind, Origin, Period, Preferences, Role, Scope, State


@dataclass(frozen=True, slots=True)
class PersonRecord:
    platform: str
    id: str
    name: str = ""
    username: str = ""
    timezone: str = ""
    settings: Preferences | None = None


@dataclass(frozen=True, slots=True)
class GroupRecord:
    platform: str
    id: str
    name: str = ""
    workspace: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Content:
    """A memory as it stands, or as it stood after one change."""

    scope: Scope
    owner: str | None = None
    group: str | None = None
    workspace: str | None = None
    text: str
    kind: Kind
    period: Period | None = None
    state: State
    origin: Origin
    name: str = ""
    hint: str = ""
    position: float | None = None

    @property
    def draft(self) -> Draft:
        return Draft(self.text, self.kind, self.period)

    def __post_init__(self) -> None:
        traits, is_workspace = self.scope.traits, self.scope is Scope.WORKSPACE
        for field, needed in (("owner", traits.has_owner), ("group", traits.has_group), ("workspace", is_workspace)):
            if bool(getattr(self, field)) != needed:
                raise ValueError(f"a {self.scope} memory {'needs its' if needed else 'has no'} {field}")


@dataclass(frozen=True, slots=True, kw_only=True)
class RevisionRecord(Content):
    change: Change
    at: datetime
    actor: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class MemoryRecord(Content):
    platform: str
    id: str
    author: str | None = None
    formed_in: str | None = None
    persona: str = ""
    created_at: datetime
    changed_at: datetime
    contradicts: str | None = None
    history: tuple[RevisionRecord, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Listed(Content):
    """A statement from a list. Unlike a `MemoryRecord`, it has never been compared with its neighbours."""

    platform: str
    source: str
    """Tells it from every other listed statement, and says nothing of its text."""
    about: str = ""
    """The subject that its list puts it under."""
    author: str | None = None
    created_at: datetime | None = None
    id: str | None = None
    """With `created_at`, the memory that it is a row of in Omoide's CSV export."""


class TopicRecord(NamedTuple):
    """Which topic a message belongs to."""

    platform: str
    in_group: bool
    place: str
    """The id of the group, or of the person whose DM it is."""
    thread: str
    persona: str
    closed: int


@dataclass(frozen=True, slots=True, kw_only=True)
class MessageRecord:
    platform: str
    chat: str
    """The platform's id for the group or the DM."""
    dm: bool = False
    """It belongs in its author's DM with the bot."""
    thread: str = ""
    persona: str = ""
    closed: int = 0
    """Numbers, from 1, the topics that were ended by asking for a new one."""
    id: str
    author: str
    at: datetime
    text: str
    quote: str = ""
    reply_to: str | None = None
    """The id of the message in its chat that it answers."""
    role: Role = Role.TALK
    withheld: bool = False
    stated: tuple[str, ...] = ()
    """The ids of the memories that were made from it."""
    named: tuple[str, ...] = ()
    """The ids of the memories that it targeted or repeated."""

    @property
    def conversation(self) -> TopicRecord:
        place, persona = (self.author, self.persona) if self.dm else (self.chat, "")
        return TopicRecord(self.platform, not self.dm, place, self.thread, persona, self.closed)


class ImportResult(StrEnum):
    """What an import does with a record."""

    TAKEN = "taken"
    KNOWN = "known"
    """It is there already, or was taken in before."""
    WITHDRAWN = "withdrawn"
    ERASED = "erased"
    TOO_OLD = "too_old"
    NO_HISTORY = "no_history"
    RIVAL = "rival"
    # These are the reasons for which any memory is refused.
    BAD_DATES = "bad_dates"
    EMPTY = "empty"
    FULL = "full"
    SECRET = "secret"
    TOO_LONG = "too_long"
