"""`omoide export`, as an operation on the store."""

import asyncio
from pathlib import Path

from bot.app.control import Json, OperationError, Progress
from bot.app.wiring import App
from bot.formats.writers import WRITERS, Occasion
from bot.language.wording import wording
from memory.core import Core
from memory.model import Shelf
from memory.store import backups, drafts
from memory.transfer import Export


async def operation(app: App, arguments: Json, progress: Progress) -> Json:
    export = await _chosen(app.core, *map(arguments.get, ("platform", "person", "group", "workspace")))
    occasion = Occasion(app.core.clock(), wording(app.settings.language), app.settings.timezone)
    pieces = WRITERS[arguments["format"]].write(export, occasion)
    if "path" not in arguments:
        return {"output": pieces}
    target, folder = Path(arguments["path"]), app.settings.data
    try:
        await asyncio.to_thread(_check_target, target, folder)
        with drafts.noted(folder, target.parent), drafts.replacing(target) as file:
            async for piece in pieces:
                await asyncio.to_thread(file.write, piece)
            return {"bytes": file.tell()}
    except OSError as error:
        raise OperationError(f"{target}: {error.strerror}") from None


def _check_target(target: Path, folder: Path) -> None:
    """Refuse a place where an export would take a store's place, or keep what people erase."""
    if target.resolve().is_relative_to(folder.resolve()):
        raise OperationError("an export may not go in the data folder, where it would keep what people erase")
    if target.is_file() and (target.resolve().parent == backups.home(folder).resolve() or backups.is_database(target)):
        raise OperationError(f"{target} is a database or is kept with the backups, and was left as it is")


async def _chosen(
    core: Core, platform: str | None, person: str | None, group: str | None, workspace: str | None
) -> Export:
    if not (person or group or workspace):
        return core.exporting.of_everything()
    directory, known = core.directory, await core.directory.platforms()
    platforms = [platform] if platform else known
    if person:
        people = [found for one in platforms if (found := await directory.find_person(one, person))]
        exports = [core.exporting.of_person(found) for found in people]
    elif workspace:
        every = {group.workspace for one in platforms for group in await directory.groups_on(one)}
        exports = [core.exporting.of_workspace(Shelf.of_workspace(w)) for w in every if w and w.id == workspace]
    else:
        groups = [there for one in platforms if (there := await directory.find_group(one, group or ""))]
        exports = [core.exporting.of_group(found) for found in groups]
    what = f"{'person' if person else 'group' if group else 'workspace'} with the id {person or group or workspace}"
    if not exports:
        where, listing = ", ".join(platforms) or "any platform", "people" if person else "groups"
        raise OperationError(f"there is no {what} on {where}; `omoide {listing}` lists the ids")
    if len(exports) > 1:
        raise OperationError(f"there is a {what} on several platforms; choose with --platform {' or '.join(known)}")
    return exports[0]
