"""Which parts of a text some words are about."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

import regex

from memory.editing.parts import ENTRY, TextPart, parts
from memory.search.compare import statement
from memory.text.fact_grammar import between, for_matching, grammar_for
from memory.text.lexicon import LIGHT
from memory.text.normalize import plain
from memory.text.rotas import spelled_out
from memory.text.tokens import tokenize
from memory.text.words import Word, read

_MOST_NAMED = 4
_MOST_STRETCHES = 20
_OPENING = 150
"""Enough characters to hold a subject."""
_FOUND = 0.75
"""The share of a word's forms that a text must have."""
_ASIDE = regex.compile(r"[,(（]\s*$")
_PAIR = regex.compile(r"(\w)[和とや](\w)")
"""The characters on both sides of an "and" that has no spaces."""
_OWNER = regex.compile(r"^[^,，、]{1,20}?(?:['’]s\s|的|の)")


@dataclass(frozen=True, slots=True)
class Pointed:
    parts: tuple[TextPart, ...]
    sure: bool
    """Otherwise the parts are only candidates."""


def point(every: Sequence[TextPart], words: str) -> Pointed:
    """Return the parts that a target names. One that names a list, or a subject that parts share, names them all."""
    if len(every) < 2:
        return Pointed(tuple(every), sure=True)
    if quoted := [part for part in every if plain(words) in (plain(part.text), plain(part.statement))]:
        return Pointed(tuple(quoted), sure=len(quoted) == 1)
    pointed = _best(every, words, strict=True)
    if pointed.sure or not 1 < len(named := parts(words)) <= _MOST_NAMED:
        return pointed
    each = [_best(every, part.whole, strict=True) for part in named]
    chosen = tuple(part for part in every if any(part in one.parts for one in each))
    return Pointed(chosen, sure=True) if all(one.sure for one in each) else pointed


def nearest(every: Sequence[TextPart], said: str) -> Pointed:
    """Return the part that a new statement is most like. Its new value may well be the word of another part."""
    return _best(every, said, strict=False)


def leaves_out(part: TextPart, words: str) -> bool:
    """Whether some words pass over a stretch of a part that may be a fact of its own, though it was not split off."""
    if len(stretches := _stretches(part)) < 2:
        return False
    if any((pair[1] in words) != (pair[2] in words) for pair in _PAIR.finditer(part.text)):
        return True
    wanted = read(words).words
    found = [_found(wanted, stretch) for stretch in stretches[:_MOST_STRETCHES]]
    return len(stretches) > len(found) or not all(found) or any(a < b for a, b in permutations(found, 2))


def only_touches(part: TextPart, words: str) -> bool:
    """Whether the words have at most half of one of a part's stretches: "like opera", "like jazz but hate opera"."""
    stretches = _stretches(part)
    each = ([word for word in read(stretch).words if word.weight > LIGHT] for stretch in stretches)
    return len(stretches) > 1 and any(said and 2 * len(_found(said, words)) <= len(said) for said in each)


def names_subject(part: TextPart, words: str) -> bool:
    """Whether the words name no more of a part than what all of it is about."""
    said = statement.read(part.text[:_OPENING])
    subject = part.text[: max((term.end for term in said.terms if term.in_subject), default=0)]
    seam, wanted = grammar_for(part.text).seam.search(for_matching(subject)), read(words).words
    named = _found(wanted, part.text)
    return not named or (not seam and named <= _found(wanted, subject) and not _goes_on_to_another(part))


def shares_words(part: TextPart, said: str) -> bool:
    """Whether the two have any word in common, in whichever language."""
    return bool(_found(read(said).words, part.statement))


def _stretches(part: TextPart) -> list[str]:
    key = ENTRY.match(part.text)
    key = None if key and grammar_for(part.text).clause.search(for_matching(key["key"])) else key
    text = part.text[: key.end("key")] + " " + part.text[key.end() - 1 :] if key else part.text
    return [
        stretch
        for start, end in between(grammar_for(text).seam, for_matching(text))
        # One word after a comma only says more of what came before: "Leeds, England".
        if len(tokenize(stretch := text[start:end])) > bool(_ASIDE.search(text, 0, start))
    ]


def _goes_on_to_another(part: TextPart) -> bool:
    """Whether a stretch repeats a word of the one before, as it does to say the same of another subject."""
    return any(set(tokenize(a)) & set(tokenize(b)) for a, b in pairwise(_stretches(part)))


def _best(every: Sequence[TextPart], words: str, *, strict: bool) -> Pointed:
    wanted = read(grammar_for(words).list_words.sub(" ", words[: 2 * _OPENING])).words
    # A synonym counts only for a word that no part has as it is: "latte" is not "espresso" beside a latte.
    present = set(tokenize(" ".join(part.text for part in every)))
    wanted = [Word(word.weight, word.forms) if _is_among(word, present) else word for word in wanted]
    heavy = {index for index, word in enumerate(wanted) if word.weight > LIGHT} or set(range(len(wanted)))

    def weight(indices: set[int]) -> float:
        return sum(wanted[index].weight for index in indices)

    own = [_found(wanted, part.text) for part in every]
    around = [_found(wanted, f"{part.heading} {part.fact.subject} {part.stem} {part.tail}") for part in every]
    implied = [_found(wanted, _implied(part, every[0])) for part in every]
    held = [a | b | c for a, b, c in zip(own, around, implied, strict=True)]
    top = max(map(weight, held))
    if not top:
        return Pointed(tuple(every), sure=False)
    best = [index for index, found in enumerate(held) if weight(found) == top]
    found = held[best[0]]
    if any(found <= around[index] for index in best):
        return Pointed(tuple(every[index] for index in best), sure=heavy <= found)
    best = [index for index in best if implied[index] <= own[index]] or best
    elsewhere = set().union(*held) - found
    if strict and elsewhere:
        return Pointed(tuple(part for part, hits in zip(every, own, strict=True) if hits), sure=False)
    enough = 2 * weight(found) >= weight(heavy)
    return Pointed(tuple(every[index] for index in best), sure=len(best) == 1 and enough)


def _implied(part: TextPart, first: TextPart) -> str:
    """What a later fact takes over from the first: all of it after "their", and otherwise an opening "Acme's"."""
    if part.fact == first.fact:
        return ""
    terms = statement.read(part.text[: _OPENING // 5]).terms
    is_aspect = terms and terms[0].start == 0 and terms[0].sort == "aspect"  # "Location is room 4."
    if is_aspect or grammar_for(first.text).refers_back.search(for_matching(part.text)):
        return first.text
    owner = _OWNER.match(first.text)
    return owner[0] if owner and not _OWNER.match(part.text) else ""


def _found(wanted: Sequence[Word], text: str) -> set[int]:
    """Which of the words the text has, as they are or as synonyms."""
    if not text.strip():
        return set()
    text = f"{text} {spelled_out(text)}"
    tokens = set(tokenize(text))
    senses = {sense for word in read(text).words for sense in word.entry.senses}
    return {
        index
        for index, word in enumerate(wanted)
        if _is_among(word, tokens) or not senses.isdisjoint(word.entry.senses)
    }


def _is_among(word: Word, tokens: set[str]) -> bool:
    return sum(share for form, share in word.forms.items() if form in tokens) >= _FOUND
