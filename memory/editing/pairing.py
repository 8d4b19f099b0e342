"""Finding which parts of a new text restate or contradict which parts of an old one."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from memory.editing.fitting import less_heading
from memory.editing.parts import TextPart, key_of
from memory.search.compare import Comparer, Relation
from memory.text.normalize import canonical, plain
from memory.text.tokens import tokenize

_MOST_NEW = 12
_MOST_RIVALS = 4
_MOST_JUDGED = 6


@dataclass(frozen=True, slots=True)
class FactPair:
    new: TextPart
    old: TextPart
    relation: Relation


async def pair_off(ours: list[TextPart], theirs: list[TextPart], comparer: Comparer) -> list[FactPair]:
    """Set aside the parts that the two share, and compare the first few others with their likeliest rivals."""
    known = {_key(part): part for part in theirs}
    same = {part: known[_key(part)] for part in ours if _key(part) in known}
    fresh = [part for part in ours if part not in same][:_MOST_NEW]
    shared = set(same.values())
    candidates = await asyncio.to_thread(_likeliest, fresh, [part for part in theirs if part not in shared])
    pairs = [FactPair(part, twin, Relation.SAME) for part, twin in same.items()]
    for new, old in candidates:
        said = less_heading(new.statement, old.heading)
        is_likely = len(candidates) <= _MOST_JUDGED and not (new.heading or old.heading or new.is_item or old.is_item)
        relation = await comparer.expecting(is_likely).relate(said, old.statement)
        pairs.append(FactPair(new, old, _in_list(relation, new, old, said)))
    return [pair for pair in pairs if pair.relation is not Relation.DIFFERENT]


def names_list(text: str, heading: str) -> bool:
    """Whether a text has all the words of a list's title."""
    words = set(tokenize(heading))
    return bool(words) and words <= set(tokenize(text))


def _key(part: TextPart) -> tuple[str, str]:
    return plain(part.heading), canonical(part.statement)


def _likeliest(ours: Sequence[TextPart], theirs: Sequence[TextPart]) -> list[tuple[TextPart, TextPart]]:
    words = {part: set(tokenize(part.statement)) for part in (*ours, *theirs)}
    return [
        (new, old)
        for new in ours
        for old in sorted(theirs, key=lambda old: -len(words[new] & words[old]))[:_MOST_RIVALS]
        if len(theirs) <= _MOST_RIVALS or words[new] & words[old]
    ]


def _in_list(relation: Relation, new: TextPart, old: TextPart, said: str) -> Relation:
    """Weigh in the titles of lists. An entry is surely replaced only by one that names its list."""
    ours, theirs = key_of(said), key_of(old.text)
    if relation is not Relation.SAME and ours and theirs:
        relation = Relation.REPLACES if ours == theirs else Relation.DIFFERENT
    if names_list(new.whole, old.heading):
        opening = set(tokenize(theirs)) if theirs else set(tokenize(old.text)[: 1 if old.text.isascii() else 2])
        same_entry = opening and opening <= set(tokenize(said)) and not (ours and theirs)
        return Relation.UNSURE if relation is Relation.DIFFERENT and same_entry else relation
    if new.heading and old.heading:
        return Relation.DIFFERENT
    if new.heading and relation is Relation.SAME:
        return Relation.DIFFERENT  # Its list would otherwise be saved without it.
    return Relation.UNSURE if relation is Relation.REPLACES and (new.heading or old.heading) else relation
