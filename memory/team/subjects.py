"""What a duty is about, as keys to compare, and what a question asks about duties. No I/O.

A sentence is not parsed for this. Its names, its days and its words for looking after something are taken out, in
whatever order they come, and what is left is its gist.
"""

from collections.abc import Sequence
from functools import cache

import regex

from memory.model import Person
from memory.people import names, wording
from memory.people.names import Naming
from memory.text.facts import spliced
from memory.text.folding import fold_characters
from memory.text.tokens import MENTION, STOP_WORDS, tokenize

Subject = frozenset[str]

ROTA: Subject = frozenset({"<rota>"})
"""Being on call is one thing in any language."""

_NAMED = regex.compile(f"{MENTION.pattern}|[{wording.NAME}{wording.NAME_GOES_ON}]+")
_BEFORE = regex.compile(f"[,:;、!{wording.NAME}]")
_LONGEST_QUESTION = 300


def subject_of(what: str, sentence: str) -> Subject:
    """Return the keys of what is owned, less its days and asides."""
    keys = _keys(_without(fold_characters(what), "aside", "rota"))
    return frozenset({key for key in keys if len(key) > 1 or key.isascii()} or keys) | _rota_in(sentence)


def keys_of(text: str) -> Subject:
    """Return all of a text's keys, to see which subjects it names."""
    return frozenset(tokenize(text)) | _rota_in(text)


def gist(masked: str) -> str:
    """Return the words of a masked sentence that say more than who looks after something, and when."""
    return " ".join(_without(masked, "rota", "duty", "light").split())


def kind_of_rota(masked: str) -> str:
    """Return the words that tell one rota from another, where they come first: the "platform" of "platform on-call"."""
    rota = next((found for pattern in wording.patterns("rota") if (found := pattern.search(masked))), None)
    return gist(_BEFORE.split(masked[: rota.start()])[-1]) if rota else ""


def is_only_about(subject: Subject, masked: str) -> bool:
    """Whether the gist of a sentence holds nothing but this subject."""
    rest = _keys(" ".join(word for word in regex.findall(r"\w+", gist(masked)) if word not in STOP_WORDS)) - subject
    return _rota_in(masked) <= subject and all(
        key[0].isdigit() or (not key.isascii() and len(key) == 1 and key in "".join(subject)) for key in rest
    )


def may_ask_whose(question: str, namings: Sequence[Naming]) -> bool:
    """Whether an owner could be the answer: it looks for a person, or checks on one ("is it still Ana?")."""
    if len(question) > _LONGEST_QUESTION or asks_for_a_detail(question, namings):
        return False
    words = names.masked(question, namings)
    return (
        wording.found_in("asks_person", words)
        or speaks_of_duty(words)
        or any(not naming.is_speaker for naming in namings)
    )


def owner_asked(question: str, namings: Sequence[Naming]) -> list[Naming]:
    """Return whom "what does Ana own?" is about, or nobody for any other kind of question."""
    if not namings or len(question) > _LONGEST_QUESTION:
        return []
    words = names.masked(question, namings)
    asks_for_things = wording.found_in("asks_what", words) or not wording.found_in("asks_detail", words)
    if not asks_for_things or wording.found_in("asks_person", words) or not speaks_of_duty(words):
        return []
    others = [naming for naming in namings if not naming.is_speaker]  # "Remind me what Ana owns."
    return (others or list(namings[:1])) if is_only_about(frozenset(), words) else []


def stand_in_asked(question: str, namings: Sequence[Naming]) -> Person | None:
    """Return whom "who is covering for Ana?" is about, or nobody for any other kind of question."""
    people = [naming for naming in namings if not naming.is_speaker] or namings
    if len(people) != 1 or len(question) > _LONGEST_QUESTION:
        return None
    words = names.masked(question, namings)
    is_asking = wording.found_in("asks_person", words) and wording.found_in("stand_in", words)
    return people[0].person if is_asking and is_only_about(frozenset(), _without(words, "stand_in")) else None


def asks_who_is_away(question: str) -> bool:
    return len(question) <= _LONGEST_QUESTION and wording.found_in("asks_away", fold_characters(question))


def speaks_of_duty(text: str) -> bool:
    return wording.found_in("duty", fold_characters(text)) or bool(_rota_in(text))


def asks_for_a_detail(question: str, namings: Sequence[Naming]) -> bool:
    """Whether it asks where, when or which. Then a fact about someone else cannot answer it, as it could "who?"."""
    words = names.masked(question, namings)
    return wording.found_in("asks_detail", words) and not wording.found_in("asks_person", words)


def _without(words: str, *keys: str) -> str:
    """All patterns see the same words, since one language's may match a part of another's."""
    patterns = [_NAMED, *(pattern for key in keys for pattern in wording.patterns(key))]
    return spliced(words, [(found.span(), " ") for pattern in patterns for found in pattern.finditer(words)])


def _keys(words: str) -> set[str]:
    return set(tokenize(words)) - _filler()


def _rota_in(text: str) -> Subject:
    return ROTA if wording.found_in("rota", fold_characters(text)) else frozenset()


@cache
def _filler() -> frozenset[str]:
    return frozenset(tokenize(" ".join(wording.words("filler"))))
