"""Declares the MCP tools. The transport knows who is asking, and where the store is."""

from collections.abc import Awaitable, Callable
from datetime import date
from importlib.metadata import version
from typing import Annotated, Any, Literal

import structlog
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field
from pydantic_core import to_jsonable_python

from bot.app.control import Json, OperationError
from bot.logs import failure
from bot.mcp.results import Briefed, CaughtUp, Changed, Declined, HandedOver, Matches, Owners, Page, Recalled
from memory.model import Kind
from memory.store.database import StoreError

log = structlog.get_logger()

Dispatch = Callable[[Context[Any, Any], str, Json], Awaitable[Json]]
"""Runs a tool, by its name, for whoever is behind the request."""

_INSTRUCTIONS = (
    "Omoide is this person's long-term memory, shared with their team's chat bot. Recall before answering anything "
    "that may depend on their preferences, plans or work. Save only what they ask you to keep, in their own words."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_CHANGES = ToolAnnotations(destructive_hint=True, idempotent_hint=True, open_world_hint=False)
_LONGEST = 20_000

Words = Annotated[str, Field(max_length=_LONGEST)]
Id = Annotated[str, Field(max_length=20, description="As `list` or `recall` gave it.")]
GroupName = Annotated[str, Field(max_length=200, description="The name of one of the person's groups.")]
Member = Annotated[str, Field(max_length=200, description='A member\'s name, or "me".')]
Reachable = Literal["private", "public", "local", "workspace"]
Start = Annotated[date | None, Field(description="Its first day. Without, days are read from the text.")]
Until = Annotated[date | None, Field(description="Its last day, inclusive.")]
Fact = Annotated[str, Field(max_length=500, description="If the memory says several things, words of the one meant.")]
Insist = Annotated[bool, Field(description="Keep what was declined as an opinion, a guess or the like.")]


def make_server(dispatch: Dispatch) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer(
        "omoide", instructions=_INSTRUCTIONS, version=version("omoide"), log_level="WARNING"
    )

    async def run(context: Context[Any, Any], tool: str, **arguments: Any) -> Json:
        try:
            return await dispatch(context, tool, to_jsonable_python(arguments))
        except (Declined, OperationError, StoreError) as error:
            raise ToolError(str(error)) from None
        except Exception as error:  # The SDK would log its message, which may quote a memory.
            log.error("tool failed", tool=tool, **failure(error))
            raise ToolError("error: Something went wrong in Omoide; its log says where.") from None

    @server.tool(annotations=_READS)
    async def recall(
        context: Context[Any, Any], query: Words, limit: Annotated[int | None, Field(ge=1, le=50)] = None
    ) -> Recalled:
        """Find the person's memories that bear on a question, in any language, with their standing rules and styles."""
        return Recalled.model_validate(await run(context, "recall", query=query, limit=limit))

    @server.tool(name="list", annotations=_READS)
    async def listing(
        context: Context[Any, Any],
        about: Annotated[Words, Field(description="Only those on this subject.")] = "",
        scope: Reachable | None = None,
        page: Annotated[int, Field(ge=1)] = 1,
    ) -> Page:
        """List the person's own memories and their workspace's, newest first, a page at a time."""
        return Page.model_validate(await run(context, "list", about=about, scope=scope, page=page))

    @server.tool(annotations=_READS)
    async def search(context: Context[Any, Any], query: Words) -> Matches:
        """List the person's memories and DM messages that are nearest to some words, even if none is near."""
        return Matches.model_validate(await run(context, "search", query=query))

    @server.tool(annotations=_READS)
    async def catchup(
        context: Context[Any, Any],
        period: Annotated[Words, Field(description='"yesterday", "in June", "3 days". By default a week.')] = "",
    ) -> CaughtUp:
        """Give what mattered in the person's DM in a period, and the memories that changed in it."""
        return CaughtUp.model_validate(await run(context, "catchup", period=period))

    @server.tool(annotations=_CHANGES)
    async def remember(
        context: Context[Any, Any],
        text: Annotated[Words, Field(description="One whole statement, stored as given. Never a password or a key.")],
        scope: Annotated[
            Reachable | None,
            Field(
                description="By default private. Others can see the rest, so use those only when asked to. workspace is for the whole organization."
            ),
        ] = None,
        group: Annotated[Words, Field(description="For local, or one of several workspaces: a group's name.")] = "",
        kind: Annotated[Kind | None, Field(description="By default, told from the text.")] = None,
        start: Start = None,
        until: Until = None,
        replace: Annotated[
            list[Id] | None, Field(max_length=10, description="After `unsure`: the rivals that no longer hold.")
        ] = None,
        keep_both: Annotated[bool, Field(description="After `unsure`: they all hold.")] = False,
        insist: Insist = False,
    ) -> Changed:
        """Save a lasting statement. A restatement adds nothing, and a new value for a subject replaces the old one."""
        where = {"scope": scope, "group": group, "kind": kind, "start": start, "until": until}
        answers = {"replace": replace, "keep_both": keep_both, "insist": insist}
        return Changed.model_validate(await run(context, "remember", text=text, **where, **answers))

    @server.tool(annotations=_CHANGES)
    async def correct(
        context: Context[Any, Any],
        id: Id,
        text: Annotated[Words | None, Field(description="The new statement or value. Leave it out to keep it.")] = None,
        fact: Fact = "",
        kind: Annotated[Kind | None, Field(description="Its new kind.")] = None,
        start: Start = None,
        until: Until = None,
        insist: Insist = False,
        whole: Annotated[bool, Field(description="The text replaces all that the memory says.")] = False,
    ) -> Changed:
        """Change the text, the kind or the days of one memory. Facts that the new text is not about stay."""
        options = {"kind": kind, "start": start, "until": until, "insist": insist, "whole": whole}
        result = await run(context, "correct", id=id, text=text, fact=fact, **options)
        return Changed.model_validate(result)

    @server.tool(annotations=_CHANGES)
    async def forget(context: Context[Any, Any], id: Id, fact: Fact = "") -> Changed:
        """Stop using one memory, or one fact of it. The person can restore it for a while, and it is then erased."""
        return Changed.model_validate(await run(context, "forget", id=id, fact=fact))

    @server.tool(annotations=_READS)
    async def brief(context: Context[Any, Any], group: GroupName) -> Briefed:
        """Give a group's rules, who owns what, what is coming up, and its other memories."""
        return Briefed.model_validate(await run(context, "brief", group=group))

    @server.tool(annotations=_READS)
    async def owners(context: Context[Any, Any], group: GroupName, member: Member = "") -> Owners:
        """List who owns what in a group and who is away, or the same of one member."""
        return Owners.model_validate(await run(context, "owners", group=group, member=member))

    @server.tool(annotations=_CHANGES)
    async def handover(
        context: Context[Any, Any],
        group: GroupName,
        member: Member,
        to: Member,
        ids: Annotated[
            list[Id] | None, Field(max_length=100, description="Of the changes proposed, those that the person wants.")
        ] = None,
    ) -> HandedOver:
        """Give what a member owns in a group to another. Without `ids` it only proposes the changes."""
        return HandedOver.model_validate(await run(context, "handover", group=group, member=member, to=to, ids=ids))

    return server
