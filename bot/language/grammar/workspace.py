"""Finds the words that ask for the whole workspace, wherever they stand, and reads the command without them.

They count among the command's own words, or set off from its statement. Anywhere else they are part of a fact:
"the company-wide meeting is on Friday". Each language has them in the `[workspace]` table of its `commands.toml`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from bot.language.grammar.message import MASK, ParsedMessage, read_message
from bot.language.grammar.targets import read_target
from bot.language.grammar.vocabulary import Vocabulary, in_any_language, vocabularies_for
from bot.language.intents import Command, Intent
from memory.model import Scope
from memory.text.folding import fold_characters
from memory.text.quoting import QUOTATION

_MOST_TRIED = 3
_NEARBY = 60
_BEFORE = re.compile(r"[-\s,.:;!、。—–]*\Z")
_AFTER = re.compile(r"[-\s,.:;!、。—–]*")
_BRACKETS = ("()", "[]", "【】")
_SCOPED = (
    *(Intent.REMEMBER, Intent.LIST, Intent.REMOVED, Intent.INDEX, Intent.TIDY, Intent.RESTORE),
    *(Intent.CORRECT, Intent.FORGET, Intent.ERASE, Intent.ARCHIVE),
)


@dataclass(frozen=True, slots=True)
class _Cut:
    """A message in three pieces, of which the middle one names the workspace."""

    vocabulary: Vocabulary
    before: str
    words: str
    after: str

    @property
    def rest(self) -> str:
        """The message without the words, and with only one of the marks that set them off."""
        left, right = fold_characters(self.before), fold_characters(self.after)
        end, start = _span(_BEFORE.search(left[-_NEARBY:])), _span(_AFTER.match(right))
        head, tail = self.before[: len(left) - end], self.after[start:]
        if not (head and tail):
            return head + tail
        marks = self.before[len(head) :], self.after[:start]
        if marks == (", ", ", "):
            return f"{head} {tail}"
        return head + max(marks, key=lambda each: (":" in fold_characters(each), bool(each.strip()), len(each))) + tail

    def says(self, key: str, typed: str) -> bool:
        return bool(self.vocabulary.pattern("workspace", key).search(fold_characters(typed)))

    def leaves_whole(self, said: str) -> bool:
        """Whether the words are no part of `said`, which is a statement or a target that was read without them."""
        if not said or _is_bracketed(self.words):
            return True
        if said in self.after:
            touching = not self.after[: self.after.index(said)].strip()
            return not touching or self.says("opens", self.words + self.after[:_NEARBY])
        if said in self.before:
            between = self.before[self.before.rindex(said) + len(said) :]
            trails = self.says("closes", self.words) and not self.says("completed", said + MASK + self.words)
            return bool(between.strip(" ")) or said[-1] in ".。!！" or trails
        return bool(self.says("closes", self.words) and self.before.rstrip()[-1:] == self.after.lstrip()[:1] == ",")


def _span(found: re.Match[str] | None) -> int:
    return len(found[0]) if found else 0


def _is_bracketed(words: str) -> bool:
    return fold_characters(words[0] + words[-1]) in _BRACKETS


def for_workspace(text: str, read: Callable[[str], Command]) -> Command | None:
    """Return the command of a message that asks for the whole workspace. `read` reads it without those words."""
    for cut in _cuts(read_message(text)):
        if command := _move(cut) or _scoped(cut, read(cut.rest)) or _announcement(cut, read):
            return command
    return None


def mentions_workspace(text: str) -> bool:
    return any(_cuts(read_message(text)))


def as_marked(text: str, command: Command) -> Command:
    """Give the workspace's scope to a command that the reader found, if its message asks for that."""
    if command.intent not in (*_SCOPED, Intent.MOVE) or command.task:
        return command
    for cut in _cuts(read_message(text)):
        inside = next(_cuts(read_message(command.text)), None) if cut.words in command.text else None
        if inside and not cut.leaves_whole(inside.rest):
            continue
        rest = replace(command, text=inside.rest) if inside else command
        if cut.leaves_whole(rest.text) and (rest.intent is Intent.MOVE or cut.leaves_whole(rest.target.words)):
            return replace(rest, scope=Scope.WORKSPACE, group="")
    return command


def _cuts(message: ParsedMessage) -> Iterator[_Cut]:
    typed, offsets = message.folded.typed, message.folded.offsets
    text = QUOTATION.sub(lambda quoted: MASK * len(quoted[0]), message.text)
    for vocabulary in vocabularies_for(text):
        if not vocabulary.pattern("workspace", "hint").search(text):
            continue
        for found in islice(vocabulary.pattern("workspace", "named").finditer(text), _MOST_TRIED):
            start, end = found.span()
            if text[start - 1 : start] + text[end : end + 1] in _BRACKETS:
                start, end = start - 1, end + 1
            cut = _Cut(vocabulary, typed[: offsets[start]], typed[offsets[start] : offsets[end]], typed[offsets[end] :])
            if not cut.says("denied", f"{cut.before[-_NEARBY:]}{MASK}{cut.after[:_NEARBY]}"):
                yield cut


def _scoped(cut: _Cut, command: Command) -> Command | None:
    if command.intent not in _SCOPED or command.task or command.scope in (Scope.PRIVATE, Scope.LOCAL):
        return None
    names_an_entry = command.target.words and cut.says("stored", cut.after)  # "The company-wide parking rule".
    if not cut.leaves_whole(command.text) or not (names_an_entry or cut.leaves_whole(command.target.words)):
        return None
    return replace(command, scope=Scope.WORKSPACE)


def _move(cut: _Cut) -> Command | None:
    """Read "make that company-wide". A target in words needs a sign that it is a memory, and no slide deck."""
    message = read_message(f"{cut.before}{MASK}{cut.after}")
    found = cut.vocabulary.pattern("workspace", "move").fullmatch(message.text, message.verb, message.end)
    if found is None or message.asked:
        return None
    if found[0].startswith(MASK) and not cut.says("pointing", cut.words):
        return None
    words = next((message.folded.original(found.span(name)) for name, said in found.groupdict().items() if said), "")
    target = read_target(words)
    if target.words and not cut.says("stored", words):
        return None
    return Command(Intent.MOVE, target=target, scope=Scope.WORKSPACE)


def _announcement(cut: _Cut, read: Callable[[str], Command]) -> Command | None:
    """Read "company-wide: expenses go to Finance". Nothing in it says to remember, so it is shown for a yes."""
    rest, is_label = read_message(cut.rest), fold_characters(cut.after).lstrip().startswith(":")
    if cut.before.strip() or not is_label or rest.asked or read(cut.rest).intent is not Intent.CHAT:
        return None
    is_statement = in_any_language("cues", "clause").search(rest.text)
    return Command(Intent.REMEMBER, cut.rest, scope=Scope.WORKSPACE, tentative=True) if is_statement else None
