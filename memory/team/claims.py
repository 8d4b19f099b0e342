"""What a text says of the people that it names: what they own, where they are and what they are called. No I/O."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import regex

from memory.model import Memory, Message, Person
from memory.people import names, wording
from memory.people.names import Naming
from memory.team import rosters, subjects
from memory.text.facts import Fact, facts
from memory.text.folding import Span, fold_characters
from memory.text.sentences import sentence_spans
from memory.text.tokens import STOP_WORDS, tokenize
from memory.text.words import read

_MASKS = wording.NAME + wording.NAME_GOES_ON
_EDGES = " ,.:;!?、。"
_CLOSING_QUOTES = ('"', "”", "」", "»")
_LONGEST_FACT = 400
_LONGEST_TEXT = 1_000
_LONGEST_LIST = 4_000
_LONGEST_GIST = 30

_facts = lru_cache(maxsize=1)(facts)
"""The kinds of claim are read one after another from the same text."""


class Tie(StrEnum):
    """How someone stands to a duty. The values are keys of `people.toml`."""

    GIVES_UP = "gives_up"
    COVERS = "covers"
    OWNS = "owns"


class Assignment(NamedTuple):
    tie: Tie
    who: tuple[Naming, ...]
    what: str
    """As typed, less any names. It is empty where the sentence does not say: "Tom is covering"."""
    fact: Fact


class Movement(NamedTuple):
    person: int | None
    """None for the speaker, where the sentence has no subject: "OOO until Friday"."""
    sentence: str
    is_away: bool


def assignments(text: str, namings: Sequence[Naming]) -> list[Assignment]:
    """Return what each fact of a text says is someone's."""
    if not namings:
        return []
    masked, found = names.masked(text, namings), []
    listed = rosters.entries(text, masked, namings) if len(text) <= _LONGEST_LIST else []
    for fact in _facts(text):
        within = [entry for entry in listed if fact.start <= entry.who[0].start < fact.end]
        if len(within) < 2 and (assignment := _assignment(text, masked, fact, namings)):
            found.append(assignment)
        elif not is_question(text, fact):
            found += [Assignment(Tie.OWNS, *entry) for entry in within]
    return found


def possible_assignments(text: str, namings: Sequence[Naming], plain: Sequence[Assignment]) -> Iterator[Assignment]:
    """Yield the other facts that name one person who could be an owner, each as the duty that it would be."""
    if not namings or len(text) > _LONGEST_TEXT:
        return
    masked = names.masked(text, namings)
    for fact in _facts(text):
        words = masked[fact.start : fact.end]
        is_read = any(each.fact.start < fact.end and fact.start < each.fact.end for each in plain)
        if is_read or len(words) > _LONGEST_FACT or wording.found_in("unsettled", words) or is_question(text, fact):
            continue
        giving = (found for pattern in wording.patterns("gives_away") for found in pattern.finditer(words))
        givers = {naming.people for found in giving for naming in named_by(found, namings, fact.start)}
        who = [each for each in namings if fact.start <= each.start < fact.end and each.people not in givers]
        if len({naming.people for naming in who}) == 1:
            yield Assignment(Tie.OWNS, (who[0],), subjects.gist(words).strip(_EDGES), fact)


def may_be_a_turn(possible: Assignment) -> bool:
    """Whether it is short and says from or until when, as news of a cover or a handover does."""
    words = fold_characters(possible.fact.whole)
    return (is_for_a_while(words) or takes_over(words)) and len(possible.what) <= _LONGEST_GIST


def is_for_a_while(folded: str) -> bool:
    begins = wording.found_in("from_now", folded)
    return wording.found_in("until", folded) or (wording.found_in("for_a_while", folded) and not begins)


def takes_over(folded: str) -> bool:
    return any(wording.found_in(key, folded) for key in ("hands_over", "takes_over", "from_now"))


def nicknames(source: Memory | Message, namings: Sequence[Naming]) -> Iterator[tuple[Span, Person]]:
    """Yield where each nickname that a source teaches stands, and whose it is. A personal memory teaches its owner's."""
    text, owner = source.text, source.shelf.owner if isinstance(source, Memory) else None
    if not namings or len(text) > _LONGEST_TEXT:
        return
    for fact in _facts(text):
        # The nickname may be a name already, so each name is tried as the only one.
        for naming in (each for each in reversed(namings) if fact.start <= each.start < fact.end):
            words = names.masked(text, [naming])[fact.start : fact.end].rstrip(_EDGES)
            found = (plainly := first_match("nicknames", words)) or first_match("equates", words)
            if found and naming.person and owner in (None, naming.person.key) and not is_question(text, fact):
                start, end = found.span("nickname")
                is_quoted = fact.text[end:].lstrip().startswith(_CLOSING_QUOTES)
                if _may_be_a_nickname(
                    fact.text[start:end], marked=is_quoted or bool(plainly and not fact.text[start].islower())
                ):
                    yield (fact.start + start, fact.start + end), naming.person
                    break


def comings_and_goings(text: str, namings: Sequence[Naming]) -> Iterator[Movement]:
    """Yield what each sentence of a text says of someone's being away, or back."""
    masked = names.masked(text, namings)
    for span in sentence_spans(text):
        words = masked[span]
        back = first_match("back", words)
        away = first_match("away", words)
        if (found := away or back) is None or words.endswith("?"):
            continue
        if away and wording.found_in("not_away", words[: found.end() + 2]):
            away = None
        who = [naming.person.key for naming in named_by(found, namings, span.start) if naming.person]
        for person in who if "who" in found.re.groupindex else [None]:
            yield Movement(person, text[span], is_away=away is not None)


def may_tell_of_a_trip(text: str) -> bool:
    """Whether it is worth asking the reader if the speaker will be away."""
    return len(text) <= _LONGEST_FACT and wording.found_in("may_be_away", fold_characters(text))


def stand_in(text: str, namings: Sequence[Naming], absent: Person) -> Person | None:
    """Return whom the news of someone's absence names as standing in for them."""
    covering = [naming for each in assignments(text, namings) if each.tie is Tie.COVERS for naming in each.who]
    masked = names.masked(text, namings)[:_LONGEST_FACT]
    asked = (found for pattern in wording.patterns("meanwhile") for found in pattern.finditer(masked))
    covering += [naming for found in asked for naming in named_by(found, namings)]
    others = [naming for naming in namings if not naming.means(absent)]
    covering += others if len(others) == 1 and wording.found_in("in_the_meantime", masked) else []
    return next((naming.person for naming in covering if naming.person and not naming.means(absent)), None)


def first_match(key: str, masked: str) -> regex.Match[str] | None:
    """Return the match of the first pattern under a key of `people.toml` that has one."""
    if len(masked) > _LONGEST_FACT:
        return None
    return next((found for pattern in wording.patterns(key) if (found := pattern.search(masked))), None)


def named_by(found: regex.Match[str], namings: Sequence[Naming], offset: int = 0) -> tuple[Naming, ...]:
    """Return the names in a match's {who}."""
    start, end = found.span("who") if "who" in found.re.groupindex else (0, 0)
    return tuple(naming for naming in namings if start <= naming.start - offset < end)


def is_question(text: str, fact: Fact) -> bool:
    return fold_characters(text[slice(*fact.sentence)]).rstrip().endswith(("?", "吗", "ですか", "ますか"))


def _assignment(text: str, masked: str, fact: Fact, namings: Sequence[Naming]) -> Assignment | None:
    # A fact that shares its subject is read with it: "Ana owns billing and runs payroll".
    lent = text.rfind(fact.subject, 0, fact.start) if fact.subject else fact.start
    lead = slice(lent, lent + len(fact.subject))
    words, typed = (masked[lead] + masked[fact.start : fact.end]).rstrip(_EDGES), fact.statement
    if wording.NAME not in words or is_question(text, fact):
        return None
    for tie in Tie:
        if (found := first_match(tie, words)) and (tie is Tie.GIVES_UP or not _is_unsettled(words, found)):
            shared = [each for each in named_by(found, namings, lent) if each.start < lead.stop]
            own = [
                each for each in named_by(found, namings, fact.start - len(fact.subject)) if each.start >= fact.start
            ]
            what = f"{subjects.kind_of_rota(words)} {_thing_in(found, typed)}".strip()
            return Assignment(tie, (*shared, *own), what or fact.heading.strip(_EDGES), fact)
    return None


def _thing_in(found: regex.Match[str], typed: str) -> str:
    """Return a match's {what} as typed, less any names."""
    spans = found.spans("what") if "what" in found.re.groupindex else []
    unnamed = "".join(" " if masked in _MASKS else letter for letter, masked in zip(typed, found.string, strict=False))
    return " ".join(words for start, end in spans if (words := " ".join(unnamed[start:end].split()).strip(_EDGES)))


def _is_unsettled(words: str, found: regex.Match[str]) -> bool:
    """A word of doubt in a later clause does not count: "Ana owns billing, not Ben"."""
    return wording.found_in("unsettled", words[: found.end("who")] + words[found.end("who") :].partition(",")[0])


def _may_be_a_nickname(words: str, *, marked: bool) -> bool:
    """Whether it is a name, as in "Skipper is Ana", and no role or subject: "the reviewer is Ana", "Billing is Ana"."""
    folded = fold_characters(words)
    if not tokenize(words) or folded.split()[0] in STOP_WORDS or wording.found_in("roles", folded):
        return False
    is_known = any(word.entry.topics or word.entry.hints for word in read(words).words)
    return marked or wording.found_in("endearment", folded) or (words.istitle() and " " in words) or not is_known
