"""What a message is: an answer to the bot's question, a command, a word to the bot, or talk among others. No I/O."""

from dataclasses import dataclass
from datetime import datetime

from adapters.port import Said
from bot.commands import namesakes, parse_slash
from bot.commands.buttons import AnswerPressed, SearchPressed, UndoPressed
from bot.commands.table import COMMANDS
from bot.commands.which_day import completed_in_words
from bot.language import grammar, questions
from bot.language.answers import read_answer
from bot.language.distress import is_distress
from bot.language.grammar.catchup import is_bare_summary
from bot.language.grammar.commands import asks_for_another_answer, read_command
from bot.language.intents import Answer, Command, Intent, Misuse, Target
from bot.language.suggesting import suggest_intent
from bot.pipeline import pending_question
from bot.turn import Question, QuestionKind, Request
from memory.model import Person
from memory.search.corpus import Query
from memory.store.dialogue import Dialogue


@dataclass(frozen=True, slots=True)
class Meaning:
    intent: Intent
    request: Request | None = None
    """The command to run. With `choose` and none, the person has said no."""
    misuse: Misuse | None = None
    addressed: bool = True
    distress: bool = False
    """They say that they want to die or to hurt themself, which sets aside any command."""

    @property
    def withdraws(self) -> bool:
        """Whether it forgets, unpublishes, revokes or turns something off, which no limit may hold back."""
        if self.request is None or self.request.command.intent is Intent.CHAT:
            return False
        withdraws = COMMANDS[self.request.command.intent].withdraws
        return withdraws(self.request.command) if callable(withdraws) else withdraws


OVERHEARD = Meaning(Intent.CHAT, addressed=False)


def of_message(said: Said, dialogue: Dialogue, sent_at: datetime) -> Meaning:
    meaning = _as_worded(said, dialogue, sent_at)
    # "Forget it, I want to die" is no command. A slash command that withdraws those words is.
    if is_distress(said.text) and not (meaning.request and meaning.request.literal and meaning.withdraws):
        return Meaning(Intent.CHAT, addressed=meaning.addressed, distress=True)
    return meaning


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
    command = slash or grammar.understand(said.text)
    if command.intent is Intent.CHAT:
        return Meaning(Intent.CHAT)
    lead = "" if slash or command.intent is Intent.REMEMBER or command.target != Target() else grammar.lead(said.text)
    return Meaning(command.intent, Request(command, sent_at, literal=slash is not None, quote=said.quote, lead=lead))


def suggested(query: Query, embedder: str, sent_at: datetime) -> Meaning | None:
    """Guess a command that the grammar missed. A read-only one is run; for any other, its slash form is offered."""
    intent = Intent.CATCHUP if is_bare_summary(query.text) else suggest_intent(query.text, query.vector, embedder)
    if intent is not Intent.CHAT and asks_for_another_answer(read_command(query.text)):
        return None
    if intent is Intent.LIST and questions.shows("told", query.text):  # A guessed list would lose the subject.
        return None
    if intent in COMMANDS and COMMANDS[intent].read_only:
        return Meaning(intent, Request(Command(intent), sent_at))
    return None if intent is Intent.CHAT else Meaning(intent, misuse=Misuse(intent, guessed=True))


def of_press(
    pressed: AnswerPressed | UndoPressed | SearchPressed | None, presser: Person, dialogue: Dialogue, now: datetime
) -> Meaning | None:
    """Interpret a button press. None if it was offered to someone else, or its question has lapsed."""
    match pressed:
        case AnswerPressed(raised_by, answer) if raised_by == dialogue.raised_by:
            return _of_answer(dialogue, answer)
        case UndoPressed(person, memory, revision) if person == presser.key:
            return Meaning(Intent.UNDO, Request(Command(Intent.UNDO), now, chosen=memory, revision=revision))
        case SearchPressed(person, message) if person == presser.key:
            return Meaning(Intent.SEARCH, Request(Command(Intent.SEARCH), now, asked_in=message))
    return None


def _of_answer(dialogue: Dialogue, answer: Answer) -> Meaning | None:
    question = Question.load(dialogue.question or "")
    request = pending_question.complete(question, answer)
    return Meaning(Intent.CHOOSE, request) if request or pending_question.declines(question, answer) else None
