"""What people and groups have taken back, so that an import does not bring it in again."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Any

from sqlalchemy import select

from memory.model import Origin, Shelf, State
from memory.store import erasures
from memory.store.database import Prepared, Tx, among
from memory.store.erasures import ErasureAct, ErasureEntry, Name
from memory.store.schema import memories, revisions, shelves, withdrawals
from memory.text.normalize import plain
from memory.text.tokens import tokenize
from memory.withdrawal import learning_bar
from memory.withdrawal.retracted import Retracted

_TIMES = Prepared(select(withdrawals.c.holder, withdrawals.c.at).where(among(withdrawals.c.holder, "holders")))


@dataclass(frozen=True, slots=True)
class Retraction:
    shelf: Shelf
    at: float
    text: str
    """In its plain form."""
    facts: Retracted
    moved: bool
    """It was only taken off this shelf, and still stands on another."""


class Retractions:
    """A snapshot of the record of erasures and of some holders' withdrawals, valid for as long as `stands`.

    The record knows things by their ids. A statement that is withdrawn but still stored is also known by its words.
    """

    def __init__(self) -> None:
        self._times: dict[str, float] = {}
        self._asked: list[str] = []
        self._subjects: set[Name] = set()
        self._entries: dict[Name, list[ErasureEntry]] = {}
        self._last_entry = 0
        self._texts: dict[str, tuple[float, list[Retraction]]] = {}

    async def read(self, tx: Tx, holders: Iterable[Shelf], subjects: Iterable[Name], since: float) -> None:
        """Read the withdrawals of these shelves' holders (the owner, or else the group), from `since` on."""
        named = {learning_bar.holder(shelf): shelf for shelf in holders}
        self._asked = [*named, *map(learning_bar.wordless, named.values())]
        self._last_entry = await erasures.last_key(tx)
        self._subjects, self._entries, wanted = set(), {}, set(subjects)
        while wanted and self._last_entry:
            self._entries |= (found := await erasures.about(tx, wanted))
            self._subjects |= wanted
            wanted = {e.detail for own in found.values() for e in own if e.act is ErasureAct.COPIED} - self._subjects
        self._subjects |= wanted
        self._times = await _times(tx, self._asked)
        for holder, shelf in named.items():
            if (
                (at := self._times.get(holder)) is not None
                and at >= since
                and self._texts.get(holder, (None,))[0] != at
            ):
                self._texts[holder] = at, list(_retracted(await _history(tx, shelf)))

    async def stands(self, tx: Tx) -> bool:
        return await _times(tx, self._asked) == self._times and (
            await erasures.last_key(tx) == self._last_entry or await erasures.about(tx, self._subjects) == self._entries
        )

    def entries(self, *subjects: Name) -> list[ErasureEntry]:
        """What is recorded of these subjects and of the copies that imports made of them, oldest first."""
        found, names = [], list(subjects)
        for name in names:
            found += (own := self._entries.get(name, []))
            names += {entry.detail for entry in own if entry.act is ErasureAct.COPIED}.difference(names)
        return sorted(found, key=lambda entry: entry.at)

    def erased_since(self, holders: Iterable[Name], since: float) -> bool:
        """Whether everything of one of these people or groups has been erased."""
        return any(entry.act is ErasureAct.ERASED and entry.at >= since for entry in self.entries(*holders))

    def kept_no_history(self, person: Name, since: float) -> bool:
        """Whether someone has had `history` off at any time since then, though it is on now."""
        return any(entry.detail == ("history", "on") and entry.at >= since for entry in self.entries(person))

    def may_repeat(self, holders: Iterable[Shelf], sent: float) -> bool:
        """Whether a message is older than a withdrawal of which no words are left to compare it with."""
        return any(sent <= self._times.get(learning_bar.wordless(shelf), 0) for shelf in holders)

    def of_statement(self, shelf: Shelf, text: str, since: float) -> bool:
        words = plain(text)
        return any(old.text == words and (not old.moved or old.shelf == shelf) for old in self._of([shelf], since))

    def echoed(self, holders: Collection[Shelf], text: str, since: float) -> bool:
        """Whether a message says what was later taken back, by the rule that withholds the ones already stored."""
        later = (old.facts for old in self._of(holders, since) if not old.moved)
        return any(facts.may_be_in(text) and facts.stated_in(text) for facts in later)

    def _of(self, holders: Collection[Shelf], since: float) -> Iterator[Retraction]:
        for shelf in holders:
            _, found = self._texts.get(learning_bar.holder(shelf), (0, []))
            yield from (old for old in found if old.at >= since)


def just_after(exported_at: datetime) -> float:
    """Return the instant after an export was made. It already reflects what was taken back until then."""
    return exported_at.timestamp() + 1e-3


async def _times(tx: Tx, holders: list[str]) -> dict[str, float]:
    return dict(await tx.all(_TIMES, holders=holders))


async def _history(tx: Tx, shelf: Shelf) -> Sequence[Any]:
    theirs = select(shelves.c.shelf).where(
        shelves.c.owner_key == shelf.owner if shelf.owner else shelves.c.shelf == shelf.key
    )
    once_theirs = select(revisions.c.memory_key).where(revisions.c.shelf.in_(theirs)).correlate(None)
    steps = select(revisions).join(memories).where(memories.c.key.in_(once_theirs), memories.c.revision > 1)
    return await tx.all(steps.order_by(revisions.c.memory_key, revisions.c.number))


def _retracted(steps: Sequence[Any]) -> Iterator[Retraction]:
    for before, after in pairwise(steps):
        if before.memory_key != after.memory_key or before.state != State.ACTIVE:
            continue
        words = frozenset(tokenize(before.text))
        # What was only outgrown or added to has not become wrong.
        corrected = after.origin != Origin.LEARNED and not words <= set(tokenize(after.text))
        gone = corrected or after.state != State.ACTIVE
        if gone or after.shelf != before.shelf:
            facts = Retracted([before.text], keeping=after.text if corrected else "")
            yield Retraction(Shelf.parse(before.shelf), after.at, plain(before.text), facts, moved=not gone)
