"""Putting a new owner's name into a text, and changing nothing else that it says. No I/O."""

from collections.abc import Container, Sequence

import regex

from memory.languages import any_pattern, packs
from memory.model import Person
from memory.people.names import Naming
from memory.team import claims
from memory.team.claims import Assignment, Tie
from memory.text.facts import facts, spliced
from memory.text.folding import Span, fold_characters
from memory.text.language import count_common_words, likeliest_language
from memory.text.patterns import lazy_regex

_TABLES = packs.each("handover")
_PRONOUN = lazy_regex(any_pattern(_TABLES, "pronoun"), regex.IGNORECASE)
_AFTERTHOUGHT = lazy_regex(r"(?:[,;(，；（]| [-–—] ).*", regex.DOTALL)
_FORMS, _AGREEMENT = (
    [(lazy_regex(old, regex.IGNORECASE), new) for table in _TABLES.values() for old, new in table.get(key, ())]
    for key in ("forms", "agreement")
)


def held_by(person: Person, text: str, namings: Sequence[Naming], known: Container[str] = ()) -> list[Assignment]:
    """Return the facts of a text that say something is this person's: plainly, or in words that are `known` to."""
    plain = claims.assignments(text, namings)
    judged = (claim for claim in claims.possible_assignments(text, namings, plain) if claim.what in known)
    return [
        claim
        for claim in (*plain, *judged)
        if claim.tie is not Tie.GIVES_UP and any(naming.means(person) for naming in claim.who)
    ]


def spelled_out(text: str, namings: Sequence[Naming], giver: Person, known: Container[str]) -> str:
    """Repeat the subject in clauses that share it, where a new name at their head would not suit them all.

    "Ana owns billing and sits in Ghent" must not move its new owner to Ghent.
    """
    held = held_by(giver, text, namings, known)
    sentences, duties = {claim.fact.sentence for claim in held}, {claim.fact.start for claim in held}
    beside = [fact for fact in facts(text) if fact.sentence in sentences]
    by_name = not any(naming.is_speaker for claim in held for naming in claim.who)
    if by_name and all(fact.start in duties for fact in beside):
        return text
    return spliced(text, [((fact.start, fact.start), fact.subject) for fact in beside if fact.subject])


def reassigned(
    text: str, namings: Sequence[Naming], giver: Person, receiver: Person, name: str, known: Container[str]
) -> str | None:
    """Return the text with `name` for the giver wherever they own something. None if a "he" or "she" may mean them."""
    edits: dict[Span, str] = {}
    for claim in held_by(giver, text, namings, known):
        if _PRONOUN.search(text, claim.fact.start, claim.fact.line[1]):
            return None
        old = next(naming for naming in claim.who if naming.means(giver))
        if any(naming.means(receiver) for naming in claim.who):
            edits |= _dropped(text, old, claim.who)
        else:
            edits[old.start, old.end] = _written(name, text[old.start : old.end])
            edits |= _agreeing(text, old.end) if old.is_speaker and len(claim.who) == 1 else {}
    return spliced(text, edits.items())


def taken_over(what: str, statement: str, name: str) -> str:
    """Return a sentence that says `name` takes something over, in the language of the statement that it is from."""
    language = likeliest_language(statement, lambda code: count_common_words(code, fold_characters(statement)))
    for lead, form in _TABLES.get(language, {}).get("takes_over", ()):
        if found := regex.match(lead, what, regex.IGNORECASE):
            return str(form).format(name=name, what=_AFTERTHOUGHT.sub("", what[found.end() :]))
    return ""


def _dropped(text: str, old: Naming, owners: Sequence[Naming]) -> dict[Span, str]:
    """Take one name out of a list of them, with the word that joins it to the others."""
    place = owners.index(old)
    cut = (owners[place - 1].end, old.end) if place else (old.start, owners[1].start)
    left = [naming for naming in owners if naming != old]
    return {cut: ""} | (_agreeing(text, owners[-1].end) if len(left) == 1 and not left[0].is_speaker else {})


def _written(name: str, instead_of: str) -> str:
    return next((form.format(name) for pattern, form in _FORMS if pattern.fullmatch(instead_of)), name)


def _agreeing(text: str, start: int) -> dict[Span, str]:
    """Return the edit that makes the verb at `start` agree with one person's name, if it needs one."""
    for pattern, words in _AGREEMENT:
        if found := pattern.match(text, start):
            return {found.span(): found.expand(words)}
    return {}
