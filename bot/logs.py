"""Structured logs on standard error. They hold no message text and no token."""

import logging
import sys
import traceback
from pathlib import Path

import structlog

from adapters.port import Misconfigured, Undelivered
from memory.embedding.embedder import VectorsDown
from memory.store.database import StoreError

_SAFE_TO_QUOTE = (Misconfigured, StoreError, Undelivered, VectorsDown)
_FRAMES = 6


def configure(level: str) -> None:
    """Readable lines on a terminal, and JSON anywhere else."""
    renderer = structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer()
    structlog.configure(
        processors=[structlog.processors.add_log_level, structlog.processors.TimeStamper(fmt="iso"), renderer],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    # Libraries log raw messages and URLs below this level.
    logging.basicConfig(level=logging.WARNING, stream=sys.stderr)


def failure(error: BaseException) -> dict[str, str]:
    """What may be logged of an exception: its type and where it arose. Most messages can quote what a person wrote."""
    if isinstance(error, _SAFE_TO_QUOTE):
        return {"error": f"{type(error).__name__}: {error}"}
    frames = traceback.extract_tb(error.__traceback__)[-_FRAMES:]
    where = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return {"error": type(error).__name__, "where": where}
