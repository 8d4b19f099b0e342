"""Keeping the SDKs out of the log."""

import logging


def silence(name: str) -> logging.Logger:
    """Turn an SDK's logger off. They print raw messages, and URLs with tokens in them, at every level."""
    logger = logging.getLogger(name)
    logger.setLevel(logging.CRITICAL + 1)
    return logger
