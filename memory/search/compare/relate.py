"""The comparison as a whole: the rules first, and then the pair judge for what they cannot read."""

import asyncio
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from memory.embedding.embedder import Embedder, VectorsDown
from memory.search.compare.difference import Difference
from memory.search.compare.notation import exactly
from memory.search.compare.relation import Relation
from memory.search.compare.statement import read
from memory.search.compare.verdict import by_rules
from memory.search.compare.weighing import Opinions, weighed
from memory.search.corpus import Document, embed_statements, similarity
from memory.text.signatures import unsigned
from memory.text.tokens import fold, tokenize
from memory.understanding import Understanding
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Bearing

_LONGEST = 300
"""The most characters in a sentence that is read word by word."""
_LONGEST_JUDGED = 360
"""The most bytes in a pair that the judge reads to its end."""
_NEARLY_IDENTICAL = 0.8


@dataclass(frozen=True, slots=True)
class Comparer:
    """Relates one fact to another. With no models, or while they cannot be had, the rules decide alone."""

    understanding: Understanding | None = None
    embedder: Embedder | None = None
    urgent: bool = True
    likely: bool = True
    """Otherwise the judge, which is slow, hears only the pairs that the rules find related."""

    def expecting(self, likely: bool) -> "Comparer":
        return replace(self, likely=self.likely and likely)

    async def relate(self, new: str, old: str) -> Relation:
        new, old = unsigned(new), unsigned(old)
        return exactly(await self._by_meaning(new, old), new, old)

    async def _by_meaning(self, new: str, old: str) -> Relation:
        if fold(new).split() == fold(old).split():
            return Relation.SAME
        if max(len(new), len(old)) > _LONGEST:
            overlap = await asyncio.to_thread(_overlap, new, old)
            return Relation.UNSURE if overlap >= _NEARLY_IDENTICAL else Relation.DIFFERENT
        # In a thread, since the first call loads the lexicons.
        difference = await asyncio.to_thread(lambda: Difference.between(read(new), read(old)))
        literal = by_rules(difference)
        is_settled = literal is Relation.SAME or (literal is Relation.DIFFERENT and not self.likely)
        if is_settled or len(f"{new}{old}".encode(errors="replace")) > _LONGEST_JUDGED:
            return literal
        if not (forward := await self._judged(old, new)):
            return literal
        if weighed(difference, literal, Opinions(forward, forward, cosine=1.0)) is Relation.DIFFERENT:
            return Relation.DIFFERENT  # Most pairs end here, and need no second opinion.
        backward, cosine = await asyncio.gather(self._judged(new, old), self._cosine(new, old))
        if backward is None or cosine is None:
            return literal
        return weighed(difference, literal, Opinions(forward, backward, cosine))

    async def _judged(self, memory: str, message: str) -> Judgement[Bearing] | None:
        judged = self.understanding and await self.understanding.changes([(memory, message)], urgent=self.urgent)
        return judged[0] if judged else None

    async def _cosine(self, new: str, old: str) -> float | None:
        if self.embedder is None:
            return None
        try:
            ours, theirs = await embed_statements(self.embedder, [new, old], urgent=self.urgent)
        except VectorsDown:
            return None
        return similarity(Document(new, ours), Document(old, theirs))


def _overlap(one: str, other: str) -> float:
    """The share of pairs of neighbouring words that the two have in common."""
    ours, theirs = (Counter(pairwise(tokens)) for tokens in (tokenize(one), tokenize(other)))
    return (ours & theirs).total() / max(ours.total(), theirs.total(), 1)
