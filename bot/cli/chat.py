"""`omoide chat`."""

from typing import TYPE_CHECKING

import typer

from bot.cli.common import ConfigOption, DataOption, run
from bot.cli.starting import start

if TYPE_CHECKING:
    from bot.config import Settings
    from bot.turn import Response


def chat(config: ConfigOption = None, data: DataOption = None) -> None:
    """Talk to the bot in the terminal. You play several people in groups and DMs, with no key and no server."""
    # One keyboard, or one piped file, is no flood.
    run(_chat(start(config, data).without_rate_limit()))


async def _chat(settings: "Settings") -> None:
    import sys

    from adapters.terminal import Terminal
    from bot import logs
    from bot.app.wiring import open_app
    from bot.cli.serving import serving

    if settings.log_level == "info":
        logs.configure("warning")
    async with open_app(settings) as app:

        async def quiet() -> None:
            await app.worker.lanes.idle()
            if trouble := app.worker.lanes.trouble:
                raise trouble
            if not sys.stdin.isatty():  # Piped lines come faster than background work, which would miss them.
                await app.background.settle()

        await app.prepare(lambda line: typer.echo(line, err=True))
        terminal = Terminal(app.bot, settings.data / "terminal.json", quiet)
        app.platforms.add(terminal)
        app.worker.observers.append(lambda _, response: terminal.note(_used(response)) if response.used else None)
        async with serving(app, background=sys.stdin.isatty()):
            await terminal.converse()


def _used(response: "Response") -> str:
    from memory.text.normalize import shorten

    return "\n".join(f"used #{m.id} ({m.scope} {m.kind}): {shorten(m.text, 60)}" for m in response.used)
