"""`token`: the key with which a person's editor or assistant reaches their memories over MCP."""

from adapters.port import Reply
from bot.auth import tokens
from bot.commands.phrasing import lines
from bot.commands.privately import require_own_name, send_privately
from bot.turn import Outcome, Request, Response, Turn


async def token(turn: Turn, request: Request) -> Response:
    require_own_name(turn)
    t, core, asker, site = turn.t, turn.core, turn.view.asker, turn.platforms.web_url
    if request.command.text == "revoke":
        await tokens.revoke(core, asker)
        return Response(Outcome.DONE, t("No token of yours works any more."), quiet=True)
    fresh = tokens.make()
    text = lines(
        t("Your token. Whoever holds it can read and change your memories, so keep it like a password:"),
        fresh,
        t("Give it to your MCP client as a bearer token for {url}", url=site + tokens.PATH)
        if site
        else t("My web server is off, so it works only with “omoide mcp” on the machine that I run on."),
        t("It replaces any earlier one, and “/memory token revoke” ends it."),
    )
    await send_privately(turn, Reply(text))
    await tokens.adopt(core, asker, fresh)  # Only now, so that a token that never arrived does not end the old one.
    return Response(Outcome.DONE, t("I have sent you the token privately."), quiet=True)
