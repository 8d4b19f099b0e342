"""What a message asks for. The grammar, the slash forms and a model's tools all end in these values."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from memory.model import Kind, PeriodType, Scope


class Intent(StrEnum):
    REMEMBER = "remember"
    CORRECT = "correct"
    FORGET = "forget"
    LIST = "list"
    MOVE = "move"
    RESTORE = "restore"
    REMOVED = "removed"
    ARCHIVE = "archive"
    ERASE = "erase"
    INDEX = "index"
    UNLIST = "unlist"
    TIDY = "tidy"
    WHY = "why"
    UNDO = "undo"
    NEW = "new"
    CATCHUP = "catchup"
    SEARCH = "search"
    BRIEF = "brief"
    HANDOVER = "handover"
    HISTORY = "history"
    CHAT = "chat"
    CHOOSE = "choose"
    PERSONA = "persona"
    SET = "set"
    EXPORT = "export"
    SCREEN = "screen"
    TOKEN = "token"
    HELP = "help"


class IndexAction(StrEnum):
    SHOW = "show"
    TIDY = "tidy"
    ADD = "add"
    MOVE = "move"
    NAME = "name"


@dataclass(frozen=True, slots=True)
class Selection:
    """Several memories at once. With no numbers and no ids, it is all of those just shown."""

    numbers: tuple[int, ...] = ()
    """Counting from 1. The last is -1."""
    ids: tuple[str, ...] = ()
    inverted: bool = False
    """All but those."""
    size: int | None = None
    """How many there must be, as two for "both"."""

    def among(self, listed: Sequence[str]) -> tuple[str, ...]:
        """Return the ids that it picks from a list, or none if any part of it does not fit that list."""
        if self.size not in (None, len(listed)) or not all(0 < abs(number) <= len(listed) for number in self.numbers):
            return ()
        named = dict.fromkeys([*(listed[number - 1 if number > 0 else -1] for number in self.numbers), *self.ids])
        if self.inverted:
            return tuple(id for id in listed if id not in named) if set(named) <= set(listed) else ()
        return tuple(named or listed)


@dataclass(frozen=True, slots=True)
class Target:
    """Which memory is meant. With no field set it is "that one", of this person's previous exchange in this topic."""

    id: str = ""
    """Without its `#`, in lower case."""
    number: int | None = None
    """From the list just shown, counting from 1. The last is -1."""
    words: str = ""
    """Words from or about it, less the likes of "the memory about"."""
    several: Selection | None = None


@dataclass(frozen=True, slots=True)
class Command:
    intent: Intent
    text: str = ""
    """A span of the message, as typed.

    The statement of `remember` and `correct`; the words of `list` and `index add`; the name of `name` and `persona`; the
    value of `set`; the format of `export`; `revoke` for `token`; the words of `search`; the clause that asks for a
    `catchup`, with its period; whom a `handover` is to. The member whose things it lists is the `target`'s words.
    """
    target: Target = Target()
    scope: Scope | None = None
    """Only where it was named. In a `move`, None means "unpublish", which depends on where it is said."""
    everywhere: bool = False
    """The words for `public` say only where it holds, "everywhere", and not whose it is."""
    group: str = ""
    """The name of a group, as typed, where a DM asks for something to be kept for it."""
    kind: Kind | None = None
    """Only where the command words give it: "remember this rule", "you got that wrong", "list my rules"."""
    mine: bool = False
    """A `list` of the speaker's own memories: "what do you know about me?"."""
    dated: bool = False
    """A `list` of the memories that hold only for some days: "my temporary information"."""
    identity: bool = False
    """A `help` that asks who the bot is."""
    welcome: bool = False
    """A `help` for someone who has just opened the chat."""
    task: bool = False
    """The command words ask for a reminder: "remind me to", "提醒我"."""
    fragment: bool = False
    """In a `correct`, the text is only a new value for the target: "change the standup time to 10:00"."""
    old: str = ""
    """In a `correct`, the value to be replaced, where it was given: "change the port from 5432 to 6432".

    In a `forget`, the item to take off the list that is the target.
    """
    adds: bool = False
    """In a `correct`, the text is one more item for the target's list."""
    tentative: bool = False
    """Its words are as likely an everyday request, so it is a command only if its target finds a memory."""
    last_message: bool = False
    """The target is the speaker's previous message: "forget what I just said"."""
    everything: bool = False
    """`erase all`."""
    type: PeriodType | None = None
    start: date | None = None
    until: date | None = None
    show_from: date | None = None
    keep_until: date | None = None
    action: IndexAction = IndexAction.SHOW
    position: int | None = None
    hint: str | None = None
    key: str = ""
    """What `set` sets. With none, it shows the settings."""
    page: int = 1


@dataclass(frozen=True, slots=True)
class Misuse:
    """A command that could not be read."""

    intent: Intent
    """What it seemed to be, or `help`."""
    field: str = ""
    """The option at fault (`scope`, `kind`, `type`, `from`, …), `command` for an unknown one, or "" for a missing part."""
    value: str = ""


class Choice(StrEnum):
    YES = "yes"
    NO = "no"
    REPLACE = "replace"
    KEEP_BOTH = "keep_both"
    ANYWAY = "anyway"
    MORE = "more"
    GROUP_ONLY = "group_only"


Answer = Choice | int | Selection
"""What someone says to the bot's question. A number counts from 1, and the last is -1."""
