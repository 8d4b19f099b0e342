"""How a request to the core can end. The core words none of them."""

from dataclasses import dataclass, field
from enum import StrEnum

from memory.model import Change, Memory


@dataclass(frozen=True, slots=True)
class Done:
    """A change that has been committed."""

    change: Change | None
    """None where there was nothing to do, because the memory already says this."""
    memory: Memory
    before: Memory | None = None
    replaced: tuple[Memory, ...] = ()
    """Other memories that gave way to it."""
    crowded_out: tuple[Memory, ...] = ()
    """Standing memories that it pushed out of the budget."""
    messages_taken: int = field(default=0, kw_only=True)
    """How many of people's messages a forgetting has withheld, whole or in part, as far as the asker may know."""
    twins: tuple[Memory, ...] = field(default=(), kw_only=True)
    """The learned memories that a forgetting took along, as they were. Not all of them need be visible here."""
    copied: Memory | None = None
    """The group's memory that was to be moved, and stays because others have edited it."""


@dataclass(frozen=True, slots=True)
class Unsure:
    """Nothing was changed, because the statement may contradict these. Ask, and call again with a `Resolution`."""

    rivals: tuple[Memory, ...]


@dataclass(frozen=True, slots=True)
class Resolution:
    """The person's answer to `Unsure`: the memories to replace, or none to keep both."""

    replace: tuple[str, ...] = ()


class Reason(StrEnum):
    BAD_DATES = "bad_dates"
    CONFLICT = "conflict"
    DM_ONLY = "dm_only"
    EMPTY = "empty"
    FULL = "full"
    GROUP_ONLY = "group_only"
    NOT_MEMBER = "not_member"
    NOT_OWNER = "not_owner"
    NO_WORKSPACE = "no_workspace"
    OUTSIDERS = "outsiders"
    SECRET = "secret"
    TOO_LONG = "too_long"


class Refused(Exception):
    def __init__(self, reason: Reason, limit: int | None = None) -> None:
        super().__init__(reason.value)
        self.reason = reason
        self.limit = limit


class NotFound(Exception):
    """It does not exist, or may not be seen here. The two look alike."""
