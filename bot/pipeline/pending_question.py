"""Which answers each of the bot's questions takes, and how they complete the request that raised it."""

from dataclasses import replace

from bot.commands import namesakes
from bot.language.intents import Answer, Choice, Selection
from bot.turn import Question, QuestionKind, Request
from memory.model import Scope
from memory.outcomes import Resolution


def complete(question: Question, answer: Answer) -> Request | None:
    """Return the request to run again, or None if this does not answer the question."""
    request, ids = question.request, question.ids
    match question.asking, answer:
        case QuestionKind.PICK, int(number) if 1 <= number <= len(ids) or number == -1:
            return replace(request, chosen=ids[number - 1 if number > 0 else -1])
        case QuestionKind.PICK, Selection() as several if picked := several.among(ids):
            return replace(request, chosen=picked[0], also_chosen=picked[1:])
        case QuestionKind.PICK, Choice.YES if len(ids) == 1:
            return replace(request, chosen=ids[0])
        case QuestionKind.PART, int(number) if picked := Selection((number,)).among(ids):
            return replace(request, parts=picked)
        case QuestionKind.PART, Selection() as several if (picked := several.among(ids)) and not several.ids:
            return replace(request, parts=picked)
        case QuestionKind.PART, Choice.YES if request.parts:
            return request  # It came with all of them picked.
        case QuestionKind.REPLACE, Choice.REPLACE:
            return replace(request, resolution=Resolution(ids))
        case QuestionKind.REPLACE, int(number) if 1 <= number <= len(ids):
            return replace(request, resolution=Resolution((ids[number - 1],)))
        case QuestionKind.REPLACE, Choice.KEEP_BOTH | Choice.ANYWAY:
            return replace(request, resolution=Resolution())
        case QuestionKind.INSIST, Choice.ANYWAY | Choice.YES:
            return replace(request, insisted=True)
        case QuestionKind.CONFIRM | QuestionKind.SAVE | QuestionKind.REACH, Choice.YES:
            return replace(request, confirmed=True)
        case QuestionKind.REACH, Choice.GROUP_ONLY:
            return replace(request, command=replace(request.command, scope=Scope.LOCAL), confirmed=True)
        case QuestionKind.CONFIRM, int(number) if 1 <= number <= len(request.merges):
            return replace(request, confirmed=True, merges=(request.merges[number - 1],))
        case QuestionKind.CONFIRM, int(number) if 1 <= number <= len(request.messages):
            return replace(request, confirmed=True, messages=(request.messages[number - 1],))
        case QuestionKind.DAY, int(number) if 1 <= number <= len(ids) or number == -1:
            return replace(request, day=number - 1 if number > 0 else len(ids) - 1)
        case QuestionKind.WHO, int(number) if 1 <= number <= len(ids) or number == -1:
            return namesakes.meaning(question, ids[number - 1 if number > 0 else -1])
        case QuestionKind.MORE, Choice.MORE:
            return replace(request, command=replace(request.command, page=request.command.page + 1))
    return None


def declines(question: Question, answer: Answer) -> bool:
    keeps_apart = answer is Choice.KEEP_BOTH and bool(question.request.merges)
    return keeps_apart or (answer is Choice.NO and question.asking is not QuestionKind.MORE)
