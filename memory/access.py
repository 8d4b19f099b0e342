"""Who may read and change what. No I/O: `gate` finds the facts, and these functions draw the conclusions.

Every read and write of the core takes a `View`, and only this module makes one. A view grants something on a few
shelves and nothing on all the others, so an empty view reads nothing.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from memory.model import RECALLED, Group, Kind, Memory, Origin, Person, Scope, Shelf, State, Topic, Workspace
from memory.outcomes import NotFound, Reason, Refused

_ALL = frozenset(Kind)


@dataclass(frozen=True, slots=True)
class Grant:
    standing: bool = False
    """Its standing memories apply to every reply."""
    recall: frozenset[Kind] = frozenset()
    """The kinds that a reply may draw on where they are relevant."""
    listed: frozenset[Kind] = frozenset()
    """The kinds that may be shown on request."""
    removed: bool = False
    """What was forgotten or archived may be shown too."""
    withdraw: bool = False
    """Its memories may be forgotten, archived and erased."""
    change: bool = False
    """It may be added to, and its memories corrected, moved and restored."""
    admin: bool = False
    """What others wrote on it may be erased too."""


NOTHING = Grant()
FULL = Grant(standing=True, recall=_ALL, listed=_ALL, removed=True, withdraw=True, change=True)

# In a group.
READ_ONLY = replace(FULL, withdraw=False, change=False)
OWN_IN_GROUP = replace(FULL, removed=False)
FELLOW_MEMBER = Grant(recall=RECALLED, listed=_ALL)

# In a DM.
OWN_LOCAL = replace(FULL, standing=False)  # A style for one group does not restyle the DM.
OWN_LOCAL_AFTER_LEAVING = Grant(listed=_ALL, removed=True, withdraw=True)
ACQUAINTANCE = Grant(recall=RECALLED, listed=RECALLED)


@dataclass(frozen=True, slots=True)
class Cause:
    """What a change is traced back to: the topic and message that asked for it, and their event in the inbox."""

    topic: int | None = None
    message: int | None = None
    event: int | None = None
    earlier: int | None = None
    """Where the message answers a question of the bot's: the message that raised the question."""
    batch: str | None = None
    """Changes that share this are undone together. With none, each is undone by itself."""
    source: int | None = None
    """The message whose words are to be remembered, where the command only points at it."""
    dry_run: bool = False
    """The message is only being tried, so nothing may be written for it."""

    @property
    def messages(self) -> list[int]:
        return [key for key in (self.source, self.earlier, self.message) if key is not None]


@dataclass(frozen=True, slots=True)
class View:
    asker: Person
    group: Group | None
    """None in a DM."""
    now: datetime
    grants: Mapping[Shelf, Grant] = field(default_factory=dict)
    """The shelves that an ordinary reply draws on, in the order in which it shows them."""
    members: frozenset[int] = frozenset()
    """Confirmed members of the group, whose shelves may be read when they are asked about."""
    admin: bool = False
    persona: str = ""
    cause: Cause = Cause()
    since: datetime | None = None
    """The group's talk from before this time is hidden from the asker. None if they can scroll back to all of it."""
    outsiders: bool = False
    """Someone who reads what is said here is, or may be, a guest or a member of another organization."""

    @property
    def workspaces(self) -> list[Shelf]:
        """The workspaces' shelves that are read here: a group's one at most, and in a DM one for each of the asker's."""
        return [shelf for shelf in self.grants if shelf.workspace]

    def grant(self, shelf: Shelf) -> Grant:
        if granted := self.grants.get(shelf):
            return granted
        if self.group is None or shelf.owner not in self.members:
            return NOTHING
        return FELLOW_MEMBER if shelf in _of_a_member(shelf.owner, self.group, outsiders=self.outsiders) else NOTHING

    def shares(self, memory: Memory) -> bool:
        """False for a private memory formed with another persona, while its owner keeps personas apart."""
        apart = self.persona and not self.asker.preferences.sharing
        return not apart or memory.scope.traits.shared or memory.persona in ("", self.persona)

    def knows(self, memory: Memory) -> bool:
        """False for what was learned unasked, and for this group alone, from talk that is hidden from the asker."""
        if self.since is None or memory.origin is not Origin.LEARNED or memory.shelf.group is None:
            return True
        said_at = memory.changed_at if memory.state is State.ACTIVE else memory.created_at
        return memory.shelf.owner == self.asker.key or self.hears(said_at)

    def sees(self, memory: Memory) -> bool:
        grant = self.grant(memory.shelf)
        listed = memory.kind in grant.listed and (memory.state is State.ACTIVE or grant.removed)
        return listed and self.shares(memory) and self.knows(memory)

    def uses(self, memory: Memory, *, in_season: bool = True) -> bool:
        """Whether a reply here may draw on it today."""
        usable = memory.state is State.ACTIVE and memory.kind in self.grant(memory.shelf).recall
        return usable and self.shares(memory) and self.knows(memory) and (not in_season or memory.in_season(self.now))

    def opens(self, topic: Topic) -> bool:
        """A topic's messages are read only in the place where they were said."""
        here = topic.group == self.group.key if self.group else topic.person == self.asker.key
        return here and bool(self.grants)

    def hears(self, said_at: datetime) -> bool:
        """Whether the asker may be told what was said here at that time."""
        return self.since is None or said_at >= self.since

    def shelf(self, scope: Scope, group: Group | None = None) -> Shelf:
        """The shelf that a scope means here. In a DM, `local` needs the group, and so does one of several workspaces."""
        if scope is Scope.WORKSPACE:
            return self._workspace(self.group or group)
        group, owner = self.group or group, self.asker.key if scope.traits.has_owner else None
        if not scope.traits.has_group:
            return Shelf(scope, owner)
        if group is None:
            raise Refused(Reason.GROUP_ONLY)
        return Shelf(scope, owner, group.key)

    def _workspace(self, group: Group | None) -> Shelf:
        found = [shelf for shelf in self.workspaces if group is None or shelf.workspace == group.workspace]
        if len(found) != 1:
            raise Refused(Reason.OUTSIDERS if self.outsiders else Reason.NO_WORKSPACE)
        return found[0]


def personal_shelves(person: int | None, group: Group) -> tuple[Shelf, Shelf]:
    """All that a group may ever read of one person."""
    return Shelf(Scope.PUBLIC, person), Shelf(Scope.LOCAL, person, group.key)


def _of_a_member(person: int | None, group: Group, *, outsiders: bool) -> tuple[Shelf, ...]:
    """What a group reads of someone who is not the asker. What is public is not for outsiders."""
    public, local = personal_shelves(person, group)
    return (local,) if outsiders else (public, local)


def shared_grant(*, admin: bool, admins_only: bool) -> Grant:
    """What a member may do on a group's or a workspace's shelf."""
    return replace(READ_ONLY if admins_only and not admin else FULL, admin=admin)


def outside(asker: Person, group: Group, now: datetime) -> View:
    """The view of someone who is not confirmed to be in the group."""
    return View(asker, group, now)


def in_group(
    asker: Person,
    group: Group,
    now: datetime,
    *,
    mentioned: Collection[int] = (),
    admin: bool = False,
    admins_only: bool = False,
    anonymous: bool = False,
    since: datetime | None = None,
    outsiders: bool = True,
) -> View:
    """The view of a member. Those `mentioned` must be confirmed members too."""
    shared = shared_grant(admin=admin, admins_only=admins_only)
    grants = {Shelf(Scope.GROUP, None, group.key): shared}
    if group.workspace and not outsiders:
        grants[Shelf.of_workspace(group.workspace)] = shared
    if not anonymous:
        grants |= dict.fromkeys(personal_shelves(asker.key, group), OWN_IN_GROUP)
    for member in mentioned:
        for shelf in _of_a_member(member, group, outsiders=outsiders):
            grants.setdefault(shelf, FELLOW_MEMBER)
    return View(asker, group, now, grants, frozenset(mentioned), admin, since=since, outsiders=outsiders)


def in_dm(
    asker: Person,
    now: datetime,
    *,
    groups: Mapping[int, bool],
    workspaces: Mapping[Workspace, Grant] | None = None,
    acquaintances: Collection[int] = (),
    outsider: bool = False,
) -> View:
    """`groups` says where the asker is confirmed to be, and they must be in a group of each of the `workspaces`.

    The `acquaintances` must be confirmed to share a group.
    """
    grants = {Shelf(Scope.PUBLIC, asker.key): FULL, Shelf(Scope.PRIVATE, asker.key): FULL}
    for group, confirmed in groups.items():
        grants[Shelf(Scope.LOCAL, asker.key, group)] = OWN_LOCAL if confirmed else OWN_LOCAL_AFTER_LEAVING
    if outsider:
        return View(asker, None, now, grants, outsiders=True)
    grants |= {Shelf.of_workspace(workspace): grant for workspace, grant in (workspaces or {}).items()}
    for person in acquaintances:
        grants.setdefault(Shelf(Scope.PUBLIC, person), ACQUAINTANCE)
    return View(asker, None, now, grants)


def of_operator(shelf: Shelf, now: datetime) -> View:
    """The view of an import, over the one shelf that it adds to. Its asker is nobody."""
    return View(Person(0, "", "", ""), None, now, {shelf: FULL})


def with_members(view: View, confirmed: frozenset[int]) -> View:
    """Open a member's view to more confirmed members. No other view can be widened."""
    if view.group is None or not view.grants:
        return view
    return replace(view, members=confirmed if view.members <= confirmed else view.members | confirmed)


def with_acquaintances(view: View, confirmed: Collection[int]) -> View:
    """Open a DM's view to more people who are confirmed to share a group with its asker."""
    if view.group or view.outsiders or not view.grants:
        return view
    return replace(view, grants={Shelf(Scope.PUBLIC, person): ACQUAINTANCE for person in confirmed} | dict(view.grants))


def check_add(view: View, shelf: Shelf) -> None:
    if view.grant(shelf).change:
        return
    if view.group and shelf == Shelf(Scope.PRIVATE, view.asker.key):
        raise Refused(Reason.DM_ONLY)
    if view.group is None and shelf.scope is Scope.GROUP:
        raise Refused(Reason.GROUP_ONLY)
    own_local = view.group is None and shelf.owner == view.asker.key
    raise Refused(Reason.NOT_MEMBER if own_local else Reason.NOT_OWNER)


def check_change(view: View, memory: Memory) -> None:
    """Seeing comes first, so that `not_owner` is said only to someone who knows that the memory exists."""
    if not view.sees(memory):
        raise NotFound
    check_add(view, memory.shelf)


def check_withdraw(view: View, memory: Memory) -> None:
    if not view.sees(memory):
        raise NotFound
    if not view.grant(memory.shelf).withdraw:
        raise Refused(Reason.NOT_OWNER)


def may_erase(view: View, memory: Memory) -> bool:
    grant = view.grant(memory.shelf)
    return grant.withdraw and (memory.scope.traits.has_owner or memory.author == view.asker.key or grant.admin)


def check_erase(view: View, memory: Memory) -> None:
    check_withdraw(view, memory)
    if not may_erase(view, memory):
        raise Refused(Reason.NOT_OWNER)


def check_move(view: View, memory: Memory, shelf: Shelf) -> None:
    check_change(view, memory)
    if not memory.scope.traits.has_owner and shelf.scope.traits.has_owner and memory.author != view.asker.key:
        raise Refused(Reason.NOT_OWNER)  # Nobody makes another's words their own.
    # "Keep me a private copy" works in a group, though the shelf that it goes to cannot be read there.
    keeps_a_copy = shelf == Shelf(Scope.PRIVATE, view.asker.key) and view.grant(view.shelf(Scope.PUBLIC)).change
    if not keeps_a_copy:
        check_add(view, shelf)


def check_undo(view: View, memory: Memory) -> None:
    """Ownership is enough, or "keep me a private copy" could not be undone in the group where it was said."""
    if not view.grants or not (memory.shelf.owner == view.asker.key or view.grant(memory.shelf).change):
        raise Refused(Reason.NOT_OWNER)
