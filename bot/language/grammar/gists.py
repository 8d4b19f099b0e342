"""Commands in no foreseen order: "护照放哪的那条不用记了", "some of these memories are duplicates, merge them"."""

import re

from bot.language.grammar.message import MASK, ParsedMessage
from bot.language.grammar.vocabulary import Gist
from memory.text.folding import Span

_LONGEST = 150
"""In bytes of UTF-8, which measure alike in every script. In a longer message the signs may meet by chance."""
_QUOTED = re.compile('"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」')
_CLAUSE = re.compile(r"(?:[^,;:!?、。\n.]|\.(?! ))+")
_SIGN = "\0"
_BETWEEN_SIGNS = re.compile(f"[^{_SIGN} ][^{_SIGN}]*[^{_SIGN} ]")


def find_gist(message: ParsedMessage, gist: Gist) -> dict[str, Span] | None:
    """The slots, if the sender's own words hold every sign. A target that no sign captures is what they leave over."""
    words = message.text[message.verb : message.end]
    if len(words.encode(errors="replace")) > _LONGEST:
        return None
    words = rest = _QUOTED.sub(lambda quoted: MASK * len(quoted[0]), words)
    slots: dict[str, Span] = {}
    for sign in gist.signs:
        matches = list(sign().finditer(words))
        if not matches:
            return None
        for match in matches:
            slots = {slot: match.span(slot) for slot, value in match.groupdict().items() if value} | slots
            rest = rest[: match.start()] + _SIGN * len(match[0]) + rest[match.end() :]
    if left_over := _longest_in_first_clause(rest):
        slots.setdefault("target", left_over)
    return {slot: (message.verb + start, message.verb + end) for slot, (start, end) in slots.items()}


def _longest_in_first_clause(rest: str) -> Span | None:
    for clause in _CLAUSE.finditer(rest):
        if pieces := list(_BETWEEN_SIGNS.finditer(rest, *clause.span())):
            return max(pieces, key=lambda piece: len(piece[0])).span()
    return None
