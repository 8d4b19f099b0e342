"""Who and what is in a workspace."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from cachetools import TTLCache
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.port import MemberStatus, User
from adapters.slack.api import FAILURES, Identity, Json

# An event must be acknowledged within three seconds, and can do without names.
NAME_SECONDS = 1.0
ROSTER_SECONDS = 15


class SlackDirectory:
    def __init__(self, client: AsyncWebClient, me: Identity) -> None:
        self._client = client
        self._me = me.user
        self._team = me.team
        self._people: TTLCache[str, User] = TTLCache(10_000, ttl=600)
        self._conversations: TTLCache[str, Json] = TTLCache(10_000, ttl=600)
        self._deactivated: TTLCache[None, frozenset[str]] = TTLCache(1, ttl=30)
        self._active: TTLCache[str, bool] = TTLCache(10_000, ttl=30)

    async def person(self, id: str) -> User:
        try:
            return await self.account(id)
        except FAILURES:
            return User(id)

    async def account(self, id: str) -> User:
        """Like `person`, but raises where Slack does not say who it is."""
        if (user := self._people.get(id)) is None:
            async with asyncio.timeout(NAME_SECONDS):
                user = self._people[id] = _user(await self._profile(id))
        return user

    async def is_active(self, id: str) -> bool | None:
        if (active := self._active.get(id)) is None:
            try:
                async with asyncio.timeout(ROSTER_SECONDS):
                    active = self._active[id] = not (await self._profile(id)).get("deleted")
            except FAILURES:
                return None
        return active

    async def conversation(self, id: str, *, fresh: bool = False) -> Json:
        if fresh or (info := self._conversations.get(id)) is None:
            info = self._conversations[id] = (await self._client.conversations_info(channel=id))["channel"]
        return info

    async def details(self, conversation: str) -> Json:
        """Empty where Slack does not answer in time."""
        try:
            async with asyncio.timeout(NAME_SECONDS):
                return await self.conversation(conversation)
        except FAILURES:
            return {}

    def changed(self, id: str) -> None:
        """Drop what is known of a person or a conversation."""
        self._people.pop(id, None)
        self._active.pop(id, None)
        self._conversations.pop(id, None)
        self._deactivated.clear()

    async def membership(self, group: str, user: str) -> MemberStatus:
        try:
            async with asyncio.timeout(ROSTER_SECONDS):
                if not {user, self._me} <= await self._roster(group):
                    return MemberStatus.NO
                profile = await self._profile(user)
        except FAILURES:
            return MemberStatus.UNKNOWN
        if profile.get("deleted"):
            return MemberStatus.NO
        # Someone from another organization may be an admin, but of their own workspace.
        teams = [profile.get("team_id"), *profile.get("enterprise_user", {}).get("teams", ())]
        is_admin = (profile.get("is_admin") or profile.get("is_owner")) and self._team in teams
        return MemberStatus.ADMIN if is_admin else MemberStatus.MEMBER

    async def members(self, group: str) -> frozenset[str] | None:
        try:
            async with asyncio.timeout(ROSTER_SECONDS):
                roster = await self._roster(group)
                return roster - await self._deactivated_people() - {self._me} if self._me in roster else None
        except FAILURES:
            return None

    async def _profile(self, id: str) -> Json:
        return dict((await self._client.users_info(user=id, include_locale=True))["user"])

    async def _roster(self, group: str) -> frozenset[str]:
        return frozenset(await _all_pages(partial(self._client.conversations_members, channel=group, limit=200)))

    async def _deactivated_people(self) -> frozenset[str]:
        """Rosters may still list them, and one walk of the workspace is cheaper than a call for each member."""
        if (people := self._deactivated.get(None)) is None:
            everyone = await _all_pages(partial(self._client.users_list, limit=1000))
            people = frozenset(person["id"] for person in everyone if person.get("deleted"))
            self._deactivated[None] = people
        return people


async def _all_pages(ask: Callable[..., Awaitable[AsyncSlackResponse]]) -> list[Any]:
    """Read pages until the cursor is empty. A page may be short, or empty, with more to come."""
    members, cursor = [], None
    while True:
        page = await ask(cursor=cursor)
        members += page["members"]
        if not (cursor := (page["response_metadata"] or {}).get("next_cursor")):
            return members


def _user(account: Json) -> User:
    profile = account.get("profile", {})
    return User(
        account["id"],
        name=profile.get("display_name") or profile.get("real_name") or account.get("name", ""),
        username=account.get("name", ""),
        locale=account.get("locale") or "",
        timezone=account.get("tz") or "",
        is_bot=bool(account.get("is_bot")) or account["id"] == "USLACKBOT",
    )
