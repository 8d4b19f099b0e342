"""A clause as the terms that it is made of, each with the keys by which another wording or language would have it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from memory.search.compare import statement
from memory.search.compare.lexicon import TermKind
from memory.text import words
from memory.text.lexicon import LIGHT, LexiconEntry
from memory.text.tokens import tokenize

NAME = "name"
_MOST_USES = 8
"""Of a word that a clause repeats, only so many uses are looked at."""
_QUESTION = re.compile(r"(?:[?？]|吗|嗎|[すた]か)\W*$")
_LONG_NUMBER = re.compile(r"\d{4}")


@dataclass(frozen=True, slots=True)
class Notion:
    spelling: str
    """Its search tokens, or a value in its one spelling."""
    meanings: frozenset[str]
    language: str
    weight: float
    """Zero for grammar, and for a value that the clause leaves behind: the 9 of "moved from 9 to 10"."""
    start: int = 0
    end: int = 0
    entry: LexiconEntry = field(default_factory=LexiconEntry)
    sort: str = ""
    """What it is one of, if it has to be matched exactly: a name, a relative, a weekday, a colour, a sum."""
    in_subject: bool = False
    is_verb: bool = False
    is_value: bool = False

    @property
    def is_weighty(self) -> bool:
        return self.weight > LIGHT

    @property
    def is_long_number(self) -> bool:
        return self.sort in ("number", "money") and bool(_LONG_NUMBER.match(self.spelling))

    @property
    def is_rare(self) -> bool:
        """Whether it is unlikely to come up by chance: a name that no list has, or a long number."""
        return self.is_long_number or (self.sort == NAME and not self.entry.topics)

    def equals(self, other: "Notion") -> bool:
        if self.spelling == other.spelling:
            return True
        # The lexicon lists a country's cities as one sense.
        namesakes = self.sort == other.sort == NAME and self.language == other.language
        return not namesakes and not self.meanings.isdisjoint(other.meanings)

    def rivals(self, other: "Notion") -> bool:
        """Whether the two are alternatives: Monday and Friday, staging and production."""
        alike = (self.sort and self.sort == other.sort) or set(self.entry.kind_of) & set(other.entry.kind_of)
        return bool(alike) and not self.equals(other)

    def suggests(self, other: "Notion") -> bool:
        """Whether the two belong to one topic, as "salary" and "pay" do."""
        ours, theirs = self.entry, other.entry
        shared = {*ours.topics} & {*theirs.topics, *theirs.hints} or {*ours.hints} & {*theirs.topics}
        return bool(shared) and not self.rivals(other)


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    language: str
    terms: tuple[Notion, ...]
    speaker: str
    """Who speaks of themself in it: "me", "we" or nobody."""
    denied: bool
    changed: bool
    """It has a word such as "moved" or "switched"."""

    @property
    def asks(self) -> bool:
        return bool(_QUESTION.search(self.text))


def read(text: str) -> Clause:
    """Join two readings: the grammar knows names, values and denial, and the lexicon knows words across languages."""
    parsed = statement.read(text)
    terms, rest = [], text
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for place, term in enumerate(parsed.terms):
        if term.kind is not TermKind.VALUE:
            for token in set(tokenize(text[term.start : term.end])):
                holders[token].append(place)
        elif not term.is_article:
            terms.append(_value(term, parsed.language))
            rest = rest[: term.start] + "," * (term.end - term.start) + rest[term.end :]
    for word in words.read(rest).words:
        places = sorted({place for form in word.forms for place in holders[form][:_MOST_USES]})
        terms.append(_word(word, [parsed.terms[place] for place in places], parsed.language))
    if not parsed.about_thing and not parsed.speaker and not all(term.in_subject for term in parsed.terms):
        terms = [_as_name(term) for term in terms]
    terms.sort(key=lambda term: term.start)
    return Clause(text, parsed.language, tuple(terms), parsed.speaker, parsed.denied, parsed.changed)


def _as_name(term: Notion) -> Notion:
    """Take the unlisted word that opens a clause about a person for their name. No capital shows it there."""
    opens = term.in_subject and term.is_weighty and term.start <= 1 and not (term.sort or term.meanings)
    return replace(term, sort=NAME) if opens and not term.entry.hints else term


def _value(value: statement.Term, language: str) -> Notion:
    amount = value.key.partition(" ")[0] if value.sort == "money" else value.key  # The currency may go unsaid.
    weight, sort = (LIGHT, "") if value.faint else (1.0, value.sort)
    span = value.start, value.end
    return Notion(amount, frozenset(), language, weight, *span, sort=sort, in_subject=value.in_subject, is_value=True)


def _word(word: words.Word, parts: list[statement.Term], language: str) -> Notion:
    # A character of a word that no list has comes with its neighbours, which another sentence would not share.
    spelling = next(iter(word.forms), "") if word.weight in (0.5, LIGHT / 2) else " ".join(word.forms)
    listed = (f"~{part.key}" for part in parts if part.kind in (TermKind.KNOWN, TermKind.VERB))
    meanings = frozenset({*word.entry.senses, *listed})
    if not parts:
        return Notion(spelling, meanings, language, 0.0, entry=word.entry)
    first = parts[0]
    exact = not first.faint and (first.is_value or first.sort == "person")
    sort = NAME if first.kind is TermKind.NAME else first.sort if exact else ""
    return Notion(
        spelling,
        meanings,
        language,
        min(word.weight, LIGHT) if first.faint and not word.entry.senses else word.weight,
        first.start,
        parts[-1].end,
        word.entry,
        sort or "person" * (not words.RELATIVES.isdisjoint(word.entry.topics)),
        first.in_subject,
        first.kind is TermKind.VERB,
    )
