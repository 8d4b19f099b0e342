"""Find the rule that a message fits, and fill in its command."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.language.grammar.message import MASK, ParsedMessage, read_message, unquote
from bot.language.grammar.targets import read_target
from bot.language.grammar.vocabulary import Form, Rule, Vocabulary, in_any_language, vocabularies, vocabularies_for
from bot.language.grammar.workspace import for_workspace
from bot.language.intents import Command, IndexAction, Intent, Target
from memory.model import Kind, Scope
from memory.text.folding import Span, fold_characters
from memory.text.language import count_common_words

_OPENING = 40
"""Enough characters to tell how a message begins."""
_ENDING = 90
"""The most characters of command words after a statement."""
_LONGEST_VALUE = 40
"""A new text longer than this is a whole statement, with or without a verb that we know."""
_MOST_TENTATIVE = 4
_SCOPED = (Intent.REMEMBER, Intent.LIST, Intent.MOVE, Intent.RESTORE, Intent.REMOVED, Intent.INDEX)
_HARMLESS = (Intent.LIST, Intent.REMOVED, Intent.INDEX, Intent.TIDY, Intent.WHY, Intent.CATCHUP)
"""These lose nothing if misheard, so one clause of a message is enough to ask for them."""
_LAST_SYMBOL = re.compile(
    r"(?<=[a-z0-9/])(?:-(?!-)|[-_.]?\*|_)|(?:(?<=\bis)|(?<=\best)|(?<=\bto)|(?<=\ben)|(?<=[=是为成は])) ?[-*_:;,]{1,2}(?![)dp])"
)
_JOINERS = " \n,:;、—–-"


@dataclass(frozen=True, slots=True)
class RuleMatch:
    """A rule that fits a message, and where its slots lie."""

    message: ParsedMessage
    vocabulary: Vocabulary
    rule: Rule
    form: Form | None
    """None where the reader found the slots."""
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
    """Return the command in the sender's own words. Anything that is no command is `chat`."""
    command = for_workspace(text, read_command) or read_command(text)
    return Command(Intent.CHAT) if asks_for_another_answer(command) else command


def read_command(text: str) -> Command:
    """Return the command of the first rule that fits."""
    return next(_commands(text, tentative=False), Command(Intent.CHAT))


def lead(text: str) -> str:
    """Return the first clause of a message, if more follows and it is no command itself."""
    message = read_message(text)
    first = next((message.folded.original(span) for span in message.earlier_clauses()), "")
    return first if first and read_command(first).intent is Intent.CHAT else ""


def tentative_commands(text: str) -> list[Command]:
    """Return the changes that a message which is no sure command may be asking for, the likeliest first."""
    found = (
        each for each in _commands(text, tentative=True) if each.target.words and not asks_for_another_answer(each)
    )
    return list(dict.fromkeys(found))[:_MOST_TENTATIVE]


def switches_to(text: str) -> str:
    """Return what a message asks to switch to, which may be a persona, or ""."""
    return next((each.text for each in _commands(text, tentative=True) if each.intent is Intent.PERSONA), "")


def _commands(text: str, *, tentative: bool) -> Iterator[Command]:
    return map(_command, matches(text, tentative=tentative))


def matches(text: str, *, tentative: bool = False) -> Iterator[RuleMatch]:
    """Yield each form that fits the message, in the order in which they are tried."""
    message = read_message(text)
    whole = message.start, message.end
    is_quotation = unquote(message.text, whole) != whole
    if not is_quotation and not _is_lookalike(message):
        yield from filter(_holds, _readings(message, tentative))


def asks_for_another_answer(command: Command) -> bool:
    """Whether a correction is of the last answer's language or form: "change that to French"."""
    if command.intent is not Intent.CORRECT or command.target != Target() or command.old:
        return False
    manners = in_any_language("correction", "manner", r"(?:{}[\s,、]{0,2}){1,3}[.!。]?")
    return len(command.text) <= _LONGEST_VALUE and bool(manners.fullmatch(fold_characters(command.text)))


def _is_lookalike(message: ParsedMessage) -> bool:
    """Whether only its accents tell it from a command: "oublié mon badge" is not "oublie mon badge"."""
    opening = message.folded.original((message.start, min(message.end, message.start + _OPENING))).lower()
    return any(opening.startswith(tuple(each.data.get("lookalikes", ()))) for each in vocabularies())


def _readings(message: ParsedMessage, tentative: bool) -> Iterator[RuleMatch]:
    forms = [
        (vocabulary, rule, form)
        for vocabulary in _languages(message)
        for rule, form in vocabulary.candidates(message.text)
        if (rule.question or not message.asked) and rule.fields.get("tentative", False) is tentative
    ]
    if not forms:  # Finding clauses is not free.
        return
    for vocabulary, rule, form in forms:
        yield from _fits(message, vocabulary, rule, form, (message.start, message.end), message.verb)
    for span in message.later_clauses():
        for vocabulary, rule, form in forms:
            if rule.later or rule.intent in _HARMLESS:
                yield from _fits(message, vocabulary, rule, form, span, span[0])
    for span in message.earlier_clauses():
        for vocabulary, rule, form in forms:
            if rule.intent in _HARMLESS:
                yield from _fits(message, vocabulary, rule, form, span, span[0])


def _languages(message: ParsedMessage) -> list[Vocabulary]:
    """Return the vocabularies to try, first the one that the opening suggests, since they share verbs."""
    text = message.text
    return sorted(
        vocabularies_for(text),
        key=lambda each: -count_common_words(each.language, text[: message.verb + _OPENING]),
    )


def _fits(
    message: ParsedMessage, vocabulary: Vocabulary, rule: Rule, form: Form, span: Span, verb: int
) -> Iterator[RuleMatch]:
    (start, end), pattern = span, form.pattern()
    if form.follows_text:
        match = pattern.search(message.text, max(start + 1, end - _ENDING), end)
    else:
        match = pattern.match(message.text, start if form.opens_with_slot else verb, end)
    if match:
        slots = {slot: match.span(slot) for slot in pattern.groupindex if match.start(slot) >= 0}
        if form.follows_text:
            slots["text"] = start, match.start()
        yield RuleMatch(message, vocabulary, rule, form, span, slots)


def _holds(reading: RuleMatch) -> bool:
    rule, (start, end) = reading.rule, reading.span
    starts = {start, max(start, reading.message.verb)}  # So that `^` may mean either side of "please".
    if rule.unless and any(rule.unless().search(reading.message.text[at:end]) for at in starts):
        return False
    words = reading.without("text")
    return not rule.needs or any(rule.needs().search(words[at:].strip(MASK)) for at in starts)


def _command(reading: RuleMatch) -> Command:
    intent = reading.rule.intent
    if intent is Intent.CATCHUP:
        return Command(intent, text=reading.message.folded.original(reading.span))
    if intent is Intent.REMEMBER:
        reading = _less_afterthought(reading, "scope")
    elif intent is Intent.CORRECT:
        reading = _less_preamble(_less_afterthought(reading, "correction"))
    command = Command(intent, text=_text(reading), target=_target(reading), old=reading.typed("old"))
    if "title" in reading.slots:  # Where the verb comes last, it parts a procedure's title from its steps.
        joint = "：\n" if "\n" in command.text else "："
        command = replace(command, text=reading.typed("title") + joint + command.text)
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


def _less_afterthought(reading: RuleMatch, table: str) -> RuleMatch:
    """Drop a closing "but keep it private" or "instead" from the statement."""
    start, end = reading.slots.get("text", (0, 0))
    pattern = reading.vocabulary.pattern(table, "afterthought")
    found = pattern.search(reading.message.text, max(start + 1, end - _ENDING), end)
    return replace(reading, slots=reading.slots | {"text": (start, found.start())}) if found else reading


def _less_preamble(reading: RuleMatch) -> RuleMatch:
    """Drop an opening "should be" from the new text."""
    start, end = reading.slots.get("text", (0, 0))
    found = reading.vocabulary.pattern("correction", "preamble").match(reading.message.text, start, end - 1)
    return replace(reading, slots=reading.slots | {"text": (found.end(), end)}) if found else reading


def _target(reading: RuleMatch) -> Target:
    """Read the target. Quotation marks are kept, since they ask for an exact match."""
    if "target" not in reading.slots:
        return Target()
    message = reading.message
    target = read_target(message.folded.original(reading.slots["target"]))
    if target == Target() and message.verb < reading.span[0]:
        # In "my address has changed, update it to…", "it" is the address and not the memory touched last.
        subject = reading.vocabulary.pattern("target", "antecedent").match(message.text, message.verb, reading.span[0])
        return read_target(message.folded.original(subject.span("target"))) if subject else target
    return target


def _text(reading: RuleMatch) -> str:
    if "text" not in reading.slots:
        return ""
    message = reading.message
    start, end = reading.slots["text"]
    if reading.rule.intent not in (Intent.REMEMBER, Intent.CORRECT):
        is_name = reading.rule.fields.get("action") is IndexAction.NAME
        return reading.typed("text") if is_name else read_target(reading.typed("text")).words or reading.typed("text")
    if end == message.end and unquote(message.text, (start, end)) == (start, end):
        tail = message.text[end : message.statement_end]
        is_part = reading.rule.intent is Intent.REMEMBER or not _is_fragment(reading)
        end += len(tail.partition("?")[0].rstrip("*_" + _JOINERS)) if is_part else 0
        if symbol := _last_symbol(message, start):
            return message.folded.original((start, max(end, symbol)))
    end = start + len(message.text[start:end].rstrip(_JOINERS))
    return message.folded.original(unquote(message.text, (start, end)))


def _last_symbol(message: ParsedMessage, start: int) -> int | None:
    """Where a statement ends, if its last mark is part of its value: "O-", "*", "feat_*". Closing bold is not."""
    found = _LAST_SYMBOL.match(message.text, message.end, message.statement_end)
    opened = found and found[0].strip()[0] in "*_" and re.search(r"(?<!\S)[*_]+\w", message.text[: message.end])
    return found.end() if found and not opened and start < message.end else None


def _is_fragment(reading: RuleMatch) -> bool:
    if "text" not in reading.slots:
        return False
    text = reading.message.text[slice(*unquote(reading.message.text, reading.slots["text"]))]
    if "old" in reading.slots and not reading.says("cues", "clause", text):
        return True
    if len(text) > _LONGEST_VALUE:
        return False
    return bool(reading.says("cues", "pronoun", text)) or not reading.says("cues", "clause", text)


def _qualified(command: Command, reading: RuleMatch) -> Command:
    """Add the scope and kind that the command words name. Words of the statement and the target name nothing."""
    words = reading.without("text", "target")
    if command.intent is Intent.REMEMBER and reading.says("scope", "not_public", words):
        return replace(command, scope=Scope.PRIVATE)
    words = reading.vocabulary.pattern("scope", "denied").sub(lambda no: MASK * len(no[0]), words)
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
    scope = _scope(command, reading, words)
    everywhere = (
        scope is Scope.PUBLIC and command.intent is Intent.REMEMBER and reading.says("scope", "anywhere", words)
    )
    return replace(command, scope=scope, everywhere=bool(everywhere))


def _scope(command: Command, reading: RuleMatch, words: str) -> Scope | None:
    public = reading.vocabulary.pattern("scope", Scope.PUBLIC.value)
    for scope in Scope.PRIVATE, Scope.LOCAL, Scope.PUBLIC, Scope.GROUP:
        if reading.says("scope", scope.value, words):
            if scope is Scope.PUBLIC and reading.says("scope", "here", public.sub(MASK, words)):
                break  # "Visible to everyone here" reaches no other place.
            return None if scope is Scope.PUBLIC and _holds_back(reading) else scope
    if not reading.says("scope", "here", words):
        return None
    # "For this channel" names a place, and leaves it to the rest to tell whose memory it is.
    statement = reading.message.text[slice(*reading.slots.get("text", (0, 0)))]
    own = command.intent is Intent.REMEMBER and reading.says("cues", "first_person", statement)
    return Scope.LOCAL if own or command.mine or command.intent in (Intent.MOVE, Intent.RESTORE) else Scope.GROUP


def _holds_back(reading: RuleMatch) -> bool:
    """Whether a move names the public only to leave it. The target is read too, as "stop" may have fallen into it."""
    return reading.rule.intent is Intent.MOVE and bool(reading.says("scope", "held_back", reading.message.text))
