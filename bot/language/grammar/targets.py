"""Which memory some words point at."""

from bot.language.grammar.message import unquote
from bot.language.grammar.selections import read_id, read_number, read_selection
from bot.language.grammar.vocabulary import in_any_language
from bot.language.intents import Target
from memory.text.folding import Folded

_EDGES = " \n,.:;!?、。"
_NOUN_PHRASE = 60
"""The most characters in words such as "what I told you about"."""


def read_target(text: str) -> Target:
    """Read `#id`, a number or an ordinal, several of those, "that one", or else words from or about the memory."""
    folded = Folded.of(text)
    plain = folded.text
    start, end = _trim(plain, 0, len(plain))
    for _ in range(5):  # "the memory about" may wrap "the one on", and so on.
        words = plain[start:end]
        if id := read_id(words):
            return Target(id=id)
        if several := read_selection(words):
            return Target(several=several)
        if not words or in_any_language("target", "that").fullmatch(words):
            return Target()
        if (number := read_number(words)) is not None:
            return Target(number=number)
        if (quoted := unquote(plain, (start, end))) != (start, end):
            return Target(words=folded.original(quoted))
        inner = _unwrap(plain, start, end)
        if inner == (start, end):
            break
        start, end = inner
    return Target(words=folded.original((start, end)))


def _unwrap(text: str, start: int, end: int) -> tuple[int, int]:
    if after := in_any_language("target", "after", r"{}\Z").search(text, max(start + 1, end - _NOUN_PHRASE), end):
        return _trim(text, start, after.start())
    if before := in_any_language("target", "before", "{}(?=.)").match(text, start, end):
        return _trim(text, before.end(), end)
    return start, end


def _trim(text: str, start: int, end: int) -> tuple[int, int]:
    words = text[start:end].lstrip(_EDGES)
    start = end - len(words)
    return start, start + len(words.rstrip(_EDGES))
