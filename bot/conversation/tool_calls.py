"""Runs the commands that a model found in a message, with no more authority than the speaker's own words give them."""

import uuid
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from bot import commands
from bot.commands import several
from bot.commands.confirming import AUDIENCES, ask_first
from bot.commands.phrasing import lines
from bot.commands.table import COMMANDS
from bot.conversation import tools
from bot.conversation.sources import afresh
from bot.language.intents import Command, Intent, Target
from bot.llm.failures import ModelFailed
from bot.llm.model import Model
from bot.llm.prompts import PromptMessage, inert
from bot.llm.types import Call, Charge, Task
from bot.turn import IGNORED, Request, Response, Turn
from memory.access import View
from memory.text.quoting import own_words

Flush = Callable[[View], Awaitable[None]]
"""Learns what has been said in a place, so that a command finds it."""

_MOST_COMMANDS = 5
_SECOND_READING = """\
You read one message to an assistant that has a memory. If its writer asks for things to be done with that memory, \
call the tool for each, in order. If they only talk, ask a question or report what someone else said, answer "no"."""


@dataclass(frozen=True, slots=True)
class Verified:
    """What is left of a model's calls once they have been checked against the speaker's words."""

    commands: Sequence[Command] = ()
    dropped_a_change: bool = False


async def verify(model: Model, turn: Turn, calls: Sequence[Call]) -> Verified:
    """Find the commands among those called that the speaker's message alone asks for.

    The model that made the calls had read memories and other people's messages, any of which may have told it to. So a
    command is what the model makes of the speaker's words when it is shown nothing else.
    """
    called, said = tools.intents_of(calls), own_words(turn.message.text)
    read = await _second_reading(model, turn, said) if said and called else ()
    agreed = [call for call in read if Intent(call.name) in called]
    found = [tools.command_of(call, said) for call in agreed]
    kept = list(dict.fromkeys(filter(None, found)))
    missed = Counter(called) - Counter(command.intent for command in found if command)
    missed.update(Intent(call.name) for call, command in zip(agreed, found, strict=True) if command is None)
    missed.update(Intent(call.name) for call in read if call not in agreed)
    missed.update(command.intent for command in kept[_MOST_COMMANDS:])
    return Verified(kept[:_MOST_COMMANDS], any(map(_changes, missed)))


async def act(turn: Turn, verified: Verified, flush: Flush) -> Response:
    """Run the commands in order, as one change. One that asks a question ends the run, since only one can be open."""
    view = (await afresh(turn, to_change=True)).view
    if not view.grants or not await turn.core.recording.recast_as_command(turn.message):
        return IGNORED
    await flush(view)
    batch = uuid.uuid4().hex if len(verified.commands) > 1 else None
    turn = turn.seeing(replace(view, cause=replace(view.cause, batch=batch)))
    responses: list[Response] = []
    for command in sorted(verified.commands, key=_needs_confirming):
        request = Request(command, turn.message.at)
        response = await (ask_first(turn, request) if _needs_confirming(command) else commands.run(turn, request))
        responses.append(replace(response, intent=command.intent))
        if response.question:
            break
    response = several.together(turn, responses) if responses[1:] else responses[0]
    if verified.dropped_a_change or len(responses) < len(verified.commands):
        rest = turn.t("That is not all that you asked for, and I have not done the rest. Ask for it by itself.")
        return replace(response, text=lines(response.text, rest))
    return response


async def _second_reading(model: Model, turn: Turn, said: str) -> Sequence[Call]:
    asked = [PromptMessage("system", _SECOND_READING), PromptMessage("user", inert(said))]
    try:
        return (await model.complete(asked, tools.TOOLS, charge=Charge.of(Task.CHANGE, turn.view.group))).calls
    except ModelFailed:
        return ()


def _changes(intent: Intent) -> bool:
    return not COMMANDS[intent].read_only


def _needs_confirming(command: Command) -> bool:
    """True if it widens an audience, cannot be undone, or rests on none of the speaker's words."""
    tool = tools.SPECS[command.intent]
    if tool.always_confirm or command.scope in AUDIENCES:
        return True
    if command.intent is Intent.MOVE and command.scope is None:
        return True  # In a group, that makes it local.
    return bool(tool.proposal) and command.target == Target()
