"""`omoide status`, `check`, `backup`, `restore`, `migrate` and `erase`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli import model_status
from bot.cli.common import DEFAULT_CONFIG, ConfigOption, DataOption, clear_errors, fail, load_settings, run

if TYPE_CHECKING:
    from bot.config import Settings


def status(
    config: ConfigOption = None,
    data: DataOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="For programs.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="First put the jobs that were set aside back.")] = False,
    days: Annotated[int, typer.Option(metavar="N", min=1, max=90, help="Count the model's tokens this far back.")] = 7,
) -> None:
    """Show what the store holds, what work is waiting, and how the language model is doing."""
    found = _perform(load_settings(config, data), "status", changes=retry, retry=retry, days=days)
    if as_json:
        typer.echo(json.dumps(found))
        return
    lines = {
        "Store": f"{found['store']}; {found['bytes'] / 1e6:,.1f} MB in {found['folder']}",
        "Platforms": ", ".join(found["platforms"]) or "none is connected from this data folder",
        "Search": "by keywords only, since the embedder is down" if found["degraded"] else "",
        "Holds": _counts(found["holdings"]),
        "Waiting": _counts(found["waiting"]),
        "Set aside": found["set_aside"] and f"{_counts(found['set_aside'])}; see the log, then use --retry",
        "Backups": found["backups"] and f"{len(found['backups'])}, the latest {found['backups'][-1]}",
    } | (model_status.describe(found["model"]) if found["model"] else {})
    for label, line in lines.items():
        if line:
            typer.echo(f"{label + ':':<11}{line}")
    _warn(found["warnings"])


def check(config: ConfigOption = None, data: DataOption = None) -> None:
    """Read the whole store, and report any damage. It repairs nothing."""
    if problems := _perform(load_settings(config, data), "check")["problems"]:
        fail("\n  ".join(["the store is damaged; restore a backup", *problems]))
    typer.echo("The store is sound.")


def backup(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A new file, or a folder. By default, in DATA-backups.")
    ] = None,
    config: ConfigOption = None,
    data: DataOption = None,
) -> None:
    """Copy the store to one file, and print its name. The bot may be running."""
    typer.echo(_perform(load_settings(config, data), "backup", file=file and str(file.absolute()))["file"])


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup.")],
    config: ConfigOption = None,
    data: DataOption = None,
    replace: Annotated[bool, typer.Option("--replace", help="Set aside the store in the data folder.")] = False,
) -> None:
    """Check a backup, and make it the store. That is an embedded one, or an empty PostgreSQL database. Stop the bot first."""
    from memory.recovery import moving

    settings = load_settings(config, data)
    with clear_errors():
        done = run(moving.restore(file, settings.data, settings.store.reveal_database_url(), replace=replace))
    typer.echo(f"Restored {_counts(done.holdings)}.")
    if done.kept:
        typer.echo(f"The store that was there is in {done.kept}.")
    if done.found_list:
        typer.echo("Whatever was erased, forgotten or unpublished after this backup was taken has been so again.")
    else:
        typer.echo("No erasures are listed beside the backup or the data folder, so none was repeated.")
    typer.echo("Every MCP token, and every session and link of the Memory screen, has ended.")


def migrate(
    to: Annotated[
        str, typer.Option(metavar="URL", help="An empty PostgreSQL database, or env:NAME or file:PATH for its URL.")
    ],
    config: ConfigOption = None,
    data: DataOption = None,
) -> None:
    """Move the embedded store to PostgreSQL, and verify the copy. Stop the bot first."""
    from adapters.settings import Secret
    from bot.cli import env_file
    from memory.recovery import moving
    from memory.store import opening

    settings = load_settings(config, data)
    with clear_errors():
        opening.need_embedded_store(settings.data)
        if to.startswith("env:"):
            env_file.supply((config or DEFAULT_CONFIG).parent, [to.removeprefix("env:")])
        url = Secret(to).reveal() if to.startswith(("env:", "file:")) and to.partition(":")[2] else to
    done = run(moving.move(settings.data, url))
    typer.echo(f"Moved and verified {_counts(done.holdings)}.")
    typer.echo(f"The embedded store is now the backup {done.kept}.")
    typer.echo("Set database_url and chroma_url under [store] in the config, and start the bot.")


def erase(
    platform: Annotated[str, typer.Option(metavar="NAME", help="discord, telegram, terminal or slack:TEAM_ID.")],
    person: Annotated[str | None, typer.Option(metavar="ID", help="Their name, own memories and messages.")] = None,
    group: Annotated[str | None, typer.Option(metavar="ID", help="Its memories, local ones too, and messages.")] = None,
    workspace: Annotated[str | None, typer.Option(metavar="ID", help="Its memories, and all its groups.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    config: ConfigOption = None,
    data: DataOption = None,
) -> None:
    """Erase a person, a group or a workspace for good. The bot may be running."""
    from memory.store import lingering

    named = {kind: id for kind, id in {"person": person, "group": group, "workspace": workspace}.items() if id}
    if len(named) != 1:
        fail("give one of --person, --group and --workspace; `omoide people` and `omoide groups` list their ids")
    settings = load_settings(config, data)
    [whom] = [f"the {kind} {id}" for kind, id in named.items()]
    if not yes:
        typer.confirm(f"Erase {whom} on {platform}? This cannot be undone.", abort=True)
    _perform(settings, "erase", changes=True, platform=platform, **named)
    typer.echo(f"Erased {whom}. Earlier backups still hold what was erased, but a restore erases it again.")
    if settings.store.database_url:
        typer.echo(
            "PostgreSQL's tables may hold it for 12 hours more, and its log and replicas until they are recycled."
        )
    _warn(lingering.warnings(settings.data))


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        typer.echo(f"{'Warning:':<11}{warning}.", err=True)


def _perform(settings: "Settings", operation: str, *, changes: bool = False, **arguments: Any) -> dict[str, Any]:
    from bot.app import control
    from memory.store.opening import Purpose

    return run(control.perform(settings, operation, arguments, purpose=Purpose.CHANGE if changes else Purpose.READ))


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{what}: {count:,}" for what, count in counts.items() if count) or "nothing"
