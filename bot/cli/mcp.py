"""`omoide mcp`."""

import os
from typing import Annotated

import typer

from bot.cli.common import ConfigOption, DataOption, fail, load_settings, run

TOKEN_VARIABLE = "OMOIDE_TOKEN"
"""No flag takes the token, since other users can read a command line."""


def mcp(
    person: Annotated[
        str | None, typer.Option(metavar="ID", help=f"Whose memories. Without, the holder of ${TOKEN_VARIABLE}.")
    ] = None,
    platform: Annotated[str | None, typer.Option(metavar="NAME", help="Where that id is, if on several.")] = None,
    config: ConfigOption = None,
    data: DataOption = None,
) -> None:
    """Serve one person's memories to an MCP client. It speaks over standard input and output."""
    token = os.environ.get(TOKEN_VARIABLE)
    if not person and not token:
        fail(f"say whose memories: set {TOKEN_VARIABLE} to what “/memory token” gave you, or pass --person ID")
    settings = load_settings(config, data)
    if not settings.data.is_dir():
        fail(f"there is no data folder at {settings.data}; name it with --data or --config")

    from bot.mcp.stdio import serve

    run(serve(settings, {"platform": platform, "id": person} if person else {"token": token}))
