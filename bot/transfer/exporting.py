"""`omoide export`, as an operation on the store."""

import asyncio
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from bot.app import App
from bot.control import Json, OperationError, Progress
from bot.language.wording import wording
from bot.transfer.writers import WRITERS, Occasion
from memory.core import Core
from memory.transfer import Export


async def operation(app: App, arguments: Json, progress: Progress) -> Json:
    export = await _chosen(app.core, arguments.get("platform"), arguments.get("person"), arguments.get("group"))
    occasion = Occasion(app.core.clock(), wording(app.settings.language), app.settings.timezone)
    target = Path(arguments["path"])
    try:
        with _replacing(target) as file:
            async for piece in WRITERS[arguments["format"]].write(export, occasion):
                await asyncio.to_thread(file.write, piece)
            return {"bytes": file.tell()}
    except OSError as error:
        raise OperationError(f"{target}: {error.strerror}") from None


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    """The file appears whole or not at all, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".omoide-") as folder:
        draft = Path(folder, "export")
        draft.touch(0o600)
        with draft.open("wb") as file:
            yield file
        draft.replace(target)


async def _chosen(core: Core, platform: str | None, person: str | None, group: str | None) -> Export:
    if not person and not group:
        return core.exporting.of_everything()
    directory, known = core.directory, await core.directory.platforms()
    platforms = [platform] if platform else known
    if person:
        people = [found for one in platforms if (found := await directory.find_person(one, person))]
        exports = [core.exporting.of_person(found) for found in people]
    else:
        groups = [there for one in platforms if (there := await directory.find_group(one, group or ""))]
        exports = [core.exporting.of_group(found) for found in groups]
    what = f"person with the id {person}" if person else f"group with the id {group}"
    if not exports:
        raise OperationError(f"there is no {what} on {', '.join(platforms) or 'any platform'}")
    if len(exports) > 1:
        raise OperationError(f"there is a {what} on several platforms; choose with --platform {' or '.join(known)}")
    return exports[0]
