"""Made-up office statements, questions and talk, the same in every run."""

import itertools
import random
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from benchmarks.phrases import ENGLISH, Phrases

DIMENSIONS = 384

SUBJECTS = ENGLISH.subjects


def _name(chance: random.Random, phrases: Phrases = ENGLISH) -> str:
    return "".join(chance.choices(phrases.syllables.split(), k=3)).title()


def full_names(count: int) -> list[str]:
    """Distinct names, among which first names repeat."""
    chance, names = random.Random(0), dict[str, None]()
    while len(names) < count:
        names[f"{_name(chance)} {_name(chance)}"] = None
    return list(names)


def facts(seed: int, phrases: Phrases = ENGLISH) -> Iterator[tuple[str, str]]:
    """Statements, each with a question that it answers. The first 1,200 are on distinct subjects."""
    chance = random.Random(seed)
    pairs = list(itertools.product(phrases.subjects, phrases.facts))
    chance.shuffle(pairs)
    for subject, (statement, question) in itertools.cycle(pairs):
        yield statement.format(subject, _name(chance, phrases)), question.format(subject)


def talk(seed: int, phrases: Phrases = ENGLISH) -> Iterator[str]:
    """One message in fifty holds something to learn."""
    chance, subjects = random.Random(seed), phrases.subjects
    for count in itertools.count(1):
        if count % 50:
            yield chance.choice(phrases.talk).format(chance.choice(subjects), _name(chance, phrases))
        else:
            yield phrases.preference.format(chance.choice(phrases.preferred))


def synthetic_vectors(count: int, seed: int) -> NDArray[np.float32]:
    vectors = np.random.default_rng(seed).standard_normal((count, DIMENSIONS), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
