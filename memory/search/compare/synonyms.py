"""Pairs off the words that two statements do not share, where the embedder finds that they mean the same.

Opposites and neighbours ("lunch" and "dinner", two cities) score nearly as high as synonyms, so each judgement has two
thresholds: one above which two phrases surely mean the same, and one above which they may.
"""

from dataclasses import dataclass
from itertools import groupby
from math import inf

from memory.embedding.embedder import Embedder
from memory.search.compare.difference import Difference
from memory.search.compare.lexicon import TermKind
from memory.search.compare.statement import Statement, Term

_MOST_PHRASES = 4
_SYNONYMS = (0.9, 0.85)
_UNSPACED_SYNONYMS = (inf, 0.92)  # Two rare surnames embed alike, and nothing in the script marks them as names.
_TRANSLATIONS = (0.8, 0.6)
_UNSPACED_TRANSLATIONS = (0.93, 0.9)
_TRANSLATED_NAMES = (0.93, 0.8)
_TRANSLATIONS_IN_ONE_FRAME = (0.5, -inf)
_ONE_FRAME = 0.8


@dataclass(frozen=True, slots=True)
class _Phrase:
    text: str
    terms: tuple[Term, ...]

    @property
    def has_name(self) -> bool:
        return any(term.kind is TermKind.NAME for term in self.terms)

    @property
    def is_known(self) -> bool:
        return all(term.kind in {TermKind.KNOWN, TermKind.VERB} for term in self.terms)


async def without_synonyms(difference: Difference, embedder: Embedder) -> tuple[Difference, Difference]:
    """What is left of `difference` without the sure synonyms, and without the possible ones too."""
    new, old = difference.new, difference.old
    added, lost = _phrases(new, difference.added), _phrases(old, difference.lost)
    pairs = [(a, b) for a in added for b in lost if difference.translated or _may_be_synonyms(a, b)]
    if not pairs or max(len(added), len(lost)) > _MOST_PHRASES:
        return difference, difference
    frames = [_frame(new, difference.added), _frame(old, difference.lost)] if has_frame(difference) else []
    texts = list(dict.fromkeys([*frames, *(phrase.text for pair in pairs for phrase in pair)]))
    vectors = dict(zip(texts, await embedder.embed(texts), strict=True))
    one_frame = bool(frames) and float(vectors[frames[0]] @ vectors[frames[1]]) >= _ONE_FRAME

    def remainder(level: int) -> Difference:
        alike = [
            (a, b)
            for a, b in pairs
            if vectors[a.text] @ vectors[b.text] >= _thresholds(difference, a, b, one_frame)[level]
        ]
        return Difference.between(
            new, old, {t for a, _ in alike for t in a.terms}, {t for _, b in alike for t in b.terms}
        )

    return remainder(0), remainder(1)


def _thresholds(difference: Difference, one: _Phrase, other: _Phrase, one_frame: bool) -> tuple[float, float]:
    spaced = difference.new.spaced or difference.old.spaced
    if not difference.translated:
        return _SYNONYMS if spaced else _UNSPACED_SYNONYMS
    if not spaced:
        return _UNSPACED_TRANSLATIONS
    if one.has_name or other.has_name:
        return _TRANSLATED_NAMES
    return _TRANSLATIONS_IN_ONE_FRAME if one_frame and not (one.is_known and other.is_known) else _TRANSLATIONS


def _may_be_synonyms(one: _Phrase, other: _Phrase) -> bool:
    """Whether the embedder may decide. Names, and words that the lexicon keeps apart, always differ."""
    return not (one.has_name or other.has_name or (one.is_known and other.is_known))


def has_frame(difference: Difference) -> bool:
    """Whether both have a value of one sort, so that the other words only say what it is the value of."""
    ours, theirs = (
        {term.sort for term in each.terms if term.kind is TermKind.VALUE and not term.faint}
        for each in (difference.new, difference.old)
    )
    return difference.translated and bool(ours & theirs)


def _frame(statement: Statement, differing: list[Term]) -> str:
    """The text less the values that differ, which would otherwise hold a translation's cosine down."""
    text = statement.text
    for term in reversed(differing):
        if term.kind is TermKind.VALUE:
            text = f"{text[: term.start]}…{text[term.end :]}"
    return text


def _phrases(statement: Statement, terms: list[Term]) -> list[_Phrase]:
    """Runs of neighbouring terms. Values and the words of a closed set are compared exactly, never by likeness."""
    place = {term: index for index, term in enumerate(statement.terms)}
    loose = [term for term in terms if not term.is_value and term.sort != "person"]
    runs = groupby(enumerate(loose), key=lambda item: (item[1].phrase, place[item[1]] - item[0]))
    grouped = [tuple(term for _, term in run) for _, run in runs]
    return [_Phrase(statement.text[run[0].start : run[-1].end], run) for run in grouped]
