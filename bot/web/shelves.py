"""The choice of who can see a memory."""

from dataclasses import dataclass, replace

from bot.web.cards import audience
from bot.web.visit import Visit
from memory import access
from memory.access import View
from memory.model import Group, Memory, Scope, Shelf
from memory.outcomes import Reason, Refused


@dataclass(frozen=True, slots=True)
class ShelfOption:
    shelf: Shelf
    view: View
    """The view in which the shelf can be reached."""
    label: str
    hint: str

    @property
    def value(self) -> str:
        """What a form calls it. It names no owner: that is always the person who is signed in."""
        if self.shelf.workspace:
            return f"{self.shelf.scope}-{self.shelf.workspace.id}"
        return f"{self.shelf.scope}-{self.shelf.group}" if self.shelf.group else self.shelf.scope


async def choices(visit: Visit, moving: Memory | None = None) -> list[ShelfOption]:
    """The shelves that the person may add to here, or move a memory to."""
    return [choice for option in destinations(visit) if (choice := await _opened(visit, option, moving))]


async def chosen(visit: Visit, value: str, moving: Memory | None = None) -> ShelfOption:
    """Return the shelf that a form names. Raises `Refused` if it is no longer on offer."""
    for option in destinations(visit):
        if option.value == value and (choice := await _opened(visit, option, moving)):
            return choice
    raise Refused(Reason.NOT_MEMBER if value.startswith(Scope.LOCAL) and not visit.view.group else Reason.NOT_OWNER)


def destinations(visit: Visit) -> list[ShelfOption]:
    """The shelves that some memory may be moved to from here. Whether a given one may is for `chosen` to say."""
    view, found = visit.view, []
    for scope, group in _candidates(visit):
        try:
            shelf = view.shelf(scope, group)
        except Refused:
            continue
        label = audience(visit.t, scope, group)
        if group and shelf.workspace and len(view.workspaces) > 1:
            label = visit.t("Workspace of {group}", group=group.name)
        if shelf.owner or view.grant(shelf).change:
            found.append(ShelfOption(shelf, view, label, _hint(visit, scope)))
    return found


async def _opened(visit: Visit, option: ShelfOption, moving: Memory | None) -> ShelfOption | None:
    view = await visit.also_for(next((group for group in visit.groups if group.key == option.shelf.group), None))
    try:
        access.check_move(view, moving, option.shelf) if moving else access.check_add(view, option.shelf)
    except Refused:
        return None
    return replace(option, view=view)


def _candidates(visit: Visit) -> list[tuple[Scope, Group | None]]:
    if here := visit.view.group:
        return [
            (Scope.GROUP, here),
            (Scope.LOCAL, here),
            (Scope.PUBLIC, None),
            (Scope.PRIVATE, None),
            (Scope.WORKSPACE, here),
        ]
    one_of_each = {group.workspace: group for group in reversed(visit.groups) if group.workspace}
    return [
        (Scope.PRIVATE, None),
        (Scope.PUBLIC, None),
        *((Scope.LOCAL, group) for group in visit.groups),
        *((Scope.WORKSPACE, group) for group in one_of_each.values()),
    ]


def _hint(visit: Visit, scope: Scope) -> str:
    t = visit.t
    match scope:
        case Scope.PRIVATE:
            return t("Used in your DM, and nowhere else.")
        case Scope.PUBLIC:
            return t("Yours, used in all your groups. Their members can see it.")
        case Scope.LOCAL:
            return t("Yours, used in that group and your DM. Its members can see it.")
        case Scope.GROUP:
            return t("The team's own, used in all its conversations.")
        case Scope.WORKSPACE:
            return t("The organization's own, used in all its groups and its members' DMs. Guests cannot see it.")
