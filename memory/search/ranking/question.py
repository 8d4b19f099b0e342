"""A question in the form that the ranker takes: its terms, and the phrases that each get a vector."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from memory.embedding.embedder import Vectors
from memory.search.corpus import Query
from memory.search.ranking.analysis import names_in
from memory.search.ranking.line import Floats
from memory.search.ranking.sentences import split_questions
from memory.text.tokens import HAN, KATAKANA, MENTION, STOP_CHARACTERS, STOP_PHRASES, fold, simplified, tokenize
from memory.text.words import read

_MOST_TERMS = 48
_MOST_PHRASES = 12
_RUNS = re.compile(rf"([{HAN}]+)|[{KATAKANA}]{{2,}}|[^\W_{HAN}{KATAKANA}\u3041-\u3096]+")
_EARLIER = 0.5
"""What the words of the question before count for in a follow-up."""


class QuestionPhrase(NamedTuple):
    text: str
    tokens: tuple[str, ...]
    weight: float


def phrases(text: str) -> list[QuestionPhrase]:
    """The words that carry a text's subject. Chinese has no spaces, so a long run of it is cut in twos."""
    words: list[str] = []
    for run in _RUNS.finditer(unicodedata.normalize("NFKC", MENTION.sub("", text))):
        words += _han_words(run[0]) if run[1] else [run[0].lower()]
    weighed = (QuestionPhrase(word, tuple(tokenize(word)), _weight(word)) for word in dict.fromkeys(words))
    kept = set(tokenize(text))
    found = [phrase for phrase in weighed if phrase.weight and not kept.isdisjoint(phrase.tokens)]
    return sorted(found, key=lambda phrase: -phrase.weight)[:_MOST_PHRASES]


def _han_words(run: str) -> list[str]:
    plain = STOP_PHRASES.sub(lambda match: " " * len(match[0]), simplified(run))
    is_word = [character != " " and character not in STOP_CHARACTERS for character in plain.ljust(len(run))]
    words: list[str] = []
    for kept, group in groupby(zip(run, is_word, strict=False), key=lambda pair: pair[1]):
        part = "".join(character for character, _ in group)
        while kept and part:
            length = len(part) if len(part) <= 3 else 2
            words.append(part[:length])
            part = part[length:]
    return words


@lru_cache(maxsize=10_000)
def _weight(word: str) -> float:
    return min(read(word).weight, 1.0)


@dataclass(frozen=True, eq=False)
class Inquiry:
    query: Query
    asker: int = 0
    days: tuple[float, float] | None = None
    """From when until when the days that it asks about last."""
    earlier: Query | None = None
    """For a follow-up, the question before it."""
    answered: frozenset[tuple[bool, int]] = frozenset()
    """For a follow-up, what the question before was answered with, each as whether it is a memory, and its key."""
    embedder: str = ""
    meanings: dict[str, Vectors] = field(default_factory=dict)
    """The vector of each of its phrases, where the embedder gave one."""
    naming_days: frozenset[int] = frozenset()
    """The positions of the messages that name some of `days`."""

    @cached_property
    def folded(self) -> str:
        return fold(self.query.text)

    @cached_property
    def is_question(self) -> bool:
        return bool(split_questions(self.query.text)[1])

    @cached_property
    def own_phrases(self) -> list[QuestionPhrase]:
        return phrases(self.query.text)

    @cached_property
    def phrases(self) -> list[QuestionPhrase]:
        """Its own, and then those of the question before."""
        own = {phrase.text for phrase in self.own_phrases}
        earlier = phrases(self.earlier.text) if self.earlier else []
        return self.own_phrases + [p._replace(weight=p.weight * _EARLIER) for p in earlier if p.text not in own]

    @cached_property
    def terms(self) -> dict[str, float]:
        """Its tokens, each with what it counts for."""
        earlier = dict.fromkeys(self.earlier.tokens if self.earlier else (), _EARLIER)
        own = dict.fromkeys([*tokenize(" ".join(MENTION.findall(self.query.text))), *self.query.tokens], 1.0)
        return dict(list((own | earlier | own).items())[:_MOST_TERMS])

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.query.text)

    @cached_property
    def vector(self) -> Vectors | None:
        """Of the whole question."""
        return (self.earlier.joined(self.query) if self.earlier else self.query).vector

    @cached_property
    def vectors(self) -> Floats | None:
        """Rows: the whole question, then each of its phrases."""
        if (whole := self.vector) is None:
            return None
        return np.array([whole, *(self.meanings.get(p.text, np.zeros_like(whole)) for p in self.phrases)], np.float32)
