"""What mattered in a period or a thread: decisions, changes, dates, news and open questions."""

from memory.catchup.choosing import Heading
from memory.catchup.reading import LONGEST_ABSENCE, MOST_READ, CatchingUp, CatchUp, Highlight, MemoryNews

__all__ = ["LONGEST_ABSENCE", "MOST_READ", "CatchUp", "CatchingUp", "Heading", "Highlight", "MemoryNews"]
