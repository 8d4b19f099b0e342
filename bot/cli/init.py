"""`omoide init`."""

import itertools
import json
import os
import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from adapters.registry import PLATFORMS
from bot.cli.common import DEFAULT_CONFIG, fail
from bot.cli.model_choice import ModelChoice
from bot.providers import PROVIDERS
from memory.store import drafts, private

_LISTS = {
    "spaces": "Whole servers.",
    "chats": "The id that the bot gives in a group.",
    "people": "The id that it gives in a DM.",
}


def init(
    config: Annotated[
        Path, typer.Option(metavar="FILE", envvar="OMOIDE_CONFIG", help="The file to write.")
    ] = DEFAULT_CONFIG,
    slack: Annotated[bool, typer.Option("--slack", help="Set up Slack.")] = False,
    discord: Annotated[bool, typer.Option("--discord", help="Set up Discord.")] = False,
    telegram: Annotated[bool, typer.Option("--telegram", help="Set up Telegram.")] = False,
    discord_server: Annotated[list[str] | None, typer.Option(metavar="ID", help="Allow a Discord server.")] = None,
    telegram_chat: Annotated[list[str] | None, typer.Option(metavar="ID", help="Allow a Telegram group or DM.")] = None,
    data: Annotated[str, typer.Option(metavar="DIR", help="The data folder, relative to the file.")] = "data",
    timezone: Annotated[str, typer.Option(metavar="ZONE", help="The team's time zone, such as Europe/Paris.")] = "",
    model: Annotated[
        str, typer.Option(metavar="PROVIDER[:NAME]", help=f"Use a language model from {', '.join(PROVIDERS)}.")
    ] = "",
    model_url: Annotated[str, typer.Option(metavar="URL", help="The model's API, if not the provider's own.")] = "",
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a config. With no flag for a platform or a model it asks, and keeps pasted tokens in files that only you can read.

    With flags it asks nothing, and the config takes its tokens from the environment.
    """
    if config.exists() and not force:
        fail(f"{config} exists already; edit it, or pass --force to replace it")
    try:
        timezone = _zone(timezone)
        allowed = {"discord": _ids(" ".join(discord_server or ())), "telegram": _ids(" ".join(telegram_chat or ()))}
        choice = ModelChoice.parse(model, model_url) if model or model_url else None
    except typer.BadParameter as error:
        fail(error.message)
    flags = {"slack": slack, "discord": discord or discord_server, "telegram": telegram or telegram_chat}
    chosen = [name for name, flagged in flags.items() if flagged]
    if asking := not (chosen or choice):
        chosen = [name for name in PLATFORMS if typer.confirm(f"Set up {name.title()}?")]
    try:
        sections = [_section(name, allowed.get(name, []), config.parent, asking=asking) for name in chosen]
        header = f"# config.example.toml lists every key.\ndata = {_toml(data)}"
        if asking and not timezone:
            question = "\nThe team's time zone or city, or Enter to have the bot ask each person"
            timezone = typer.prompt(question, "", show_default=False, value_proc=_zone)
        header += f"\ntimezone = {_toml(timezone)}" if timezone else ""
        if choice := ModelChoice.ask() if asking else choice:
            sections.append(_model_section(choice, config.parent, asking=asking))
        if not sections:
            fail("no platform and no model was chosen; `omoide chat` needs neither")
        config.parent.mkdir(parents=True, exist_ok=True)
        config.write_text("\n\n".join([header, *sections]) + "\n", encoding="utf-8")
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}")
    option = "" if config == DEFAULT_CONFIG else f" --config {shlex.quote(str(config))}"
    typer.echo(f"\nWrote {config}. Next: `omoide doctor{option}`, then `omoide {'run' if chosen else 'chat'}{option}`.")


def _section(platform: str, allowed: list[str], folder: Path, *, asking: bool) -> str:
    spec = PLATFORMS[platform]
    typer.echo(f"\n{spec.steps}")
    lines = [f"[[{platform}]]" if spec.several else f"[{platform}]"]
    for key, variable, what in spec.tokens:
        token, reference = _token(what, variable, folder, asking=asking)
        lines.append(f"{key} = {_toml(reference)}")
    if spec.invite:
        typer.echo(f"Invite it: {spec.invite(token)}")
    if spec.audience:
        key, what = spec.audience
        if asking:
            allowed = typer.prompt(f"{what} to allow, if you know them", "", show_default=False, value_proc=_ids)
        lists: dict[str, list[str]] = {"chats": [], "people": []} | {key: allowed}
        lines.append("# Only those listed may use the bot. It tells anyone else the id to add.")
        lines += [f"{name} = {_toml(lists[name])}  # {note}" for name, note in _LISTS.items() if name in lists]
    return "\n".join(lines)


def _model_section(choice: ModelChoice, folder: Path, *, asking: bool) -> str:
    values = {"provider": choice.provider, "name": choice.name, "url": choice.url}
    if choice.key_variable:
        _, values["key"] = _token("API key", choice.key_variable, folder, asking=asking)
    return "\n".join(["[model]", *(f"{key} = {_toml(value)}" for key, value in values.items() if value)])


def _ids(typed: str) -> list[str]:
    """Parse a list of ids. The error leaves out the input, which may be a token pasted at the wrong prompt."""
    ids = typed.replace(",", " ").split()
    if not all(re.fullmatch(r"-?[0-9]+", id) for id in ids):
        raise typer.BadParameter("a server's or a chat's id is a number, not a name or a link")
    return ids


def _zone(typed: str) -> str:
    from bot.language.zones import find_zone, near_zones

    if (zone := typed and find_zone(typed)) is None:
        raise typer.BadParameter(f"that is no time zone; try {' or '.join(near_zones(typed) or ['Europe/Paris'])}")
    return zone


def _token(what: str, variable: str, folder: Path, *, asking: bool) -> tuple[str, str]:
    """Return a token, if it is at hand, and how the config refers to it."""
    token, reference = os.environ.get(variable, ""), f"env:{variable}"
    if asking and not token and (token := _ask_token(what, variable)):
        reference = f"file:{_keep(token, folder / 'secrets' / variable.lower())}"
    elif not token:
        typer.echo(f"Set {variable} to the {what}.")
    return token, reference


def _ask_token(what: str, variable: str) -> str:
    question = f"{what}, or Enter to take it from {variable}"
    return str(typer.prompt(question, "", hide_input=sys.stdin.isatty(), show_default=False)).strip()


def _keep(token: str, path: Path) -> Path:
    """Write a token beside the others. It takes a number rather than replace one that another config may use."""
    name, numbers = path.name, itertools.count(2)
    while path.exists() and path.read_bytes().strip() != token.encode():
        path = path.with_name(f"{name}_{next(numbers)}")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    private.close(path.parent)
    private.keep_from_git(path.parent)  # The config is made to be committed.
    with drafts.replacing(path) as file:
        file.write(f"{token}\n".encode())
    return path.resolve()


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)
