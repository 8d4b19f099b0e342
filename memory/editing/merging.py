"""How a new text bears on an old one, fact by fact, and the text that results if it prevails."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from memory.editing.fitting import fitted, less_heading
from memory.editing.pairing import FactPair, names_list, pair_off
from memory.editing.parts import TextPart, edited, joined, parts, with_entry, with_sentence
from memory.editing.pointing import leaves_out, nearest
from memory.search.compare import Comparer, Relation

_MOST_FITTED = 10
"""Further new entries are added as sentences, since each fitting reads the whole text again."""


@dataclass(frozen=True, slots=True)
class Comparison:
    relation: Relation
    new: str
    old: str
    in_part: bool = False
    """The old text has facts on which the new one does not bear."""
    swaps: Mapping[TextPart, TextPart] = field(default_factory=dict)
    """Each old part that would give way, and the new one that it would give way to."""
    added: Sequence[TextPart] = ()

    def merged(self) -> str:
        """Return the old text with the new facts in place of those that they replace, and the others after it."""
        if not self.in_part:
            return self.new
        text = fitted(self.old, {was: part.statement for was, part in self.swaps.items()})
        for count, part in enumerate(self.added):
            last = parts(text)[-1] if count < _MOST_FITTED and text else None
            if last and names_list(part.whole, last.heading):
                text = with_entry(text, less_heading(part.statement, last.heading), last)
            else:
                text = with_sentence(text, part.whole)
        return text

    def rest(self) -> str:
        """Return what the old text says besides the facts that give way."""
        return edited(self.old, dropped=self.swaps) if self.in_part else ""


async def compare(new: str, old: str, comparer: Comparer) -> Comparison:
    ours, theirs = await comparer.read(parts, new), await comparer.read(parts, old)
    is_sentence = all(len({part.fact.sentence for part in each}) <= 1 for each in (ours, theirs))
    one_fact = len({part.fact for part in theirs}) <= 1 and len(theirs) <= max(len(ours), 1)
    single = len({part.fact for part in ours}) <= 1
    # The judge may overlook one fact among several, so it hears those one by one.
    of_whole = comparer if one_fact and single and len(ours) <= 1 else comparer.without_judge()
    whole = await of_whole.relate(new, old) if is_sentence else Relation.DIFFERENT
    if (one_fact and (single or whole is not Relation.DIFFERENT)) or (whole is Relation.SAME and len(ours) > 1):
        takes_more = whole is Relation.REPLACES and any(leaves_out(part, new) for part in theirs)
        return Comparison(Relation.UNSURE if takes_more else whole, new, old)
    pairs = await pair_off(ours, theirs, comparer)
    return await asyncio.to_thread(_by_facts, Comparison(whole, new, old), ours, theirs, pairs)


async def may_restate(new: str, old: str, comparer: Comparer) -> bool:
    """False if `compare` is sure not to find the two the same. It asks no model."""
    ours, theirs = await comparer.read(parts, new), await comparer.read(parts, old)
    return (len(ours), len(theirs)) != (1, 1) or await comparer.may_restate(new, old)


def _by_facts(whole: Comparison, ours: list[TextPart], theirs: list[TextPart], pairs: list[FactPair]) -> Comparison:
    new, old = whole.new, whole.old
    restated = {pair.new: pair.old for pair in pairs if pair.relation is Relation.SAME}
    kept = set(restated.values())
    rivals = [pair for pair in pairs if pair.new not in restated and pair.old not in kept]
    replacing = [pair for pair in rivals if pair.relation is Relation.REPLACES]
    swaps: dict[TextPart, TextPart] = {}
    for pair in (*replacing, *rivals):
        if pair.old not in swaps and pair.new not in swaps.values():
            swaps[pair.old] = pair.new
    added = [part for part in ours if part not in restated and part not in swaps.values()]
    if not swaps and (not added or whole.relation is Relation.SAME):
        return Comparison(Relation.SAME, new, old, in_part=True)
    others = [part for part in theirs if part not in swaps and part not in kept]
    is_certain = {(pair.old, pair.new) for pair in replacing} == set(swaps.items())
    is_certain &= not any(leaves_out(was, part.statement) for was, part in swaps.items())
    is_certain &= not any(_follows(part, added) and _follows(was, others) for was, part in swaps.items())
    relation = Relation.REPLACES if is_certain else Relation.UNSURE
    if all(part in swaps or part in kept for part in theirs):
        return Comparison(relation, new, old)
    if not swaps:
        same_list = all(names_list(part.whole, theirs[-1].heading) for part in added)
        relation = Relation.UNSURE if same_list or whole.relation is not Relation.DIFFERENT else Relation.DIFFERENT
        near = nearest(theirs, new) if len(ours) == 1 and not same_list else None
        if near and near.sure and len(near.parts) == 1:
            swaps, added = {near.parts[0]: ours[0]}, []
    return Comparison(relation, new, old, True, swaps, joined(added, ours))


def _follows(part: TextPart, unmatched: Sequence[TextPart]) -> bool:
    """Whether it may be about what its sentence began with: "tank two has bream, water at 24 degrees"."""
    return any(each.fact.sentence == part.fact.sentence and each.fact.start < part.fact.start for each in unmatched)
