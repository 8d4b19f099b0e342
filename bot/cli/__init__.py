"""The `omoide` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import gc

import typer

from bot.cli import chat, doctor, init, mcp, operate, replay, run, transfer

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
for command in (operate.status, operate.check, operate.backup, operate.restore, operate.migrate, operate.erase):
    cli.command()(command)


def collect_garbage_less_often() -> None:
    """Raise the collector's threshold. At Python's default, a fifth of a start goes to scanning what was just loaded."""
    gc.set_threshold(50_000)


def main() -> None:
    collect_garbage_less_often()
    try:
        cli()
    finally:
        gc.freeze()  # Or Python would scan everything several more times as it exits.
