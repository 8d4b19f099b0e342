"""The first second of a command that answers messages, most of which goes to importing code and loading models."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.common import read_settings

if TYPE_CHECKING:
    from bot.config import Settings


def start(config: Path | None, data: Path | None, *, look_around: bool = True) -> "Settings":
    """Do what `load_settings` does, and import the bot while its models load on another core."""
    with _kept_for_good():
        settings = read_settings(config, data, look_around=look_around)

        from memory.understanding.preloading import preload

        preload(settings.embedder)
        import_module("bot.app.wiring")

    from bot import logs

    logs.configure(settings.log_level)
    return settings


@contextmanager
def _kept_for_good() -> Iterator[None]:
    """Keep the garbage collector from ever scanning what is made meanwhile."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
