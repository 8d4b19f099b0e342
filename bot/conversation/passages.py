"""The part of a long message that matters: what it asks, or what bears on a question."""

from collections import Counter

from bot.language import grammar
from memory.text.normalize import shorten
from memory.text.sentences import sentences
from memory.text.tokens import tokenize

_LONG = 600
"""Past this many characters, a message is mostly material that was pasted around what it asks."""
_SENTENCES_AT_AN_END = 3


def what_it_asks(text: str) -> str:
    """Return the words to search by. A long message has them at its end or its start."""
    if len(text) <= _LONG or not (parts := sentences(text)):
        return text
    closing, opening = parts[-_SENTENCES_AT_AN_END:], parts[:_SENTENCES_AT_AN_END]
    for end in (closing, opening):
        if questions := [part for part in end if len(part) <= _LONG and grammar.is_question(part)]:
            return " ".join(questions)
    last_line = text.strip().rpartition("\n")[2]
    return last_line if len(last_line) <= _LONG and not grammar.is_filler(last_line) else parts[-1][-_LONG:]


def excerpt(text: str, question: str, length: int) -> str:
    """About `length` characters on one line, from the sentence that shares the rarest words with the question."""
    if len(text) <= length:
        return shorten(text, length)
    parts = [part[at : at + length] for part in sentences(text) for at in range(0, len(part), length)]
    asked = set(tokenize(question))
    shared = [asked.intersection(tokenize(part)) for part in parts]
    holders = Counter(word for words in shared for word in words)
    best = max(range(len(parts)), key=lambda at: sum(1 / holders[word] for word in shared[at]), default=0)
    if len(" ".join(parts[: best + 1])) < length // 2 or best == 0:
        return shorten(text, length)
    return "…" + shorten(" ".join(parts[best:]), length)
