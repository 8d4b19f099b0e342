"""One call from `omoide mcp`, as an operation on the store."""

from bot.app.control import Json, OperationError, Progress
from bot.app.wiring import App
from bot.auth import tokens
from bot.mcp import tools
from bot.mcp.results import Declined
from memory.model import Person


async def operation(app: App, arguments: Json, progress: Progress) -> Json:
    """Run a tool for the person named. With no `tool`, only check who is asking."""
    person = await _asker(app, arguments["who"])
    try:
        return await tools.call(app, person, arguments["tool"], arguments["arguments"]) if "tool" in arguments else {}
    except Declined as declined:
        raise OperationError(str(declined)) from None


async def _asker(app: App, who: Json) -> Person:
    """Find the person who is asking. An id is trusted, since whoever opens the data folder can read it all."""
    directory = app.core.directory
    if "token" in who:
        if person := await tokens.holder(app.core, app.platforms, who["token"]):
            return person
        raise OperationError(tokens.REJECTED)
    platforms = [who["platform"]] if who["platform"] else await directory.platforms()
    found = [person for platform in platforms if (person := await directory.find_person(platform, who["id"]))]
    if len(found) > 1:
        choices = " or ".join(person.platform for person in found)
        raise OperationError(f"that id is on several platforms; choose with --platform {choices}")
    if not found:
        raise OperationError(
            f"nobody with the id {who['id']} is known on {', '.join(platforms) or 'any platform'}; "
            "they must have written to the bot once"
        )
    return found[0]
