"""The comparison as a whole: the rules first, and then the pair judge for what they cannot read."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, TypeVar

from cachetools import LRUCache

from memory.embedding.embedder import Embedder, VectorsDown
from memory.search.compare.difference import Difference
from memory.search.compare.notation import exactly
from memory.search.compare.relation import Relation
from memory.search.compare.statement import read
from memory.search.compare.verdict import by_rules
from memory.search.compare.weighing import Opinions, may_be_found_same, weighed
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
_MEMO_SIZE = 10_000

_Reading = TypeVar("_Reading")


class _Memo:
    """What has been worked out from each text or pair."""

    def __init__(self) -> None:
        self.readings = LRUCache[tuple[Callable[[str], Any], str], Any](_MEMO_SIZE)
        self.vectors = LRUCache[str, bytes](_MEMO_SIZE)
        self.judgements = LRUCache[tuple[str, str], Judgement[Bearing]](_MEMO_SIZE)


@dataclass(frozen=True, slots=True)
class Comparer:
    """Relates one fact to another. With no models, or while they cannot be had, the rules decide alone.

    It reads, embeds and judges nothing twice. So it holds the texts that it was given: keep it for one job only.
    """

    understanding: Understanding | None = None
    embedder: Embedder | None = None
    urgent: bool = True
    likely: bool = True
    """Otherwise the judge, which is slow, hears only the pairs that the rules find related."""
    _memo: _Memo = field(default_factory=_Memo)

    def expecting(self, likely: bool) -> "Comparer":
        return replace(self, likely=self.likely and likely)

    def without_judge(self) -> "Comparer":
        return replace(self, understanding=None)

    async def read(self, reader: Callable[[str], _Reading], text: str) -> _Reading:
        """Return `reader(text)`. It runs in a thread, since a text may be long and the first call loads the lexicons."""
        reading: _Reading | None = self._memo.readings.get((reader, text))
        if reading is None:
            reading = self._memo.readings[reader, text] = await asyncio.to_thread(reader, text)
        return reading

    async def vectors(self, texts: Sequence[str]) -> list[bytes] | None:
        """Return each statement's packed vectors, or None while they cannot be had."""
        if self.embedder is None:
            return None
        found = {text: self._memo.vectors[text] for text in texts if text in self._memo.vectors}
        missing = [text for text in texts if text not in found]
        try:
            found.update(zip(missing, await embed_statements(self.embedder, missing, urgent=self.urgent), strict=True))
        except VectorsDown:
            return None
        self._memo.vectors.update(found)
        return [found[text] for text in texts]

    async def relate(self, new: str, old: str) -> Relation:
        new, old = unsigned(new), unsigned(old)
        return exactly(await self._by_meaning(new, old), new, old)

    async def may_restate(self, new: str, old: str) -> bool:
        """False if the rules show that `relate` will not find the two the same, whatever the judge makes of them."""
        new, old = unsigned(new), unsigned(old)
        if _spelled_alike(new, old) or max(len(new), len(old)) > _LONGEST:
            return True
        difference = await self._difference(new, old)
        literal = by_rules(difference)
        return literal is Relation.SAME or may_be_found_same(difference, literal)

    async def _difference(self, new: str, old: str) -> Difference:
        return Difference.between(await self.read(read, new), await self.read(read, old))

    async def _by_meaning(self, new: str, old: str) -> Relation:
        if _spelled_alike(new, old):
            return Relation.SAME
        if max(len(new), len(old)) > _LONGEST:
            overlap = await asyncio.to_thread(_overlap, new, old)
            return Relation.UNSURE if overlap >= _NEARLY_IDENTICAL else Relation.DIFFERENT
        difference = await self._difference(new, old)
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
        pair = memory, message
        if self.understanding is None:
            return None
        if pair not in self._memo.judgements and (
            judged := await self.understanding.changes([pair], urgent=self.urgent)
        ):
            self._memo.judgements[pair] = judged[0]
        return self._memo.judgements.get(pair)

    async def _cosine(self, new: str, old: str) -> float | None:
        vectors = await self.vectors([new, old])
        return similarity(Document(new, vectors[0]), Document(old, vectors[1])) if vectors else None


def _spelled_alike(one: str, other: str) -> bool:
    return fold(one).split() == fold(other).split()


def _overlap(one: str, other: str) -> float:
    """The share of pairs of neighbouring words that the two have in common."""
    ours, theirs = (Counter(pairwise(tokens)) for tokens in (tokenize(one), tokenize(other)))
    return (ours & theirs).total() / max(ours.total(), theirs.total(), 1)
