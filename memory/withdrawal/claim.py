"""Whether a clause states a fact, in whatever words, or only shares words with it.

A fact has a core, which is its names and values, and a frame, which says what those are of. In "my salary is 71200"
the core is the number. A clause states the fact if it has the core, enough of the frame, and no rival to either. The
less it has of the frame, the less else it may say.

These rules need no embedder, so they hold during an outage, an import and a restore. Where both texts already have
vectors, a close likeness stands in for a frame that the rules cannot pair off.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from memory.search.compare.lexicon import DUTY, Marker
from memory.search.compare.values import TEMPORAL
from memory.text.fact_grammar import between, for_matching, grammar_for
from memory.text.lexicon import LIGHT
from memory.text.normalize import plain
from memory.withdrawal.terms import Clause, Notion, read

_SUGGESTED = 0.7
"""The share of a match that a word of the same topic is worth."""
_MOST, _SOME = 0.8, 0.3
"""Shares of the frame."""
ALIKE, _TRANSLATED = 0.82, 0.87
"""Cosines. Two statements about one name come near the first, whatever they say of it."""
_TO_A_COMMA = re.compile("[^,，、]*")
_UNSPACED = ("zh", "ja")
_WHEN = TEMPORAL | {"daypart"}
_DUTIES = {f"~{verb}" for verb in DUTY}
_STOPS = ".。!！"
_DEPARTMENTS = frozenset(
    {
        "apps",
        "analytics",
        "design",
        "hiring",
        "legal",
        "marketing",
        "sales",
        "security",
        "support",
        "training",
        "travel",
    }
)
"""The topics whose words name a line of work, with a budget and meetings of its own."""
_ATTACHED = re.compile(r"\s?(?:d[eu] |des |d['’])?|部?[的の]?")
_GROUPED_DIGITS = re.compile(r"\d(?:[ ()-]{0,2}\d){8,}")


class Claim:
    """One fact, ready to be looked for."""

    def __init__(self, text: str) -> None:
        self.clause = read(text)
        self.terms = [term for term in self.clause.terms if term.weight]
        self.core = _core(self.terms)
        self.frame = [term for term in self.terms if term not in self.core]
        self.values = [term for term in self.core if not term.in_subject] or self.core

    def is_stated_by(self, said: Clause) -> bool:
        if plain(said.text).strip(_STOPS) == plain(self.clause.text).strip(_STOPS) or self._is_dialled_in(said):
            return True
        return self._has_core(said) and any(map(self._is_said_by, chain([said], self._confidences(said))))

    def may_be_copied_in(self, text: str) -> bool:
        """Whether the text has the fact letter for letter, or its long number, and so may state it without its core."""
        shares_number = not _long_numbers(self.clause.text).isdisjoint(_long_numbers(text))
        return shares_number or plain(self.clause.text).strip(_STOPS) in plain(text)

    def _confidences(self, said: Clause) -> Iterator[Clause]:
        """Yield what people say of themselves in passing: the "I'm diabetic" of "I'm diabetic, so no cake"."""
        grammar, text = grammar_for(said.text), for_matching(said.text)
        if self.clause.speaker != Marker.ME or said.asks or grammar.condition.search(text):
            return
        for start, end in between(grammar.aside, text):
            stretch = read(said.text[start:end])
            is_implied = not start and not stretch.speaker and said.language in _UNSPACED
            if (stretch.speaker == Marker.ME or is_implied) and self._has_core(stretch):
                yield stretch

    def _is_dialled_in(self, said: Clause) -> bool:
        """Whether the clause has the speaker's own telephone or account number, however its digits are grouped."""
        if self.clause.speaker != Marker.ME or said.speaker != Marker.ME:
            return False
        return not _long_numbers(self.clause.text).isdisjoint(_long_numbers(said.text))

    def _is_said_by(self, said: Clause) -> bool:
        foreign = self._foreign(_unmatched(said.terms, self.terms))
        if self._says_otherwise(said):
            return False
        share = self._share_of_frame(said)
        if said.asks:
            return share >= _MOST and any(term.is_rare for term in self.core)
        if share >= _MOST and (self.frame or self._has_two_ends):
            return True
        if self.clause.speaker and said.speaker == self.clause.speaker and self._has_long_number:
            return _weight(foreign) <= 1
        # A name or a time of its own shows it to be about something else.
        return share >= _SOME and _weight(foreign) + sum(bool(term.sort) for term in foreign) <= self._leeway(said)

    def is_reworded_by(self, said: Clause, similarity: float) -> bool:
        """Whether a clause that is this alike in meaning states the fact, in words that no list relates to its own."""
        lacking = _unmatched(self.core, said.terms)
        translated = said.language != self.clause.language and similarity >= _TRANSLATED
        if similarity < ALIKE or (lacking and not translated) or any(term.is_value for term in lacking):
            return False
        dated = [any(term.sort in TEMPORAL for term in terms) for terms in (self.terms, said.terms)]
        return bool(self.core) and dated[0] == dated[1] and not said.asks and not self._says_otherwise(said)

    def is_bare_in(self, said: Clause) -> bool:
        """Whether the clause has the fact's value and next to nothing else, as the answer to a question would."""
        added = _unmatched(said.terms, self.terms)
        bare = not _unmatched(self.values, said.terms) and _weight(self._foreign(added)) < 1
        return bool(self.values) and bare and not (said.asks or said.changed) and said.denied == self.clause.denied

    def is_asked_by(self, said: Clause) -> bool:
        """Whether the clause says what the fact is about and lacks its value, so that a bare value completes it."""
        about = [term for term in self.terms if term.is_weighty and (term.in_subject or term in self.frame)]
        found = sum(term.weight * _match(term, said.terms) for term in about)
        rival = self._has_rival(said, _unmatched(about, said.terms))
        return bool(about) and found >= _weight(about) / 2 and not rival and bool(_unmatched(self.values, said.terms))

    @property
    def _has_two_ends(self) -> bool:
        """Whether the core alone says something: a place with its days, or a project with its client."""
        ends = {"when" if term.sort in _WHEN else (term.in_subject, term.sort) for term in self.core if term.sort}
        return len(ends) > 1

    @property
    def _has_long_number(self) -> bool:
        """Whether it has a number that is unlikely to come up by chance, in one piece or, like a phone's, in several."""
        numbers = [term for term in self.core if term.sort in ("number", "money")]
        return any(term.is_long_number for term in numbers) or sum(len(term.spelling) for term in numbers) > 5

    def _says_otherwise(self, said: Clause) -> bool:
        lacking = _unmatched(self.terms, said.terms)
        is_of_another = self._is_of_another(said) or self._is_of_a_department(said)
        return self._has_rival(said, lacking) or is_of_another or self._is_denied(said, lacking)

    def _is_of_a_department(self, said: Clause) -> bool:
        """Whether it narrows the subject to one line of work: "the sales budget", or "the design team" for "we"."""
        if any(term.is_rare and not term.is_value for term in self.core):
            return False
        subject = [term for term in self.terms if term.in_subject and not term.sort]
        heads = [
            term
            for term in said.terms
            if any(map(term.equals, subject)) or (self.clause.speaker == Marker.WE and "~team" in term.meanings)
        ]
        return any(
            _ATTACHED.fullmatch(said.text, min(term.end, head.end), max(term.start, head.start))
            for term in self._foreign(_unmatched(said.terms, self.terms))
            if _DEPARTMENTS.intersection(term.entry.topics)
            for head in heads
        )

    def _foreign(self, added: Iterable[Notion]) -> list[Notion]:
        return [term for term in added if term.is_weighty and not any(map(term.suggests, self.terms))]

    def _has_core(self, said: Clause) -> bool:
        lacking = _unmatched(self.core, [term for term in said.terms if term.weight])
        spare = _weight(self.core) >= 3 and len(lacking) == 1 and lacking[0].sort in TEMPORAL
        return bool(self.core) and (not lacking or spare)

    def _has_rival(self, said: Clause, lacking: Sequence[Notion]) -> bool:
        added = _unmatched(said.terms, self.terms)
        if any(one.rivals(other) for one in lacking for other in added):
            return True
        if any(
            one.start == other.start <= 2 and one.weight == other.weight == 0.5 for one in lacking for other in added
        ):
            return True  # Each opens with a Chinese or Japanese word that no list has, most likely a name.
        if all(term.in_subject for term in said.terms if term.weight):
            return False  # It has no verb that is known, so its subject is not known either.
        # One subject in the place of another: "the hiring budget" for "the marketing budget".
        lacking = [term for term in lacking if not _match(term, said.terms)]
        ours, theirs = ([t for t in terms if t.in_subject and t.is_weighty] for terms in (lacking, added))
        return any(one.entry.senses and other.entry.senses for one in ours for other in self._foreign(theirs))

    def _is_of_another(self, said: Clause) -> bool:
        added = _unmatched(said.terms, self.terms)
        if any(term.sort == "person" and term.in_subject for term in added):
            return True
        subject = [term for term in said.terms if term.in_subject and term.is_weighty]
        return bool(self.clause.speaker and not said.speaker and _weight(subject) >= 1) and all(
            term in self._foreign(added) and not term.entry.senses for term in subject
        )

    def _is_denied(self, said: Clause, lacking: Sequence[Notion]) -> bool:
        """Whether it says the opposite. The "don't" of "don't forget that…" belongs to another verb."""
        if said.denied == self.clause.denied:
            return False
        if any(term.is_verb and term.is_weighty and _match(term, said.terms) for term in lacking):
            return False  # With another verb, a denial may say the same: "allergic to", "can't eat".
        foreign = self._foreign(_unmatched(said.terms, self.terms))
        shared = [term for term in said.terms if term.weight and term not in foreign]
        first = shared[0].start if shared else 0
        last = max((term.end for term in shared if any(map(term.equals, self.terms))), default=len(said.text))
        start = max((term.end for term in foreign if term.end <= first), default=0)
        tail = _TO_A_COMMA.match(said.text, last)
        others = (term.start for term in _unmatched(said.terms, self.terms) if term.is_verb and term.start >= last)
        covered = not any(term.is_weighty for term in lacking)
        end = min([tail.end() if tail else last, *(others if covered and self.frame else ())])
        return read(said.text[start:end]).denied != self.clause.denied

    def _share_of_frame(self, said: Clause) -> float:
        found, total = sum(term.weight * self._found(term, said) for term in self.frame), _weight(self.frame)
        if self.clause.speaker:
            implied = said.speaker or said.language in _UNSPACED
            found += LIGHT * (1 if said.speaker == self.clause.speaker else 0.5 if implied else 0)
            total += LIGHT
        if self._has_two_ends:
            found, total = found + 0.75, total + 1
        return found / total if total else 0.0

    def _found(self, term: Notion, said: Clause) -> float:
        """How much of a word of the frame the clause has. "Moved to" stands for any verb, and "called" for a name."""
        named = "codenames" in term.entry.topics and any("~name" in other.meanings for other in said.terms)
        core = [other for other in said.terms if any(map(other.equals, self.core))]
        moved = term.is_verb and said.changed and (said.language in _UNSPACED or not all(t.in_subject for t in core))
        return _match(term, [other for other in said.terms if other not in core]) or _SUGGESTED * (named or moved)

    def _leeway(self, said: Clause) -> float:
        """How much else a clause may say that has only some of the frame."""
        if not any(term.is_weighty and self._found(term, said) for term in self.frame):
            return 0.5 if self.clause.speaker == Marker.ME and not self.frame else float(self._has_two_ends)
        if any(term.meanings & _DUTIES for term in self.frame):
            return 1.0  # Its name is a colleague's, which is in much else.
        return 2.0 if any(term.is_rare and not term.in_subject for term in self.core) else 1.0


def _long_numbers(text: str) -> set[str]:
    """Return the last nine digits of each number that has so many, which leaves out any country code."""
    numbers = (re.sub(r"\D", "", number)[-9:] for number in _GROUPED_DIGITS.findall(text))
    return {number for number in numbers if not number.endswith("0000")}


def _core(terms: Sequence[Notion]) -> list[Notion]:
    """Return the names and values, with the last word of the predicate if that has none."""
    core = [term for term in terms if term.sort]
    if any(not term.in_subject for term in core):
        return core
    weighty = [term for term in terms if term.is_weighty and not term.sort]
    nouns = [term for term in weighty if not term.is_verb]
    said = [term for term in nouns if not term.in_subject] or nouns or weighty
    # A word that no list has comes as single characters, at half the weight.
    return core + said[-2 if said and said[-1].weight < 1 else -1 :]


def _unmatched(terms: Iterable[Notion], others: Sequence[Notion]) -> list[Notion]:
    return [term for term in terms if term.weight and not any(map(term.equals, others))]


def _match(term: Notion, others: Sequence[Notion]) -> float:
    return 1.0 if any(map(term.equals, others)) else _SUGGESTED if any(map(term.suggests, others)) else 0.0


def _weight(terms: Iterable[Notion]) -> float:
    return sum(term.weight for term in terms)
