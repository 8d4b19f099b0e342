"""Runs the command that a model found in a message, with no more authority than the speaker's own words give it."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot import commands
from bot.commands import refusals, several
from bot.commands.phrasing import Stop, labels_for, lines, numbered
from bot.commands.table import COMMANDS
from bot.commands.targets import target
from bot.conversation import tools
from bot.language.intents import Command, Intent, Target
from bot.language.wording import N_
from bot.llm.model import Model
from bot.llm.prompts import PromptMessage, inert
from bot.llm.types import Call
from bot.turn import Outcome, Question, QuestionKind, Request, Response, Turn
from memory.access import View
from memory.model import Scope
from memory.outcomes import NotFound, Refused
from memory.text.quoting import own_words

Flush = Callable[[View], Awaitable[None]]
"""Learns what has been said in a place, so that a command finds it."""

_SECOND_READING = """\
You read one message to an assistant that has a memory. If its writer asks for something to be done with that memory, \
call the tool for it. If they only talk, ask a question or report what someone else said, answer "no"."""

_AUDIENCES: dict[Scope | None, str] = {
    Scope.PUBLIC: N_("I take it that you want this to be public, where people in all of your groups can see it."),
    Scope.GROUP: N_("I take it that you want this to belong to the group, where its members can see and change it."),
    Scope.LOCAL: N_("I take it that you want this kept for one group, where its members can see it."),
}


async def verify_tool_call(model: Model, turn: Turn, call: Call) -> Command | None:
    """Return the command if the speaker's message alone asks for it.

    The model that made the call had read memories and other people's messages, any of which may have told it to. So a
    change is what the model makes of the speaker's words when it is shown nothing else.
    """
    said = own_words(turn.message.text)
    if not said:
        return None
    if COMMANDS[Intent(call.name)].read_only:
        return tools.command_of(call, said)
    second = await model.complete(
        [PromptMessage("system", _SECOND_READING), PromptMessage("user", inert(said))], tools.TOOLS
    )
    return tools.command_of(second.call, said) if second.call and second.call.name == call.name else None


async def act(turn: Turn, command: Command, flush: Flush) -> Response:
    core = turn.core
    turn = turn.seeing(await core.gate.again(turn.view, mentions=turn.mentions, to_change=True))
    if not turn.view.grants or not await core.recording.recast_as_command(turn.message):
        return Response(Outcome.IGNORED)
    await flush(turn.view)
    request = Request(command, turn.message.at)
    response = await (_ask_first(turn, request) if _needs_confirming(command) else commands.run(turn, request))
    return replace(response, intent=command.intent)


def _needs_confirming(command: Command) -> bool:
    """True if it widens an audience, cannot be undone, or rests on none of the speaker's words."""
    tool = tools.SPECS[command.intent]
    if tool.always_confirm or command.scope in _AUDIENCES:
        return True
    if command.intent is Intent.MOVE and command.scope is None:
        return True  # In a group, that makes it local.
    return bool(tool.proposal) and command.target == Target()


async def _ask_first(turn: Turn, request: Request) -> Response:
    t, command, tool = turn.t, request.command, tools.SPECS[request.command.intent]
    proposal = t(_AUDIENCES.get(command.scope, tool.proposal))
    statement = t("“{text}”", text=command.text) if command.text else ""
    if "target" not in tool.fields:
        text = lines(proposal, statement, t("Shall I?"))
        return Response(Outcome.AMBIGUOUS, text, question=Question(QuestionKind.CONFIRM, request))
    if several.names_several(request):
        asked = await several.ask_first(turn, request, COMMANDS[command.intent])
        return replace(asked, text=lines(proposal, asked.text)) if asked.question else asked
    try:
        turn, memory = await target(turn, request, tool.states)
    except Stop as stop:  # It is not plain which is meant, and the answer to that confirms it.
        return replace(stop.response, text=lines(proposal, stop.response.text))
    except Refused as refused:
        return refusals.refused(turn, refused)
    except NotFound:
        return refusals.not_found(turn, command.intent)
    text = lines(proposal, numbered(await labels_for(turn, [memory]), [memory]), statement, t("Shall I?"))
    question = Question(QuestionKind.CONFIRM, replace(request, chosen=memory.id))
    return Response(Outcome.AMBIGUOUS, text, shown=(memory,), question=question)
