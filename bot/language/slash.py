"""Splits a slash command, and reads each kind of arguments. The keywords are the same in every language."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

from bot.language.grammar.targets import read_target
from bot.language.intents import Command, IndexAction, Intent, Target
from memory.model import Kind, PeriodType, Scope
from memory.text.folding import fold_characters

Reader = Callable[[Command, str], Command]
"""Fills in a command from the text after its name, or raises `BadArguments`."""

_COMMAND = re.compile(r"[\s\0]*/(memory|remember|forget)(?:@\w+)?(?![a-z0-9_/.-])[ :]?")
_WORD = re.compile(r"\s*([a-z]+(?![a-z0-9_-])|\S*):?\s*")
_OPTION = re.compile(r'(?<!\S)([a-z]+):("[^"\n]{1,100}"|“[^”\n]{1,100}”|\S+)\s*')
_ARROW = re.compile("=>|⇒")
_THIN_ARROW = re.compile("->|→")
_HINT = re.compile(r"(?<![0-9]):(?!//)|:(?![0-9/])")
_EXPORT_FORMATS = {"": "", "json": "json", "markdown": "markdown", "md": "markdown", "csv": "csv"}


class BadArguments(Exception):
    def __init__(self, field: str = "", value: str = "") -> None:
        self.field = field
        self.value = value


def _day(value: str) -> date:
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value):
        raise ValueError(value)
    return date.fromisoformat(value)


def _count(value: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", value) or not int(value):
        raise ValueError(value)
    return int(value)


# An option's field in the command, and how its value is read. A group's name is kept as typed.
_OPTIONS: dict[str, tuple[str, Callable[[str], Any] | None]] = {
    "scope": ("scope", Scope),
    "kind": ("kind", Kind),
    "type": ("type", PeriodType),
    "from": ("start", _day),
    "until": ("until", _day),
    "show": ("show_from", _day),
    "keep": ("keep_until", _day),
    "page": ("page", _count),
    "group": ("group", None),
}


def split(text: str) -> tuple[str, str] | None:
    """Return a slash command's name and the text after it, or None if the text is not one of ours."""
    command = _COMMAND.match(fold_characters(text))
    if not command:
        return None
    rest = text[command.end() :].strip()
    return _first_word(rest) if command[1] == "memory" else (command[1], rest)


def _first_word(text: str) -> tuple[str, str]:
    word = _WORD.match(fold_characters(text))
    return (word[1], text[word.end() :]) if word else ("", "")


def _options(command: Command, text: str, *names: str, front_only: bool = False) -> tuple[Command, str]:
    """Apply the named options, and return the text without them."""
    fields: dict[str, Any] = {}
    kept: list[str] = []
    done = 0
    for option in _OPTION.finditer(fold_characters(text)):
        if front_only and option.start() != done:
            break
        if option[1] in names:
            field, read = _OPTIONS[option[1]]
            typed = text[slice(*option.span(2))]
            try:
                fields[field] = read(option[2]) if read else typed.strip('"“”').removeprefix("#")
            except ValueError:
                raise BadArguments(option[1], typed) from None
            kept.append(text[done : option.start()])
            done = option.end()
    if fields.get("group") and fields.setdefault("scope", Scope.LOCAL) not in (Scope.LOCAL, Scope.WORKSPACE):
        raise BadArguments("scope", fields["scope"].value)
    return replace(command, **fields), ("".join(kept) + text[done:]).strip()


def _required(text: str) -> str:
    if not text.strip():
        raise BadArguments
    return text.strip()


def _target(text: str) -> Target:
    return read_target(_required(text))


def _around_arrow(text: str) -> tuple[Target, str]:
    folded = fold_characters(text)
    arrow = _ARROW.search(folded) or _THIN_ARROW.search(folded)
    if not arrow:
        raise BadArguments
    return _target(text[: arrow.start()]), _required(text[arrow.end() :])


def bare(command: Command, text: str) -> Command:
    return command


def welcome(command: Command, text: str) -> Command:
    return replace(command, welcome=True)


def with_text(command: Command, text: str) -> Command:
    return replace(command, text=text)


def with_required_text(command: Command, text: str) -> Command:
    return with_text(command, _required(text))


def targeted(command: Command, text: str, options: tuple[str, ...] = ()) -> Command:
    command, text = _options(command, text, *options)
    return replace(command, target=_target(text))


def read_remember(command: Command, text: str) -> Command:
    command, text = _options(command, text, *(_OPTIONS.keys() - {"page"}), front_only=True)
    return replace(command, text=_required(text))


def read_correct(command: Command, text: str) -> Command:
    """Options alone leave the text as it is. A scope makes it a move, and goes with nothing else."""
    target, statement = _around_arrow(text)
    command, statement = _options(command, statement, *(_OPTIONS.keys() - {"page"}), front_only=True)
    if command.scope is None:
        return replace(command, target=target, text=statement)
    if statement or command != Command(command.intent, scope=command.scope, group=command.group):
        raise BadArguments("scope", command.scope.value)
    return replace(command, intent=Intent.MOVE, target=target)


def read_list(command: Command, text: str) -> Command:
    return with_text(*_options(command, text, "scope", "kind", "page"))


def read_handover(command: Command, text: str) -> Command:
    return replace(command, target=Target(words=text))


def read_move(command: Command, text: str) -> Command:
    command = targeted(command, text, ("scope", "group"))
    if command.scope is None:
        raise BadArguments
    return command


def read_restore(command: Command, text: str) -> Command:
    return targeted(command, text, ("scope", "group"))


def read_removed(command: Command, text: str) -> Command:
    return _options(command, text, "scope", "page")[0]


def read_erase(command: Command, text: str) -> Command:
    return replace(command, everything=True) if fold_characters(text) == "all" else targeted(command, text)


def read_index(command: Command, text: str) -> Command:
    command, text = _options(command, text, "scope", "page")
    word, rest = _first_word(text)
    match word:
        case "" | "show":
            return command
        case "all":
            return replace(command, everything=True)
        case "tidy":
            return replace(command, action=IndexAction.TIDY)
        case "add":
            return replace(command, action=IndexAction.ADD, text=_required(rest))
        case "move":
            return _index_move(command, rest)
        case "name":
            return read_name(command, rest)
    raise BadArguments("command", word)


def _index_move(command: Command, text: str) -> Command:
    words = text.rsplit(maxsplit=1)
    if len(words) < 2:
        raise BadArguments
    try:
        position = _count(fold_characters(words[1]))
    except ValueError:
        raise BadArguments("position", words[1]) from None
    return replace(command, action=IndexAction.MOVE, target=_target(words[0]), position=position)


def read_name(command: Command, text: str) -> Command:
    target, name = _around_arrow(text)
    hint = None
    if colon := _HINT.search(fold_characters(name)):
        name, hint = name[: colon.start()], name[colon.end() :].strip()
    return replace(command, action=IndexAction.NAME, target=target, text=_required(name), hint=hint)


def read_set(command: Command, text: str) -> Command:
    key, value = _first_word(text)
    return replace(command, key=key, text=_required(value)) if key else command


def read_help(command: Command, text: str) -> Command:
    return replace(command, key=fold_characters(_first_word(text)[0]))


def read_export(command: Command, text: str) -> Command:
    command, text = _options(command, text, "scope")
    if command.scope and command.scope is not Scope.WORKSPACE:
        raise BadArguments("scope", command.scope.value)
    if (format_ := fold_characters(text)) not in _EXPORT_FORMATS:
        raise BadArguments("format", text)
    return replace(command, text=_EXPORT_FORMATS[format_])


def one_of(*actions: str) -> Reader:
    """Make a reader for a command that takes one of these words, or none."""

    def read(command: Command, text: str) -> Command:
        if (action := fold_characters(text)) not in ("", *actions):
            raise BadArguments("command", text)
        return replace(command, text=action)

    return read
