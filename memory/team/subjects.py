"""What a duty is about, as keys to compare, and what a question asks about duties. No I/O."""

from collections.abc import Sequence
from functools import cache

from memory.people import names, wording
from memory.people.names import Naming
from memory.team import claims
from memory.text.folding import fold_characters
from memory.text.tokens import MENTION, tokenize

Subject = frozenset[str]

_ROTA = "<rota>"
_EDGES = " ,.:;!?、。"


def subject_of(what: str, sentence: str) -> Subject:
    """Return the keys of what is owned, less its days and asides. Being on call is one thing in any language."""
    words = MENTION.sub(" ", fold_characters(what))
    for pattern in (*wording.patterns("aside"), *wording.patterns("rota")):
        words = pattern.sub(" ", words)
    keys = set(tokenize(words)) - _filler()
    keys = {key for key in keys if len(key) > 1 or key.isascii()} or keys
    return frozenset(keys | {_ROTA} if wording.found_in("rota", fold_characters(sentence)) else keys)


def whose_asked(question: str, namings: Sequence[Naming]) -> Subject | None:
    """Return the subject of "who owns billing?", or None for any other kind of question."""
    found = claims.first_match("asks_who", names.masked(question, namings).rstrip(_EDGES))
    return subject_of(claims.thing_in(found, question), question) if found else None


def owner_asked(question: str, namings: Sequence[Naming]) -> tuple[Naming, ...]:
    """Return whom "what does Ana own?" is about, or nobody for any other kind of question."""
    found = claims.first_match("asks_what", names.masked(question, namings).rstrip(_EDGES))
    return claims.named_by(found, namings) if found else ()


def asks_for_a_detail(question: str) -> bool:
    """Whether it asks where, when or which. Then a fact about someone else cannot answer it, as it could "who?"."""
    words = fold_characters(question)
    return wording.found_in("asks_detail", words) and not wording.found_in("asks_person", words)


@cache
def _filler() -> frozenset[str]:
    return frozenset(tokenize(" ".join(wording.words("filler"))))
