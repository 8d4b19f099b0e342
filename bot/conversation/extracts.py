"""A summary that needs no model: the sentences that say the most, each with who said it, in the order said."""

import math
from collections import Counter
from collections.abc import Sequence

from bot.language import grammar
from bot.language.cues import CuedText
from bot.language.sentences import own_sentences
from bot.language.words import particulars, telling
from bot.llm.budget import tokens
from memory.text.normalize import shorten

_LINE_LENGTH = 240
_NAME_LENGTH = 82
_FEWEST_WORDS = 2
_LASTING = ("ruling", "duty", "own_life", "plain_profile", "plain_taste")


def lines_of(name: str, text: str) -> list[str]:
    """Split a message into summary lines, leaving out greetings and pasted text."""
    sentences = (shorten(text[span], _LINE_LENGTH) for span in own_sentences(text))
    return [
        f"{name}: {said}" for said in sentences if len(telling(said)) >= _FEWEST_WORDS and not grammar.is_filler(said)
    ]


def lines_in(summary: str) -> list[str]:
    """Split a summary into lines for another. A model's prose is cut into sentences."""
    return [
        piece
        for line in summary.splitlines()
        for piece in ([line] if len(line) <= _LINE_LENGTH + _NAME_LENGTH else [line[at] for at in own_sentences(line)])
    ]


def choose(lines: Sequence[str], room: int) -> str:
    """Takes in turn the line that adds the most for its length. A word counts once, and more if the talk returns to it."""
    said = [line.partition(": ")[2] or line for line in lines]
    words = [telling(sentence) for sentence in said]
    worth = {word: 1 + math.log(count) for word, count in Counter(word for some in words for word in some).items()}
    weights = [_weight(sentence) / math.sqrt(len(some) + 4) for sentence, some in zip(said, words, strict=True)]
    sizes = list(map(tokens, lines))
    covered: set[str] = set()
    chosen, left = [], set(range(len(lines)))

    def gain(at: int) -> tuple[float, int]:
        return weights[at] * math.fsum(worth[word] for word in words[at] - covered), at

    while left := {at for at in left if sizes[at] < room and 2 * len(words[at] - covered) > len(words[at])}:
        best = max(left, key=gain)
        chosen.append(best)
        covered |= words[best]
        room -= sizes[best] + 1
    return "\n".join(lines[at] for at in sorted(chosen))


def _weight(sentence: str) -> float:
    """Decisions, what people say of themselves, and names and numbers are what is asked about later."""
    if grammar.is_question(sentence):
        return 0.4
    return (2 if CuedText.of(sentence).has(*_LASTING) else 1) * (1.5 if particulars(sentence) else 1)
