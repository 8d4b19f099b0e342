"""Things as a model is shown them, and fitting them into a number of tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from bot.llm.budget import fit, tokens
from bot.llm.prompts import inert, opening

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class PromptPiece(Generic[T]):
    """One thing as it is shown. Its text can be clipped, and its tags cannot."""

    thing: T
    text: str
    before: str = ""
    after: str = ""

    @property
    def wrapping(self) -> int:
        return tokens(self.before + self.after) + 2

    def __str__(self) -> str:
        return self.before + self.text + self.after


class Allotment:
    """Tokens to be handed out, to the most important part first."""

    def __init__(self, left: int) -> None:
        self.left = left

    def text(self, text: str, share: float, heading: str = "") -> str:
        return section(heading, self.pieces([PromptPiece(None, text)] if text else [], share, heading))

    def pieces(
        self, pieces: Sequence[PromptPiece[T]], share: float, heading: str = "", wanted_later: int | None = None
    ) -> list[PromptPiece[T]]:
        """Fit pieces into their share of what is left, or into all that later parts do not need."""
        room = max(int(self.left * share), 0 if wanted_later is None else self.left - wanted_later)
        texts = fit([piece.text for piece in pieces], [piece.wrapping for piece in pieces], room - cost_of([], heading))
        kept = [replace(piece, text=text) for piece, text in zip(pieces, texts, strict=False)]
        self.left -= cost_of(kept, heading) if kept else 0
        return kept

    def whole(self, pieces: Iterable[PromptPiece[T]], share: float, heading: str) -> list[PromptPiece[T]]:
        """Keep those that fit unclipped, since half a rule is worse than none."""
        room, kept = int(self.left * share) - cost_of([], heading), []
        for piece in pieces:
            if (cost := tokens(piece.text) + piece.wrapping) <= room:
                room -= cost
                kept.append(piece)
        self.left -= cost_of(kept, heading) if kept else 0
        return kept


def in_tags(thing: T, tag: str, text: str, **labels: str) -> PromptPiece[T]:
    return PromptPiece(thing, inert(text), opening(tag, **labels), f"</{tag}>")


def things(pieces: Iterable[PromptPiece[T]]) -> tuple[T, ...]:
    return tuple(piece.thing for piece in pieces)


def cost_of(pieces: Iterable[PromptPiece[T]], heading: str = "") -> int:
    return tokens(heading) + 2 + sum(tokens(piece.text) + piece.wrapping for piece in pieces)


def section(heading: str, pieces: Sequence[PromptPiece[T]]) -> str:
    return "\n".join(filter(None, (heading, *map(str, pieces)))) if pieces else ""
