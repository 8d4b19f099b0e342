"""Erasing a person, a group or a workspace, for the operator.

Queued events are dropped first, or they would put part of it back.
"""

from bot.app.control import Json, OperationError, Progress
from bot.app.wiring import App
from bot.pipeline import queue
from memory.core import Core
from memory.model import Workspace


async def erase(app: App, arguments: Json, progress: Progress) -> Json:
    core, platform = app.core, arguments["platform"]
    kind = next(kind for kind in _KINDS if arguments.get(kind))
    if await _KINDS[kind](core, platform, id := arguments[kind]):
        return {}
    known = await core.directory.platforms()
    if platform not in known:
        raise OperationError(f"the store has no platform {platform}; it has {', '.join(known) or 'none'}")
    listing = "people" if kind == "person" else "groups"
    raise OperationError(f"{platform} has no such {kind}: {id}; give an id, which `omoide {listing}` lists")


async def _person(core: Core, platform: str, id: str) -> bool:
    if person := await core.directory.find_person(platform, id):
        await core.inbox.discard(queue.prefix(platform), sender=id)
        await core.erasure.erase_person(person)
    return person is not None


async def _group(core: Core, platform: str, id: str) -> bool:
    if group := await core.directory.find_group(platform, id):
        await core.inbox.discard(queue.prefix(platform, id))
        await core.erasure.erase_group(group)
    return group is not None


async def _workspace(core: Core, platform: str, id: str) -> bool:
    workspace = Workspace(platform, id)
    if groups := [group for group in await core.directory.groups_on(platform) if group.workspace == workspace]:
        for group in groups:
            await core.inbox.discard(queue.prefix(platform, group.id))
        await core.erasure.erase_workspace(workspace, groups)
    return bool(groups)


_KINDS = {"person": _person, "group": _group, "workspace": _workspace}
"""Each says whether there was such a one."""
