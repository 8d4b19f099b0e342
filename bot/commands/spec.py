"""What a row of the command table holds."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field

from adapters.menu import Menu, MenuCommand
from bot.language import slash
from bot.language.intents import Command
from bot.turn import Request, Response, Turn
from memory.model import State


@dataclass(frozen=True, slots=True)
class ToolSpec:
    """A command as a model's tool."""

    description: str
    fields: tuple[str, ...] = ()
    proposal: str = ""
    """What the bot says to have a call confirmed, as it does where the call names no memory."""
    always_confirm: bool = False
    states: tuple[State, ...] = (State.ACTIVE,)
    """The states that its target may be in."""


@dataclass(frozen=True, slots=True)
class CommandSpec:
    handler: Callable[[Turn, Request], Awaitable[Response]]
    menu: MenuCommand
    purpose: str = ""
    """Its line in help. With none, it is left out."""
    arguments: str = ""
    """What follows its name in help and in usage errors."""
    read: slash.Reader = slash.bare
    _: KW_ONLY
    tool: ToolSpec | None = None
    read_only: bool = False
    """It only shows something, so a model or the reader may run it on a guess."""
    withdraws: bool | Callable[[Command], bool] = False
    """It forgets, unpublishes, revokes or turns something off, and so is exempt from the rate limit."""
    takes_several: bool = False
    """Its target may be several memories."""
    is_final: bool = False
    """It cannot be undone, so several memories are shown and asked about first."""
    learns_first: bool = True
    """Waiting messages are learned from before it runs."""
    other_names: Mapping[str, slash.Reader] = field(default_factory=dict)
    other_menu: Menu = field(default_factory=dict)
