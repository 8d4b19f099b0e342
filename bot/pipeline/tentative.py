"""Runs what may be no command: an order such as "delete the gate code", or what the reader is not sure of.

Either is one only where it names something remembered.
"""

from dataclasses import replace

from bot import commands
from bot.commands.confirming import ask_first, states_targeted
from bot.commands.phrasing import lines
from bot.commands.targets import candidates, which
from bot.conversation.naming import find_by_any_name
from bot.conversation.tool_calls import Flush
from bot.language import grammar, questions
from bot.language.intents import Command, Intent
from bot.turn import Request, Response, Turn
from memory.editing.correcting import is_list, lists
from memory.editing.judging import judged
from memory.editing.proposals import REMOVING
from memory.model import Memory, State
from memory.search.corpus import Query
from memory.search.ranking.ranker import ANSWERED
from memory.text.normalize import plain
from memory.text.offloading import offload_if_long
from memory.text.rotas import day_named
from memory.understanding.labels import Bearing

_SECONDED = 0.85


async def borne_out(turn: Turn) -> Command | None:
    """Return the first reading of the turn's message whose target finds a memory."""
    for command in await offload_if_long([turn.message.text], grammar.tentative_commands, turn.message.text):
        found = await candidates(turn, Request(command, turn.message.at), (State.ACTIVE,))
        if any(_applies(command, memory.text) for memory in found):
            return command
    return None


def _applies(command: Command, text: str) -> bool:
    """Only a list is added to, and only what it has is taken off it: not "add a test to the billing service"."""
    if command.adds:
        return is_list(text)
    return command.intent is Intent.CORRECT or not command.old or lists(text, command.old)


async def is_seconded(turn: Turn, command: Command) -> bool:
    """Whether the judge reads the message as the grammar does. Without the judge, the grammar's word stands."""
    if command.intent is Intent.ERASE:  # That is always asked about.
        return True
    found = await candidates(turn, Request(command, turn.message.at), (State.ACTIVE,))
    words = plain(command.target.words)
    if not command.adds and (day_named(words) or any(words in plain(memory.text) for memory in found)):
        return True  # It rests on no synonym.
    judgements = await judged(turn.core.understanding, [memory.text for memory in found], turn.message.text)
    changes = REMOVING if command.intent is Intent.FORGET else (Bearing.ADD if command.adds else Bearing.NEW,)
    return not judgements or any(judgement.chance(*changes) >= _SECONDED for judgement in judgements)


async def run(turn: Turn, command: Command, flush: Flush) -> Response | None:
    """Act on it as on any command, but ask before deleting, unless it speaks of a memory or gives its whole text."""
    if not (recast := await _as_command(turn, flush)):
        return None
    turn = recast
    request = Request(replace(command, tentative=False), turn.message.at)
    is_plain = command.intent is Intent.CORRECT or command.old or grammar.names_an_entry(turn.message.text)
    erases = command.intent is Intent.ERASE
    found = await candidates(turn, request, (State.ACTIVE,)) if erases or not is_plain else []
    if found and (erases or not _is_quoted(command, found)):
        asked = await which(turn, request, found)
        understood = (
            turn.t("I take it that you want this memory erased for good, which cannot be undone.")
            if erases
            else turn.t("I take it that you want this memory forgotten.")
        )
        return replace(asked, text=lines(understood, asked.text))
    return await commands.run(turn, request)


async def confirm(turn: Turn, request: Request) -> Response:
    """Ask about what the reader is sure of, unless the grammar too finds an order to forget a memory by its whole text."""
    if request.command.intent is Intent.FORGET and (order := await borne_out(turn)) and order.intent is Intent.FORGET:
        exact = replace(request, command=replace(order, tentative=False))
        if _is_quoted(order, await candidates(turn, exact, (State.ACTIVE,))):
            return await commands.run(turn, exact)
    return await ask_first(turn, request)


def _is_quoted(command: Command, found: list[Memory]) -> bool:
    return [plain(memory.text) for memory in found] == [plain(command.target.words)]


async def is_plausible(turn: Turn, request: Request, query: Query | None) -> bool:
    """Whether there is such a memory as a doubtful request names.

    A question that has an answer gets that instead, if the request names nothing.
    """
    command = request.command
    if command.intent is Intent.LIST and command.text:
        return await _knows_of(turn, command.text)
    if states := states_targeted(command):
        return bool(command.target.several or await candidates(turn, request, states))
    if (command.text and command.intent is not Intent.CATCHUP) or not questions.asks(turn.message.text):
        return True
    return sum(hit.chance for hit in (await find_by_any_name(turn, query)).given) < ANSWERED


async def _knows_of(turn: Turn, words: str) -> bool:
    return bool(await turn.core.reading.listing(turn.view, about=await turn.core.query(words)))


async def offer(turn: Turn, request: Request, flush: Flush) -> Response | None:
    """Run a doubtful request if it changes nothing by itself, and otherwise show it for a yes."""
    if not (recast := await _as_command(turn, flush)):
        return None
    return await (commands.run if commands.only_shows(request.command) else ask_first)(recast, request)


async def _as_command(turn: Turn, flush: Flush) -> Turn | None:
    """Record the turn's message as a command. None, and its event ends, if it has been edited or withdrawn since."""
    core = turn.core
    turn = turn.seeing(await core.gate.again(turn.view, mentions=turn.mentions, to_change=True))
    if not turn.view.grants or not await core.recording.recast_as_command(turn.message):
        if turn.view.cause.event is not None:
            await core.inbox.finish(turn.view.cause.event)
        return None
    await flush(turn.view)
    return turn
