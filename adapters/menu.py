"""The bot's slash commands, described so that a platform can offer them in its own menu."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class MenuOption:
    name: str
    description: str
    spelling: str = "{}"
    """How its value is written in the command's text."""
    required: bool = False
    type: Literal["string", "integer", "user"] = "string"
    choices: Mapping[str, str] = field(default_factory=dict)
    autocomplete: bool = False


@dataclass(frozen=True, slots=True)
class MenuCommand:
    """A slash command as a platform's own menu shows it. Its labels are English: see `Host.translations`."""

    description: str
    options: tuple[MenuOption, ...] = ()
    """In the order that the text has them."""
    spelling: str | None = None
    """Its words in the text, where those are not its name."""
    subcommands: Mapping[str, "MenuCommand"] = field(default_factory=dict)
    stands_alone: bool = False
    """A subcommand that is offered as a command of its own where a platform has no room for them all."""


Menu = Mapping[str, MenuCommand]
