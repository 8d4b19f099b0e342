"""What a new statement is to an old one."""

from enum import StrEnum, auto


class Relation(StrEnum):
    SAME = auto()
    """A restatement that adds nothing."""
    REPLACES = auto()
    """The same subject with a new value, the opposite polarity or more detail."""
    DIFFERENT = auto()
    """Both are to be kept."""
    UNSURE = auto()
    """The person is to be asked."""
