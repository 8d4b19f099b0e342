"""Finds the words that "remember this" points at: a quotation, the message replied to, or one above."""

import zlib
from dataclasses import dataclass, replace

from bot.commands.phrasing import LINE_LENGTH, Stop, labels_for, lines
from bot.commands.quotations import quotation
from bot.language import grammar, phrases
from bot.language.intents import Command
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.model import Draft, Message, Role
from memory.outcomes import Reason, Refused
from memory.text.normalize import shorten

_LONGEST_POINTER = 80


@dataclass(frozen=True, slots=True)
class PointedWords:
    text: str
    message: Message | None = None
    """None if they only came with the command."""
    own: bool = False
    speaker: str = ""
    """Whose they are, if they are someone else's and that is known."""

    @property
    def source(self) -> int | None:
        return self.message.key if self.message else None

    def pinned(self, request: Request) -> Request:
        """Tie a request to the message as it now reads. The message may be erased, so none of its words are kept."""
        if self.message is None:
            return request
        return replace(request, said_at=self.message.at, messages=(self.message.key,), revision=_checksum(self.message))


def points(command: Command) -> bool:
    """Whether a command holds no statement, but at most words such as "what Léa just said"."""
    text = command.text.strip(" .!。！")
    return not text or (len(text) <= _LONGEST_POINTER and phrases.has("pointer", text))


async def pointed_words(turn: Turn, request: Request) -> PointedWords:
    """Return the words that are meant. Where they can only be guessed, stop and show them for a yes."""
    if request.messages:
        message = await turn.core.history.message(turn.view, request.messages[0])
        if message is None or _checksum(message) != request.revision:
            raise Stop(
                Response(Outcome.NOT_FOUND, turn.t("That message has changed or gone, so I have saved nothing."))
            )
        words = await _words_of(turn, message)
        return replace(words, text=request.quote or words.text)
    answered = await _answered(turn)
    if request.quote:
        is_excerpt = answered and request.quote in answered.text
        whole = await _words_of(turn, answered) if answered and is_excerpt else PointedWords("")
        return replace(whole, text=request.quote)
    # On Slack, every message of a thread replies to its first.
    if answered and answered.id != turn.address.chat.thread:
        return await _words_of(turn, answered)
    window = await turn.core.history.window(turn.view, turn.topic)
    message = await _above(turn, request.command, [*filter(None, [answered]), *window])
    words = await _words_of(turn, message)
    turn.core.writing.vet(Draft(words.text))
    between = [each for each in window if each.number > message.number and each.author is None]
    if words.own and message in window and len(between) == turn.message.number - message.number - 1:
        return words
    raise Stop(await _shall_i(turn, words.pinned(request), message))


async def _answered(turn: Turn) -> Message | None:
    id = turn.message.reply_to
    return await turn.core.history.with_id(turn.view, turn.topic, id) if id else None


async def _above(turn: Turn, command: Command, earlier: list[Message]) -> Message:
    """The latest message that states something, by whoever is named."""
    namings = await turn.core.members.named(turn.view, f"{command.text} {command.target.words}")
    named = {person.key for naming in namings for person in naming.people}
    for message in reversed(earlier):
        is_theirs = message.role is Role.TALK and (not named or message.author in named)
        if is_theirs and _states_something(message.text or message.quote):
            return message
    raise Refused(Reason.EMPTY)


def _states_something(text: str) -> bool:
    return bool(text) and not grammar.is_filler(text) and ("\n" in text or not grammar.is_question(text))


async def _words_of(turn: Turn, message: Message) -> PointedWords:
    if not message.text:
        return PointedWords(message.quote, message)
    text = phrases.after("heads_up", message.text)
    if message.author == turn.view.asker.key:
        return PointedWords(text, message, own=True)
    labels = await labels_for(turn, (), [message.author])
    return PointedWords(text, message, speaker=labels.name(message.author))


async def _shall_i(turn: Turn, request: Request, message: Message) -> Response:
    labels = await labels_for(turn, (), [message.author])
    shown = await quotation(turn, labels, message, shorten(message.text or message.quote, LINE_LENGTH))
    question = Question(QuestionKind.CONFIRM, request)
    return Response(
        Outcome.AMBIGUOUS, lines(shown, turn.t("Shall I keep it?")), quoted=(message.key,), question=question
    )


def _checksum(message: Message) -> int:
    return zlib.crc32((message.text or message.quote).encode(errors="replace"))
