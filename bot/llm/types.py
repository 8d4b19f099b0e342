"""What passes between the bot and a model: tools, calls and completions."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

Listener = Callable[[str], Awaitable[None]]
"""Told the whole text so far, as it grows."""


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    schema: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    call: Call | None = None
    input_tokens: int = 0
    output_tokens: int = 0
