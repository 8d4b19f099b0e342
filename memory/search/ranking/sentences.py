"""Cutting a message into what it states and asks, and into the pieces that each get a vector."""

from memory.search.ranking.cues import ASKS
from memory.text.sentences import sentences
from memory.text.tokens import MENTION, fold

_CLOSERS = " \"'”»」』）)"

_SHORTEST_PIECE = 40
_LONGEST_PIECE = 400
_MOST_PIECES = 48


def split_questions(text: str) -> tuple[str, str]:
    """What a text states, and what it asks."""
    statements: list[str] = []
    questions: list[str] = []
    for sentence in sentences(text):
        (questions if _asks(sentence) else statements).append(sentence)
    return "\n".join(statements), "\n".join(questions)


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


def _asks(sentence: str) -> bool:
    """People often leave out the question mark, so a sentence with no closing mark is told by its words."""
    sentence = sentence.rstrip(_CLOSERS)
    if sentence.rstrip("!！").endswith(("?", "？")):
        return True
    if sentence.endswith((".", "!", "！")) or len(sentence) > _LONGEST_PIECE:
        return False
    return ASKS.search(fold(MENTION.sub("", sentence)).lstrip(" ,:")) is not None


def _weight(text: str) -> int:
    """Length in bytes, by which a Chinese or Japanese character counts for three letters, as it roughly does in sense."""
    return len(text.encode(errors="replace"))
