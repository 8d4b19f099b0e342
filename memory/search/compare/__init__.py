"""How a new statement bears on an old one, decided by subject, value and polarity with no language model."""

from memory.search.compare.relate import relate
from memory.search.compare.relation import Relation

__all__ = ["Relation", "relate"]
