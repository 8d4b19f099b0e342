"""Turns what the reader made of a message into a command, where the grammar found none.

The reader gives the intent, and roughly where its words lie. The grammar reads those words, and has the vetoes.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from bot.language import phrases
from bot.language.cues import CuedText
from bot.language.grammar import catchup
from bot.language.grammar.commands import asks_for_another_answer, read_command
from bot.language.grammar.cues import speaks_of_memory
from bot.language.grammar.marked import (
    commands_in_own_words,
    fill,
    forgets_nothing,
    marked_span,
    only_talks,
    opens_with_remember,
)
from bot.language.grammar.message import ParsedMessage, read_message, without_emphasis
from bot.language.grammar.workspace import as_marked
from bot.language.intents import Command, IndexAction, Intent
from bot.language.wording import find_locale
from bot.language.zones import find_zone
from memory.model import Kind, Scope
from memory.text.folding import Span
from memory.text.particulars import is_of_speaker
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Act

_LIKELY = 0.7
_HINTED = 0.4
"""Enough to show something, where the message has a word for memory."""
_SURE = 0.9
_SURE_TO_SAVE = 0.95
_SURE_OF_WORDS = 0.7
_LONGEST = 300
"""In bytes of UTF-8. The reader sees only the beginning of a longer message."""
_MENTION = re.compile(r"<(@[^\s<>]{1,64})>")
_WORD_EDGE = re.compile(r" |(?<=')|(?=[時时])")


class _Shape(NamedTuple):
    intent: Intent
    slot: str = ""
    """What the reader's span is: the `text` or the `target`."""
    fields: dict[str, Any] = {}  # noqa: RUF012 (never changed)


_SHAPES = {
    Act.REMEMBER: _Shape(Intent.REMEMBER, "text"),
    Act.REMEMBER_THIS: _Shape(Intent.REMEMBER, "target"),
    Act.REMIND: _Shape(Intent.REMEMBER, "", {"task": True}),
    Act.TODO: _Shape(Intent.REMEMBER, "", {"task": True}),
    Act.FORGET: _Shape(Intent.FORGET, "target"),
    Act.ERASE: _Shape(Intent.ERASE, "target"),
    Act.ARCHIVE: _Shape(Intent.ARCHIVE, "target"),
    Act.RESTORE: _Shape(Intent.RESTORE, "target"),
    Act.PUBLISH: _Shape(Intent.MOVE, "target", {"scope": Scope.PUBLIC, "group": ""}),
    Act.UNPUBLISH: _Shape(Intent.MOVE, "target", {"scope": None, "group": ""}),
    Act.MAKE_PRIVATE: _Shape(Intent.MOVE, "target", {"scope": Scope.PRIVATE, "group": ""}),
    Act.MAKE_RULE: _Shape(Intent.CORRECT, "target", {"kind": Kind.RULE}),
    Act.LIST: _Shape(Intent.LIST, "text"),
    Act.REMOVED: _Shape(Intent.REMOVED),
    Act.SHOW_INDEX: _Shape(Intent.INDEX),
    Act.INDEX_TIDY: _Shape(Intent.INDEX, "", {"action": IndexAction.TIDY}),
    Act.INDEX_ADD: _Shape(Intent.INDEX, "text", {"action": IndexAction.ADD}),
    Act.UNLIST: _Shape(Intent.UNLIST, "target"),
    Act.TIDY: _Shape(Intent.TIDY),
    Act.WHY: _Shape(Intent.WHY),
    Act.UNDO: _Shape(Intent.UNDO),
    Act.NEW_TOPIC: _Shape(Intent.NEW),
    Act.CATCHUP: _Shape(Intent.CATCHUP),
    Act.BRIEF: _Shape(Intent.BRIEF),
    Act.SEARCH: _Shape(Intent.SEARCH, "text"),
    Act.HELP: _Shape(Intent.HELP),
    Act.IDENTITY: _Shape(Intent.HELP, "", {"identity": True}),
    Act.SETTINGS: _Shape(Intent.SET),
    Act.LEARNING_OFF: _Shape(Intent.SET, "", {"key": "learning", "text": "off"}),
    Act.LEARNING_ON: _Shape(Intent.SET, "", {"key": "learning", "text": "on"}),
    Act.HISTORY_OFF: _Shape(Intent.SET, "", {"key": "history", "text": "off"}),
    Act.HISTORY_ON: _Shape(Intent.SET, "", {"key": "history", "text": "on"}),
    Act.LANGUAGE: _Shape(Intent.SET, "text", {"key": "language"}),
    Act.TIMEZONE: _Shape(Intent.SET, "text", {"key": "timezone"}),
    Act.PERSONA: _Shape(Intent.PERSONA, "text"),
}
_ALIKE = ((Act.PUBLISH, Act.UNPUBLISH, Act.MAKE_PRIVATE), (Act.REMIND, Act.TODO))
"""The reader divides its chances among these, even where the intent is plain."""
_LIKELY_FOR = {
    **{act: 0.5 for act, shape in _SHAPES.items() if shape.slot == "target"},  # A memory must bear these out.
    Act.REMEMBER_THIS: _LIKELY,
    Act.CATCHUP: _SURE,
    Act.IDENTITY: _SURE,
    Act.BRIEF: 0.6,
    **dict.fromkeys((Act.HELP, Act.SETTINGS, Act.WHY, Act.TODO), 0.85),  # Talk looks like these.
}
_SHOWING = (Act.LIST, Act.REMOVED, Act.TIDY, Act.WHY)
_CHANGING = (Intent.REMEMBER, Intent.FORGET, Intent.ERASE, Intent.MOVE, Intent.RESTORE, Intent.ARCHIVE, Intent.UNDO)
_NEED_WORDS = (Act.REMEMBER, Act.SEARCH, Act.LANGUAGE, Act.TIMEZONE)


@dataclass(frozen=True, slots=True)
class Guess:
    command: Command
    sure: bool
    """Of the intent, and of which words are its statement or target."""


def for_reader(text: str) -> str:
    """Spell a message as the reader's examples are. Its spans count in this."""
    return _MENTION.sub(r" \1 ", without_emphasis(text))


def guess_command(text: str, reading: Judgement[Act]) -> Guess | None:
    """`reading` is of `for_reader(text)`."""
    act, shape = reading.label, _SHAPES.get(reading.label)
    if shape is None or not _is_likely(text, reading):
        return None
    message = read_message(text)
    span = marked_span(message, reading.words) if shape.slot else None
    if (span is None and act in _NEED_WORDS) or not commands_in_own_words(message, span):
        return None
    if len(text.encode(errors="replace")) > _LONGEST or asks_for_another_answer(read_command(text)):
        return None
    if shape.intent in _CHANGING and only_talks(message, span):
        return None
    if shape.intent is Intent.REMEMBER and CuedText.of(text).has("off_record", "joke"):
        return None
    if act is Act.IDENTITY and is_of_speaker(text):  # "Who am I?"
        return None
    if act is Act.CATCHUP and catchup.names("elsewhere", text):
        return None
    if act in (Act.FORGET, Act.ERASE) and forgets_nothing(message):
        return None
    sure = reading.chance(act) >= (_SURE_TO_SAVE if act in (Act.REMEMBER, Act.REMEMBER_THIS) else _SURE)
    sure &= not shape.slot or reading.words.chance >= _SURE_OF_WORDS
    sure &= act is not Act.REMEMBER or not phrases.has("heads_up", text)  # "By the way…" gives no order.
    sure &= act is not Act.REMEMBER or not opens_with_remember(message)
    return Guess(as_marked(text, _command(message, shape, span)), sure)


def _is_likely(text: str, reading: Judgement[Act]) -> bool:
    act = reading.label
    chance = reading.chance(*next((acts for acts in _ALIKE if act in acts), (act,)))
    return chance >= _LIKELY_FOR.get(act, _LIKELY) or (act in _SHOWING and chance >= _HINTED and speaks_of_memory(text))


def _command(message: ParsedMessage, shape: _Shape, span: Span | None) -> Command:
    command = replace(fill(message, shape.intent, {shape.slot: span} if span else {}), **shape.fields)
    if command.task:
        return Command(command.intent, message.folded.original((message.verb, message.end)), task=True)
    if command.key in ("language", "timezone"):
        return replace(command, text=_value(command.text, find_locale if command.key == "language" else find_zone))
    return command


def _value(words: str, find: Callable[[str], str | None]) -> str:
    """The words, less any at one end that keep them from naming a value: the "Tokyo" of "Tokyo time"."""
    edges = [edge.start() for edge in _WORD_EDGE.finditer(words)]
    pieces = sorted((piece.strip() for at in edges for piece in (words[:at], words[at:])), key=len, reverse=True)
    return next((piece for piece in (words, *pieces) if len(piece) > 1 and find(piece)), words)
