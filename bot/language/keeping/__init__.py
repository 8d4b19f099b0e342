"""Reads a request to keep something by its meaning: which words are the fact, and whether it is for the whole workspace."""

from bot.language.keeping.clauses import clause_spans, roles_by_words
from bot.language.keeping.reading import Keeping, read_keeping

__all__ = ["Keeping", "clause_spans", "read_keeping", "roles_by_words"]
