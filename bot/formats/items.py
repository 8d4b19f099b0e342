"""What the readers are given, and what they yield."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from memory.model import Kind, Scope
from memory.transfer.records import GroupRecord, Listed, MemoryRecord, MessageRecord, PersonRecord


class Unreadable(Exception):
    """The file cannot be imported as it is. The message names the place, the cause and, where there is one, the fix."""


class Options(BaseModel):
    """The flags of `omoide import`."""

    platform: str | None = None
    person: str | None = None
    group: str | None = None
    workspace: str | None = None
    scope: Scope | None = None
    kind: Kind | None = None
    only: str | None = None
    without: frozenset[str] = frozenset()
    direct: bool = False
    learn: bool = False
    keep_both: bool = False
    skip_old: bool = False
    dry_run: bool = False
    verbose: bool = False
    encoding: str | None = None
    dates: Literal["dmy", "mdy"] | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    what: Literal["messages", "memories", "files"]
    reason: str
    where: str = ""
    """Given where the operator may want to look."""


@dataclass(frozen=True, slots=True)
class ListItem:
    """A statement of a list, and where it stands in its file."""

    listed: Listed
    where: str


@dataclass(frozen=True, slots=True)
class Ignored:
    """A part of the input that is no memory and no message, such as a column or a heading."""

    what: str
    where: str


@dataclass(frozen=True, slots=True)
class Remark:
    """A sentence for the import's report, on how the file was read."""

    text: str


Item = PersonRecord | GroupRecord | MemoryRecord | MessageRecord | ListItem | Skipped | Ignored | Remark


@dataclass(frozen=True, slots=True)
class ImportSource:
    """One recognised export. It is read twice: for the dry run, and to import."""

    name: str
    format: str
    read: Callable[[], Iterator[Item]]
    exported_at: datetime | None = None
    """Only for Omoide's own."""
    is_list: bool = False


FROM_A_BOT = Skipped("messages", "sent by a bot")
SERVICE = Skipped("messages", "a notice from the platform, such as a join or a pin")
NO_TEXT = Skipped("messages", "no text")
DIRECT = Skipped("messages", "in a direct chat; --direct puts each person's own lines in their DM with the bot")
