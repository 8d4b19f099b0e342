"""What is being taken back, and the facts of a message that state it. No I/O."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from memory.text.facts import Fact, facts
from memory.text.quoting import QUOTATION, mask_borrowed
from memory.text.tokens import MENTION, fold, tokenize
from memory.withdrawal.claim import Claim
from memory.withdrawal.needles import Needles
from memory.withdrawal.terms import Clause, read

_LONGEST_CLAUSE = 600
_CLAUSES_KEPT = 128
"""A message is put to several tests, each of which needs its clauses read."""


@dataclass(frozen=True, slots=True)
class Voice:
    """Who says a text."""

    name: str = ""
    owns: bool = True
    """Their "I" is the statement's. Anyone else states it only by quoting it, or by naming its owner."""


class Retracted:
    """The facts of some texts, less those that a newer text keeps.

    `names` gives a first name for each mention, and `owner` that of the person whose own statement it is.
    """

    def __init__(
        self, texts: Iterable[str], *, keeping: str = "", names: Mapping[str, str] | None = None, owner: str = ""
    ) -> None:
        self._names = names or {}
        self._clause = lru_cache(_CLAUSES_KEPT)(read)
        self._owner = read(owner).terms
        self._kept = [Claim(self._named(fact.whole)) for fact in facts(keeping)]
        stated = dict.fromkeys(self._named(whole) for text in texts for whole in _wholes(text))
        self.claims = [claim for claim in map(Claim, stated) if not any(_adds_to(new, claim) for new in self._kept)]
        self._needles = list(map(Needles, self.claims))

    @property
    def is_one_fact(self) -> bool:
        return len(self.claims) == 1 and not self._kept

    @property
    def keywords(self) -> list[list[set[str]]]:
        """For each fact, sets of folded words. A text that it may be in has a word of each set."""
        return [needles.keywords for needles in self._needles]

    def may_be_in(self, text: str, voice: Voice = Voice()) -> bool:
        """A quick test that rules out most messages."""
        named = f"{self._named(text)} {voice.name}"
        folded = fold(named)
        return any(needles.suffice_in(named, folded) for needles in self._needles)

    def stated_in(self, text: str, voice: Voice = Voice(), *, before: Sequence[str] = ()) -> list[Fact]:
        """Return the facts of a text that state it. `before` are the messages that it may be the answer to."""
        if not text:
            return []
        unquoted = mask_borrowed(text, inline_code=False)
        every = facts(text)
        # Reading is slow, so it is kept for the facts that may state it, and those that they may answer.
        likely = {at + near for at, fact in enumerate(every) if self.may_be_in(fact.whole, voice) for near in (-1, 0)}
        said = [
            (fact, list(self._readings(fact, voice, quoted=unquoted[fact.start : fact.end].isspace())))
            for at, fact in enumerate(every)
            if at in likely
        ]
        found = {fact for fact, readings in said if any(map(self._states, readings))}
        for claim in self.claims:
            bare = {fact for fact, readings in said if any(map(claim.is_bare_in, readings))} - found
            earlier = (self._read(message[-_LONGEST_CLAUSE:]) for message in before)
            if bare and any(map(claim.is_asked_by, earlier)):
                found |= bare
            for (_, readings), (fact, _) in pairwise(said):
                if fact in bare and any(map(claim.is_asked_by, readings)):
                    found.add(fact)
        return sorted(found, key=lambda fact: fact.start)

    def is_reworded_in(self, text: str, similarity: float) -> bool:
        """Whether a text of one fact, whose vector is this close to that of the one fact taken back, states it."""
        if not self.is_one_fact or len(said := _wholes(text)) != 1:
            return False
        return self.claims[0].is_reworded_by(self._read(said[0]), similarity)

    def named_in(self, text: str) -> list[Fact]:
        """Return the facts of a text that state it, or that have all of its words and ask nothing."""
        stated = self.stated_in(text)
        return [fact for fact in facts(text) if fact in stated or self._is_named_by(self._read(fact.whole))]

    def may_answer(self, text: str) -> bool:
        """Whether the text opens with a bare value, so that it takes the messages before it to tell."""
        longest = max((len(claim.clause.text) for claim in self.claims), default=0)
        opening = [self._read(fact.text) for fact in facts(text[:_LONGEST_CLAUSE])[:2] if len(fact.text) <= longest]
        return any(claim.is_bare_in(clause) for claim in self.claims for clause in opening)

    def is_kept_in(self, text: str) -> bool:
        """Whether the text states something that the newer text has."""
        said = [self._read(whole) for whole in _wholes(text)]
        return any(claim.is_stated_by(clause) for claim in self._kept for clause in said)

    def is_touched_by(self, text: str) -> bool:
        """Whether the text has anything to do with it. In another language, the slightest word in common counts."""
        folded = fold(self._named(text))
        if not any(needles.found_in(folded) for needles in self._needles):
            return False
        return any(
            (ours.is_weighty or ours.language != theirs.language) and (ours.equals(theirs) or ours.suggests(theirs))
            for whole in _wholes(text)
            for theirs in self._read(whole).terms
            for claim in self.claims
            for ours in claim.terms
        )

    def _is_named_by(self, said: Clause) -> bool:
        wanted = ([term for term in claim.terms if term.is_weighty] for claim in self.claims)
        return not said.asks and any(terms and all(any(map(t.equals, said.terms)) for t in terms) for terms in wanted)

    def _states(self, said: Clause) -> bool:
        stated = [claim for claim in self.claims if claim.is_stated_by(said)]
        # What gives the new value as well is news of the change.
        news = (new for new in self._kept if not any(new.is_stated_by(old.clause) for old in stated))
        return bool(stated) and not any(new.is_stated_by(said) for new in news)

    def _readings(self, fact: Fact, voice: Voice, *, quoted: bool) -> Iterator[Clause]:
        """Yield the ways to read a fact of a message, as the statement's owner would have put it."""
        for words in dict.fromkeys(piece for whole in (fact.whole, fact.statement) for piece in _pieces(whole)):
            said = self._read(words)
            if voice.owns or quoted:
                yield said
            if said.speaker == "me" and voice.name:
                named = [t for claim in self.claims for t in claim.core if any(map(t.equals, read(voice.name).terms))]
                if named and voice.owns and not quoted:
                    yield replace(said, terms=(*said.terms, *named), speaker="")
            elif self._owner and all(any(map(part.equals, said.terms)) for part in self._owner):
                rest = tuple(term for term in said.terms if not any(map(term.equals, self._owner)))
                yield replace(said, terms=rest, speaker="me")
        yield from (self._read(found[0][1:-1]) for found in QUOTATION.finditer(fact.text))

    def _read(self, text: str) -> Clause:
        return self._clause(self._named(text))

    def _named(self, text: str) -> str:
        return MENTION.sub(lambda found: self._names.get(found[0], found[0]), text) if "<@" in text else text


def _wholes(text: str) -> list[str]:
    return [piece for fact in facts(text) for piece in _pieces(fact.whole)]


def _pieces(clause: str) -> list[str]:
    """Cut an endless clause into overlapping pieces."""
    starts = range(0, max(1, len(clause) - _LONGEST_CLAUSE // 2), _LONGEST_CLAUSE // 2)
    return [clause[start : start + _LONGEST_CLAUSE] for start in starts]


def _adds_to(new: Claim, old: Claim) -> bool:
    """Whether a newer fact has all of an older one, so that nothing which was said has become wrong."""
    ours, theirs = (tokenize(claim.clause.text) for claim in (old, new))
    return set(ours) <= set(theirs) and old.is_stated_by(new.clause)
