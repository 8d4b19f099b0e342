"""The comparison as a whole."""

from memory.search.compare.statement import read
from memory.search.compare.verdict import Difference, Relation, judge
from memory.search.embedder import Embedder
from memory.search.tokens import fold

_LONG = 300


async def relate(new: str, old: str, similarity: float | None, embedder: Embedder) -> Relation:
    """How `new` bears on `old`. `similarity` is their cosine, or None while vectors are down."""
    if fold(new).split() == fold(old).split():
        return Relation.SAME
    if max(len(new), len(old)) > _LONG:
        return Relation.DIFFERENT
    return judge(Difference.between(read(new), read(old)))
