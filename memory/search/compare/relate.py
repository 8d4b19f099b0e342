"""The comparison as a whole: the rules first, and the embedder only for what they leave open."""

import asyncio

from memory.search.compare.lexicon import Kind
from memory.search.compare.passages import LONGEST_SENTENCE, relate_passages, sentences
from memory.search.compare.statement import read
from memory.search.compare.synonyms import has_frame, without_synonyms
from memory.search.compare.verdict import Difference, Relation, judge
from memory.search.embedder import Embedder, VectorsDown
from memory.search.tokens import fold

# Cosines of whole statements. Another weekday or a denial alone can halve that of a translation.
_RELATED = 0.6
_RELATED_TRANSLATION = 0.35
_CLOSE = 0.84
_PARAPHRASE = 0.9


async def relate(new: str, old: str, similarity: float | None, embedder: Embedder) -> Relation:
    """How `new` bears on `old`. `similarity` is their cosine, or None while vectors are down."""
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
    if any(len(text) > LONGEST_SENTENCE or len(sentences(text)) > 1 for text in (new, old)):
        return relate_passages(new, old)
    return Difference.between(read(new), read(old))


def _weighed(surely: Difference, perhaps: Difference, similarity: float) -> Relation:
    relation = judge(surely)
    reworded = _only_wording_differs(surely)
    if (
        relation is Relation.UNSURE
        and reworded
        and similarity >= _PARAPHRASE
        and bool(surely.added) != bool(surely.lost)
    ):
        return Relation.REPLACES if surely.added else Relation.SAME
    if relation is not Relation.DIFFERENT or _may_differ_by_a_name(surely):
        return relation
    if judge(perhaps) is not Relation.DIFFERENT or (reworded and similarity >= _CLOSE and _is_anchored(surely)):
        return Relation.UNSURE
    if surely.translated and _only_unknown_words_differ(surely) and len(surely.shared) > 1 and surely.flipped:
        return Relation.UNSURE
    return relation


def _only_wording_differs(difference: Difference) -> bool:
    return not difference.flipped and _only_unknown_words_differ(difference)


def _only_unknown_words_differ(difference: Difference) -> bool:
    """The same names and values, and no two words that the lexicon knows apart."""
    sides = (difference.added, difference.lost)
    if all(any(term.kind in {Kind.KNOWN, Kind.VERB} and not term.faint for term in side) for side in sides):
        return False
    return not any(term.kind is Kind.NAME or term.is_value or term.sort == "person" for side in sides for term in side)


def _is_anchored(difference: Difference) -> bool:
    """Whether more than a high cosine speaks for a paraphrase. Two tastes or two allergies have that as well."""
    return difference.translated or not difference.admits_several


def _may_differ_by_a_name(difference: Difference) -> bool:
    """Nothing marks a name in Chinese or Japanese, or at the head of a sentence, and the embedder confuses rare ones."""
    return not difference.translated and all(
        not statement.about_thing and any(term.in_subject and term.kind is Kind.WORD for term in terms)
        for statement, terms in ((difference.new, difference.added), (difference.old, difference.lost))
    )
