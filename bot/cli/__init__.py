"""The `omoide` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import gc
import os
from typing import Annotated

import typer

from bot.cli import chat, doctor, init, listing, mcp, operate, replay, run, system, transfer
from bot.cli.common import fail

cli = typer.Typer(
    help="A chat bot with a long-term memory.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They print local variables, which hold what people wrote.
    rich_markup_mode=None,
)
cli.command()(chat.chat)
cli.command()(init.init)
cli.command()(doctor.doctor)
cli.command()(run.run)
cli.command()(replay.replay)
cli.command()(transfer.export)
cli.command("import")(transfer.import_)
cli.command()(mcp.mcp)
cli.command()(listing.people)
cli.command()(listing.groups)
for command in (operate.status, operate.check, operate.backup, operate.restore, operate.migrate, operate.erase):
    cli.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"omoide {version('omoide')}")
        raise typer.Exit


@cli.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    if fault := system.system_fault():
        fail(fault)


def collect_garbage_less_often() -> None:
    """Raise the collector's threshold. At Python's default, a fifth of a start goes to scanning what was just loaded."""
    gc.set_threshold(50_000)


def multiply_on_one_thread() -> None:
    """Before NumPy is imported. Our matrices are small, and after each product its other threads would spin for work."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> None:
    multiply_on_one_thread()
    collect_garbage_less_often()
    try:
        cli()
    finally:
        gc.freeze()  # Or Python would scan everything several more times as it exits.
