"""Runs an order such as "move the retro to 4pm", which is a command only where it names something remembered."""

from dataclasses import replace

from bot import commands
from bot.commands.phrasing import lines
from bot.commands.targets import candidates, which
from bot.conversation.tool_calls import Flush
from bot.language import grammar
from bot.language.intents import Command, Intent
from bot.turn import Request, Response, Turn
from memory.editing.correcting import is_list, lists
from memory.model import State


async def borne_out(turn: Turn) -> Command | None:
    """Return the first reading of the turn's message whose target finds a memory."""
    for command in grammar.tentative_commands(turn.message.text):
        found = await candidates(turn, Request(command, turn.message.at), (State.ACTIVE,))
        if any(_applies(command, memory.text) for memory in found):
            return command
    return None


def _applies(command: Command, text: str) -> bool:
    """Only a list is added to, and only what it has is taken off it: not "add a test to the billing service"."""
    if command.adds:
        return is_list(text)
    return command.intent is Intent.CORRECT or not command.old or lists(text, command.old)


async def run(turn: Turn, command: Command, flush: Flush) -> Response | None:
    """Act on it as on any command, but ask first if nothing says that a memory is what should be deleted."""
    core = turn.core
    turn = turn.seeing(await core.gate.again(turn.view, mentions=turn.mentions, to_change=True))
    if not turn.view.grants or not await core.recording.recast_as_command(turn.message):
        if turn.view.cause.event is not None:
            await core.inbox.finish(turn.view.cause.event)
        return None
    await flush(turn.view)
    request = Request(replace(command, tentative=False), turn.message.at)
    is_plain = command.intent is Intent.CORRECT or command.old or grammar.names_an_entry(turn.message.text)
    erases = command.intent is Intent.ERASE
    if (erases or not is_plain) and (found := await candidates(turn, request, (State.ACTIVE,))):
        asked = await which(turn, request, found)
        understood = (
            turn.t("I take it that you want this memory erased for good, which cannot be undone.")
            if erases
            else turn.t("I take it that you want this memory forgotten.")
        )
        return replace(asked, text=lines(understood, asked.text))
    return await commands.run(turn, request)
