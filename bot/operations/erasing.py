"""Erasing a person or a group, for the operator."""

from bot.app.control import Json, OperationError, Progress
from bot.app.wiring import App
from bot.pipeline import queue


async def erase(app: App, arguments: Json, progress: Progress) -> Json:
    """Erase a person or a group. Queued events are dropped first, or they would put part of it back."""
    core, platform = app.core, arguments["platform"]
    if id := arguments.get("person"):
        if person := await core.directory.find_person(platform, id):
            await core.inbox.discard(queue.prefix(platform), sender=id)
            await core.erasure.erase_person(person)
            return {}
    elif group := await core.directory.find_group(platform, id := arguments["group"]):
        await core.inbox.discard(queue.prefix(platform, id))
        await core.erasure.erase_group(group)
        return {}
    known = await core.directory.platforms()
    if platform not in known:
        raise OperationError(f"the store has no platform {platform}; it has {', '.join(known) or 'none'}")
    kind, listing = ("person", "people") if arguments.get("person") else ("group", "groups")
    raise OperationError(f"{platform} has no such {kind}: {id}; give an id, which `omoide {listing}` lists")
