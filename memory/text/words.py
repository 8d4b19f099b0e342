"""Splits a text into the words that carry its subject, each with what the lexicon knows of it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from memory.text.language import likeliest_language
from memory.text.lexicon import LIGHT, LexiconEntry, lexicon
from memory.text.tokens import (
    HAN,
    HIRAGANA,
    KATAKANA,
    STOP_CHARACTERS,
    STOP_WORDS,
    simplified,
    stem,
    stop_words_among,
    tokenize,
    units,
)

_HAN, _HIRAGANA, _KATAKANA = (re.compile(f"[{script}]") for script in (HAN, HIRAGANA, KATAKANA))
_UNKNOWN = LexiconEntry()
_MENTION = 0.5
RELATIVES = frozenset({"family", "parents", "children", "siblings", "friends"})
_SHORTEST_IN_COMPOUND = 3
"""Katakana. A shorter word inside a longer run is chance: パン is no part of パンフレット."""


class Word(NamedTuple):
    weight: float
    forms: dict[str, float]
    """Its tokens, each with the share of a match that finding it is worth."""
    entry: LexiconEntry = _UNKNOWN

    @property
    def is_mention(self) -> bool:
        return next(iter(self.forms), "").startswith("<@")


class AnalysedText(NamedTuple):
    language: str
    words: list[Word]

    @property
    def weight(self) -> float:
        return sum(word.weight for word in self.words)

    @property
    def names_relative(self) -> bool:
        return any(not RELATIVES.isdisjoint(word.entry.topics) for word in self.words)


def read(text: str) -> AnalysedText:
    parts = units(simplified(text))
    language, stop_words = likeliest_language(text), stop_words_among(parts)
    words: list[Word] = []
    unknown: list[tuple[str, float]] = []
    for phrase, entry in _phrases(parts, language):
        # A light character may be half of a word that the lexicon lacks, so it stays with its neighbours.
        if entry is None or (len(phrase) == 1 and entry.weight == LIGHT and _HAN.match(phrase[0]) and not entry.senses):
            unknown.append((phrase[0], (entry or _UNKNOWN).weight))
            continue
        if unknown:
            words += _unknown_words(unknown, stop_words)
            unknown = []
        if entry.weight:
            words.append(Word(entry.weight, _known_forms(tuple(phrase)), entry))
    return AnalysedText(language, words + list(_unknown_words(unknown, stop_words)))


def _phrases(parts: list[str], language: str) -> Iterator[tuple[list[str], LexiconEntry | None]]:
    """From left to right, the longest phrase that the lexicon knows, or else one unit."""
    stems = [stem(part) for part in parts]
    known = lexicon()
    start = 0
    while start < len(parts):
        for length, entry in known.phrases_at(parts, stems, start, language):
            if _is_word(parts, start, length):
                yield parts[start : start + length], entry
                start += length
                break
        else:
            yield [parts[start]], None
            start += 1


def _is_word(parts: list[str], start: int, length: int) -> bool:
    if length == 1 and parts[start] in STOP_WORDS:
        return False
    if length >= _SHORTEST_IN_COMPOUND or not _KATAKANA.match(parts[start]):
        return True
    return len(_KATAKANA.findall("".join(parts[max(start - 1, 0) : start + length + 1]))) <= length


def _unknown_words(parts: list[tuple[str, float]], stop_words: frozenset[str]) -> Iterator[Word]:
    for script, group in groupby(parts, key=lambda part: _script(part[0])):
        run = list(group)
        if script is _HAN:
            yield from _characters(run)
        elif script is None:
            for part, _ in run:
                if part.startswith("<@"):
                    yield Word(_MENTION, {part: 1.0})
                elif part.isalnum() and part not in stop_words:
                    yield Word(1.0, {stem(part): 1.0})
        elif forms := _forms("".join(part for part, _ in run)):
            yield Word(1.0 if script is _KATAKANA else LIGHT, forms)


def _characters(run: list[tuple[str, float]]) -> Iterator[Word]:
    """Yield each character as half a word, matched in full only beside a neighbour. Word breaks are unknown."""
    for position, (character, weight) in enumerate(run):
        if character not in STOP_CHARACTERS:
            around = [other for other, _ in run[max(position - 1, 0) : position + 2]]
            pairs = [first + second for first, second in pairwise(around)]
            alone = all(other == character or other in STOP_CHARACTERS for other in around)
            yield Word(weight / 2, {character: 1.0 if alone else 0.5} | dict.fromkeys(pairs, 0.5))


def _script(part: str) -> re.Pattern[str] | None:
    if not part.isascii():
        for script in _HAN, _HIRAGANA, _KATAKANA:
            if script.match(part):
                return script
    return None


@lru_cache(maxsize=20_000)
def _known_forms(phrase: tuple[str, ...]) -> dict[str, float]:
    return _forms(("" if _script(phrase[-1]) else " ").join(phrase))


def _forms(word: str) -> dict[str, float]:
    tokens = dict.fromkeys(tokenize(word))
    return {token: 1 / len(tokens) for token in tokens}
