"""Fitting texts into a number of tokens, with no tokenizer: each provider has its own, and most do not publish it."""

from collections.abc import Sequence

_SHORTEST_WORTH_SHOWING = 40
"""In tokens. Rather than cut every text shorter than this, the least important one is left out."""

_LETTERS = bytes(range(ord("A"), ord("Z") + 1)) + bytes(range(ord("a"), ord("z") + 1)) + b" "


def tokens(text: str) -> int:
    """Estimate tokens: one for four letters or spaces, two digits or marks, or a character of another script."""
    ascii = text.encode("ascii", "ignore")
    marks = len(ascii.translate(None, _LETTERS))
    return (len(ascii) + marks + 3) // 4 + len(text) - len(ascii)


def clip(text: str, room: int) -> str:
    """Clip text to `room` tokens. The middle goes, since a long message's question is at one end."""
    if tokens(text) <= room:
        return text
    fits, too_long = 0, len(text) // 2 + 1
    while too_long - fits > 1:
        kept = (fits + too_long) // 2
        fits, too_long = (kept, too_long) if tokens(_ends(text, kept)) <= room else (fits, kept)
    return _ends(text, fits) if fits else ""


def fit(texts: Sequence[str], wrappings: Sequence[int], room: int) -> list[str]:
    """Keep as many as fit, from the first, with the longest of them clipped to one length.

    `wrappings` are the tokens that go around each text, and cannot be clipped.
    """
    sizes = [tokens(text) for text in texts]
    for count in range(len(texts), 0, -1):
        level = _level(sizes[:count], room - sum(wrappings[:count]))
        if level >= min(_SHORTEST_WORTH_SHOWING, max(sizes[:count])):
            return [clip(text, level) for text in texts[:count]]
    return []


def _level(sizes: Sequence[int], room: int) -> int:
    """Return the highest cap on the sizes under which they add up to no more than the room."""
    for taken, size in enumerate(sorted(sizes)):
        if size * (len(sizes) - taken) > room:
            return room // (len(sizes) - taken)
        room -= size
    return max(sizes)


def _ends(text: str, kept: int) -> str:
    return f"{text[:kept]} […] {text[-kept:]}"
