"""The part of a long message that matters: what it asks, or what bears on a question."""

import re
from collections import Counter

from bot.language import grammar, questions
from bot.language.words import telling
from memory.text.facts import facts
from memory.text.normalize import shorten
from memory.text.sentences import sentences
from memory.text.tokens import tokenize

_LONG = 600
"""Past this many characters, a message is mostly material that was pasted around what it asks."""
_SENTENCES_AT_AN_END = 3
_LONGEST_PROCEDURE = 4_000
_STEP = re.compile(
    r"^ *(?:\d{1,2}[.)、）]|[①-⑳]|\$ |(?i:step|étape) \d|第.步|(?:步[骤驟]|手順|ステップ) ?\d)", re.MULTILINE
)


def what_it_asks(text: str) -> str:
    """Return the words to search by. A long message has them at its end or its start."""
    if len(text) <= _LONG or not (parts := sentences(text)):
        return text
    closing, opening = parts[-_SENTENCES_AT_AN_END:], parts[:_SENTENCES_AT_AN_END]
    for end in (closing, opening):
        if asking := [part for part in end if len(part) <= _LONG and grammar.is_question(part)]:
            return " ".join(asking)
    last_line = text.strip().rpartition("\n")[2]
    return last_line if len(last_line) <= _LONG and not grammar.is_filler(last_line) else parts[-1][-_LONG:]


def is_procedure(text: str, question: str) -> bool:
    """Whether it answers as steps or commands, which are of use only whole and on their own lines.

    Numbered notes are none where the question is about one entry, and not about their heading.
    """
    if len(text) > _LONGEST_PROCEDURE:
        return False
    if "```" in text or (len(text.strip().splitlines()) > 2 and questions.shows("how", question)):
        return True
    asked, (heading, *steps) = telling(question), _STEP.split(text)
    is_about_one_entry = not asked & telling(heading) and sum(len(asked & telling(each)) > 1 for each in steps) == 1
    return len(steps) > 1 and not is_about_one_entry


def telling_part(text: str, question: str, length: int, nearest: str = "") -> str:
    """Cut a text to what answers a question. `nearest` is its part that is closest in meaning, where that is known."""
    asked = telling(question)
    if "\n" in text.strip() and len(parts := facts(text)) > 2:  # A list, of which one entry may be meant.
        shared = [len(asked & telling(fact.text)) for fact in parts]
        if shared.count(max(shared)) == 1:
            return shorten(parts[shared.index(max(shared))].whole, length)
    if len(text) > length and nearest and len(asked & telling(nearest)) >= min(len(asked & telling(text)), 2):
        start = max(text.find(nearest[:20]), 0)
        return "…" * bool(start) + shorten(text[start:], length)
    return excerpt(text, question, length)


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
