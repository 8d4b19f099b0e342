"""What the subcommands share: their usual options, and ending with one clear line instead of a traceback."""

import sys
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeVar

import typer

if TYPE_CHECKING:
    from bot.config import Settings

T = TypeVar("T")

DEFAULT_CONFIG = Path("config.toml")

ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config", metavar="FILE", envvar="OMOIDE_CONFIG", help="The settings. By default ./config.toml, if it exists."
    ),
]
DataOption = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", help="The data folder, instead of the config's.")
]


def fail(message: object) -> NoReturn:
    typer.echo(f"omoide: {message}", err=True)
    raise typer.Exit(1)


def write_out(data: bytes) -> None:
    """Write to standard output at once, and end with a line if it cannot be written."""
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # Or Python would try again as it exits, and complain.
        fail(f"standard output cannot be written: {error.strerror}")


@contextmanager
def clear_errors() -> Iterator[None]:
    """Report errors that the operator can fix in one line, with no traceback."""
    from adapters.port import Misconfigured
    from bot.app.control import OperationError
    from bot.config import ConfigError
    from memory.store.database import StoreError

    try:
        yield
    except (ConfigError, Misconfigured, OperationError, StoreError) as error:
        fail(error)


def read_settings(config: Path | None, data: Path | None, *, look_around: bool = True) -> "Settings":
    """Read the config and its tokens. Without `look_around`, a config is read only if it was named."""
    from adapters.port import Misconfigured
    from bot import config as configuration
    from bot.cli import env_file

    if config is None and look_around and DEFAULT_CONFIG.exists():
        config = DEFAULT_CONFIG
    try:
        settings = configuration.load(config, data=data)
        if config:
            env_file.supply(config.parent, settings.variables)
    except (configuration.ConfigError, Misconfigured) as error:
        fail(error)
    return settings


def load_settings(config: Path | None, data: Path | None = None) -> "Settings":
    """Read the settings, and set up logging."""
    from bot import logs

    settings = read_settings(config, data)
    logs.configure(settings.log_level)
    return settings


def run(work: Coroutine[Any, Any, T]) -> T:
    import asyncio

    with clear_errors():
        return asyncio.run(work)
