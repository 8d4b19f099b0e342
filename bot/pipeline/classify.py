"""What a message is: an answer to the bot's question, a command, a word to the bot, or talk among others. No I/O."""

from dataclasses import dataclass
from datetime import datetime

from adapters.port import Said
from bot.commands.buttons import AnswerPressed, UndoPressed
from bot.commands.preferences import SWITCH
from bot.language import grammar
from bot.language.answers import read_answer
from bot.language.intents import Answer, Command, Intent, Misuse
from bot.language.slash import parse_slash
from bot.language.suggesting import suggest_intent
from bot.pipeline import pending_question
from bot.turn import Question, Request
from memory.model import Person, Scope
from memory.search.corpus import Query
from memory.store.dialogue import Dialogue

_WITHDRAWING = frozenset({Intent.FORGET, Intent.ERASE, Intent.ARCHIVE, Intent.UNLIST, Intent.UNDO})
_SHOWING = frozenset({Intent.LIST, Intent.REMOVED, Intent.WHY, Intent.INDEX})


@dataclass(frozen=True, slots=True)
class Meaning:
    intent: Intent
    request: Request | None = None
    """The command to run. With `choose` and none, the person has said no."""
    misuse: Misuse | None = None
    addressed: bool = True

    @property
    def withdraws(self) -> bool:
        """Whether it forgets, unpublishes, revokes or turns something off, which no limit may hold back."""
        match self.request and self.request.command:
            case Command(intent=Intent.MOVE, scope=scope):
                return scope not in (Scope.PUBLIC, Scope.GROUP)
            case Command(intent=Intent.SET, text=value):
                return SWITCH.get(value.strip().casefold()) is False
            case Command(intent=Intent.TOKEN, text=action):
                return action == "revoke"
            case Command(intent=intent):
                return intent in _WITHDRAWING
        return False


OVERHEARD = Meaning(Intent.CHAT, addressed=False)


def of_message(said: Said, dialogue: Dialogue, sent_at: datetime) -> Meaning:
    if (
        dialogue.question
        and (answer := read_answer(said.text)) is not None
        and (meaning := _of_answer(dialogue, answer))
    ):
        return meaning
    slash = parse_slash(said.text)
    if isinstance(slash, Misuse):
        return Meaning(slash.intent, misuse=slash)
    if not (slash or said.addressed or not said.chat.is_group or grammar.is_unmistakable(said.text)):
        return OVERHEARD
    command = slash or grammar.understand(said.text)
    if command.intent is Intent.CHAT:
        return Meaning(Intent.CHAT)
    return Meaning(command.intent, Request(command, sent_at, literal=slash is not None, quote=said.quote))


def suggested(query: Query, embedder: str, sent_at: datetime) -> Meaning | None:
    """Guess a command that the grammar missed. A read-only one is run; for any other, its slash form is offered."""
    intent = suggest_intent(query.text, query.vector, embedder)
    if intent in _SHOWING:
        return Meaning(intent, Request(Command(intent), sent_at))
    return None if intent is Intent.CHAT else Meaning(intent, misuse=Misuse(intent, guessed=True))


def of_press(
    pressed: AnswerPressed | UndoPressed | None, presser: Person, dialogue: Dialogue, now: datetime
) -> Meaning | None:
    """Interpret a button press. None if it was offered to someone else, or its question has lapsed."""
    match pressed:
        case AnswerPressed(raised_by, answer) if raised_by == dialogue.raised_by:
            return _of_answer(dialogue, answer)
        case UndoPressed(person, memory, revision) if person == presser.key:
            return Meaning(Intent.UNDO, Request(Command(Intent.UNDO), now, chosen=memory, revision=revision))
    return None


def _of_answer(dialogue: Dialogue, answer: Answer) -> Meaning | None:
    question = Question.load(dialogue.question or "")
    request = pending_question.complete(question, answer)
    return Meaning(Intent.CHOOSE, request) if request or pending_question.declines(question, answer) else None
