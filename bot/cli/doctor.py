"""`omoide doctor`."""

from typing import TYPE_CHECKING

import typer

from bot.cli.common import ConfigOption, DataOption, load_settings, run

if TYPE_CHECKING:
    from bot.config import Settings


def doctor(config: ConfigOption = None, data: DataOption = None) -> None:
    """Check the set-up, and say how to fix what fails. That is the config, data, embedder, model and platforms."""
    settings = load_settings(config, data)
    typer.echo("ok    Config")
    if not run(_report(settings)):
        raise typer.Exit(1)


async def _report(settings: "Settings") -> bool:
    from bot.cli.checks import examine

    healthy = True
    async for finding in examine(settings, lambda line: typer.echo(line, err=True)):
        healthy &= finding.ok
        typer.echo(
            f"{'ok  ' if finding.ok else 'FAIL'}  {finding.subject}" + (f": {finding.detail}" if finding.detail else "")
        )
        if finding.fix and not finding.ok:
            typer.echo(f"      {finding.fix}")
    return healthy
