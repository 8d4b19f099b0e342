"""The `omoide` command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import typer

from bot.cli import replay

cli = typer.Typer(
    help="A chat bot with a long-term memory.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They print local variables, which hold what people wrote.
    rich_markup_mode=None,
)
cli.command()(replay.replay)


@cli.callback()
def _root() -> None:
    pass


def main() -> None:
    cli()
