"""The trained models' word on statements about people. The rules say who and what, and they say whether it is meant."""

import hashlib
from collections.abc import Mapping, Sequence

from cachetools import LRUCache

from memory.understanding import Texts, Understanding
from memory.understanding.labels import Act, Bearing

UNMEANT = Act.GUESS, Act.UNREAL, Act.PROPOSAL
_CACHED = 4_096
_SURE = 0.6
_SURELY_NEW = 0.8


class Verdicts:
    """While the models cannot be had, none is sure of anything."""

    def __init__(self, understanding: Understanding) -> None:
        self._understanding = understanding
        self._chances: LRUCache[bytes, Mapping[Act, float]] = LRUCache(_CACHED)
        """By digest, so that no erased text stays in RAM."""

    async def are(self, statements: Sequence[str], *acts: Act, sure: float = _SURE) -> list[bool]:
        """Whether each statement is one of these, with at least that chance."""
        digests = [hashlib.blake2b(statement.encode(), digest_size=12).digest() for statement in statements]
        known = {digest: self._chances[digest] for digest in digests if digest in self._chances}
        unread = {digest: text for digest, text in zip(digests, statements, strict=True) if digest not in known}
        if unread and (read := await self._understanding.read(list(unread.values()))):
            known |= {digest: judgement.chances for digest, judgement in zip(unread, read, strict=True)}
            self._chances.update(known)
        return [digest in known and sum(known[digest][act] for act in acts) >= sure for digest in digests]

    async def replace(self, pairs: Sequence[Texts], *, sure: float = _SURELY_NEW) -> list[bool]:
        """For each statement of a duty and later news, whether the news gives it another owner."""
        judged = await self._understanding.changes(pairs) if pairs else None
        return [each.chance(Bearing.NEW) >= sure for each in judged] if judged else [False] * len(pairs)

    async def answers(self, statement: str, question: str) -> float | None:
        """The chance that it does."""
        chances = await self._understanding.answers([(statement, question)])
        return chances[0] if chances else None
