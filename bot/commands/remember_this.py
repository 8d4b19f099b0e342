"""Finds the words that "remember this" points at: a quotation, the message replied or reacted to, or one above."""

import zlib
from dataclasses import dataclass, replace

from bot.commands import unheard
from bot.commands.phrasing import LINE_LENGTH, Stop, labels_for, lines
from bot.commands.quotations import quotation
from bot.commands.refusals import refusal, refused
from bot.language import grammar, phrases, questions
from bot.language.intents import Command, Intent, Target
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.model import Draft, Memory, Message, Role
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
        return replace(request, said_at=self.message.at, messages=(self.message.key,), revision=checksum(self.message))


def points(command: Command) -> bool:
    """Whether a command is a `remember` that holds no statement, but at most words such as "what Léa just said"."""
    if command.intent is not Intent.REMEMBER or command.task:
        return False
    text = command.text.strip(" .!。！")
    return not text or (len(text) <= _LONGEST_POINTER and phrases.has("pointer", text))


async def ask_first(turn: Turn, request: Request) -> Response:
    """Show the words that a request points at, for a yes."""
    try:
        return await _shall_i(turn, request, await pointed_words(turn, request))
    except Stop as stop:
        return stop.response
    except Refused as error:
        return refused(turn, error)


def discreet(request: Request, response: Response) -> Response:
    """Of what comes of a gesture, only a change is announced to the group."""
    is_news = request.gesture is None or response.outcome in (Outcome.SAVED, Outcome.UPDATED)
    return response if is_news else replace(response, quiet=True)


async def offer_forward(turn: Turn) -> Response:
    """Offer to save the turn's message, which holds only someone else's words."""
    words = PointedWords(turn.message.quote, turn.message)
    try:
        turn.core.writing.vet(Draft(words.text))
    except Refused as error:
        return refused(turn, error)
    question = Question(QuestionKind.SAVE, words.pinned(Request(Command(Intent.REMEMBER), turn.message.at)))
    return Response(Outcome.AMBIGUOUS, turn.t("Shall I keep it?"), question=question)


async def saved_before(turn: Turn, request: Request, words: PointedWords) -> Memory | None:
    """Return the memory that a whole message was saved as, by anyone, unless the command asks for something more."""
    is_bare = replace(request.command, text="", target=Target()) == Command(Intent.REMEMBER) and not request.quote
    return await turn.core.history.copy_of(turn.view, words.message) if words.message and is_bare else None


async def pointed_words(turn: Turn, request: Request) -> PointedWords:
    """Return the words that are meant. Where they can only be guessed, stop and show them for a yes."""
    if request.media:
        text = turn.t("I read only text, so I cannot use a picture, a voice note or a file. Type what it says.")
        raise Stop(refusal(Reason.EMPTY.value, text))
    if request.messages:
        message = await turn.core.history.message(turn.view, request.messages[0])
        if message is None or checksum(message) != request.revision:
            raise Stop(
                Response(Outcome.NOT_FOUND, turn.t("That message has changed or gone, so I have saved nothing."))
            )
        words = await _words_of(turn, message)
        return replace(words, text=request.quote or words.text)
    id = turn.message.reply_to
    stored = await turn.core.history.with_id(turn.view, turn.topic, id) if id else None
    answered = stored or (await unheard.take_in(turn, id) if id else None)
    if request.quote:
        is_excerpt = answered and request.quote in answered.text
        whole = await _words_of(turn, answered) if answered and is_excerpt else PointedWords("")
        return replace(whole, text=request.quote)
    # On Slack, every message of a thread replies to its first.
    is_exact = bool(id) and (id != turn.address.chat.thread or request.gesture is not None)
    if answered and is_exact:
        return await _words_of(turn, answered)
    named = await _named(turn, request.command)
    if is_exact and not named:
        text = turn.t("I cannot use that message. Tell me the statement instead, as in “remember that…”.")
        raise Stop(refusal(Reason.EMPTY.value, text))
    window = await turn.core.history.window(turn.view, turn.topic)
    message = _above(named, [*filter(None, [answered]), *window])
    words = await _words_of(turn, message)
    is_first_reply = message is stored and turn.message.number == 1
    between = [each for each in window if each.number > message.number and each.author is None]
    is_just_above = message in window and len(between) == turn.message.number - message.number - 1
    is_plain = is_first_reply or (is_just_above and message.author == turn.view.asker.key)
    if is_plain and not (request.command.text or request.command.target.words):
        return words
    raise Stop(await _shall_i(turn, request, words))


async def _named(turn: Turn, command: Command) -> set[int]:
    namings = await turn.core.members.named(turn.view, f"{command.text} {command.target.words}")
    return {person.key for naming in namings for person in naming.people}


def _above(named: set[int], earlier: list[Message]) -> Message:
    """The latest message that states something, by whoever is named."""
    for message in reversed(earlier):
        is_theirs = message.role is Role.TALK and (not named or message.author in named)
        if is_theirs and _states_something(message.text or message.quote):
            return message
    raise Refused(Reason.EMPTY)


def _states_something(text: str) -> bool:
    return bool(text) and not grammar.is_filler(text) and ("\n" in text or not questions.plainly_asks(text))


async def _words_of(turn: Turn, message: Message) -> PointedWords:
    others = {message.author} - {turn.view.asker.key}
    for author in (await turn.core.directory.people(list(filter(None, others)))).values():
        if not (author.preferences.history and author.preferences.learning):
            text = turn.t("Only its author can have me keep that message.")
            raise Stop(refusal(Reason.NOT_OWNER.value, text))
    if not message.text:
        return PointedWords(message.quote, message)
    text = phrases.after("heads_up", message.text)
    if message.author == turn.view.asker.key:
        return PointedWords(text, message, own=True)
    labels = await labels_for(turn, (), [message.author])
    return PointedWords(text, message, speaker=labels.name(message.author))


async def _shall_i(turn: Turn, request: Request, words: PointedWords) -> Response:
    text = shorten(turn.core.writing.vet(Draft(words.text)).text, LINE_LENGTH)
    if message := words.message:
        shown = await quotation(turn, await labels_for(turn, (), [message.author]), message, text)
    else:
        shown = turn.t("“{text}”", text=text)
    request = words.pinned(request)
    question = Question(QuestionKind.CONFIRM, request)
    text = lines(shown, turn.t("Shall I keep it?"))
    return Response(Outcome.AMBIGUOUS, text, quoted=request.messages, question=question)


def checksum(message: Message) -> int:
    """Tells whether a message still reads as it did when it was shown."""
    return zlib.crc32((message.text or message.quote).encode(errors="replace"))
