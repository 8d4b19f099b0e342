"""What passes between the bot and a model: tools, calls and completions."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from bot.llm.metering import PromptSize
from memory.model import Group

Listener = Callable[[str], Awaitable[None]]
"""Told the whole text so far, as it grows."""


class Task(StrEnum):
    REPLY = "reply"
    CHANGE = "change"
    """The second reading of a message that asks for one."""
    SUMMARY = "summary"
    CATCH_UP = "catch-up"
    LEARNING = "learning"
    NAMING = "naming"
    DOCTOR = "doctor"


@dataclass(frozen=True, slots=True)
class Charge:
    """What a request is counted under."""

    task: Task
    group: int | None = None

    @classmethod
    def of(cls, task: Task, group: Group | None) -> "Charge":
        return cls(task, group.key if group else None)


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
    preamble: str = ""
    """The start of the text, which was said before its last look-up."""
    prompt: PromptSize | None = None
    """Of its last request. None if the provider gave no count."""
