"""A message with its wrapping found: quotations, code, greetings, politeness and final punctuation."""

import re
from dataclasses import dataclass
from functools import lru_cache

from bot.language.grammar.vocabulary import EMOJI, in_any_language
from memory.text.folding import Folded, Span
from memory.text.quoting import QUOTED_LINE, mask_borrowed

QUOTES = {'"': '"', "'": "'", "“": "”", "«": "»", "「": "」", "『": "』", "„": "“", "《": "》"}
MASK = "\ufffc"

_QUOTED_LINES = re.compile(rf"(?:{QUOTED_LINE}(?:\n|\Z))+")
_MARKS = f"[-\\s,.:;!?~、。—–*_{EMOJI}]"
_LEADING_MARKS = re.compile(f"[\\s,!、。*_{EMOJI}]*")
_TRAILING_MARKS = re.compile(f"(?:{_MARKS}|:[a-z0-9_+-]{{2,30}}:|[:;]-?[)dp]|\\^\\^)+\\Z")
_CLAUSE_END = re.compile(r"[,.;!?] |[,;!?、。\n] ?| [-—–] ")
_OPEN_QUOTE = re.compile('["“«「][^"”»」]{0,200}\\Z|:[ \\n]')
_EMPHASIS = re.compile(r"\s*(?P<marks>[*_]{1,3})(?P<words>[^*_\n]{2,30})(?P=marks)(?![*_])(?=\s?\S)")
_CLOSING_QUOTES = '"”»」』'
_WRAPPING = 48
"""The most characters in one closing, or in the marks before it."""
_LAYERS = 8
"""The most openings, or closings, in a row."""
_LEAD_IN = 100
"""The most characters before a command that does not open the message."""


@dataclass(frozen=True, slots=True)
class ParsedMessage:
    folded: Folded
    text: str
    """Folded, with code and quoted lines masked."""
    start: int
    """Past any greeting that is set off by punctuation: a statement may begin here."""
    verb: int
    """Past "please", "could you" and the like as well. A statement may begin with such words, so it keeps them."""
    end: int
    """Before any thanks and final punctuation."""
    statement_end: int
    """Before any thanks, but after the punctuation and emoji that belong to a statement."""
    asked: bool
    """It is a question, and not merely a polite request."""

    def later_clauses(self) -> list[Span]:
        """The message from each of its next few clauses on. What is quoted or reported commands nothing."""
        reported = in_any_language("cues", "reported")
        return [
            (_skip_openings(self.text, gap.end(), self.end), self.end)
            for gap in self._gaps()
            if not (_OPEN_QUOTE.search(self.text, 0, gap.end()) or reported.search(self.text, 0, gap.end()))
        ]

    def earlier_clauses(self) -> list[Span]:
        """The message up to the end of each of its first few clauses."""
        return [(self.verb, gap.start()) for gap in self._gaps()]

    def _gaps(self) -> list[re.Match[str]]:
        return list(_CLAUSE_END.finditer(self.text, self.verb, min(self.end, self.verb + _LEAD_IN)))[:3]


def without_emphasis(typed: str) -> str:
    """Take the bold or italic marks off an opening command word: "**remember:** …"."""
    if found := _EMPHASIS.match(typed):
        command_word = in_any_language("cues", "unmistakable", r"{}(?:\s?:|\s?\Z)")
        if command_word.match(Folded.of(found["words"]).text):
            return found["words"] + typed[found.end() :]
    return typed


@lru_cache(maxsize=16)  # Several steps of one turn ask about the same text.
def read_message(typed: str) -> ParsedMessage:
    folded = Folded.of(without_emphasis(typed))
    text = mask_borrowed(folded.text, MASK)
    first, last = _own_lines(folded.text)
    first = _skip(_LEADING_MARKS, text, first, last)
    end, statement_end = _before_closings(text, first, last)
    start = first
    for _ in range(_LAYERS):
        greeting = in_any_language("politeness", "opening", "{} ?[,.!~、。]{1,4} ?").match(text, start, end)
        if not greeting:
            break
        start = greeting.end()
    verb = _skip_openings(text, start, end)
    question = in_any_language("cues", "question_end").search(text, max(start, end - 4), last)
    is_quoted = text[:last].rstrip(". 。").endswith(tuple(_CLOSING_QUOTES))  # The question is not the sender's.
    asked = bool(question) and not is_quoted and not _is_request(text, (first, verb), (end, last))
    return ParsedMessage(folded, text, start, verb, end, statement_end, asked)


def unquote(text: str, span: Span) -> Span:
    """The span without one pair of quotation marks around the whole of it."""
    start, end = span
    closing = QUOTES.get(text[start : start + 1])
    if closing and end - start > 2 and text.find(closing, start + 1, end) == end - 1:
        return start + 1, end - 1
    return span


def _is_request(text: str, opening: Span, closing: Span) -> bool:
    """Whether a question only asks politely: in its opening, its closing or its last clause."""
    polite = in_any_language("politeness", "asking")
    last_clause = in_any_language("politeness", "asking", "[-,.!、。\n] ?{}")
    return bool(
        polite.search(text, *opening)
        or polite.search(text, *closing)
        or last_clause.search(text, max(opening[1], closing[0] - _WRAPPING), closing[1])
    )


def _own_lines(text: str) -> Span:
    """All but the quoted lines at either end. Those after a colon are what the sender asks to be kept."""
    start, end = _skip(_QUOTED_LINES, text, int(text.startswith("\n")), len(text)), len(text.rstrip())
    while (newline := text.rfind("\n", start, end)) > 0 and _QUOTED_LINES.match(text, newline + 1, end):
        end = newline
    return start, len(text) if text.endswith(":", start, end) else max(start, end)


def _skip(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    match = pattern.match(text, start, end)
    return match.end() if match else start


def _skip_openings(text: str, start: int, end: int) -> int:
    whole_word = f"{{}}(?:(?<![a-z])|(?![a-z])){_MARKS}{{0,5}}(?=.)"
    opening = in_any_language("politeness", "opening", whole_word)
    request = in_any_language("politeness", "request", whole_word)
    for _ in range(_LAYERS):
        match = request.match(text, start, end) or opening.match(text, start, end)
        if not match:
            break
        start = match.end()
    return start


def _before_closings(text: str, start: int, end: int) -> tuple[int, int]:
    closing = in_any_language("politeness", "closing", r"{}\Z")
    statement_end = end
    for _ in range(_LAYERS):
        marks = _TRAILING_MARKS.search(text, max(start, end - _WRAPPING), end)
        end = marks.start() if marks else end
        thanks = closing.search(text, max(start + 1, end - _WRAPPING), end)
        if not thanks:
            break
        end = statement_end = thanks.start()
    return end, statement_end
