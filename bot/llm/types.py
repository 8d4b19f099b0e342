"""What passes between the bot and a model: tools, calls, completions and failures."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

Listener = Callable[[str], Awaitable[None]]
"""Told the whole text so far, as it grows."""


class Failure(StrEnum):
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    BAD_KEY = "bad_key"
    NO_SUCH_MODEL = "no_such_model"
    OVERFLOW = "overflow"
    REJECTED = "rejected"
    EMPTY = "empty"
    MALFORMED = "malformed"
    RESTING = "resting"
    """It failed several times in a row just now, so nobody is made to wait for it."""


class ModelFailed(Exception):
    """Holds only the kind of failure, since a provider's message can quote the prompt."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.value)
        self.failure = failure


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
