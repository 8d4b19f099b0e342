"""The comparison as a whole: the rules first, and the embedder only for what they leave open."""

import asyncio
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from memory.embedding.embedder import Embedder, VectorsDown
from memory.search.compare.difference import Difference
from memory.search.compare.lexicon import DUTY, TermKind
from memory.search.compare.notation import exactly
from memory.search.compare.relation import Relation
from memory.search.compare.statement import Term, read
from memory.search.compare.synonyms import has_frame, without_synonyms
from memory.search.compare.verdict import judge
from memory.text.tokens import fold, tokenize

_LONGEST = 300
"""The most characters in a sentence that is read word by word."""
_NEARLY_IDENTICAL = 0.8

# Cosines of whole statements. Another weekday or a denial alone can halve that of a translation.
_RELATED = 0.6
_RELATED_TRANSLATION = 0.35
_CLOSE_WITH_ONE_VALUE = 0.7
_ONE_TOPIC = 0.8
_CLOSE = 0.82
_PARAPHRASE = 0.9
_OTHER_VERB = 0.93


async def relate(new: str, old: str, similarity: float | None, embedder: Embedder) -> Relation:
    """Return the relation of one fact to another. `similarity` is their cosine, or None while vectors are down."""
    return exactly(await _by_words(new, old, similarity, embedder), new, old)


async def _by_words(new: str, old: str, similarity: float | None, embedder: Embedder) -> Relation:
    # In a thread, since the first call loads the lexicons and a long text takes a while.
    difference = await asyncio.to_thread(_by_rule, new, old)
    if isinstance(difference, Relation):
        return difference
    literal = judge(difference)
    if literal in {Relation.SAME, Relation.REPLACES} and not difference.translated:
        return literal
    held_down = difference.translated and (difference.flipped or has_frame(difference))
    if similarity is None or similarity < (_RELATED_TRANSLATION if held_down else _RELATED):
        return literal
    try:
        surely, perhaps = await without_synonyms(difference, embedder)
    except VectorsDown:
        return literal
    return _weighed(surely, perhaps, similarity)


def _by_rule(new: str, old: str) -> Relation | Difference:
    if fold(new).split() == fold(old).split():
        return Relation.SAME
    if max(len(new), len(old)) > _LONGEST:
        return Relation.UNSURE if _overlap(new, old) >= _NEARLY_IDENTICAL else Relation.DIFFERENT
    return Difference.between(read(new), read(old))


def _overlap(one: str, other: str) -> float:
    """The share of pairs of neighbouring words that the two have in common."""
    ours, theirs = (Counter(pairwise(tokens)) for tokens in (tokenize(one), tokenize(other)))
    return (ours & theirs).total() / max(ours.total(), theirs.total(), 1)


def _weighed(surely: Difference, perhaps: Difference, similarity: float) -> Relation:
    relation = judge(surely)
    one_sided = bool(surely.added) != bool(surely.lost)
    if relation is Relation.UNSURE and one_sided and similarity >= _PARAPHRASE and _is_reworded(surely):
        return Relation.REPLACES if surely.added else Relation.SAME
    if (
        relation in {Relation.UNSURE, Relation.DIFFERENT}
        and similarity >= _OTHER_VERB
        and _only_the_verb_differs(surely)
    ):
        return Relation.REPLACES  # Not SAME: a replacement shows both texts, so a slip is seen.
    if relation is Relation.DIFFERENT and _is_doubtful(surely, perhaps, similarity):
        return Relation.UNSURE
    return relation


def _only_the_verb_differs(difference: Difference) -> bool:
    """Whether other words join the same subject and value: "lunch arrives at noon", "is delivered at noon"."""
    sides = (difference.added, difference.lost)
    return (
        all(sides)
        and _is_reworded(difference)
        and not difference.admits_several
        and any(term.in_subject for term in difference.shared)
        and any(_is_exact(term) and not term.in_subject for term in difference.shared)
        and any(not any(term.in_subject or term.link for term in side) for side in sides)
    )


def _is_doubtful(surely: Difference, perhaps: Difference, similarity: float) -> bool:
    """Whether the embedder finds two statements too alike for the rules' "different" to stand unasked."""
    if _may_differ_by_a_name(surely):
        return False
    # Within one language, words that are only perhaps synonyms are no reason to ask unless all else agrees.
    if (perhaps.translated or not (perhaps.added and perhaps.lost)) and judge(perhaps) is not Relation.DIFFERENT:
        return True
    if surely.translated and surely.flipped:
        return len(surely.shared) > 1 and _only_unknown_words_differ(surely)
    if surely.admits_several and not surely.translated and _both_have(surely, _is_an_object):
        return False  # Two tastes or two allergies lie close together as well.
    if similarity >= _ONE_TOPIC and _says_otherwise(surely):
        return True
    halves = [{term.in_subject for term in terms} for terms in (surely.added, surely.lost)]
    if halves[0] == halves[1] == {True, False}:
        return False
    if _is_reworded(surely):
        return similarity >= _close(surely, two_subjects=True in halves[0] & halves[1])
    return similarity >= _PARAPHRASE and True not in halves[0] & halves[1] and not _both_have(surely, _is_exact)


def _close(difference: Difference, *, two_subjects: bool) -> float:
    """A value in common draws two subjects together, and speaks for a restatement where there is only one."""
    valued = difference.verbs & DUTY or any(term.kind is TermKind.VALUE for term in difference.shared)
    if difference.translated or not valued:
        return _CLOSE
    if two_subjects:
        return _PARAPHRASE
    return _CLOSE if difference.new.speaker == difference.old.speaker else _CLOSE_WITH_ONE_VALUE


def _says_otherwise(difference: Difference) -> bool:
    """Whether one thing is said to have changed, in words that the rules cannot pair off."""
    new = difference.new
    if not (new.about_thing and new.subject) or any(term.in_subject for term in difference.added):
        return False
    differing = difference.added + difference.lost
    if new.changed:
        return not _both_have(difference, lambda term: term.kind is TermKind.VALUE)
    return not difference.flipped and not any(
        t.in_subject or t.kind in {TermKind.VALUE, TermKind.VERB} for t in differing
    )


def _is_exact(term: Term) -> bool:
    return term.kind is TermKind.NAME or term.is_value or term.sort == "person"


def _is_an_object(term: Term) -> bool:
    return term.kind is not TermKind.VERB and not term.faint


def _both_have(difference: Difference, holds: Callable[[Term], bool]) -> bool:
    return any(map(holds, difference.added)) and any(map(holds, difference.lost))


def _is_reworded(difference: Difference) -> bool:
    return not difference.flipped and _only_unknown_words_differ(difference)


def _only_unknown_words_differ(difference: Difference) -> bool:
    """Whether names and values agree, and no two words differ that the lexicon knows apart."""
    kinds = [{term.kind for term in terms if not term.faint} for terms in (difference.added, difference.lost)]
    if kinds[0] & kinds[1] & {TermKind.KNOWN, TermKind.VERB}:
        return False
    return not any(map(_is_exact, difference.added + difference.lost))


def _may_differ_by_a_name(difference: Difference) -> bool:
    """Whether the differing words may be unmarked names, which the embedder confuses."""
    return not difference.translated and all(
        not statement.about_thing and any(term.in_subject and term.kind is TermKind.WORD for term in terms)
        for statement, terms in ((difference.new, difference.added), (difference.old, difference.lost))
    )
