"""The words that each language's `compare.toml` gives a meaning.

Lists are comma-separated. Keys are shared between languages, which is how a translation is recognized.

| Table | Holds |
|---|---|
| `markers` | Grammar, by `Marker` |
| `verbs` | Verbs by meaning; `behaviour` in the shared file says how many objects each takes |
| `opposites` | Verbs that deny one of those |
| `words` | Synonyms |
| `sorts.X` | Words that are alternatives to one another; each of `others` is its own key |
| `whole` | Words that are not to be split at a marker inside them |
| `names` | A pattern for a name that would otherwise be read as grammar |
| `atoms` | A pattern for parts of a word that stand alone, such as the "n't" of "don't" |
| `every` | A pattern for what opens a repeated day, as in "every Monday" |
| `bygone` | A pattern for what sets a statement in the past, such as "used to" |
| `context` | Patterns for a marker or verb that only its neighbours identify |
| `patterns`, `numerals`, `units`, `weekdays`, `months` | What `ValueReader` reads |

A language with a `stemmer` has spaces between its words; one with `verb_last` has its particles after their nouns.
With `head_first`, a noun comes before the words that qualify it.
"""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from typing import Any

import regex
import Stemmer

from memory.languages import packs
from memory.search.compare.atoms import ATOM, LANGUAGES
from memory.search.compare.values import ValueReader, compile_pattern, phrases


class TermKind(StrEnum):
    WORD = auto()  # Not in the lexicon.
    NAME = auto()
    KNOWN = auto()
    VALUE = auto()
    VERB = auto()
    MARKER = auto()


class Marker(StrEnum):
    FILLER = auto()
    STOP = auto()  # Punctuation between clauses.
    OF = auto()
    DEFINITE = auto()
    INDEFINITE = auto()
    HONORIFIC = auto()
    ME = auto()
    MY = auto()
    WE = auto()
    OUR = auto()
    THEIR = auto()  # Or "his", or "her".
    COPULA = auto()  # Or a topic particle.
    PAST = auto()  # The copula in the past tense.
    PLACE = auto()
    LINK = auto()
    OBJECT = auto()
    AGENT = auto()
    PURPOSE = auto()
    RELATIVE = auto()
    NEGATION = auto()
    CEASED = auto()  # "No longer"
    LATELY = auto()  # "Now"
    CHANGE = auto()  # "Moved"
    ORIGIN = auto()  # "From", beside the value that was left.
    FORMER = auto()  # "Instead of", before the value that was left.
    REPLACED = auto()  # The same, after it.
    ALSO = auto()


@dataclass(frozen=True, slots=True)
class TermEntry:
    kind: TermKind
    key: str
    sort: str = ""
    denies: bool = False


_STEMMING = threading.Lock()  # A stemmer keeps state while it works.


_SHARED = packs.load(".", "compare")
IMPLIED, SEVERAL, SINGLE, DUTY, SHAREABLE, QUALIFYING = (
    frozenset(phrases(_SHARED["behaviour"][name]))
    for name in ("implied", "several", "single", "duty", "shareable", "qualifying")
)


def _entries(data: Mapping[str, Any]) -> Iterator[tuple[str, TermEntry]]:
    for word in phrases(data.get("whole", "")):
        yield word, TermEntry(TermKind.KNOWN, word)
    for sort, members in data["sorts"].items():
        for key, listed in members.items():
            for word in phrases(listed):
                yield word, TermEntry(TermKind.KNOWN, word if key == "others" else key, sort)
    for table, kind in (
        ("words", TermKind.KNOWN),
        ("verbs", TermKind.VERB),
        ("opposites", TermKind.VERB),
        ("markers", TermKind.MARKER),
    ):
        for key, listed in data.get(table, {}).items():
            for word in phrases(listed):
                yield (
                    word,
                    TermEntry(kind, Marker(key) if kind is TermKind.MARKER else key, denies=table == "opposites"),
                )


class TermLexicon:
    def __init__(self, language: str) -> None:
        data = LANGUAGES[language]
        self.language = language
        self.spaced: bool = "stemmer" in data
        self.verb_last: bool = data.get("verb_last", False)
        self.head_first: bool = data.get("head_first", False)
        self.copula_equates: bool = data.get("copula_equates", False)  # It takes nouns, never adjectives.
        self.values = ValueReader(data, _SHARED)
        self._stemmer = Stemmer.Stemmer(data.get("stemmer", "english"), 0)
        self._ending = regex.compile(data.get("ending", "$"))
        self.names = compile_pattern(data.get("names", "(?!)"))
        self._context = [
            (
                compile_pattern(pattern),
                TermEntry(TermKind.MARKER if key in set(Marker) else TermKind.VERB, key),
            )
            for key, patterns in data.get("context", {}).items()
            for pattern in patterns
        ]
        self._exact: dict[tuple[str, ...], TermEntry] = {}
        self._stemmed: dict[tuple[str, ...], TermEntry] = {}
        for source in (_SHARED, data):
            for phrase, entry in _entries(source):
                atoms = tuple(ATOM.findall(phrase))
                self._exact[atoms] = entry
                # The stems of grammar, product names and short words for relatives would catch other words.
                if source is data and entry.kind is not TermKind.MARKER and entry.sort != "person":
                    self._stemmed.setdefault(tuple(map(self.stem, atoms)), entry)
        self._longest = max(map(len, self._exact))

    def stem(self, atom: str) -> str:
        if not (atom.isascii() and atom.isalpha()):
            return atom.rstrip("ー") or atom  # サーバー and サーバ are one word.
        with _STEMMING:
            stem = str(self._stemmer.stemWord(atom))
        return self._ending.sub("", stem)

    def count_known(self, folded: str) -> int:
        return sum((atom,) in self._exact for atom in ATOM.findall(folded))

    def phrase_at(self, atoms: Sequence[str], stems: Sequence[str], index: int) -> tuple[TermEntry, int] | None:
        """The longest entry that starts at `index`, and the number of atoms in it."""
        for end in range(min(len(atoms), index + self._longest), index, -1):
            if entry := self._exact.get(tuple(atoms[index:end])) or self._stemmed.get(tuple(stems[index:end])):
                return entry, end - index
        return None

    def in_context(self, text: str, position: int) -> tuple[TermEntry, int] | None:
        """What its neighbours make of the words at `position`, and where those words end."""
        matches = ((entry, pattern.match(text, position)) for pattern, entry in self._context)
        return next(((entry, match.end()) for entry, match in matches if match), None)


@cache
def lexicon(language: str) -> TermLexicon:
    return TermLexicon(language)
