"""Keeping tokens and people's words out of the log."""

import logging
import traceback
from pathlib import Path


def silence(name: str) -> logging.Logger:
    """Turn an SDK's logger off. They print raw messages, and URLs with tokens in them, at every level."""
    logger = logging.getLogger(name)
    logger.setLevel(logging.CRITICAL + 1)
    return logger


def describe(error: BaseException) -> str:
    """Return an error's type and location. Its message is left out, as it may hold a token or someone's words."""
    frames = traceback.extract_tb(error.__traceback__)
    return type(error).__name__ + (f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else "")
