"""What a shelf holds during an import. It follows the import's own additions without being read again."""

import re
from collections import defaultdict
from datetime import datetime
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from memory.limits import Limits
from memory.memories.cache import CachedShelf
from memory.memories.capacity import Tally
from memory.memories.conflicts import Conflicts, PreparedDraft, conflicts_with, nearest
from memory.model import Draft, Memory, Scope, State
from memory.search.compare import Comparer
from memory.search.corpus import Corpus
from memory.search.recall import Pool
from memory.text.normalize import fingerprint
from memory.text.tokens import tokenize
from memory.transfer.records import Listed

_SUBJECT = re.compile(r"[^:：]{1,80}(?:: |：)")


class ShelfHolding:
    def __init__(
        self, scope: Scope, version: int, stored: CachedShelf, next_position: float, limits: Limits, now: datetime
    ) -> None:
        self.version = version
        self.stored = stored
        """What it held before the import."""
        self.next_position = next_position
        self.tally = Tally(scope, (), limits, now)
        self._now = now
        self._personas: defaultdict[str, set[str]] = defaultdict(set)
        """By fingerprint."""
        # What has come from lists, by row: the memory, its searchable form, and the subject and day that it stood under.
        self._listed: list[Memory] = []
        self._corpus = Corpus([])
        self._places: list[tuple[str, datetime | None]] = []
        for memory in stored.memories:
            self.add(memory)

    def personas_with(self, draft: Draft) -> set[str]:
        """The personas that have this very statement. "" stands for none."""
        return self._personas[fingerprint(draft)]

    def add(self, memory: Memory) -> None:
        if memory.position is not None:
            self.next_position = max(self.next_position, memory.position + 1)
        if memory.state is State.ACTIVE:
            self.tally.add(memory.draft)
            self.personas_with(memory.draft).add(memory.persona)

    def add_listed(self, memory: Memory, statement: PreparedDraft, listed: Listed) -> None:
        """Like `add`, and later lines are compared with it."""
        self.add(memory)
        if memory.state is State.ACTIVE and not memory.expired(self._now):
            self._listed.append(memory)
            self._corpus = self._corpus.plus(statement.document)
            self._places.append((listed.about, listed.created_at))

    async def conflicts(self, new: PreparedDraft, listed: Listed, comparer: Comparer) -> Conflicts:
        """Lines of one list were written side by side, so one is taken to restate another only if its words suggest it."""
        earlier = await conflicts_with(new.draft, self._nearest_stored(new, listed), self._now, comparer)
        if earlier.same:
            return earlier
        beside = await conflicts_with(new.draft, self._nearest_listed(new, listed), self._now, comparer, likely=0)
        return Conflicts(beside.same, (*earlier.rivals, *beside.rivals))

    def _nearest_stored(self, new: PreparedDraft, listed: Listed) -> list[Memory]:
        """Leaves out what begins with a subject, as in "Staging: …", and does not name the line's own."""
        allowed = self._unexpired.copy()
        if subject := set(tokenize(listed.about)):
            allowed[[row for row, words in self._with_subject.items() if not subject <= words]] = False
        return nearest(new, self.stored.memories, Pool(self.stored.corpus, allowed))

    def _nearest_listed(self, new: PreparedDraft, listed: Listed) -> list[Memory]:
        """Leaves out the lines under other subjects, and those under its own subject on its own day."""
        subject, day = listed.about, listed.created_at
        allowed = [other == subject and not (subject and on == day) for other, on in self._places]
        return nearest(new, self._listed, Pool(self._corpus, np.array(allowed, bool)))

    @cached_property
    def _unexpired(self) -> NDArray[np.bool_]:
        return np.array([not memory.expired(self._now) for memory in self.stored.memories], bool)

    @cached_property
    def _with_subject(self) -> dict[int, set[str]]:
        """By row, the words of each stored memory that begins with a subject."""
        texts = enumerate(memory.text for memory in self.stored.memories)
        return {row: set(tokenize(text)) for row, text in texts if _SUBJECT.match(text)}
