"""The trained reader's word on statements about people. The rules say who and what, and it says whether it is meant."""

import hashlib
from collections.abc import Sequence

from cachetools import LRUCache

from memory.understanding import Understanding
from memory.understanding.labels import Act

_CACHED = 4_096
_SURE = 0.6


class Verdicts:
    def __init__(self, understanding: Understanding) -> None:
        self._understanding = understanding
        self._chances: LRUCache[bytes, dict[Act, float]] = LRUCache(_CACHED)
        """By digest, so that no erased text stays in RAM."""

    async def are(self, statements: Sequence[str], *acts: Act) -> list[bool]:
        """Whether each statement is surely one of these. None is, while the reader cannot be had."""
        digests = [hashlib.blake2b(statement.encode(), digest_size=12).digest() for statement in statements]
        known = {digest: self._chances[digest] for digest in digests if digest in self._chances}
        unread = {
            digest: statement for digest, statement in zip(digests, statements, strict=True) if digest not in known
        }
        if unread and (read := await self._understanding.read(list(unread.values()))):
            known |= {digest: dict(judgement.chances) for digest, judgement in zip(unread, read, strict=True)}
            self._chances.update(known)
        return [digest in known and sum(known[digest][act] for act in acts) >= _SURE for digest in digests]
