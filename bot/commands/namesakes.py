"""Where members share a name, the bot asks which of them is meant."""

import re
from collections import Counter
from dataclasses import replace

from bot.commands.phrasing import lines
from bot.language import questions
from bot.language.intents import Command, Intent, Target
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.model import Scope
from memory.text.tokens import fold

_NAMING_SOMEONE = (Intent.CHAT, Intent.LIST, Intent.REMEMBER, Intent.HANDOVER)


async def which_one(turn: Turn, request: Request) -> Response | None:
    """The question to ask first, if the request uses a name that is in doubt."""
    t, command = turn.t, request.command
    if command.intent not in _NAMING_SOMEONE or turn.view.group is None or command.scope is Scope.PRIVATE:
        return None
    words = _words(command)
    namings = await turn.core.members.named(turn.view, words)
    is_statement = command.intent is Intent.REMEMBER
    if is_statement and (command.task or (namings and namings[0].is_speaker and namings[0].start == 0)):
        return None  # What people say of themselves names family and friends more often than colleagues.
    in_doubt = {fold(words[each.start : each.end]): each for each in namings if not each.person}
    if not (naming := next(iter([*in_doubt.values()][len(request.meant) :]), None)):
        return None
    counts = Counter(person.name for person in naming.people)
    names = tuple(each.name if counts[each.name] == 1 else f"{each.name} ({each.id})" for each in naming.people)
    ids = tuple(person.id for person in naming.people)
    if is_statement:
        names, ids = (*names, t("Someone else")), (*ids, "")
    text = lines(
        t("Which {name} do you mean?", name=words[naming.start : naming.end]),
        *(f"{number}. {name}" for number, name in enumerate(names, 1)),
    )
    question = Question(QuestionKind.WHO, request, ids, names, (naming.start, naming.end))
    return Response(Outcome.AMBIGUOUS, text, question=question)


async def in_question(turn: Turn, text: str) -> Response | None:
    """The same for what is no command. A remark needs no answer, and so no certainty."""
    return await which_one(turn, Request(Command(Intent.CHAT, text), turn.message.at)) if questions.asks(text) else None


def number_in(question: Question, words: str) -> int | None:
    """The number of the one person that an answer names or mentions: "Tanaka"."""
    if question.asking is not QuestionKind.WHO or not (said := fold(words).strip(" .!。")):
        return None
    options = enumerate(zip(question.ids, question.names, strict=True), 1)
    named = [
        number
        for number, (id, name) in options
        if words.strip() == f"<@{id}>"
        or (len(said) > 1 and re.search(rf"(?<![a-z]){re.escape(said)}(?![a-z])", fold(name)))
    ]
    return named[0] if len(named) == 1 else None


def meaning(question: Question, id: str) -> Request:
    """The request once it is known who is meant. A statement stays as typed, and anything else gets a mention."""
    request, (start, end) = question.request, question.about
    if request.command.intent is Intent.REMEMBER:
        return replace(request, meant=(*request.meant, id))
    command, words = request.command, _words(request.command)
    words = f"{words[:start]}<@{id}>{words[end:]}"
    if command.intent is Intent.HANDOVER:
        giving, _, words = words.rpartition("\n")
        command = replace(command, target=Target(words=giving))
    return replace(request, command=replace(command, text=words))


def _words(command: Command) -> str:
    return f"{command.target.words}\n{command.text}" if command.intent is Intent.HANDOVER else command.text


async def note_who_was_meant(turn: Turn, request: Request, response: Response) -> None:
    if request.meant and response.shown and response.outcome in (Outcome.SAVED, Outcome.UPDATED):
        meant = await turn.core.directory.find_people(turn.view.asker.platform, request.meant)
        await turn.core.members.settle(turn.view, response.shown[0], list(meant.values()))
