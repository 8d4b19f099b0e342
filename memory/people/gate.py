"""Builds a request's view, after confirming the memberships that it depends on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import bindparam, select

from memory import access
from memory.access import Cause, Grant, View
from memory.limits import Limits
from memory.model import Clock, Group, Person, Scope, Shelf, Workspace
from memory.people.directory import read_preferences
from memory.people.membership import Membership
from memory.people.workspaces import Workspaces
from memory.store.database import Database, Prepared
from memory.store.schema import groups, people, shelves

_MENTIONS_READ = 50
"""Mentions past this are not even looked up, so that one message cannot cost a thousand calls to the platform."""

_GROUPS_WITH_A_SHELF = Prepared(
    select(groups)
    .join(shelves)
    .where(shelves.c.owner_key == bindparam("owner"), shelves.c.scope == Scope.LOCAL.value)
    .order_by(groups.c.key)
)
_PREFERENCES = Prepared(select(people.c.preferences).where(people.c.key == bindparam("person")))


class Gate:
    def __init__(
        self, db: Database, membership: Membership, workspaces: Workspaces, limits: Limits, clock: Clock
    ) -> None:
        self._workspaces = workspaces
        self._db = db
        self._membership = membership
        self._limits = limits
        self._clock = clock

    async def dm(
        self,
        asker: Person,
        *,
        mentions: Sequence[Person] = (),
        also: Group | None = None,
        to_workspace: bool = False,
        to_change: bool = True,
        persona: str = "",
        cause: Cause = Cause(),
    ) -> View:
        """The view from a person's DM. `also` is a group that they want to keep something for.

        It reaches a workspace that has no memories yet only if they are about to add `to_workspace`.
        """
        places = [Group(*row) for row in await self._db.reader.all(_GROUPS_WITH_A_SHELF, owner=asker.key)]
        if also and also not in places:
            places.append(also)
        confirmed = await self._membership.confirm([(group, asker) for group in places])
        others = _others(asker, mentions)[: self._limits.mentions]
        view = access.in_dm(
            asker,
            self._clock(),
            groups={group.key: yes for group, yes in zip(places, confirmed, strict=True)},
            workspaces=await self._workspace_grants(asker, empty_too=to_workspace, to_change=to_change),
            acquaintances=[other.key for other in others if await self._membership.share_a_group(asker, other)],
            outsider=await self._workspaces.is_outsider(asker),
        )
        return replace(view, persona=persona, cause=cause)

    async def group(
        self,
        asker: Person,
        group: Group,
        *,
        mentions: Sequence[Person] = (),
        spoke: bool = False,
        anonymous: bool = False,
        to_change: bool = True,
        cause: Cause = Cause(),
    ) -> View:
        """The view from a group, which is empty unless the asker `spoke` there just now or is confirmed to be in it.

        Without `to_change` the platform is not asked whether they are an admin.
        """
        if asker.platform != group.platform or not (spoke or all(await self._membership.confirm([(group, asker)]))):
            return access.outside(asker, group, self._clock())
        others = _others(asker, mentions)
        confirmed = await self._membership.confirm([(group, other) for other in others])
        view = access.in_group(
            asker,
            group,
            self._clock(),
            mentioned=[other.key for other, yes in zip(others, confirmed, strict=True) if yes][: self._limits.mentions],
            admin=to_change and await self._membership.is_admin(group, asker),
            admins_only=self._limits.admins_only,
            anonymous=anonymous,
            since=await self._membership.joining.since(group, asker, anonymous=anonymous),
            outsiders=await self._workspaces.has_outsiders(group) or await self._workspaces.is_outsider(asker),
        )
        return replace(view, cause=cause)

    async def to_learn(self, author: Person, group: Group, cause: Cause) -> View:
        """The view in which a group's message is learned from. It hides no history, so nothing is shown through it."""
        admins_only = self._limits.admins_only
        admin = admins_only and await self._membership.is_admin(group, author)
        return replace(access.in_group(author, group, self._clock(), admin=admin, admins_only=admins_only), cause=cause)

    async def again(self, view: View, *, mentions: Sequence[Person] = (), to_change: bool = False) -> View:
        """The view of someone who spoke a while ago, as it is now. It is empty if they have left the group since."""
        stored = await self._db.reader.value(_PREFERENCES, person=view.asker.key)
        asker = replace(view.asker, preferences=read_preferences(stored))
        if view.group is None:
            return await self.dm(asker, mentions=mentions, to_change=to_change, persona=view.persona, cause=view.cause)
        anonymous = Shelf(Scope.PUBLIC, asker.key) not in view.grants
        if not view.grants or (not anonymous and await self._membership.has_left(view.group, asker)):
            return replace(access.outside(asker, view.group, self._clock()), cause=view.cause)
        return await self.group(
            asker, view.group, mentions=mentions, spoke=True, anonymous=anonymous, to_change=to_change, cause=view.cause
        )

    async def with_everyone(self, view: View) -> View:
        """Extend a view to all of the group's members, for a question about them."""
        return access.with_members(view, await self._membership.everyone(view.group)) if view.group else view

    async def with_owners(self, view: View, wanted: Iterable[Shelf]) -> View:
        """Open these shelves, as far as their owners are confirmed members, or in a DM to share a group."""
        owners = {shelf.owner for shelf in wanted if shelf.owner and view.grant(shelf) is access.NOTHING}
        if not owners:
            return view
        if view.group is None:
            return access.with_acquaintances(view, await self._membership.acquainted(view.asker, owners))
        return access.with_members(view, await self._membership.among(view.group, owners))

    async def _workspace_grants(self, asker: Person, *, empty_too: bool, to_change: bool) -> dict[Workspace, Grant]:
        return {
            workspace: access.shared_grant(
                admin=to_change and await self._membership.is_admin(group, asker), admins_only=self._limits.admins_only
            )
            for workspace, group in (await self._workspaces.of(asker, empty_too=empty_too)).items()
        }


def _others(asker: Person, mentions: Sequence[Person]) -> list[Person]:
    distinct = {other.key: other for other in mentions if other.key != asker.key and other.platform == asker.platform}
    return list(distinct.values())[:_MENTIONS_READ]
