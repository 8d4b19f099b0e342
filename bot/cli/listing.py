"""`omoide people` and `omoide groups`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.common import ConfigOption, DataOption, load_settings, run, write_out

if TYPE_CHECKING:
    from bot.config import Settings

_Words = Annotated[str, typer.Argument(metavar="[WORDS]", help="Only those with this in their name or id.")]
_Platform = Annotated[str | None, typer.Option(metavar="NAME", help="Only on slack, discord, telegram or terminal.")]
_AsJson = Annotated[bool, typer.Option("--json", help="For programs.")]

_NAME_CHARACTERS = 80


def people(
    words: _Words = "",
    platform: _Platform = None,
    as_json: _AsJson = False,
    config: ConfigOption = None,
    data: DataOption = None,
) -> None:
    """List people with their ids, for `erase` and `export`. The bot may be running."""
    _list(load_settings(config, data), "people", words, platform, as_json)


def groups(
    words: _Words = "",
    platform: _Platform = None,
    as_json: _AsJson = False,
    config: ConfigOption = None,
    data: DataOption = None,
) -> None:
    """List groups with their ids, for `erase` and `export`. The bot may be running."""
    _list(load_settings(config, data), "groups", words, platform, as_json)


def _list(settings: "Settings", kind: str, words: str, platform: str | None, as_json: bool) -> None:
    from bot.app import control
    from memory.store.opening import Purpose

    lines, arguments = bytearray(), {"kind": kind, "words": words, "platform": platform}
    run(control.perform(settings, "list", arguments, purpose=Purpose.READ, output=lines.extend))
    rows = [json.loads(line) for line in lines.splitlines()]
    if as_json:
        write_out(json.dumps(rows).encode() + b"\n")
    elif rows:
        write_out(_table(rows).encode(errors="replace"))
    else:
        typer.echo(f"No {kind} {'match' if words or platform else 'are known yet'}.", err=True)


def _table(rows: list[dict[str, Any]]) -> str:
    """Names come last, so that one which is wide or runs from right to left cannot shift an id."""
    table = [
        [key.upper().replace("_", " ") for key in rows[0]],
        *([_cell(*item) for item in row.items()] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "".join("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in table)


def _cell(key: str, value: object) -> str:
    """People choose their names, so nothing in one may steer the terminal, begin a line or pass for a column."""
    if value is None or value == "":
        return "-"
    if key == "last_active":
        return f"{str(value)[:16].replace('T', ' ')} UTC"
    text = "".join(each if each.isprintable() else "\ufffd" for each in " ".join(str(value).split()))
    return text[:_NAME_CHARACTERS] if key in ("name", "username") else text
