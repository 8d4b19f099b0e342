"""The terms that two statements share, and those that only one of them has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from memory.search.compare.lexicon import SEVERAL, Marker, TermKind
from memory.search.compare.people import with_names_apart
from memory.search.compare.statement import Statement, Term

_TIMING = {"weekday", "date", "duration"}  # What can stand in for "daily".
_COLOURLESS = {"happen", "need", "may", "have", "use"}  # Verbs that go with any other.


@dataclass(frozen=True, slots=True)
class Difference:
    new: Statement
    old: Statement
    added: list[Term]
    lost: list[Term]
    shared: list[Term]  # As the old statement has them.

    @classmethod
    def between(cls, new: Statement, old: Statement) -> "Difference":
        new = with_names_apart(new, old)
        added, lost = _unmatched(new.terms, old.terms), _unmatched(old.terms, new.terms)
        gone = set(lost)
        kept = [term for term in old.terms if term not in gone]
        shared = [term for term in kept if not term.faint] or [term for term in kept if term.sort == "team"]
        return cls(new, old, _telling(added, lost), _telling(lost, added), shared)

    @property
    def flipped(self) -> bool:
        return self.new.denied != self.old.denied

    @property
    def translated(self) -> bool:
        return self.new.language != self.old.language

    @property
    def verbs_differ(self) -> bool:
        ours, theirs = self.new.verbs - _COLOURLESS, self.old.verbs - _COLOURLESS
        return bool(ours - theirs and theirs - ours) and not ours | theirs <= {"place", "live"}

    @property
    def verbs(self) -> set[str]:
        return self.new.verbs | self.old.verbs

    @property
    def admits_several(self) -> bool:
        """Whether a second value may stand beside the first. Any number of things can be untrue at once."""
        return bool(self.verbs & SEVERAL) or Marker.ALSO in self.new.markers or self.old.denied


def _unmatched(terms: Sequence[Term], others: Sequence[Term]) -> list[Term]:
    """Return the terms left after each of `others` cancels one, in its own half of the sentence if it can."""
    # A verb said twice ("has taken over as lead") says no more than once.
    left = [
        term
        for index, term in enumerate(terms)
        if term.kind is not TermKind.VERB or all(term.key != earlier.key for earlier in terms[:index])
    ]
    spare = Counter((term.key, term.in_subject) for term in others)
    for crosses in (False, True):
        kept = []
        for term in left:
            slot = (term.key, term.in_subject != crosses)
            if spare[slot]:
                spare[slot] -= 1
            else:
                kept.append(term)
        left = kept
    return left


def _telling(terms: list[Term], others: list[Term]) -> list[Term]:
    """Leaves out the faint terms that nothing on the other side contradicts."""
    rivals = {term.sort for term in others if term.sort}
    if {term.key for term in terms + others if term.sort == "frequency"} == {"daily", "nightly"}:
        rivals.discard("frequency")
    if rivals & _TIMING and not any(term.sort in _TIMING for term in terms):
        rivals.add("frequency")
    if any(term.in_subject and not term.faint for term in others):
        rivals.add("team")  # "The team meeting" is "the meeting", until there is a board meeting too.
    other_verb = any(term.kind is TermKind.VERB and not term.faint for term in others)
    return [
        term for term in terms if not term.faint or term.sort in rivals or (other_verb and term.kind is TermKind.VERB)
    ]
