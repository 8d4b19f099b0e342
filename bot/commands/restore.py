"""The `restore` command: brings back what was forgotten, archived or unpublished."""

from dataclasses import replace

from bot.commands.move import destination
from bot.commands.phrasing import lines, placed
from bot.commands.targets import candidates, only
from bot.turn import Outcome, Request, Response, Turn
from memory.model import Memory, State


async def restore(turn: Turn, request: Request) -> Response:
    command, view, shelf = request.command, turn.view, None
    found = await candidates(turn, request, (State.FORGOTTEN, State.ARCHIVED))
    memory = await only(turn, request, found or await _still_in_use(turn, request))
    request = replace(request, chosen=memory.id)
    if command.scope:
        view, shelf = await destination(turn, request, memory, command.scope)
    response = await placed(turn, request, await turn.core.writing.restore(view, memory.id, shelf, request.resolution))
    if response.outcome is Outcome.UNCHANGED and memory in await turn.core.reading.unpublished(view):
        hint = turn.t("To publish it again, say “/memory restore #{id} scope:public”.", id=memory.id)
        return replace(response, text=lines(response.text, hint))
    return replace(response, outcome=Outcome.RESTORED) if response.outcome is Outcome.MOVED else response


async def _still_in_use(turn: Turn, request: Request) -> list[Memory]:
    """Return active matches, so that an unpublished one can be republished. A group gets nothing personal."""
    found = await candidates(turn, request, (State.ACTIVE,))
    if turn.view.group is None or (request.command.scope and len(found) == 1):
        return found
    return [memory for memory in found if memory.shelf.owner is None]
