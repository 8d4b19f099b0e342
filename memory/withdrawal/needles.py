"""What to look for in folded text, to rule out the many messages that cannot state a fact before any is read."""

import re

from memory.text.lexicon import lexicon
from memory.text.tokens import fold, stem
from memory.withdrawal.claim import Claim
from memory.withdrawal.terms import Clause, Notion

_LETTERS = re.compile("[a-z]+")


class Needles:
    """A pattern for each term of a claim, which finds it in any language. It finds much else too."""

    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        spelled = [(term, set() if term.is_value else _spellings(term)) for term in claim.terms]
        self._patterns = [(term, _any_of(words) if words else _value(term, claim.clause)) for term, words in spelled]
        needed = [term for term in claim.values if not term.is_value]
        self._needed = [pattern for term, pattern in self._patterns if term in needed]
        self._exact = {term.spelling for term in needed if not term.meanings and _LETTERS.fullmatch(term.spelling)}
        self.keywords = sorted((words for term, words in spelled if term in needed), key=len)
        """A text in which the needles suffice has a word of each of these sets. The smallest come first."""

    def found_in(self, folded: str) -> list[Notion]:
        return [term for term, pattern in self._patterns if pattern.search(folded)]

    def suffice_in(self, text: str, folded: str) -> bool:
        """Whether the text has enough of the terms that it may state the claim."""
        if not all(pattern.search(folded) for pattern in self._needed):
            return False
        # A word with no synonym matches only itself: there is no "Tom" in "tomorrow".
        lacking = self._exact and self._exact.difference(map(stem, _LETTERS.findall(folded)))
        if lacking and not self._claim.may_be_copied_in(text):
            return False
        found = self.found_in(folded)
        return len(found) > 1 or any(term.is_weighty for term in found) or not self._claim.core


def _spellings(term: Notion) -> set[str]:
    own = max(term.spelling.split(), key=len, default="")
    roots = [own, *(root for sense in term.entry.senses for root in lexicon().stems_of(sense))]
    # A stem may end otherwise than its word: "salari".
    return {fold(root[:-1] if root.isascii() and len(root) > 3 else root) for root in roots}


def _any_of(words: set[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(words))))


def _value(term: Notion, clause: Clause) -> re.Pattern[str]:
    typed, digits = fold(clause.text[term.start : term.end]), re.sub(r"\D", "", term.spelling).rstrip("0")
    return re.compile(re.escape(typed) + ("|" + r"\D?".join(digits) if len(digits) > 1 else ""))
