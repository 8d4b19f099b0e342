"""Cutting a message into sentences, and into the pieces that each get a vector."""

import re

_BOUNDARY = re.compile(r"(?<=[.!?…])\s+(?![!?])|(?<=[。！？])(?![。！？」』”）])|(?<=[^\x00-\u2e7f][!?])|\n+")
_ASKS = re.compile(
    r"(?:[?？][!！\s\"'”»」』）)]{0,4}|(?:[吗嗎]|[でま]すか|ませんか|ましたか|でしたか|でしょうか|っけ)[。.]?)$"
)

_SHORTEST_PIECE = 40
_LONGEST_PIECE = 400
_MOST_PIECES = 48


def sentences(text: str) -> list[str]:
    return [sentence for part in _BOUNDARY.split(text) if (sentence := part.strip())]


def is_question(sentence: str) -> bool:
    return _ASKS.search(sentence[-8:]) is not None


def pieces(text: str) -> list[str]:
    """At least one piece. Short sentences are joined, since "Thanks!" alone says nothing, and run-on ones are cut."""
    shortest = max(_SHORTEST_PIECE, _weight(text) // _MOST_PIECES)
    made: list[str] = []
    for sentence in sentences(text):
        step = len(sentence) * _LONGEST_PIECE // _weight(sentence)
        for start in range(0, len(sentence), step):
            part = sentence[start : start + step]
            if made and _weight(made[-1]) < shortest:
                made[-1] += f" {part}"
            else:
                made.append(part)
    if len(made) > 1 and _weight(made[-1]) < shortest // 2:
        made[-2:] = [" ".join(made[-2:])]
    return made or [text]


def _weight(text: str) -> int:
    """Length in bytes, by which a Chinese or Japanese character counts for three letters, as it roughly does in sense."""
    return len(text.encode(errors="replace"))
