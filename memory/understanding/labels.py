"""What the models can say. The examples in `training/examples` define each label, and the heads depend on this order."""

from enum import StrEnum, auto


class Act(StrEnum):
    """What a message is."""

    REMEMBER = auto()
    REMEMBER_THIS = auto()
    REMIND = auto()
    CORRECT = auto()
    FORGET = auto()
    ERASE = auto()
    ARCHIVE = auto()
    RESTORE = auto()
    PUBLISH = auto()
    UNPUBLISH = auto()
    MAKE_PRIVATE = auto()
    MAKE_RULE = auto()
    LIST = auto()
    REMOVED = auto()
    SHOW_INDEX = "index"
    INDEX_TIDY = auto()
    INDEX_ADD = auto()
    UNLIST = auto()
    TIDY = auto()
    WHY = auto()
    UNDO = auto()
    NEW_TOPIC = auto()
    CATCHUP = auto()
    BRIEF = auto()
    SEARCH = auto()
    HANDOVER = auto()
    HELP = auto()
    IDENTITY = auto()
    SETTINGS = auto()
    LEARNING_OFF = auto()
    LEARNING_ON = auto()
    HISTORY_OFF = auto()
    HISTORY_ON = auto()
    LANGUAGE = auto()
    TIMEZONE = auto()
    PERSONA = auto()

    PROFILE = auto()
    TASTE = auto()
    STYLE = auto()
    SENSITIVE = auto()
    DUTY = auto()
    OWNER = auto()
    DECISION = auto()
    RULE = auto()
    DEADLINE = auto()
    FACT = auto()
    PLAN = auto()
    REVERSAL = auto()

    TODO = auto()
    PASSING = auto()
    PAST = auto()
    OPINION = auto()
    PRIVATE = auto()
    GUESS = auto()
    UNREAL = auto()
    PROPOSAL = auto()
    REQUEST = auto()
    QUESTION = auto()
    FRAME = auto()
    UNFRAME = auto()
    RETRACT = auto()
    CHATTER = auto()


def _between(first: Act, last: Act) -> tuple[Act, ...]:
    acts = tuple(Act)
    return acts[acts.index(first) : acts.index(last) + 1]


COMMANDS = _between(Act.REMEMBER, Act.PERSONA)
LASTING = _between(Act.PROFILE, Act.REVERSAL)
"""Statements that still matter tomorrow."""


class Bearing(StrEnum):
    """What a message does to a memory."""

    SAME = auto()
    MORE = auto()
    """It says all that the memory says, and a detail."""
    NEW = auto()
    """It gives a fact another value, owner or sense."""
    ADD = auto()
    """It adds an item to the memory's list."""
    ENDS = auto()
    DROP = auto()
    """It asks for a fact to be forgotten."""
    OTHER = auto()
    TALK = auto()
    """It touches the subject, and changes nothing."""


class Fit(StrEnum):
    """Whether a text answers a question."""

    ANSWERS = "+"
    MISSES = "-"
