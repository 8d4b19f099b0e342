"""Made-up office statements, questions and talk, the same in every run."""

import itertools
import random
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

DIMENSIONS = 384

_AREAS = "billing search payroll mobile staging checkout support design onboarding analytics warehouse legal security marketing hiring travel platform partner research finance"
_THINGS = "dashboard server database review budget roadmap contract newsletter runbook queue report workshop backlog printer supplier calendar prototype survey archive handbook"
_FACTS = (
    ("The {} is maintained by {}", "Who maintains the {}?"),
    ("The {} is kept in the {} building", "Where is the {} kept?"),
    ("The {} goes by the name {}", "What is the {} called?"),
)
_TALK = (
    "Had a look at the {} this morning and {} had already fixed most of it.",
    "Does anyone know why the {} is so slow? {} thought it was the network.",
    "Thanks! I will send the notes on the {} to {} after lunch.",
    "The {} came up again in the call with {}. Nothing new, but they want numbers by next week. I said we would try.",
    "ok, the {} looks fine to {}",
)
_PREFERENCES = ("green tea", "dark mode", "short meetings", "written updates", "window seats", "morning calls")
_SYLLABLES = "ka lo mi ra ten vo shi an el du pe nor bi sa ul fen"

SUBJECTS = [f"{area} {thing}" for area in _AREAS.split() for thing in _THINGS.split()]


def _name(chance: random.Random) -> str:
    return "".join(chance.choices(_SYLLABLES.split(), k=3)).title()


def full_names(count: int) -> list[str]:
    """Distinct names, among which first names repeat."""
    chance, names = random.Random(0), dict[str, None]()
    while len(names) < count:
        names[f"{_name(chance)} {_name(chance)}"] = None
    return list(names)


def facts(seed: int) -> Iterator[tuple[str, str]]:
    """Statements, each with a question that it answers. The first 1,200 are on distinct subjects."""
    chance = random.Random(seed)
    pairs = list(itertools.product(SUBJECTS, _FACTS))
    chance.shuffle(pairs)
    for subject, (statement, question) in itertools.cycle(pairs):
        yield statement.format(subject, _name(chance)), question.format(subject)


def talk(seed: int) -> Iterator[str]:
    """One message in fifty holds something to learn."""
    chance = random.Random(seed)
    for count in itertools.count(1):
        if count % 50:
            yield chance.choice(_TALK).format(chance.choice(SUBJECTS), _name(chance))
        else:
            yield f"I prefer {chance.choice(_PREFERENCES)}."


def synthetic_vectors(count: int, seed: int) -> NDArray[np.float32]:
    vectors = np.random.default_rng(seed).standard_normal((count, DIMENSIONS), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
