"""Regular expressions that are compiled when first used.

A pattern made of word lists, or with a class of Chinese characters, takes milliseconds to compile, and most messages
need few of them. A small pattern is not worth it.
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

import regex


class LazyPattern:
    def __init__(self, compiler: Callable[[str, int], Any], pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._compiler = compiler
        self._flags = flags

    @cached_property
    def compiled(self) -> Any:
        return self._compiler(self.pattern, self._flags)

    def __getattr__(self, name: str) -> Any:
        """Take the attribute from the compiled pattern, and keep it, so that later uses cost nothing more."""
        if name.startswith("_"):  # Whatever only inspects the object does not compile it.
            raise AttributeError(name)
        setattr(self, name, value := getattr(self.compiled, name))
        return value


def lazy_re(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", LazyPattern(re.compile, pattern, flags))


def lazy_regex(pattern: str, flags: int = 0) -> regex.Pattern[str]:
    return cast("regex.Pattern[str]", LazyPattern(regex.compile, pattern, flags))
