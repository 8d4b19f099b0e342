"""Buttons. What one means is in its data and the database, so it survives a restart; and it names whom it is for."""

from dataclasses import dataclass

from adapters.port import Button
from bot.language.intents import Answer, Choice
from bot.language.wording import N_, Wording
from bot.turn import Question, QuestionKind, Turn
from memory.model import Memory, Person

READ_HISTORY = "h"
"""The one button that is for nobody in particular. Its command checks that the presser is an admin."""

_MOST_NUMBERS = 9
_OFFERED = {
    QuestionKind.REPLACE: {Choice.REPLACE: N_("Replace"), Choice.KEEP_BOTH: N_("Keep both")},
    QuestionKind.INSIST: {Choice.ANYWAY: N_("Save it anyway")},
    QuestionKind.CONFIRM: {Choice.YES: N_("Yes"), Choice.NO: N_("No")},
    QuestionKind.REACH: {Choice.YES: N_("Yes"), Choice.GROUP_ONLY: N_("This group only"), Choice.NO: N_("No")},
    QuestionKind.MORE: {Choice.MORE: N_("Next page")},
    QuestionKind.ZONE: {},
    QuestionKind.RECEIVER: {},
}


@dataclass(frozen=True, slots=True)
class AnswerPressed:
    raised_by: int
    """The message that raised the question. It must still be the one that the presser is being asked."""
    answer: Answer


@dataclass(frozen=True, slots=True)
class UndoPressed:
    person: int
    memory: str
    revision: int


@dataclass(frozen=True, slots=True)
class SearchPressed:
    person: int
    message: int


@dataclass(frozen=True, slots=True)
class HistoryPressed:
    pass


@dataclass(frozen=True, slots=True)
class SavePressed:
    """It needs no pending question, since several messages are often forwarded at once."""

    person: int
    message: int
    checksum: int


@dataclass(frozen=True, slots=True)
class ForgetPressed:
    person: int
    memory: str


Press = AnswerPressed | UndoPressed | SearchPressed | HistoryPressed | SavePressed | ForgetPressed


def answers(turn: Turn, question: Question, raised_by: int) -> tuple[Button, ...]:
    if question.asking is QuestionKind.SAVE:
        return (Button(turn.t("Save"), f"k:{turn.view.asker.key}:{raised_by}:{question.request.revision}"),)
    numbered = question.asking in (QuestionKind.PART, QuestionKind.DAY, QuestionKind.WHO)
    if numbered or (question.asking is QuestionKind.PICK and len(question.ids) > 1):
        numbers = [Button(str(n), f"a:{raised_by}:{n}") for n in range(1, min(len(question.ids), _MOST_NUMBERS) + 1)]
        takes_a_yes = question.asking is QuestionKind.PART and question.request.parts
        return (Button(turn.t("Yes"), f"a:{raised_by}:{Choice.YES}"), *numbers) if takes_a_yes else tuple(numbers)
    offered = _OFFERED[QuestionKind.CONFIRM if question.asking is QuestionKind.PICK else question.asking]
    return tuple(Button(turn.t(label), f"a:{raised_by}:{choice}") for choice, label in offered.items())


def undo(turn: Turn, memory: Memory) -> Button:
    return Button(turn.t("Undo"), f"u:{turn.view.asker.key}:{memory.id}:{memory.revision}")


def search(turn: Turn) -> Button:
    """Offer a search for the words of the turn's message."""
    return Button(turn.t("Search"), f"s:{turn.view.asker.key}:{turn.message.key}")


def forget(t: Wording, person: Person, memory: Memory) -> Button:
    return Button(t("Forget"), f"f:{person.key}:{memory.id}")


def read(data: str) -> Press | None:
    try:
        match data.split(":"):
            case ["a", raised_by, answer]:
                return AnswerPressed(int(raised_by), int(answer) if answer.isdecimal() else Choice(answer))
            case ["u", person, memory, revision]:
                return UndoPressed(int(person), memory, int(revision))
            case [kind] if kind == READ_HISTORY:
                return HistoryPressed()
            case ["s", person, message]:
                return SearchPressed(int(person), int(message))
            case ["k", person, message, checksum]:
                return SavePressed(int(person), int(message), int(checksum))
            case ["f", person, memory]:
                return ForgetPressed(int(person), memory)
    except ValueError:
        pass
    return None
