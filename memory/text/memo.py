"""Remembers what was worked out about recent texts, without keeping their words.

A message is gone through by many steps, and again as the context of those that follow it.
"""

from collections.abc import Callable
from threading import Lock
from typing import TypeVar

from cachetools import LRUCache, cached

_TEXTS = 2048

_Result = TypeVar("_Result")


def by_hash(function: Callable[[str], _Result]) -> Callable[[str], _Result]:
    """Cache a function of a text. Its results are shared, and must hold none of the words, which may be erased."""
    return cached(LRUCache(_TEXTS), key=hash, lock=Lock())(function)
