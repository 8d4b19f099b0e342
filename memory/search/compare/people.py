"""Statements that read alike and yet may be about different people."""

from dataclasses import replace
from itertools import groupby

from memory.search.compare.lexicon import SHAREABLE, Marker, TermKind
from memory.search.compare.statement import Statement, Term
from memory.text.tokens import fold

_INFLECTED = ("ing", "ed", "ment", "er")


def with_names_apart(new: Statement, old: Statement) -> Statement:
    """Return `new` with names that stemming merged told apart again: Martin and Martine."""
    theirs: dict[str, set[str]] = {}
    for term in old.terms:
        theirs.setdefault(term.key, set()).add(_name(old, term))
    terms = []
    for term in new.terms:
        name, namesakes = _name(new, term), theirs.get(term.key, {""})
        terms.append(replace(term, key=name.title()) if name and namesakes.isdisjoint({name, ""}) else term)
    return replace(new, terms=tuple(terms))


def _name(statement: Statement, term: Term) -> str:
    """How a capitalized word is spelled in the singular, or nothing if it is no name."""
    written = statement.text[term.start : term.end]
    if term.kind not in {TermKind.NAME, TermKind.WORD} or not written.istitle():
        return ""
    return "" if term.kind is TermKind.WORD and written.endswith(_INFLECTED) else fold(written).rstrip("sx")


def are_anagrams(new: Statement, old: Statement) -> bool:
    """Whether two names have the same characters in another order, as 田中 and 中田 do."""
    ours, theirs = _han_names(new), _han_names(old)
    return any(sorted(one) == sorted(other) for one in ours - theirs for other in theirs - ours)


def _han_names(statement: Statement) -> set[str]:
    characters = (t for t in statement.terms if t.kind is TermKind.NAME and len(t.key) == 1 and not t.key.isascii())
    return {"".join(term.key for term in run) for _, run in groupby(characters, key=lambda term: term.phrase)}


def mine_and_theirs(plain: Statement, qualified: Statement) -> bool:
    """Whether one is the speaker's and the other someone else's: "my cat" and "Ann's cat"."""
    return Marker.MY in plain.markers and not qualified.speaker and Marker.OF in qualified.markers


def may_be_one_of_several(new: Statement, old: Statement) -> bool:
    """Whether a second name may join the first: there can be two reviewers, two brothers, two customers."""
    if new.changed or Marker.LATELY in new.markers:
        return False
    verbs = new.verbs | old.verbs
    if verbs:
        return verbs <= SHAREABLE
    ties = [term for term in old.subject if term.sort == "person" or term.key in SHAREABLE]
    return bool(ties) and old.subject[0] in ties and (len(old.subject) == 1 or not old.terms[0].in_subject)
