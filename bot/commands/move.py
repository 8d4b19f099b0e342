"""The `move` command: changes who a memory is for."""

from dataclasses import replace

from bot.commands.phrasing import placed
from bot.commands.targets import shelf_for, target
from bot.language.statements import assess
from bot.turn import Request, Response, Turn
from memory import access
from memory.model import Scope


async def move(turn: Turn, request: Request) -> Response:
    command = request.command
    turn, memory = await target(turn, request)
    access.check_change(turn.view, memory)
    scope = command.scope or (Scope.LOCAL if turn.view.group else Scope.PRIVATE)
    narrowed = memory.scope is Scope.GROUP and scope is Scope.LOCAL and not request.literal
    if narrowed and assess(memory.text, in_group=True).scope is Scope.GROUP:
        scope = Scope.GROUP  # The team's business already applies only here.
    view, shelf = await shelf_for(turn, scope, command.group, memory.shelf.group or memory.formed_in)
    request = replace(request, chosen=memory.id)
    return await placed(turn, request, await turn.core.writing.move(view, memory.id, shelf, request.resolution))
