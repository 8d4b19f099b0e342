"""`omoide replay`."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from bot.cli.common import fail, run, write_out
from bot.cli.starting import start

if TYPE_CHECKING:
    from bot.config import Settings


def replay(
    data: Annotated[
        Path,
        typer.Option(metavar="DIR", help="Where its memories and messages are kept. A bot's own folder is copied."),
    ],
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="One JSON event a line. By default, standard input.")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Settings to try. Without, no model and no rate limit.")
    ] = None,
) -> None:
    """Play a chat from a file through the real pipeline. Each line is answered with a line of JSON."""
    settings = start(config, data, look_around=False)
    if config is None:
        settings = settings.without_rate_limit()
    try:
        source = file.open("rb") if file and str(file) != "-" else sys.stdin.buffer
    except OSError as error:
        fail(f"{file}: {error.strerror}")
    with source:
        run(_play(settings, source))


async def _play(settings: "Settings", source: BinaryIO) -> None:
    import asyncio
    import json

    from bot.app.wiring import open_app
    from bot.cli.replayer import Replay, ReplayClock
    from bot.config import StoreSettings

    clock = ReplayClock()
    # The time zone counts as set, so that nobody is asked theirs.
    settings = settings.model_copy(update={"store": StoreSettings(), "timezone": settings.timezone})
    async with _safe_to_play_on(settings) as safe, open_app(safe, clock=clock) as app:
        await app.prepare(lambda line: typer.echo(line, err=True))
        player = Replay(app, clock)
        while line := await asyncio.to_thread(_next_line, source):
            write_out(json.dumps(await player.play(line), ensure_ascii=False).encode() + b"\n")


@asynccontextmanager
async def _safe_to_play_on(settings: "Settings") -> AsyncIterator["Settings"]:
    """Swap a live folder for a copy, since a replay's clock and events would erase from it."""
    from bot.app import control
    from memory.store import drafts, folder, sqlite
    from memory.store.opening import Purpose

    if not folder.is_live(settings.data):
        yield settings
        return
    typer.echo(f"A bot has run in {settings.data}, so this plays on a copy, which is not kept.", err=True)
    with drafts.folder() as place:
        (copy := place / "data").mkdir()  # Its backups go beside it, and are removed with it.
        if (settings.data / sqlite.FILE_NAME).exists():
            await control.perform(settings, "backup", {"file": str(copy / sqlite.FILE_NAME)}, purpose=Purpose.READ)
        yield settings.model_copy(update={"data": copy})


def _next_line(source: BinaryIO) -> bytes:
    """Read a line. Of one that is too long, only enough is kept to tell that it is."""
    from bot.cli.replayer import LONGEST_LINE

    line = rest = source.readline(LONGEST_LINE + 1)
    while rest and not rest.endswith(b"\n"):
        rest = source.readline(LONGEST_LINE)
    return line
