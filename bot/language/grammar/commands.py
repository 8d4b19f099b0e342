"""Find the rule that a message fits, and fill in its command."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.language.grammar.folding import Span
from bot.language.grammar.message import MASK, Message, read_message, unquote
from bot.language.grammar.targets import read_target
from bot.language.grammar.vocabulary import Form, Rule, Vocabulary, vocabularies_for
from bot.language.intents import Command, Intent
from memory.model import Kind, Scope

_OPENING = 40
_ENDING = 90
"""The most characters of command words after a statement."""
_LONGEST_VALUE = 40
"""A new text longer than this is a whole statement, with or without a verb that we know."""
_SCOPED = (Intent.REMEMBER, Intent.LIST, Intent.MOVE, Intent.RESTORE, Intent.REMOVED, Intent.INDEX)
_JOINERS = " \n,:;、—–-"


@dataclass(frozen=True, slots=True)
class Reading:
    """A rule that fits a message, and where its slots lie."""

    message: Message
    vocabulary: Vocabulary
    rule: Rule
    span: Span
    slots: dict[str, Span]

    def without(self, *slots: str) -> str:
        """The message with all but the command masked, and those slots too. Positions are kept."""
        start, end = self.span
        text = MASK * start + self.message.text[start:end]
        for start, end in (self.slots[slot] for slot in slots if slot in self.slots):
            text = text[:start] + MASK * (end - start) + text[end:]
        return text

    def typed(self, slot: str) -> str:
        if slot not in self.slots:
            return ""
        return self.message.folded.original(unquote(self.message.text, self.slots[slot]))

    def says(self, table: str, key: str, text: str) -> re.Match[str] | None:
        return self.vocabulary.pattern(table, key).search(text)


def understand(text: str) -> Command:
    """What the sender's own words ask of the bot. Anything that is no command is `chat`."""
    message = read_message(text)
    whole = message.start, message.end
    if unquote(message.text, whole) == whole:
        for reading in _readings(message):
            if _holds(reading):
                return _command(reading)
    return Command(Intent.CHAT)


def _readings(message: Message) -> Iterator[Reading]:
    # Languages share verbs ("note", "archive"), so the one that the opening words suggest goes first.
    vocabularies = sorted(
        vocabularies_for(message.text),
        key=lambda each: -len(each.pattern("detection", "cues").findall(message.text, 0, message.verb + _OPENING)),
    )
    for later, starts in (False, [message.verb]), (True, message.later_clauses()):
        for start in starts:
            for vocabulary in vocabularies:
                for rule in vocabulary.rules:
                    if (later and not rule.later) or (message.asked and not rule.question):
                        continue
                    for form in rule.forms:
                        if not (later and form.opens_with_slot) and (slots := _fit(form, message, start)) is not None:
                            yield Reading(
                                message, vocabulary, rule, (start if later else message.start, message.end), slots
                            )


def _fit(form: Form, message: Message, verb: int) -> dict[str, Span] | None:
    if form.follows_text:
        match = form.pattern.search(message.text, max(message.start + 1, message.end - _ENDING), message.end)
    else:
        match = form.pattern.match(message.text, message.start if form.opens_with_slot else verb, message.end)
    if not match:
        return None
    slots = {slot: match.span(slot) for slot in form.pattern.groupindex if match.start(slot) >= 0}
    return slots | {"text": (message.start, match.start())} if form.follows_text else slots


def _holds(reading: Reading) -> bool:
    rule, (start, end) = reading.rule, reading.span
    if rule.unless and rule.unless.search(reading.message.text[start:end]):
        return False
    return not rule.needs or bool(rule.needs.search(reading.without("text").strip(MASK)))


def _command(reading: Reading) -> Command:
    intent = reading.rule.intent
    command = Command(intent, text=_text(reading), target=read_target(_target(reading)), old=reading.typed("old"))
    if "hint" in reading.slots:
        command = replace(command, hint=reading.typed("hint"))
    if "nth" in reading.slots:
        command = replace(
            command, position=reading.vocabulary.number(reading.message.text[slice(*reading.slots["nth"])])
        )
    if intent is Intent.CORRECT:
        command = replace(command, fragment=_is_fragment(reading))
    if intent in _SCOPED:
        command = _qualified(command, reading)
    return replace(command, **reading.rule.fields)


def _target(reading: Reading) -> str:
    """Quotation marks are kept, since they tell that the words within are to be taken as they are."""
    return reading.message.folded.original(reading.slots["target"]) if "target" in reading.slots else ""


def _text(reading: Reading) -> str:
    if "text" not in reading.slots:
        return ""
    message = reading.message
    start, end = reading.slots["text"]
    if reading.rule.intent not in (Intent.REMEMBER, Intent.CORRECT):
        return read_target(message.folded.original((start, end))).words or reading.typed("text")
    if end == message.end and unquote(message.text, (start, end)) == (start, end):
        tail = message.text[end : message.statement_end]
        is_part = reading.rule.intent is Intent.REMEMBER or not _is_fragment(reading)
        end += len(tail.partition("?")[0].rstrip("*_" + _JOINERS)) if is_part else 0
    end = start + len(message.text[start:end].rstrip(_JOINERS))
    return message.folded.original(unquote(message.text, (start, end)))


def _is_fragment(reading: Reading) -> bool:
    if "text" not in reading.slots:
        return False
    text = reading.message.text[slice(*unquote(reading.message.text, reading.slots["text"]))]
    if "old" in reading.slots and not reading.says("cues", "clause", text):
        return True
    if len(text) > _LONGEST_VALUE:
        return False
    return bool(reading.says("cues", "pronoun", text)) or not reading.says("cues", "clause", text)


def _qualified(command: Command, reading: Reading) -> Command:
    """Add the scope and kind that the command words name. Words of the statement and the target name nothing."""
    words = reading.vocabulary.pattern("scope", "denied").sub(
        lambda no: MASK * len(no[0]), reading.without("text", "target")
    )
    if command.intent in (Intent.REMEMBER, Intent.LIST):
        kind = next((kind for kind in Kind if reading.says("kind", kind.value, words)), None)
        command = replace(command, kind=kind)
    if command.intent is Intent.LIST:
        about_me = reading.vocabulary.pattern("cues", "me").fullmatch(command.text.lower())
        mine = bool(about_me or reading.says("cues", "mine", words))
        command = replace(command, mine=mine, text="" if about_me else command.text)
    if command.intent is not Intent.LIST and (named := reading.says("scope", "named", words)):
        name = reading.message.folded.original(unquote(words, named.span(named.lastgroup or 0)))
        return replace(command, scope=Scope.LOCAL, group=name.removeprefix("#"))
    return replace(command, scope=_scope(command, reading, words))


def _scope(command: Command, reading: Reading, words: str) -> Scope | None:
    for scope in Scope.PRIVATE, Scope.LOCAL, Scope.PUBLIC, Scope.GROUP:
        if reading.says("scope", scope.value, words):
            return scope
    if not reading.says("scope", "here", words):
        return None
    # "For this channel" names a place, and leaves it to the rest to tell whose memory it is.
    statement = reading.message.text[slice(*reading.slots.get("text", (0, 0)))]
    own = command.intent is Intent.REMEMBER and reading.says("cues", "first_person", statement)
    return Scope.LOCAL if own or command.mine or command.intent in (Intent.MOVE, Intent.RESTORE) else Scope.GROUP
