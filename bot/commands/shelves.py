"""Finds the shelf or the group that a command means."""

from bot.language.statements import assess
from bot.turn import Request, Turn
from memory.access import View
from memory.core import Core
from memory.model import Group, Kind, Memory, Person, Scope, Shelf
from memory.outcomes import Reason, Refused
from memory.text.normalize import plain


def for_everyone(turn: Turn, request: Request, text: str, kind: Kind | None = None) -> Scope:
    """What "for all channels" means for a statement: the workspace's, unless it is about the speaker."""
    said = assess(text, in_group=True, is_style=kind is Kind.STYLE)
    is_own = said.scope is not Scope.GROUP or (turn.view.group is None and said.kind is Kind.STYLE)
    return Scope.PUBLIC if is_own and not request.literal else Scope.WORKSPACE


async def shelf_for(turn: Turn, request: Request, scope: Scope, moving: Memory | None = None) -> tuple[View, Shelf]:
    """The shelf that a scope means here, with a view that reaches it. From a DM, a group's is the asker's local one."""
    core, view, group_name = turn.core, turn.view, request.command.group
    if view.group is None and scope is Scope.LOCAL and not (group_name or request.literal):
        scope = Scope.PRIVATE  # "Only here" and "everyone here" mean the DM itself.
    if view.group is None and scope is Scope.WORKSPACE:
        view = await core.gate.dm(view.asker, to_workspace=True, persona=view.persona, cause=view.cause)
        return view, view.shelf(scope, await _group_meant(turn, group_name, None) if group_name else None)
    if view.group or not scope.traits.has_group or not (scope.traits.has_owner or group_name):
        return view, view.shelf(scope)
    group = await _group_meant(turn, group_name, (moving.shelf.group or moving.formed_in) if moving else None)
    view = await core.gate.dm(view.asker, also=group, persona=view.persona, cause=view.cause)
    return view, view.shelf(Scope.LOCAL, group)


async def _group_meant(turn: Turn, name: str, fallback: int | None) -> Group:
    if name:
        theirs = await groups_named(turn.core, turn.view.asker, name)
    else:
        theirs = await turn.core.membership.groups_of(turn.view.asker)
        theirs = [group for group in theirs if group.key == fallback] or theirs
    if len(theirs) != 1:
        raise Refused(Reason.GROUP_ONLY if theirs else Reason.NOT_MEMBER)
    return theirs[0]


async def groups_named(core: Core, person: Person, name: str) -> list[Group]:
    """Return the person's groups with this name or id, or else with it in their name. It tells nothing of others."""
    name, known = plain(name).lstrip("#"), await core.directory.groups_on(person.platform)
    alike = [group for group in known if name and (name in plain(group.name) or name == plain(group.id))]
    confirmed = await core.membership.confirm([(group, person) for group in alike])
    theirs = [group for group, yes in zip(alike, confirmed, strict=True) if yes]
    return [group for group in theirs if name in (plain(group.name).lstrip("#"), plain(group.id))] or theirs
