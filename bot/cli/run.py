"""`omoide run`."""

from typing import TYPE_CHECKING

import typer

from bot.cli import common
from bot.cli.common import ConfigOption, DataOption, fail
from bot.cli.starting import start
from bot.cli.system import proxy_fault

if TYPE_CHECKING:
    from bot.config import Settings


def run(config: ConfigOption = None, data: DataOption = None) -> None:
    """Run the bot on the configured platforms."""
    settings = start(config, data)
    if fault := proxy_fault(settings.platform_names):
        fail(fault)
    if not settings.platforms():
        fail("no platform is configured: run `omoide init`, or try the bot here with `omoide chat`")
    if not common.run(_run(settings)):
        fail("every platform has stopped; `omoide doctor` says how to fix each")


async def _run(settings: "Settings") -> bool:
    import asyncio
    import signal

    from bot.app.wiring import open_app
    from bot.cli.connecting import configured_adapters, run_adapters
    from bot.cli.serving import serving

    stop = asyncio.Event()
    for signum in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(signum, stop.set)
    async with open_app(settings) as app, serving(app):
        # A first download does not keep the bot from answering by keywords.
        preparing = asyncio.create_task(app.prepare(lambda line: typer.echo(line, err=True)))
        try:
            return await run_adapters(app, configured_adapters(settings), stop)
        finally:
            preparing.cancel()
