"""What a message is: an answer to the bot's question, a command, a word to the bot, or talk among others. No I/O."""

from dataclasses import dataclass, replace
from datetime import datetime

from adapters.port import Said
from bot.commands import namesakes, parse_slash, remember_this
from bot.commands.buttons import (
    AnswerPressed,
    ForgetPressed,
    HistoryPressed,
    Press,
    SavePressed,
    SearchPressed,
    UndoPressed,
)
from bot.commands.table import COMMANDS
from bot.commands.which_day import completed_in_words
from bot.language import grammar, questions
from bot.language.answers import read_answer
from bot.language.distress import is_distress
from bot.language.grammar.catchup import is_bare_summary
from bot.language.guessing import guess_command
from bot.language.intents import Answer, Command, Intent, Misuse, Target
from bot.pipeline import earnest, pending_question
from bot.pipeline.gestures import Gestured
from bot.turn import Question, QuestionKind, Request
from memory.model import Person, Scope
from memory.store.dialogue import Dialogue
from memory.understanding.judgement import Judgement
from memory.understanding.labels import Act

_DESTRUCTIVE = (Intent.FORGET, Intent.ERASE, Intent.ARCHIVE, Intent.UNDO)

_TELLING = (Intent.HELP, Intent.SET, Intent.WHY, Intent.CATCHUP, Intent.BRIEF)
_UNKNOWN_TO_THE_JUDGE = (Intent.ERASE, Intent.ARCHIVE, Intent.MOVE, Intent.RESTORE, Intent.INDEX, Intent.BRIEF)
"""It would take these for a new value, or for a request to forget."""


@dataclass(frozen=True, slots=True)
class Meaning:
    intent: Intent
    request: Request | None = None
    """The command to run. With `choose` and none, the person has said no."""
    misuse: Misuse | None = None
    addressed: bool = True
    distress: bool = False
    """They say that they want to die or to hurt themself, which sets aside any command."""
    reading: Judgement[Act] | None = None
    asks_first: bool = False
    """The request is shown for a yes."""
    doubtful: Request | None = None
    """What talk may be asking for."""
    may_be_news: bool = False
    """It is for the judge to say whether it changes a memory."""
    forward: bool = False
    """It is in a DM, and holds only someone else's words."""
    aside: bool = False
    """Only the bot was shown it, so it and its reply are kept out of what others are told."""

    @property
    def withdraws(self) -> bool:
        """Whether it forgets, unpublishes, revokes or turns something off, which no limit may hold back."""
        if self.request is None or self.request.command.intent is Intent.CHAT:
            return False
        withdraws = COMMANDS[self.request.command.intent].withdraws
        return withdraws(self.request.command) if callable(withdraws) else withdraws


OVERHEARD = Meaning(Intent.CHAT, addressed=False)


def of_message(said: Said, dialogue: Dialogue, sent_at: datetime) -> Meaning:
    if isinstance(said, Gestured):
        return Meaning(Intent.REMEMBER, Request(Command(Intent.REMEMBER), sent_at, gesture=said.gesture))
    meaning = _as_worded(said, dialogue, sent_at)
    if _is_about_its_media(said, meaning):
        return Meaning(Intent.REMEMBER, Request(Command(Intent.REMEMBER), sent_at, media=True))
    # "Forget it, I want to die" is no command. A slash command that withdraws those words is.
    if is_distress(said.text) and not (meaning.request and meaning.request.literal and meaning.withdraws):
        return Meaning(Intent.CHAT, addressed=meaning.addressed, distress=True)
    if said.aside and meaning.intent is Intent.CHAT:  # It is withheld, and a withheld question is never answered.
        meaning = Meaning(Intent.SEARCH, Request(Command(Intent.SEARCH, said.text), sent_at))
    return replace(meaning, aside=True) if said.aside else meaning


def _is_about_its_media(said: Said, meaning: Meaning) -> bool:
    if not (said.media and meaning.addressed) or said.quote:
        return False
    points = meaning.request is not None and remember_this.points(meaning.request.command)
    return not said.text or (points and said.reply_to in (None, said.chat.thread))


def _as_worded(said: Said, dialogue: Dialogue, sent_at: datetime) -> Meaning:
    if dialogue.question:
        question = Question.load(dialogue.question)
        picking = question.asking in (QuestionKind.PICK, QuestionKind.PART, QuestionKind.WHO)
        answer = namesakes.number_in(question, said.text) or read_answer(said.text, picking=picking)
        if answer is not None and (meaning := _of_answer(dialogue, answer)):
            return meaning
        if request := completed_in_words(question, said.text):
            return Meaning(Intent.CHOOSE, request)
    slash = parse_slash(said.text)
    if isinstance(slash, Misuse):
        return Meaning(slash.intent, misuse=slash)
    if not (slash or said.addressed or not said.chat.is_group or grammar.is_unmistakable(said.text)):
        return OVERHEARD
    if slash:
        return Meaning(slash.intent, Request(slash, sent_at, literal=True, quote=said.quote))
    command = grammar.understand(said.text)
    if command.intent is Intent.CHAT or (command.intent is Intent.CORRECT and earnest.is_joking(said.text)):
        return Meaning(Intent.CHAT, addressed=said.addressed or not said.chat.is_group)
    request = _request(replace(command, tentative=False), said, sent_at)
    return Meaning(command.intent, request, asks_first=command.tentative)


def _request(command: Command, said: Said, sent_at: datetime) -> Request:
    points_back = command.intent is not Intent.REMEMBER and command.target == Target()
    return Request(command, sent_at, quote=said.quote, lead=grammar.lead(said.text) if points_back else "")


def of_reading(said: Said, reading: Judgement[Act] | None, sent_at: datetime, *, has_model: bool) -> Meaning:
    """What a message to the bot is, where the grammar found no command.

    A language model, if there is one, is left whatever the reader doubts, and what it answers better itself.
    """
    if said.quote and not (said.text or said.chat.is_group):
        return Meaning(Intent.CHAT, forward=True)
    talk = Meaning(Intent.CHAT, reading=reading, may_be_news=True)
    if is_bare_summary(said.text):  # For a model, that may be about something that was pasted.
        return talk if has_model else Meaning(Intent.CATCHUP, Request(Command(Intent.CATCHUP), sent_at))
    guess = reading and guess_command(said.text, reading)
    if not guess or (has_model and (guess.command.identity or not guess.sure)):
        return talk
    if guess.command.intent is Intent.HELP and said.quote:  # "What does this do?" is about the quotation.
        return talk
    command, request = guess.command, _request(guess.command, said, sent_at)
    if command.intent is Intent.BRIEF and not said.chat.is_group:
        return talk
    if guess.sure and not _needs_bearing_out(command, said.text):
        return Meaning(command.intent, request, reading=reading, asks_first=_always_asks(command))
    return replace(talk, doubtful=request, may_be_news=command.intent not in _UNKNOWN_TO_THE_JUDGE)


def _needs_bearing_out(command: Command, text: str) -> bool:
    """Whether only the store can tell what is meant: an item to take off a list, or an hour to change.

    So too with "what do you know about X?", which asks for a list only if X is something remembered.
    """
    if command.intent is Intent.LIST:
        return bool(command.text) and not grammar.speaks_of_memory(text)
    if _may_want_an_answer(command, text):
        return True
    orders = grammar.tentative_commands(text)
    return any(command.task or each.old for each in orders)


def _may_want_an_answer(command: Command, text: str) -> bool:
    """Whether the reader's command only tells something, and the message may be a question about what is known."""
    tells = command.intent in _TELLING and not command.key and not (command.identity and grammar.says_you(text))
    return tells and questions.asks(text) and not grammar.speaks_of_memory(text)


def _always_asks(command: Command) -> bool:
    """Whether it takes something away, or shows a memory to more people."""
    publishes = command.scope in (Scope.PUBLIC, Scope.WORKSPACE) and not COMMANDS[command.intent].read_only
    return command.intent in _DESTRUCTIVE or publishes or (command.key, command.text) == ("history", "off")


def of_press(pressed: Press | None, presser: Person, dialogue: Dialogue, now: datetime) -> Meaning | None:
    """Interpret a button press. None if it was offered to someone else, or its question has lapsed."""
    match pressed:
        case AnswerPressed(raised_by, answer) if raised_by == dialogue.raised_by:
            return _of_answer(dialogue, answer)
        case UndoPressed(person, memory, revision) if person == presser.key:
            return Meaning(Intent.UNDO, Request(Command(Intent.UNDO), now, chosen=memory, revision=revision))
        case HistoryPressed():
            return Meaning(Intent.HISTORY, Request(Command(Intent.HISTORY, "start"), now))
        case SearchPressed(person, message) if person == presser.key:
            return Meaning(Intent.SEARCH, Request(Command(Intent.SEARCH), now, asked_in=message))
        case SavePressed(person, message, checksum) if person == presser.key:
            request = Request(Command(Intent.REMEMBER), now, messages=(message,), revision=checksum)
            return Meaning(Intent.REMEMBER, request)
        case ForgetPressed(person, memory) if person == presser.key:
            return Meaning(Intent.FORGET, Request(Command(Intent.FORGET, target=Target(id=memory)), now, literal=True))
    return None


def _of_answer(dialogue: Dialogue, answer: Answer) -> Meaning | None:
    question = Question.load(dialogue.question or "")
    request = pending_question.complete(question, answer)
    return Meaning(Intent.CHOOSE, request) if request or pending_question.declines(question, answer) else None
