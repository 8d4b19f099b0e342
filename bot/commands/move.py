"""The `move` command: changes who a memory is for."""

from dataclasses import replace

from bot.commands.phrasing import Stop, lines, placed
from bot.commands.refusals import refusal
from bot.commands.shelves import for_everyone, shelf_for
from bot.commands.targets import target
from bot.drafts import exposes_someone
from bot.language.statements import Doubt, assess
from bot.language.wording import N_
from bot.turn import Question, QuestionKind, Request, Response, Turn
from memory import access
from memory.access import View
from memory.model import Memory, Scope, Shelf

EXPOSES = N_("That is someone else's personal information, which more people could look up. I have not moved it.")


async def move(turn: Turn, request: Request) -> Response:
    command = request.command
    turn, memory = await target(turn, request)
    access.check_change(turn.view, memory)
    scope = command.scope or (Scope.LOCAL if turn.view.group else Scope.PRIVATE)
    narrowed = memory.shelf.owner is None and scope is Scope.LOCAL and not request.literal
    if narrowed and assess(memory.text, in_group=True).scope is Scope.GROUP:
        scope = Scope.GROUP  # "Only here" does not make the team's business the speaker's own.
    request = replace(request, chosen=memory.id)
    view, shelf = await destination(turn, request, memory, scope)
    return await placed(turn, request, await turn.core.writing.move(view, memory.id, shelf, request.resolution))


async def destination(turn: Turn, request: Request, memory: Memory, scope: Scope) -> tuple[View, Shelf]:
    """Return the shelf to move to. Raises `Stop` to ask before other people's details get new readers."""
    if scope is Scope.WORKSPACE and memory.shelf.owner:
        scope = for_everyone(turn, request, memory.text, memory.kind)
    view, shelf = await shelf_for(turn, request, scope, memory)
    access.check_move(view, memory, shelf)
    if exposes_someone(memory, shelf) and not request.insisted:
        text = lines(turn.t(EXPOSES), turn.t("If you do want it shared, say “save it anyway”."))
        raise Stop(replace(refusal(Doubt.PERSONAL.value, text), question=Question(QuestionKind.INSIST, request)))
    return view, shelf
