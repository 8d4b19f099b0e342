"""`omoide init`."""

import json
import os
import re
import shlex
import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from adapters.registry import PLATFORMS
from bot.cli.common import DEFAULT_CONFIG, fail
from bot.cli.model_choice import ModelChoice
from bot.providers import PROVIDERS

_LISTS = {
    "spaces": "Whole servers.",
    "chats": "The id that the bot gives in a group.",
    "people": "The id that it gives in a DM.",
}
_SCREEN_QUESTION = """
The bot sends people links to the Memory screen, a web page on which they see and edit what it knows.
Its address, such as https://memory.example.com, or Enter for links that open only on this machine"""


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
    screen_url: Annotated[str, typer.Option(metavar="URL", help="Where people will reach the Memory screen.")] = "",
    model: Annotated[
        str, typer.Option(metavar="PROVIDER[:NAME]", help=f"Use a language model from {', '.join(PROVIDERS)}.")
    ] = "",
    model_url: Annotated[str, typer.Option(metavar="URL", help="The model's API, if not the provider's own.")] = "",
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a config. With no flag for a platform or a model it asks, and keeps pasted tokens in a .env that only you can read.

    With flags it asks nothing, and the config takes its tokens from the environment.
    """
    if config.exists() and not force:
        fail(f"{config} exists already; edit it, or pass --force to replace it")
    try:
        timezone, screen_url = _zone(timezone), _screen_url(screen_url)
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
        if asking and chosen and not screen_url:
            screen_url = typer.prompt(_SCREEN_QUESTION, "", show_default=False, value_proc=_screen_url)
        if screen_url:
            sections.append(_web_section(screen_url))
        if choice := ModelChoice.ask() if asking else choice:
            sections.append(_model_section(choice, config.parent, asking=asking))
        if not (chosen or choice):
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


def _web_section(url: str) -> str:
    from bot.config.web import WebSettings

    web = WebSettings()
    typer.echo(f"Have a proxy pass {url}/screen on to {web.public_url(web.port)}/screen: see docs/setup.md.")
    return f"[web]\nurl = {_toml(url)}"


def _screen_url(typed: str) -> str:
    """Take a bare host for HTTPS, and the screen's own page for the server that it is on."""
    from bot.config.web import WebSettings

    if not (url := typed.strip().rstrip("/").removesuffix("/screen")):
        return ""
    if "://" not in url and re.match(r"[^/]+\.[^/]", url):
        url = f"https://{url}"
    try:
        WebSettings(url=url)
        _ = urlsplit(url).port
    except ValueError:
        raise typer.BadParameter("the screen's address is like https://memory.example.com") from None
    return url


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
    from bot.cli import env_file

    if token := os.environ.get(variable, ""):
        typer.echo(f"{variable} is set here. For the container or systemd, put it in {folder / env_file.NAME} too.")
    elif asking and (token := _ask_token(what, variable)):
        variable = env_file.add(folder, variable, token)
        typer.echo(f"Kept as {variable} in {folder / env_file.NAME}, which only you can read.")
    else:
        typer.echo(f"Set {variable} to the {what}, in the environment or in {folder / env_file.NAME}.")
    return token, f"env:{variable}"


def _ask_token(what: str, variable: str) -> str:
    from bot.cli import env_file

    question = f"{what}, or Enter to take it from {variable}"
    while True:
        token = str(typer.prompt(question, "", hide_input=sys.stdin.isatty(), show_default=False)).strip(" \t\r'\"")
        if not token or env_file.TOKEN.fullmatch(token):
            return token
        typer.echo("That holds more than a token. Copy it again, or press Enter and set the variable yourself.")


def _toml(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)
