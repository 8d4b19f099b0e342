"""The words without which a pattern cannot match, read from its source.

Compiling every form of every language takes well over a second, and most messages could fit none. Looking for these
words first spares both the compiling and the matching. They may let through a text that does not match, but never turn
away one that does: whatever is not understood here is taken to match anything.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import add
from typing import NamedTuple

Words = frozenset[str]

_TOKEN = re.compile(
    r"(?P<atom>\((?:\?(?:P<\w+>|<?[=!]|[:>]))?|[|)]|\{[a-z_]+\}|\[(?:\\.|[^\]])+\]|\\x..|\\."
    r"|(?:[^][(){}|\\?*+.^$'](?![?*+]|\{\d))+|.)(?P<repeat>[?*+]|\{[\d,]+\})?[?+]?",
    re.DOTALL,
)
_LOOKAROUND = ("(?=", "(?!", "(?<=", "(?<!")
_MOST_SPELLINGS = 16
_EMPTY: Words = frozenset({""})


class Keywords(NamedTuple):
    needed: tuple[Words, ...] = ()
    """A match holds a word from each of these. The most telling come first."""
    spellings: Words | None = None
    """Everything that it matches, where that is a short list."""

    @classmethod
    def spelled(cls, spellings: Words) -> "Keywords":
        return cls(() if "" in spellings else (spellings,), spellings)


_ANYTHING = Keywords()
_NOTHING = Keywords.spelled(_EMPTY)


class Sieve:
    """Finds, among many patterns, those whose keywords a text holds."""

    def __init__(self, patterns: Sequence[tuple[Words, ...]]) -> None:
        self._patterns = patterns
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_opening: dict[str, set[str]] = defaultdict(set)
        for number, needed in enumerate(patterns):
            for word in needed[0] if needed else _EMPTY:
                self._by_word[word].append(number)
                self._by_opening[word[:2]].add(word)

    def passes(self, text: str) -> list[int]:
        """Their positions, in order."""
        line = text.replace("\n", " ")
        openings = self._by_opening.keys() & {"", *line, *map(add, line, line[1:])}
        found = (word for opening in openings for word in self._by_opening[opening] if word in line)
        return [
            number
            for number in sorted({number for word in found for number in self._by_word[word]})
            if all(any(map(line.__contains__, words)) for words in self._patterns[number][1:])
        ]


def keywords_of(source: str, part: Callable[[str], Keywords]) -> Keywords:
    """`source` is folded, and in the notation of `vocabulary`. `part` answers for each `{name}` in it."""
    return _group(_TOKEN.finditer(source), part)


def _group(tokens: Iterator[re.Match[str]], part: Callable[[str], Keywords]) -> Keywords:
    """Read up to the closing parenthesis, or the end."""
    branches: list[list[Keywords]] = [[]]
    for token in tokens:
        atom, repeat = token["atom"], token["repeat"]
        if atom == ")":
            return _repeated(_either(branches), repeat)
        if atom == "|":
            branches.append([])
        elif atom.startswith("("):
            inner = _group(tokens, part)
            branches[-1].append(_NOTHING if atom in _LOOKAROUND else inner)
        else:
            branches[-1].append(_repeated(part(atom[1:-1]) if atom.startswith("{") else _atom(atom), repeat))
    return _either(branches)


@cache
def _atom(atom: str) -> Keywords:
    if atom in ("^", "$", r"\b"):
        return _NOTHING
    if atom.startswith("["):
        return Keywords.spelled(frozenset(atom[1:-1])) if set(atom).isdisjoint("^-\\") else _ANYTHING
    return _ANYTHING if atom[0] in "\\.'" else Keywords.spelled(frozenset({atom.replace("\n", " ")}))


def _repeated(once: Keywords, repeat: str | None) -> Keywords:
    if not repeat:
        return once
    if repeat == "?" and once.spellings:
        return Keywords.spelled(once.spellings | _EMPTY)
    return _ANYTHING if repeat.startswith(("?", "*", "{0", "{,")) else Keywords(once.needed)


def _either(branches: list[list[Keywords]]) -> Keywords:
    choices = [_in_turn(branch) for branch in branches]
    if len(choices) == 1:
        return choices[0]
    if all(choice.spellings for choice in choices):
        return Keywords.spelled(frozenset().union(*(choice.spellings or () for choice in choices)))
    if not all(choice.needed for choice in choices):
        return _ANYTHING
    best_two = zip(*((choice.needed * 2)[:2] for choice in choices), strict=True)
    return Keywords(tuple(dict.fromkeys(frozenset().union(*words) for words in best_two)))


def _in_turn(items: list[Keywords]) -> Keywords:
    if len(items) == 1:
        return items[0]
    needed: list[Words] = []
    run = _EMPTY
    for item in items:
        if item.spellings and len(run) * len(item.spellings) <= _MOST_SPELLINGS:
            run = frozenset(left + right for left in run for right in item.spellings)
        else:
            needed += run, *(() if item.spellings else item.needed)
            run = item.spellings or _EMPTY
    if not needed:
        return Keywords.spelled(run)
    telling = [words for words in (*needed, run) if _weight(words)]
    return Keywords(tuple(sorted(telling, key=_weight, reverse=True)))


@cache
def _weight(words: Words) -> int:
    """In bytes of UTF-8, since one Chinese character tells as much as a short English word."""
    return min(map(len, map(str.encode, map(str.strip, words))))
