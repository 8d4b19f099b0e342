"""Sending what is for the asker alone. It bypasses the response, which is recorded and may be shown to a group."""

import structlog

from adapters.port import Reply, Undelivered
from bot.commands.phrasing import Stop
from bot.commands.refusals import refusal
from bot.logs import failure
from bot.turn import Turn
from memory.model import Scope

log = structlog.get_logger()

UNDELIVERED = "undelivered"


def require_own_name(turn: Turn) -> None:
    """Refuse someone who speaks for a chat, since they share their id with others."""
    if turn.view.shelf(Scope.PUBLIC) not in turn.view.grants:
        text = turn.t("I cannot write privately to someone who speaks for a chat. Ask again under your own name.")
        raise Stop(refusal(UNDELIVERED, text))


async def send_privately(turn: Turn, reply: Reply) -> None:
    """Send a private message. If it does not arrive, end the command and say so."""
    require_own_name(turn)
    asker, t = turn.view.asker, turn.t
    try:
        if await turn.platforms.adapters[asker.platform].send_private(asker.id, reply):
            return
    except Undelivered as error:
        log.warning("private message not delivered", platform=asker.platform, **failure(error))
    if turn.view.group:
        text = t("I could not send it to you privately, and will not post it here. Open a DM with me, then ask again.")
    else:
        text = t("I could not send it to you. Try again later, or ask my operator.")
    raise Stop(refusal(UNDELIVERED, text))
