"""The search over a topic's earlier messages."""

from memory.search.history.index import HistoryIndex

__all__ = ["HistoryIndex"]
