"""The search over a room's messages."""

from memory.search.history.days import Dater, Days
from memory.search.history.index import HistoryIndex

__all__ = ["Dater", "Days", "HistoryIndex"]
