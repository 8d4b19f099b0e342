"""What a message would make of a memory, from the judge's reading of the two.

The judge says what kind of change it is and marks the words. Rules then check it, and a proposal is sure only where
both agree.
"""

from dataclasses import dataclass, replace

from memory.editing.correcting import is_list, meant_to_forget
from memory.editing.parts import TextPart, edited, parts, strands_plural, with_entry
from memory.editing.pointing import leaves_out, point
from memory.editing.reading import content
from memory.editing.subjects import Subjects
from memory.editing.swapping import WordSpan, swapped
from memory.search.compare.lexicon import Marker
from memory.search.compare.scanning import lexicon_for
from memory.text.folding import Folded
from memory.text.normalize import plain
from memory.understanding.judgement import Judgement, Marked
from memory.understanding.labels import Bearing

CHANGING = (Bearing.NEW, Bearing.MORE, Bearing.ADD, Bearing.ENDS, Bearing.DROP)
REMOVING = (Bearing.ENDS, Bearing.DROP)

_ANNOUNCING = (Marker.LATELY, Marker.CHANGE, Marker.CEASED, Marker.FORMER, Marker.REPLACED)
_OWNING = "own"
"""The key of the words for being in charge, in every language."""
_LIKELY = 0.5
"""The chance from which a change is worth asking about."""
_LIKELY_IF_TOLD = 0.15
"""The same, where the message names the memory and says that something has changed."""
_LIKELY_FOR_ANOTHER = 0.75
"""The same, where its words do not name the memory, or seem to be about something else."""
_SURE = 0.85
_SURE_OF_A_LABEL = 0.97
_SURE_OF_WORDS = 0.5
_SPARE = 2
"""How many stretches of its own an order may have, or a statement that says "now"."""


@dataclass(frozen=True, slots=True)
class Proposal:
    change: Bearing
    text: str
    """The memory as it would become. It is empty if all of it goes, or if the new words have no plain place in it."""
    sure: bool
    """Otherwise it is to be shown first."""
    dropped: tuple[TextPart, ...] = ()
    may_be_another: bool = False
    """The message's words seem to be about another person or thing."""
    is_announced: bool = False
    """The message has a word such as "now" or "moved"."""


def propose(
    text: str, message: str, judgement: Judgement[Bearing], *, is_order: bool = False, is_recent: bool = False
) -> Proposal | None:
    """Return what a message does to a memory's text, or None if it leaves it alone. One that restates it is `SAME`.

    `is_order` says that the message is an order rather than a statement. `is_recent` says that the memory has just been
    saved or shown, so that the message need not name it.
    """
    change, changes = max(CHANGING, key=judgement.chance), judgement.chance(*CHANGING)
    if judgement.chance(Bearing.SAME) >= _SURE:
        change = Bearing.SAME
    elif changes < _LIKELY_IF_TOLD:
        return None
    old, new = _marked(text, message, judgement if change in (Bearing.NEW, Bearing.ADD) else None)
    subjects = Subjects(old.with_whole_values(), new.with_whole_values(), _language(text), is_order)
    if change is Bearing.SAME:
        return _restatement(subjects) if subjects.shared else None
    if changes < _worth_asking_from(subjects) or not parts(text):
        return None
    if change is Bearing.MORE:
        proposal = Proposal(change, message, sure=False) if len(parts(text)) == 1 and not is_order else None
    elif change in REMOVING:
        proposal = _removal(change, judgement.part, subjects)
    else:
        proposal = _addition(subjects) if change is Bearing.ADD else _new_value(old, new, subjects)
    if proposal is None:
        return None
    if plain(proposal.text) == plain(text):
        return _restatement(subjects)
    is_named = bool(subjects.shared) or (is_recent and subjects.names_nothing and bool(subjects.new.types))
    sure = proposal.sure and is_named and _is_judged_surely(change, judgement)
    sure = sure and _is_all_it_says(proposal, judgement, subjects)
    sure = sure and (is_order or not only_involves_another(text, message, judgement))
    return replace(proposal, sure=sure, may_be_another=subjects.differ, is_announced=subjects.says(*_ANNOUNCING))


def _restatement(subjects: Subjects) -> Proposal | None:
    return None if subjects.differ or subjects.says_more else Proposal(Bearing.SAME, subjects.old.within, sure=True)


def _worth_asking_from(subjects: Subjects) -> float:
    if subjects.differ or not subjects.shared:
        return _LIKELY_FOR_ANOTHER
    return _LIKELY_IF_TOLD if subjects.says(*_ANNOUNCING) and not subjects.says_more else _LIKELY


def _is_judged_surely(change: Bearing, judgement: Judgement[Bearing]) -> bool:
    marks = {Bearing.NEW: (judgement.part, judgement.words), Bearing.ADD: (judgement.words,)}.get(change, ())
    chance = judgement.chance(*(REMOVING if change in REMOVING else (change,)))
    return chance >= _SURE and all(marked.chance >= _SURE_OF_WORDS for marked in marks)


def _is_all_it_says(proposal: Proposal, judgement: Judgement[Bearing], subjects: Subjects) -> bool:
    """Whether the change accounts for the message's words. The judge is as sure of "the standup ran until 10:15"."""
    if subjects.differ:
        return False
    if subjects.says_more:  # Only "forget the gate code" may add a word, for the number that the memory holds.
        types = {each for part in proposal.dropped for each in _types_in(part, subjects.old)}
        return judgement.chance(Bearing.DROP) >= _SURE_OF_A_LABEL and not types.isdisjoint({"code", "number"})
    spare = _SPARE if subjects.is_order or subjects.says(Marker.LATELY) else int(proposal.change is Bearing.ENDS)
    return subjects.unexplained <= spare


def only_involves_another(text: str, message: str, judgement: Judgement[Bearing]) -> bool:
    """Whether a duty would pass on by a message that has no word for a duty or a change: "Omar upgraded billing"."""
    if judgement.label is not Bearing.NEW:
        return False
    old, new = _marked(text, message, judgement)
    touched = [part for part in parts(text) if old.touches(*part.span)]
    is_duty = any(p.key == _OWNING and part.start <= p.start < part.end for p in old.pieces for part in touched)
    subjects = Subjects(old, new, _language(text))
    # Someone who opens the message and then changes a thing has only worked on it.
    announcing = [marker for marker in _ANNOUNCING if marker is not Marker.CHANGE or new.start]
    says_so = subjects.says(*announcing) or any(piece.key == _OWNING for piece in new.pieces)
    return is_duty and bool(subjects.shared) and not says_so


def announces_a_change(text: str, message: str) -> bool:
    """Whether the message has a word for one: "now", "no longer", "instead"."""
    return Subjects(*_marked(text, message, None), _language(text)).says(*_ANNOUNCING, Marker.NEGATION)


def shared_words(text: str, message: str) -> frozenset[str]:
    """Return the keys of the message's words that a memory has too."""
    return Subjects(*_marked(text, message, None), _language(text)).keys


def _language(text: str) -> str:
    return lexicon_for(Folded.spelled_out(text)).language


def _marked(text: str, message: str, judgement: Judgement[Bearing] | None) -> tuple[WordSpan, WordSpan]:
    old, new = ((each.start, each.end) for each in (judgement.part, judgement.words)) if judgement else [(0, 0)] * 2
    return WordSpan.at(text, *old), WordSpan.at(message, *new, _language(text))


def _new_value(old: WordSpan, new: WordSpan, subjects: Subjects) -> Proposal:
    every = parts(old.within)
    touched = [part for part in every if old.touches(*part.span)]
    if not (old.text and new.text):
        is_statement = len(every) == 1 and not subjects.is_order and bool(subjects.shared)
        return Proposal(Bearing.NEW, new.within if is_statement else "", sure=False)
    rewrite = swapped(old, new, (touched[0].start, touched[-1].end) if touched else old.span)
    is_one_fact = len(touched) == 1 and _is_pointed_at(touched[0], every, subjects)
    is_value = is_one_fact and _leaves_its_subject(touched[0], subjects)
    may_add = subjects.says(Marker.ALSO)
    return Proposal(
        Bearing.NEW, rewrite.text, rewrite.sure and is_value and not (may_add or _denies_its_value(subjects))
    )


def _is_pointed_at(part: TextPart, every: list[TextPart], subjects: Subjects) -> bool:
    """Whether the message names this part and no other, or its value could stand in no other."""
    named = point(every, subjects.words).parts if subjects.shared else ()
    types = set(subjects.old.types)
    rivals = [other for other in (named if part in named else every) if other != part]
    return all(types and types.isdisjoint(_types_in(other, subjects.old)) for other in rivals)


def _types_in(part: TextPart, words: WordSpan) -> list[str]:
    return replace(words, start=part.start, end=part.end).types


def _leaves_its_subject(part: TextPart, subjects: Subjects) -> bool:
    """Whether only a value goes, or else a list's item that the message names. All of a fact may say more."""
    old = subjects.old
    if any(part.start <= piece.start < part.end and piece not in old.content for piece in content(old.pieces)):
        return True
    return bool(part.is_item or part.heading) and {piece.key for piece in old.content} <= subjects.keys


def _denies_its_value(subjects: Subjects) -> bool:
    """Whether the new value's clause has a "not" that the memory lacks, and no old value for it to go with."""
    new, old_keys = subjects.new, {piece.key for piece in subjects.old.content}
    stops = [piece.start for piece in new.pieces if piece.marks(Marker.STOP)]
    start = max((stop for stop in stops if stop < new.start), default=0)
    end = min((stop for stop in stops if stop >= new.end), default=len(new.within))
    clause = [p for p in new.pieces if start <= p.start < end and not new.touches(p.start, p.end)]
    denials = (Marker.NEGATION, Marker.CEASED)
    is_denied = any(piece.marks(*denials) for piece in clause) and old_keys.isdisjoint(piece.key for piece in clause)
    return is_denied and not any(piece.marks(*denials) for piece in subjects.old.pieces)


def _addition(subjects: Subjects) -> Proposal:
    text, entry = subjects.old.within, subjects.new.text
    every = parts(text)
    if not entry:
        return Proposal(Bearing.ADD, "", sure=False)
    marked = [part for part in every if subjects.old.touches(*part.span)] or every
    *_, last = siblings = [part for part in every if (part.heading, part.stem) == (marked[-1].heading, marked[-1].stem)]
    if any(plain(part.text) == plain(entry) for part in siblings):
        return Proposal(Bearing.SAME, text, sure=True)
    is_named = not subjects.shared or last in point(every, subjects.words).parts or siblings == every
    after = last if last.is_item and not last.fact.heading else TextPart.of(last.fact)
    sure = is_list(text) and is_named and not _denies_its_value(subjects)
    return Proposal(Bearing.ADD, with_entry(text, entry, after), sure)


def _removal(change: Bearing, marked: Marked, subjects: Subjects) -> Proposal:
    """The judge and the message's words must pick the same parts."""
    text = subjects.old.within
    every = parts(text)
    judged = tuple(part for part in every if _is_covered(part, marked)) or tuple(every)
    named = meant_to_forget(text, subjects.words)
    is_narrower = named.sure and set(named.parts) < set(judged) and every[0] not in named.parts
    dropped = named.parts if is_narrower else judged
    rest = "" if len(dropped) == len(every) else edited(text, dropped=dropped)
    takes_more = len(every) == 1 and 2 * len(marked.text) < len(text) and leaves_out(every[0], marked.text)
    # "It is not cancelled" denies as much as "we do not meet", and only "any more" tells them apart.
    may_deny = subjects.says(Marker.NEGATION) and not subjects.says(Marker.LATELY)
    sure = named.sure and named.parts == judged and not (takes_more or may_deny or strands_plural(text, rest))
    return Proposal(change, rest, sure, dropped)


def _is_covered(part: TextPart, marked: Marked) -> bool:
    overlap = min(part.end, marked.end) - max(part.start, marked.start)
    return overlap > 0 and 2 * overlap >= min(len(part.text), len(marked.text))
