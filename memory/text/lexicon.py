"""Everyday words in several languages, and how they relate.

A small embedding model misses that a toothache calls for the dentist, and hardly tells a son from a daughter. The
model-written topics in topics/ supply that. Each is a table with any of these keys:

    name      what its subjects or kinds are instances of: "pet", "colour"
    subjects  alternatives, where a question about one is not about another: "cat", "dog"
    kinds     alternatives, where one may well answer a question about another: "red", "blue"
    same      further sets of synonyms that belong to the topic: "vet"
    near      words that merely suggest the topic: "leash"

Every value lists words by language, as "cat; chat; 猫", in the order of its file's `columns`. It may stop early, and a
language need not be in any file. "_" stands for a space inside a phrase.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import rtoml

from memory.text.tokens import WORDS, simplified, stem, units

LIGHT = 0.25
"""The weight of a word that goes with any subject."""

Phrase = tuple[str, ...]


@dataclass(slots=True)
class LexiconEntry:
    """What is known of one word or phrase. It may have several senses."""

    weight: float = 1.0
    senses: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    """The topics that it belongs to."""
    hints: tuple[str, ...] = ()
    """The topics that it suggests."""
    kind_of: tuple[str, ...] = ()
    subject_of: tuple[str, ...] = ()
    """Those of `kind_of` in which it is a subject."""
    name_of: tuple[str, ...] = ()


class Lexicon:
    def __init__(self) -> None:
        self._entries: dict[Phrase, dict[str, LexiconEntry]] = {}
        self._as_listed: dict[tuple[str, Phrase], LexiconEntry] = {}
        self._longest: dict[str, int] = {}

    def phrases_at(
        self, parts: list[str], stems: list[str], start: int, language: str
    ) -> Iterator[tuple[int, LexiconEntry]]:
        """Yield the length and entry of each phrase that begins at `start`, longest first.

        `language` settles false friends such as "chat". Words of the others are found too, since people mix them.
        A listed spelling outranks others of its stem: an engineer is no engine.
        """
        for length in range(min(self._longest.get(stems[start], 0), len(stems) - start), 0, -1):
            if entries := self._entries.get(tuple(stems[start : start + length])):
                found_in = language if language in entries else next(iter(entries))
                yield length, self._as_listed.get((found_in, tuple(parts[start : start + length])), entries[found_in])

    def stems_of(self, sense: str) -> set[str]:
        """Return the most telling stem of each word or phrase that has this sense, in any language."""
        having = (key for key, entries in self._entries.items() if any(sense in e.senses for e in entries.values()))
        return {max(phrase, key=len) if phrase[0].isascii() else "".join(phrase) for phrase in having}

    def add_topic(self, topic: str, table: dict[str, Any], languages: Sequence[str]) -> None:
        for entry in self._add_synonyms(table.get("name", ""), topic, languages):
            entry.name_of += (topic,)
        for words in table.get("kinds", ()):
            for entry in self._add_synonyms(words, topic, languages):
                entry.kind_of += (topic,)
        for words in table.get("subjects", ()):
            for entry in self._add_synonyms(words, topic, languages):
                entry.kind_of += (topic,)
                entry.subject_of += (topic,)
        for words in table.get("same", ()):
            self._add_synonyms(words, topic, languages)
        for entry in self._add(table.get("near", ""), languages):
            entry.hints += (topic,)

    def set_weight(self, words: str, language: str, weight: float) -> None:
        for entry in self._add(words, [language]):
            entry.weight = weight

    def _add_synonyms(self, words: str, topic: str, languages: Sequence[str]) -> list[LexiconEntry]:
        # A sense is known by its first word, so that one listed under two topics is still one sense.
        sense = words.replace(";", " ").strip().partition(" ")[0]
        entries = self._add(words, languages)
        for entry in entries:
            entry.senses += (sense,)
            entry.topics += (topic,)
        return entries

    def _add(self, words: str, languages: Sequence[str]) -> list[LexiconEntry]:
        entries = []
        for language, listed in zip(languages, simplified(words).split(";"), strict=False):
            for spelling in (tuple(units(word)) for word in listed.split()):
                phrase = tuple(map(stem, spelling))
                self._longest[phrase[0]] = max(self._longest.get(phrase[0], 0), len(phrase))
                entries.append(self._entries.setdefault(phrase, {}).setdefault(language, LexiconEntry()))
                entries.append(self._as_listed.setdefault((language, spelling), LexiconEntry()))
        return entries


@cache
def lexicon() -> Lexicon:
    known = Lexicon()
    for file in sorted(files("memory.text").joinpath("topics").iterdir(), key=lambda file: file.name):
        topics = rtoml.loads(file.read_text(encoding="utf-8"))
        languages = topics.pop("columns")
        for topic, table in topics.items():
            known.add_topic(topic, table, languages)
    for name, weight in ("light", LIGHT), ("fillers", 0.0), ("stop_phrases", 0.0):
        for language, lists in WORDS.items():
            known.set_weight(lists.get(name, ""), language, weight)
    return known
