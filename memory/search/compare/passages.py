"""Texts of several sentences, where a replacement would lose whatever only the old one says."""

from collections import Counter
from itertools import pairwise

import regex

from memory.search.compare.difference import Difference
from memory.search.compare.relation import Relation
from memory.search.compare.statement import Statement, read
from memory.search.compare.verdict import judge
from memory.text.sentences import sentences
from memory.text.tokens import fold, tokenize

LONGEST_SENTENCE = 300
_MOST_SENTENCES = 10
_NEARLY_IDENTICAL = 0.8


def clauses(text: str) -> list[str]:
    """Return the sentences that have a word in them, cut at semicolons too."""
    return [part for part in sentences(text, semicolons=True) if regex.search(r"\w", part)]


def relate_passages(new: str, old: str) -> Relation:
    """Sets aside the sentences that the two share, and looks for a contradiction among the first few others."""
    ours, theirs = ({_key(sentence): sentence for sentence in clauses(text)} for text in (new, old))
    added = [sentence for key, sentence in ours.items() if key not in theirs]
    lost = [sentence for key, sentence in theirs.items() if key not in ours]
    if not added:
        return Relation.SAME
    if ours.keys() & theirs.keys() and not lost:
        return Relation.REPLACES
    new_statements, old_statements = _read(added), _read(lost)
    found = {judge(Difference.between(a, b)) for a in new_statements for b in old_statements} - {Relation.DIFFERENT}
    if len(added) == len(lost) == 1 and found:
        return found.pop()
    if len(added) == 1 and found == {Relation.SAME}:
        return Relation.SAME
    return Relation.UNSURE if found or _overlap(new, old) >= _NEARLY_IDENTICAL else Relation.DIFFERENT


def _key(sentence: str) -> str:
    return " ".join(fold(sentence).split()).rstrip(".!;。")


def _read(found: list[str]) -> list[Statement]:
    return [read(sentence) for sentence in found[:_MOST_SENTENCES] if len(sentence) <= LONGEST_SENTENCE]


def _overlap(one: str, other: str) -> float:
    """The share of pairs of neighbouring words that the two have in common."""
    ours, theirs = (Counter(pairwise(tokens)) for tokens in (tokenize(one), tokenize(other)))
    return (ours & theirs).total() / max(ours.total(), theirs.total(), 1)
