"""Checks the span that the reader marked in a message, which falls on token edges and knows nothing of quotations."""

import re
from bisect import bisect_left

from bot.language.grammar.commands import RuleMatch, _command, _languages
from bot.language.grammar.message import MASK, ParsedMessage
from bot.language.grammar.vocabulary import Rule, in_any_language
from bot.language.intents import Command, Intent
from memory.text.folding import Span
from memory.text.quoting import QUOTATION
from memory.understanding.judgement import Marked

_UNBROKEN = re.compile(rf"<@[^<> ]+>|{MASK}+|[#@$€£¥]?[a-z0-9](?:[-'.,:/@_+=&?%#]{{0,3}}[a-z0-9])*[%+#$€]*|[ァ-ヺー]+")
"""A mention, code, a word, a number or an address."""
_BORROWED = re.compile(f"{QUOTATION.pattern}|{MASK}+")


def marked_span(message: ParsedMessage, words: Marked) -> Span | None:
    """Where the words lie in the folded message, widened so that no word, number or quotation is cut."""
    if not words.text.strip():
        return None
    start, end = (bisect_left(message.folded.offsets, at) for at in (words.start, words.end))
    for whole in _UNBROKEN.finditer(message.text):
        if whole.start() < end and start < whole.end():
            start, end = min(start, whole.start()), max(end, whole.end())
    return start, min(end, message.end)


def commands_in_own_words(message: ParsedMessage, span: Span | None) -> bool:
    """Whether the words around the span are the sender's: none of them is quoted, code or passed on from someone."""
    start, end = span or (0, 0)
    for borrowed in _BORROWED.finditer(message.text):
        if borrowed.start() < start - 1 or borrowed.end() > end + 1:
            return False
    around = _around(message, span)
    return any(map(str.isalpha, around)) and not in_any_language("cues", "hearsay").search(around)


def only_talks(message: ParsedMessage, span: Span | None) -> bool:
    """Whether it asks a question, or speaks of remembering and forgetting as things that people do."""
    return message.asked or bool(in_any_language("cues", "reminiscing").search(_around(message, span)))


def forgets_nothing(message: ParsedMessage) -> bool:
    """Whether it says "don't forget" or "I can't remember", in which a model may hear an order to forget."""
    return any(in_any_language("cues", cue).search(message.text) for cue in ("holding_on", "reminiscing"))


def opens_with_remember(message: ParsedMessage) -> bool:
    """The grammar knows those wordings, and passed this one over: "remember password is broken on iOS"."""
    return bool(in_any_language("cues", "unmistakable").match(message.text, message.start))


def _around(message: ParsedMessage, span: Span | None) -> str:
    start, end = span or (0, 0)
    return f"{message.text[:start]}{MASK}{message.text[end:]}"


def fill(message: ParsedMessage, intent: Intent, slots: dict[str, Span]) -> Command:
    """Read a command's arguments, as if a form had found these slots. The words around them may name a scope."""
    rule, whole = Rule(intent, (), None, None, True, False, {}), (message.start, message.end)
    found = [_command(RuleMatch(message, each, rule, None, whole, slots)) for each in _languages(message)]
    return next(
        (each for each in found if each.scope or each.kind or each.mine), found[0] if found else Command(intent)
    )
