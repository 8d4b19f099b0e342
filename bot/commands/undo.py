"""The `undo` command: reverses the person's last change."""

from bot.commands.phrasing import brief, lines
from bot.turn import Outcome, Request, Response, Turn
from memory.model import State

_UNDONE_SHOWN = 5


async def undo(turn: Turn, request: Request) -> Response:
    only_if = None if request.revision is None else (request.chosen, request.revision)
    t, undone = turn.t, [done.memory for done in await turn.core.lifecycle.undo(turn.view, only=only_if)]
    back = tuple(memory for memory in undone if memory.state is State.ACTIVE and turn.view.sees(memory))[:_UNDONE_SHOWN]
    text = lines(
        t("Undone."),
        *(t("#{id} is back as it was: “{text}”", id=memory.id, text=brief(memory)) for memory in back),
        *(
            t("#{id} is out of use.", id=memory.id)
            for memory in undone[:_UNDONE_SHOWN]
            if memory.state is not State.ACTIVE
        ),
    )
    return Response(Outcome.DONE, text, shown=back, touched=undone[0])
