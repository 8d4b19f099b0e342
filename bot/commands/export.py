"""`export`: the file goes to the asker alone, and is never part of the recorded reply."""

import asyncio
import io
import zipfile
from zoneinfo import ZoneInfo

from adapters.port import File, Reply
from bot.commands.privately import send_privately
from bot.formats.writers import WRITERS, Occasion, Writer
from bot.language.wording import Wording
from bot.turn import Outcome, Request, Response, Turn
from memory.access import View
from memory.core import Core
from memory.model import Scope

LARGEST_UNZIPPED = 8 << 20
"""Below what every platform takes."""


async def export(turn: Turn, request: Request) -> Response:
    t, view, writer = turn.t, turn.view, WRITERS[request.command.text or "json"]
    file = await export_file(turn.core, view, writer, t, turn.zone, request.command.scope)
    if len(file.content) > LARGEST_UNZIPPED:
        file = await asyncio.to_thread(_zipped, file)
    if request.command.scope:
        caption = t("Here are the workspace's memories.")
    elif view.group:
        caption = t("Here are the memories of {group}.", group=view.group.name)
    elif writer is WRITERS["json"]:
        caption = t("Here is everything of yours: your memories with their history, your settings and your messages.")
    else:
        caption = t(
            "Here are your memories. “/memory export json” adds their history, your settings and your messages."
        )
    await send_privately(turn, Reply(caption, files=(file,)))
    done = (
        t("I have sent you this group's memories privately.")
        if view.group and not request.command.scope
        else t("That file is for you alone.")
    )
    return Response(Outcome.DONE, done, quiet=True)


async def export_file(
    core: Core, view: View, writer: Writer, t: Wording, zone: str, scope: Scope | None = None
) -> File:
    pieces = writer.write(core.exporting.of_view(view, scope), Occasion(view.now, t, zone))
    name = f"omoide-{view.now.astimezone(ZoneInfo(zone)).date().isoformat()}{writer.suffix}"
    return File(name, b"".join([piece async for piece in pieces]), writer.media_type)


def _zipped(file: File) -> File:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(file.name, file.content)
    return File(f"{file.name}.zip", packed.getvalue(), "application/zip")
