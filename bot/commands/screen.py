"""`screen`: a link to the Memory screen. Whoever holds it is taken for the asker, so it is never part of a response."""

from urllib.parse import urlsplit

from adapters.port import Reply
from bot.auth.tickets import Tickets
from bot.commands.phrasing import lines
from bot.commands.refusals import refusal
from bot.turn import Outcome, Request, Response, Turn
from memory import access
from memory.model import Scope

UNAVAILABLE = "unavailable"
UNDELIVERED = "undelivered"

_THIS_MACHINE = ("127.0.0.1", "::1", "localhost")


async def screen(turn: Turn, request: Request) -> Response:
    t, asker, site = turn.t, turn.view.asker, turn.platforms.web_url
    access.check_add(turn.view, turn.view.shelf(Scope.PUBLIC))  # Someone who speaks for a chat has no pages.
    if site is None:
        text = t(
            "The Memory screen is off. My operator can turn it on, and until then “/memory list” shows what I have."
        )
        return refusal(UNAVAILABLE, text)
    tickets = Tickets(turn.core, turn.settings.web)
    invitation = lines(
        t.plural(
            "Your Memory screen. This link works once, within {count} minute, and is for you alone:",
            "Your Memory screen. This link works once, within {count} minutes, and is for you alone:",
            turn.settings.web.link_minutes,
        ),
        await tickets.link(asker, site),
        t("It opens only on the machine that I run on.") if urlsplit(site).hostname in _THIS_MACHINE else "",
    )
    if not await turn.platforms.adapters[asker.platform].send_private(asker.id, Reply(invitation)):
        await tickets.cancel_link(asker)
        text = t("I could not send you the link privately. Open a DM with me, and ask again there.")
        return refusal(UNDELIVERED, text)
    return Response(Outcome.DONE, t("I have sent you the link privately."), quiet=True)
