"""What a model made of a text, with how sure it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

Label = TypeVar("Label", bound=StrEnum)


class Marked(NamedTuple):
    """Words that a model points at. They are empty where it finds none."""

    text: str
    start: int
    chance: float
    """That just these are the words, or that there are none."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Judgement(Generic[Label]):
    chances: Mapping[Label, float]
    part: Marked
    """Of a memory, what a message changes, ends or drops, or the item that it adds after."""
    words: Marked
    """Of the message, a command's statement or target, or the new value."""

    @property
    def label(self) -> Label:
        """The likeliest."""
        return max(self.chances, key=self.chances.__getitem__)

    def chance(self, *labels: Label) -> float:
        """That it is one of these."""
        return sum(self.chances[label] for label in labels)
