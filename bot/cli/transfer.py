"""`omoide export` and `omoide import`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from bot.cli.common import DEFAULT_CONFIG, ConfigOption, DataOption, fail, load_settings, run, write_out

if TYPE_CHECKING:
    from bot.config import Settings

Platform = Annotated[str | None, typer.Option(metavar="NAME", help="slack:TEAM, discord, telegram or terminal.")]

_FORMATS = {".md": "markdown", ".markdown": "markdown", ".csv": "csv"}


def export(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="By default, standard output.")] = None,
    person: Annotated[str | None, typer.Option(metavar="ID", help="Only what is this person's own.")] = None,
    group: Annotated[str | None, typer.Option(metavar="ID", help="Only this group's memories and messages.")] = None,
    workspace: Annotated[str | None, typer.Option(metavar="ID", help="Only this workspace's memories.")] = None,
    platform: Platform = None,
    format: Annotated[
        Literal["json", "markdown", "csv"] | None, typer.Option(help="By default, by the file's ending, or JSON.")
    ] = None,
    config: ConfigOption = None,
    data: DataOption = None,
) -> None:
    """Write out a person's data, a group's, or the whole store's."""
    from bot.app import control
    from memory.store.opening import Purpose

    if person and group:
        fail("give --person or --group, and not both")
    if workspace and (person or group):
        fail("--workspace goes with neither --person nor --group")
    if platform and not (person or group or workspace):
        fail("--platform says where --person or --group is; give one of them too")
    settings = load_settings(config, data)
    format = format or _FORMATS.get(file.suffix.lower() if file else "", "json")  # type: ignore[assignment]
    arguments = {"platform": platform, "person": person, "group": group, "workspace": workspace, "format": format}
    if file and str(file) != "-":
        if file.exists() and not file.is_file():
            fail(f"{file} is not a file; leave it out to write to standard output")
        if file.exists() and any(
            named and named.exists() and file.samefile(named) for named in (config, DEFAULT_CONFIG)
        ):
            fail(f"{file} is the config, and was left as it is")
        done = run(control.perform(settings, "export", arguments | {"path": str(file.resolve())}, purpose=Purpose.READ))
        typer.echo(f"Wrote {done['bytes']:,} bytes to {file}.", err=True)
    else:
        run(control.perform(settings, "export", arguments, purpose=Purpose.READ, output=write_out))


def import_(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A file, a folder or a zip archive.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be taken, and write nothing.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="List every line in the report, however many.")] = False,
    platform: Platform = None,
    person: Annotated[str | None, typer.Option(metavar="ID", help="Lists: whose memories they are.")] = None,
    group: Annotated[str | None, typer.Option(metavar="ID", help="Lists: the group that they are for.")] = None,
    workspace: Annotated[str | None, typer.Option(metavar="ID", help="Lists: the workspace that they are for.")] = None,
    scope: Annotated[
        Literal["group", "public", "private", "local"] | None,
        typer.Option(help="Lists: by default private for a person, group for a group, and local for both."),
    ] = None,
    kind: Annotated[
        Literal["rule", "style", "correction", "profile", "duty", "fact"] | None,
        typer.Option(help="Lists: by default, told from each text."),
    ] = None,
    only: Annotated[str | None, typer.Option(metavar="USER", help="Lists: take only this user's rows.")] = None,
    keep_both: Annotated[
        bool, typer.Option("--keep-both", help="Lists: also take what may contradict a stored memory.")
    ] = False,
    learn: Annotated[bool, typer.Option("--learn", help="Chats: let the bot learn from the messages.")] = False,
    skip_old: Annotated[
        bool, typer.Option("--skip-old", help="Chats: leave out what is older than the store keeps messages.")
    ] = False,
    direct: Annotated[
        bool, typer.Option("--direct", help="Chats: put each person's lines from direct chats in their own DM.")
    ] = False,
    without: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Chats: leave out this sender. May be repeated.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Where it cannot be told, as gbk.")] = None,
    dates: Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="How to read 01/02/2027.")] = None,
    config: ConfigOption = None,
    data: DataOption = None,
) -> None:
    """Bring in an export, or a list of memories. It reads those of Omoide, Slack, Telegram, Discord and mem0."""
    options: dict[str, Any] = {"dry_run": dry_run, "platform": platform, "encoding": encoding, "dates": dates}
    options |= {"person": person, "group": group, "scope": scope, "kind": kind, "only": only, "keep_both": keep_both}
    options |= {"learn": learn, "direct": direct, "skip_old": skip_old, "without": without or [], "verbose": verbose}
    options["workspace"] = workspace
    if workspace and (person or group or scope):
        fail("--workspace goes with none of --person, --group and --scope")
    if not path.exists():
        fail(f"{path}: no such file or folder")
    settings, arguments = load_settings(config, data), {"path": str(path.resolve()), "options": options}
    try:
        done = run(_import(settings, arguments, dry_run=dry_run))
    except KeyboardInterrupt:
        fail("interrupted. What was taken stays; run the same command again to take the rest")
    write_out("".join(f"{line}\n" for line in done["lines"]).encode(errors="replace"))


async def _import(settings: "Settings", arguments: dict[str, Any], *, dry_run: bool) -> dict[str, Any]:
    """Run an import. A dry run only reads the store, or a temporary empty one if there is none."""
    from bot.app import control
    from bot.config import StoreSettings
    from memory.store import drafts
    from memory.store.opening import NoStore, Purpose

    perform = partial(control.perform, name="import", arguments=arguments, progress=partial(typer.echo, err=True))
    try:
        return await perform(settings, purpose=Purpose.READ if dry_run else Purpose.CREATE)
    except NoStore:
        with drafts.folder() as place:
            scratch = settings.model_copy(update={"data": place / "data", "store": StoreSettings()})
            return await perform(scratch, purpose=Purpose.CREATE)
