"""Whether a memory is plainly the one that a command's target means.

Ranking finds the likeliest memory, and the likeliest can be a near miss: Dana's duty for Piet's, the work address for the
home address. So the target is checked word by word, and whatever cannot be confirmed is a reason to ask.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, pairwise

from memory.search.compare.lexicon import Marker, TermKind
from memory.search.compare.people import are_anagrams, with_names_apart
from memory.search.compare.statement import Statement, Term
from memory.search.compare.statement import read as read_statement
from memory.search.compare.values import TEMPORAL
from memory.text.facts import facts
from memory.text.lexicon import LIGHT
from memory.text.normalize import plain
from memory.text.rotas import days_listed, spelled_out
from memory.text.tokens import listed, simplified, tokenize
from memory.text.words import Word, read

_FRAMING = frozenset(tokenize(" ".join(listed("framing"))))
_TELLING = frozenset(tokenize(" ".join(listed("telling"))))
_OPPOSITES = [[set(side.split(",")) for side in simplified(pair).split("/")] for pair in listed("opposites")]
_SIDE_WORDS = sorted({word for pair in _OPPOSITES for side in pair for word in side}, key=len, reverse=True)
_SIDES = re.compile("|".join(rf"\b{word}\b" if word[0] < "\u2e80" else word for word in _SIDE_WORDS))
_SHORT = 12
"""Terms. A longer target is no bare "who does what to whom"."""
_BEINGS = frozenset({"family", "parents", "children", "siblings", "friends", "pets", "manager"})
"""The topics whose words name someone with a birthday, an address and tastes of their own."""
_WHOLE = 0.99
"""The shares of a word's forms add up to one, but for rounding."""
_OWNS = re.compile(r"['’]s? |(?:さん|くん|ちゃん|様|氏)?の|的")
_BELONGS_TO = re.compile(r" (?:of (?:the |my |our )?|d[eu] (?:la |l['’]|m[ae]s? |mon )?|des |d['’])")
_HOST = re.compile(r"\w\.[a-z]{2}|\d\.\d+\.\d|\w/\w")


def _is_amount(term: Term) -> bool:
    return term.sort not in TEMPORAL and term.end > term.start and any(map(str.isdigit, term.key))


_ASPECTS: dict[str, Callable[[Term], bool]] = {
    "time": lambda term: term.sort in {*TEMPORAL, "frequency", "daypart", "duration", "number"},
    "name": lambda term: term.kind is TermKind.NAME and not term.in_subject,
    "address": lambda term: bool(_HOST.search(term.key)),
    **dict.fromkeys(["number", "price", "size", "length"], _is_amount),
}
"""What a fact must hold to give an aspect that it does not name: "standup is at 9:30" gives the standup's time."""


def is_plainly_meant(target: str, text: str) -> bool:
    """Whether one fact of the text is about the target's person and thing, and the target contradicts nothing in it."""
    if plain(target) == plain(text):
        return True
    held = [*_statements(text), *(_statements(spelled_out(text)) if days_listed(text) else ())]
    wanted = [fact.whole for fact in facts(target)] or [target]
    return all(any(_agrees(part, fact) for fact in held) for part in wanted)


def is_about_speaker(target: str) -> bool:
    """Whether a target says "I" or "my"."""
    return read_statement(target).speaker == Marker.ME


def _statements(text: str) -> Iterator[str]:
    """Yield each fact. One with no subject of its own goes on from the first, and is given with it."""
    found = facts(text)
    yield found[0].whole if found else text
    for fact in found[1:]:
        yield fact.whole
        statement = read_statement(fact.statement)
        if not statement.speaker and all(term.key in {"he", "she"} for term in statement.subject):
            yield f"{found[0].whole} {fact.text}"


def _agrees(target: str, fact: str) -> bool:
    said = read_statement(fact)
    asked = with_names_apart(read_statement(target), said)
    return not (
        _lacks_word(asked, said)
        or _lacks_aspect(asked, said)
        or _lacks_particular(asked, said)
        or _is_someone_elses(asked, said)
        or _is_opposite(asked, said)
        or _takes_other_side(asked, said)
        or _swaps_roles(asked, said)
        or _swaps_owner(asked, said)
    )


def _lacks_word(asked: Statement, said: Statement) -> bool:
    """Whether the target has a word that the fact has in no form and no language."""
    keys = {term.key for term in said.terms}
    implied = (term for term in asked.terms if term.key in keys or (term.faint and term.sort != "team"))
    known = _FRAMING | _tokens(asked, implied)
    if any(map(_ASPECTS["address"], said.terms)):
        known |= {form for word in read(asked.text).words if "address" in word.entry.senses for form in word.forms}
    return not all(
        _is_among(word, said, asked.language) or _adds_nothing(word, known, asked) for word in read(asked.text).words
    )


def _is_among(word: Word, said: Statement, language: str) -> bool:
    """Whether the fact has the word, a synonym or translation of it, or an instance: "cat" for "pet"."""
    tokens, theirs = set(tokenize(said.text)), read(said.text).words
    if sum(share for form, share in word.forms.items() if form in tokens) > _WHOLE:
        return True
    # For recall, the lexicon lumps together kinds that are only alike: ham and bacon, or the cities of a country.
    lumped = word.entry.kind_of and (language == said.language or "abroad" in word.entry.kind_of)
    senses, kinds = set(() if lumped else word.entry.senses), set(word.entry.name_of)
    return any(senses.intersection(other.entry.senses) or kinds.intersection(other.entry.kind_of) for other in theirs)


def _adds_nothing(word: Word, known: frozenset[str], asked: Statement) -> bool:
    """Whether the word is grammar, names an aspect such as the time, or is matched as part of a term."""
    if word.is_mention:
        return True  # It says whose memories to read, or else is a particular.
    if word.weight <= LIGHT:
        return next(iter(word.forms), "") not in _TELLING - known
    in_terms = _tokens(asked, asked.terms)
    return all(form in known or form not in in_terms for form in word.forms)


def _tokens(statement: Statement, terms: Iterable[Term]) -> set[str]:
    """The search keys of some terms. Those that touch are read together, as the characters of a word do."""
    inside = {position for term in terms for position in range(term.start, term.end)}
    return set(tokenize("".join(letter if at in inside else " " for at, letter in enumerate(statement.text))))


def _lacks_aspect(asked: Statement, said: Statement) -> bool:
    """Whether the target asks for a time, a name or a number, and the fact gives none."""
    wanted = {term.key for term in asked.terms if term.faint and term.key in _ASPECTS}
    return any(not any(map(_ASPECTS[key], said.terms)) for key in wanted - {term.key for term in said.terms})


def _lacks_particular(asked: Statement, said: Statement) -> bool:
    """Whether the target has a name, a number or a date that is not exactly the fact's."""
    keys = {term.key for term in said.terms}
    kinds = {TermKind.VALUE, TermKind.NAME} if asked.language == said.language else {TermKind.VALUE}
    particulars = (term for term in asked.terms if term.kind in kinds or term.key.istitle())
    lacking = [term for term in particulars if not term.faint and term.key not in keys]
    return are_anagrams(asked, said) or any(not _is_written_in(term, asked, said) for term in lacking)


def _is_written_in(term: Term, asked: Statement, said: Statement) -> bool:
    """Whether the fact has the same words, though it reads them as part of more: the "May" of "3 May"."""
    written = plain(asked.text[term.start : term.end])
    if written.startswith("<@") and "<@" not in said.text:
        return said.speaker == Marker.ME
    return not any(letter.isdigit() for letter in written) and written in plain(said.text).split()


def _is_someone_elses(asked: Statement, said: Statement) -> bool:
    """Whether the target is about the speaker, and the fact about a relative, a pet or a named person."""
    named = {sense for word in read(asked.text).words for sense in word.entry.senses}
    kinds = {topic for word in read(asked.text).words for topic in word.entry.name_of}
    subject = _tokens(said, said.subject)
    others = [
        word
        for word in read(said.text).words
        if _BEINGS.intersection(word.entry.topics)
        and subject.intersection(word.forms)
        and not (named.intersection(word.entry.senses) or kinds.intersection(word.entry.kind_of))
    ]
    if asked.speaker == Marker.ME:
        return bool(others) or _has_other_owner(asked, said)
    # Chinese and Japanese leave "my" out, so a bare "birthday" may well be the speaker's.
    words = [word for word in read(asked.text).words if word.weight > LIGHT]
    return bool(others) and not asked.spaced and len(words) == 1 and bool(subject.intersection(words[0].forms))


def _has_other_owner(asked: Statement, said: Statement) -> bool:
    """Whether the fact's subject has an owner that the target does not name: "my landlord's", "Dana"."""
    keys = {term.key for term in asked.terms}
    named = {form for word in read(said.text).words if _is_among(word, asked, said.language) for form in word.forms}
    unnamed = [
        term
        for term in said.subject
        if term.key not in keys and term.sort != "attribute" and not (named and _tokens(said, [term]) <= named)
    ]
    if said.speaker == Marker.ME:
        return bool(unnamed) and Marker.OF in said.markers
    if said.speaker or any(term.kind is TermKind.NAME and term.key not in keys for term in said.terms[:1]):
        return True
    return bool(unnamed) and (said.spaced or bool({Marker.OF, Marker.HONORIFIC} & said.markers))


def _is_opposite(asked: Statement, said: Statement) -> bool:
    """Whether the target denies what the fact says, or says what it denies. A bare subject does neither."""
    if asked.language != said.language:
        return False  # One language's "intolerant" is another's "cannot bear".
    if asked.denied:
        return not said.denied
    return (
        said.denied and any(term.kind is TermKind.VERB for term in asked.terms) and bool(asked.speaker or asked.subject)
    )


def _takes_other_side(asked: Statement, said: Statement) -> bool:
    """Whether each has one half of a pair of small words that search ignores: "before" and "after"."""
    ours, theirs = (set(_SIDES.findall(simplified(each.text))) for each in (asked, said))
    return any(
        ours & one and theirs & other and not (theirs & one or ours & other)
        for pair in _OPPOSITES
        for one, other in (pair, pair[::-1])
    )


def _swaps_roles(asked: Statement, said: Statement) -> bool:
    """Whether the same two stand the other way round: "Ana reports to Ben"."""
    names = {term.key for term in (*asked.terms, *said.terms) if term.kind is TermKind.NAME}
    ours, theirs = ([term.key for term in each.terms if term.key in names] for each in (asked, said))
    if len(asked.terms) > len(ours) and ours != theirs and sorted(ours) == sorted(theirs):
        return True
    # A capital that opens a sentence marks no name, and Chinese has none. So any two ends may be people.
    ours = [term.key for term in asked.terms]
    theirs = [term.key for term in said.terms if term.key in ours]
    if ours == theirs or len(ours) > _SHORT:
        return False
    return any(ours[j:] + ours[i:j] + ours[:i] == theirs for i, j in combinations(range(1, len(ours)), 2))


def _swaps_owner(asked: Statement, said: Statement) -> bool:
    """Whether the target's owner is the fact's value: "Ben's manager", where Ana's manager is Ben."""
    is_speakers = bool(said.speaker) and not asked.speaker and Marker.COPULA in said.markers
    terms = {term.key: term for term in said.terms}
    for owner, thing in _possessions(asked):
        if owner.kind is TermKind.VALUE or not (value := terms.get(owner.key)) or thing.key not in terms:
            continue
        if is_speakers and not value.in_subject and terms[thing.key].start < value.start:
            return True
        if any(held.key == thing.key and holder.in_subject != value.in_subject for holder, held in _possessions(said)):
            return True
    return False


def _possessions(statement: Statement) -> Iterator[tuple[Term, Term]]:
    """Yield each owner with what it owns."""
    for left, right in pairwise(term for term in statement.terms if not term.is_article):
        if _OWNS.fullmatch(statement.text, left.end, right.start):
            yield left, right
        elif _BELONGS_TO.fullmatch(statement.text, left.end, right.start):
            yield right, left
