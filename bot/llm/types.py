"""What passes between the bot and a model: tools, calls and completions."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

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


class LookUps(Protocol):
    """A tool that only reads. It runs while the model waits, and the model goes on from its result."""

    @property
    def tool(self) -> Tool: ...

    @property
    def spent(self) -> bool:
        """Whether it has given all that it will for this reply."""

    async def run(self, arguments: Mapping[str, Any]) -> str: ...


@dataclass(frozen=True, slots=True)
class Completion:
    """All that a model said in one run, which is several requests if it looked things up."""

    text: str
    calls: tuple[Call, ...] = ()
    """For the caller to run, in order. Look-ups are not among them."""
    cut: bool = False
    """The provider stopped it before its end."""
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    """Those of the input that were read from the provider's cache."""
