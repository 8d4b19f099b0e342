"""How a new statement bears on an old one, by rules for subject, value and polarity, and by the pair judge."""

from memory.search.compare.relate import Comparer
from memory.search.compare.relation import Relation

__all__ = ["Comparer", "Relation"]
