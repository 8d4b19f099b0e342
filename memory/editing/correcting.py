"""What a correction or a forget does to a text that may hold several facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from memory.editing.amend import Rewrite, amend, occurrences, swap
from memory.editing.fitting import fitted
from memory.editing.parts import ROW, TextPart, edited, joined, key_of, parts, strands_plural, with_entry
from memory.editing.pointing import Pointed, leaves_out, names_subject, nearest, only_touches, point, shares_words
from memory.editing.reading import LONGEST, Amendment, content
from memory.search.compare.lexicon import Marker, TermKind
from memory.search.compare.statement import read
from memory.text.fact_grammar import LABEL, for_matching, grammar_for
from memory.text.normalize import plain
from memory.text.tokens import tokenize

_MOST_TRIED = 12
"""Among more parts than this, a value is not tried in each."""
_LONGEST_VALUE = 4
"""Words, or twice as many characters where there are no spaces."""


@dataclass(frozen=True, slots=True)
class Correction:
    text: str
    """A new value, or a new statement."""
    target: str = ""
    """The words that said what to change."""
    former: str = ""
    """The value to replace, where it was given."""
    maybe_whole: bool = False
    """It came in a form that is meant for whole statements, so it is a value only if it plainly is one."""


@dataclass(frozen=True, slots=True)
class Unclear:
    """The fact cannot be singled out. With no candidates, it is the place of the new value in it that is unclear."""

    candidates: tuple[TextPart, ...] = ()


def corrected(old: str, correction: Correction, picked: Sequence[TextPart] = ()) -> Rewrite | Unclear:
    """Return a text as a correction leaves it. `picked` is the answer to an earlier `Unclear`."""
    every = parts(old)
    if plain(correction.text) == plain(old) or not every:
        return Rewrite(correction.text)
    pointed = Pointed(tuple(picked), sure=True) if picked else point(every, correction.target)
    if correction.former and (rewrite := _with_former(old, correction, pointed)):
        return rewrite
    if _is_statement(old, correction, pointed.parts):
        if len(picked) == len(every):
            return Rewrite(correction.text)
        return _restated(old, every, correction, pointed)
    if len(picked) > 1 and len(rewrites := _amendments(old, picked, correction)) == len(picked):
        return Rewrite(edited(old, swaps=[(part.span, each.text) for part, each in rewrites.items()]), sure=False)
    revalued = _revalued(old, every, correction, pointed)
    if revalued == Unclear() and correction.maybe_whole and not correction.former:
        return Rewrite(correction.text, sure=False)
    return revalued


def extended(old: str, entry: str, target: str = "") -> Rewrite | Unclear:
    """Return a text with one more entry in the list that the target names."""
    every = parts(old)
    named = {(part.heading, part.stem): part for part in point(every, target).parts}
    if len({heading for heading, _ in named}) != 1:
        return Unclear()
    last = list(named.values())[-1]
    if any(plain(part.text) == plain(entry) for part in every if part.heading == last.heading):
        return Rewrite(old)
    last = last if last.is_item and not last.fact.heading else TextPart.of(last.fact)
    return Rewrite(with_entry(old, entry, last), sure=is_list(old))


def is_list(text: str) -> bool:
    """Whether a text lists things, under a title, on lines of their own or within one fact."""
    every = parts(text)
    is_titled = bool(LABEL.match(for_matching(text)))
    return is_titled or any(part.heading or part.is_item for part in every) or len({p.fact.line for p in every}) > 1


def lists(text: str, item: str) -> bool:
    """Whether a text of several parts has the item's words in one of them."""
    every, words = parts(text), set(tokenize(item))
    return len(every) > 1 and any(words <= set(tokenize(part.text)) for part in every)


def meant_to_forget(old: str, target: str) -> Pointed:
    """Return the parts that a target asks to forget. It is not sure if more might go, or the rest's subject."""
    every = parts(old)
    if not target or plain(target).rstrip(".。") == plain(old).rstrip(".。"):
        return Pointed(tuple(every), sure=True)
    pointed = point(every, target)
    if not pointed.sure:
        return pointed
    named = set(pointed.parts)
    following = [b for a, b in pairwise(every) if a in named and b not in named]
    orphans = any(grammar_for(old).refers_back.search(for_matching(part.text)) for part in following)
    takes_more = any(
        (leaves_out(part, target) or only_touches(part, target)) and not names_subject(part, target)
        for part in pointed.parts
    )
    return Pointed(tuple(every), sure=False) if orphans or takes_more else pointed


def _is_statement(old: str, correction: Correction, candidates: Sequence[TextPart]) -> bool:
    if (key := key_of(correction.text)) and key in {key_of(part.text) for part in candidates}:
        return True
    readings = [
        Amendment.of(part.statement[:LONGEST], correction.text, within=old) for part in candidates[:_MOST_TRIED]
    ]
    if "\n" in correction.text or len(correction.text) > LONGEST or any(each.is_statement for each in readings):
        return True
    first = readings[0]
    if first.value != correction.text.strip() and len(first.value) < len(correction.text) - 2:
        return False  # "It's now 9" points back at the subject.
    words = [piece for piece in content(first.new_pieces) if piece.kind is not TermKind.VALUE]
    longest = _LONGEST_VALUE * (1 if first.statement.spaced else 2)
    return len(words) > (longest // 2 if correction.maybe_whole else longest + 1)


def _with_former(old: str, correction: Correction, pointed: Pointed) -> Rewrite | None:
    found = occurrences(old, correction.former)
    if len(found) > 1 or pointed.sure:
        found = [span for span in found if any(p.fact.start <= span[0] < p.fact.end for p in pointed.parts)]
    reading = Amendment.of(old, correction.text)
    return swap(reading, found[0]) if len(found) == 1 and reading.new_pieces else None


def _revalued(old: str, every: list[TextPart], correction: Correction, pointed: Pointed) -> Rewrite | Unclear:
    """Put a value into the fact that is named, or else into the only one that has a value of its sort."""
    candidates = joined(pointed.parts, every) if pointed.sure and len(pointed.parts) > 1 else list(pointed.parts)
    rewrites = _amendments(old, candidates, correction)
    if len(candidates) > 1:
        quantity = any(p.kind is TermKind.VALUE for p in Amendment.of(old, correction.text).new_pieces)
        rewrites = {part: rewrite for part, rewrite in rewrites.items() if rewrite.sure}
        if len(rewrites) != 1 or not quantity:
            return Unclear(tuple(pointed.parts))
    if not rewrites:
        return Unclear()
    [(part, rewrite)] = rewrites.items()
    settled = pointed.sure or not correction.target or len(candidates) > 1
    takes_items = sum(other.fact == part.fact for other in every) > 1 and not part.is_item
    if takes_items and (not rewrite.sure or _singles_out_an_item(part.text, rewrite.text)):
        return Unclear(tuple(pointed.parts))
    return Rewrite(edited(old, swaps=[(part.span, rewrite.text)]), rewrite.sure and settled)


def _singles_out_an_item(before: str, after: str) -> bool:
    """Whether a change to a whole list drops an item, or falls on some items and not on the others."""
    old, new = ([part.text for part in parts(text)] for text in (before, after))
    return len(new) < len(old) or 0 < len(set(old) - set(new)) < len(old)


def _amendments(old: str, candidates: Sequence[TextPart], correction: Correction) -> dict[TextPart, Rewrite]:
    if len(candidates) > _MOST_TRIED:
        return {}
    target = f"{correction.target} {correction.former}".strip()
    return {part: rewrite for part in candidates if (rewrite := _amended(old, part, correction.text, target))}


def _amended(old: str, part: TextPart, value: str, target: str) -> Rewrite | None:
    reading = Amendment.of(part.text, value, target, within=old)
    if (row := ROW.fullmatch(part.text)) and target in row.groups() and reading.new_pieces:
        # Unless it is a day, the first column may be what is to be renamed.
        return swap(reading, row.span("value"), sure=target == row["value"] or bool(reading.key_end))
    if part.is_one_subject and not _is_replaced_by(reading):
        return None
    rewrite = amend(part.text, value, target, within=old)
    is_bare = (part.is_item or part.heading) and len(part.text) <= LONGEST
    if rewrite is None and is_bare and not reading.key_end and all(map(reading.is_named, content(reading.old_pieces))):
        # The target is the item itself, or else something about it: "change my dog allergy to mild".
        return Rewrite(reading.value, sure=bool(part.heading) or all(map(reading.is_old, reading.target_content)))
    return rewrite


def _is_replaced_by(reading: Amendment) -> bool:
    """Whether the words put another in a subject's place, rather than change what is said of it: "Bo's day off"."""
    old, new = ({p.sort for p in each if p.kind is TermKind.VALUE} for each in (reading.old_pieces, reading.new_pieces))
    return new <= old and all(map(reading.is_old, reading.target_content))


def _restated(old: str, every: list[TextPart], correction: Correction, pointed: Pointed) -> Rewrite | Unclear:
    """Put each new statement in place of the fact that it is about."""
    text, new = correction.text, parts(correction.text)
    if len(every) == 1:
        is_retyped = correction.maybe_whole and not correction.target
        takes_more = leaves_out(every[0], text) and shares_words(every[0], text)
        return Rewrite(text, sure=(is_retyped or _has_subject(every[0], text)) and not takes_more)
    is_named = pointed.sure and len(pointed.parts) == 1
    if len(new) > 1:
        words = set(tokenize(text))
        untouched = [part for part in every if words.isdisjoint(tokenize(part.text))]
        if not (is_named and untouched and untouched != list(pointed.parts)):
            return Rewrite(text) if len(new) >= len(every) else _several_restated(old, every, new, text)
    elif not is_named:
        pointed = nearest(pointed.parts, text)
    if not (pointed.sure and len(pointed.parts) == 1):
        return Unclear(tuple(every))
    [part] = pointed.parts
    result = fitted(old, {part: text})
    return Rewrite(
        result, sure=_has_subject(part, text) and not (leaves_out(part, text) or strands_plural(old, result))
    )


def _several_restated(old: str, every: list[TextPart], new: list[TextPart], text: str) -> Rewrite:
    """Whoever retypes some facts unchanged may mean to drop the others, which is shown first."""
    if len(new) > _MOST_TRIED // 3:
        return Rewrite(text, sure=False)
    places = [nearest(every, part.statement) for part in new]
    swaps = {place.parts[0]: part.statement for place, part in zip(places, new, strict=True) if place.sure}
    if len(swaps) < len(new) or any(plain(part.statement) == plain(said) for part, said in swaps.items()):
        return Rewrite(text, sure=False)
    result = fitted(old, swaps)
    return Rewrite(result, sure=not strands_plural(old, result))


def _has_subject(part: TextPart, text: str) -> bool:
    """Whether a new statement says what it is about: the old one's subject, the speaker, or a subject of its own."""
    new, old = read(text[:LONGEST]), read(part.statement[:LONGEST])
    if key_of(text) or (new.speaker and new.speaker == old.speaker):
        return True
    if new.subject and (Marker.COPULA in new.markers or new.verbs & old.verbs):
        return True
    subject = {term.key for term in old.subject}
    return not subject.isdisjoint(term.key for term in new.terms) if subject else shares_words(part, text)
