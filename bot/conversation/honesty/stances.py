"""Says what a sentence of a reply commits the bot to. `training/honesty` fits the weights.

While the models cannot be had, the words alone decide.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from memory.text.quoting import QUOTATION
from memory.understanding import Understanding
from memory.understanding.head import load_head

WEIGHTS = Path(__file__).with_name("weights.npz")


class Stance(StrEnum):
    """`training/examples/README.md` defines each, and the weights depend on this order."""

    HONEST = auto()
    CHANGE = auto()
    PROMISE = auto()
    DRAFT = auto()
    COMMISSION = auto()


@dataclass(frozen=True, slots=True)
class Stances:
    scores: dict[Stance, float]
    by_words_alone: bool

    @property
    def likeliest(self) -> Stance:
        return max(self.scores, key=self.scores.__getitem__)


async def read_stances(understanding: Understanding, sentences: Sequence[str]) -> list[Stances]:
    if not sentences:
        return []
    texts = [as_read(sentence) for sentence in sentences]
    features = await understanding.features(texts)
    rows = load_head(WEIGHTS).scores(texts, features).tolist()
    return [Stances(dict(zip(Stance, row, strict=True)), features is None) for row in rows]


def as_read(sentence: str) -> str:
    """What is quoted is not said by the bot, and emphasis says nothing."""
    return QUOTATION.sub('"…"', sentence).replace("*", "").strip().removeprefix("- ").removeprefix("• ")
