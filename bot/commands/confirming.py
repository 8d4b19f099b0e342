"""Shows a command that was guessed at, by the reader or by a language model, and waits for a yes."""

from dataclasses import replace

from bot import commands
from bot.commands import refusals, remember_this, several, undo
from bot.commands.phrasing import Stop, labels_for, lines, numbered
from bot.commands.preferences import history_warning
from bot.commands.shelves import for_everyone
from bot.commands.table import COMMANDS
from bot.commands.targets import target
from bot.language.intents import Command, Intent
from bot.language.wording import N_, Wording
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.model import Scope, State
from memory.outcomes import NotFound, Refused

AUDIENCES: dict[Scope | None, str] = {
    Scope.PUBLIC: N_("I take it that you want this to be public, where people in all of your groups can see it."),
    Scope.GROUP: N_("I take it that you want this to belong to the group, where its members can see and change it."),
    Scope.WORKSPACE: N_(
        "I take it that you want this to hold for the whole workspace, where all its members can see and change it."
    ),
    Scope.LOCAL: N_("I take it that you want this kept for one group, where its members can see it."),
}
_PLACING = (Intent.REMEMBER, Intent.MOVE, Intent.RESTORE)
_PROPOSALS = {
    Intent.REMEMBER: N_("I take it that you want this remembered."),
    Intent.INDEX: N_("I take it that you want the index changed."),
    Intent.PERSONA: N_("I take it that you want to talk to this persona."),
}


async def ask_first(turn: Turn, request: Request) -> Response:
    if request.command.intent is Intent.REMEMBER and request.command.scope is Scope.WORKSPACE:
        return await _ask_how_far(turn, request)
    return await _ask(turn, request)


async def _ask_how_far(turn: Turn, request: Request) -> Response:
    """Show the words and who would see them. In a group, they may choose that group instead."""
    t, command = turn.t, request.command
    if remember_this.points(command):
        asked = await remember_this.ask_first(turn, request)
        message = await turn.core.history.message(turn.view, asked.quoted[0]) if asked.quoted else None
        own_words = message.text if message and message.author == turn.view.asker.key else ""
    else:
        own_words, text = command.text, lines(t("“{text}”", text=command.text), t("Shall I?"))
        asked = Response(Outcome.AMBIGUOUS, text, question=Question(QuestionKind.CONFIRM, request))
    if asked.question is None:
        return asked
    scope = for_everyone(turn, request, own_words, command.kind) if own_words else Scope.WORKSPACE
    text = lines(t(AUDIENCES[scope]), asked.text)
    if turn.view.group is None:
        return replace(asked, text=text)
    text = lines(text, t("You can also say “this group only”."))
    return replace(asked, text=text, question=replace(asked.question, asking=QuestionKind.REACH))


async def _ask(turn: Turn, request: Request) -> Response:
    t, command, spec = turn.t, request.command, COMMANDS[request.command.intent]
    if warning := await history_warning(turn, request):
        return warning
    if remember_this.points(command):
        return await remember_this.ask_first(turn, request)
    if command.intent is Intent.UNDO:
        return await _ask_to_undo(turn, request)
    proposal = _proposal(t, command)
    statement = t("“{text}”", text=command.text) if command.text and not command.key else ""
    if not (states := states_targeted(command)):
        text = lines(proposal, statement, t("Shall I?"))
        return Response(Outcome.AMBIGUOUS, text, question=Question(QuestionKind.CONFIRM, request))
    if several.names_several(request):
        asked = await several.ask_first(turn, request, spec)
        return replace(asked, text=lines(proposal, asked.text)) if asked.question else asked
    try:
        turn, memory = await target(turn, request, states)
    except Stop as stop:  # It is not plain which is meant, and the answer to that confirms it.
        return replace(stop.response, text=lines(proposal, stop.response.text))
    except Refused as refused:
        return refusals.refused(turn, refused)
    except NotFound:
        if command.intent in (Intent.FORGET, Intent.ERASE) and command.target.words:
            return await commands.run(turn, request)  # That finds only talk, which it shows and asks about.
        return refusals.not_found(turn, command.intent)
    text = lines(proposal, numbered(await labels_for(turn, [memory]), [memory]), statement, t("Shall I?"))
    question = Question(QuestionKind.CONFIRM, replace(request, chosen=memory.id))
    return Response(Outcome.AMBIGUOUS, text, shown=(memory,), question=question)


async def _ask_to_undo(turn: Turn, request: Request) -> Response:
    try:
        return await undo.ask_first(turn, request, await turn.core.lifecycle.last_change(turn.view))
    except Refused as refused:
        return refusals.refused(turn, refused)
    except NotFound:
        return refusals.not_found(turn, Intent.UNDO)


def states_targeted(command: Command) -> tuple[State, ...]:
    """The states that a command's target may be in. None if it has no target."""
    tool = COMMANDS[command.intent].tool
    if not tool or "target" not in tool.fields:
        return ()
    republishes = command.intent is Intent.RESTORE and command.scope
    return (*tool.states, State.ACTIVE) if republishes else tool.states


def _proposal(t: Wording, command: Command) -> str:
    if command.key:
        return t("I take it that you want to set {key} to {value}.", key=command.key, value=command.text)
    if command.intent is Intent.CORRECT and not command.text:
        return t("I take it that you want this memory to be a rule.")
    if command.intent is Intent.MOVE and command.scope is Scope.PRIVATE:
        return t("I take it that you want this memory to be private.")
    tool = COMMANDS[command.intent].tool
    audience = AUDIENCES.get(command.scope) if command.intent in _PLACING else None
    return t(audience or (tool and tool.proposal) or _PROPOSALS[command.intent])
