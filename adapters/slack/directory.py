"""Who and what is in a workspace."""

import asyncio
import time
from collections.abc import Callable

from cachetools import TTLCache
from slack_sdk.web.async_client import AsyncWebClient

from adapters.port import MemberStatus, User
from adapters.slack.api import FAILURES, Identity, Json
from adapters.slack.outsiders import Outsiders, is_outsider, teams_of
from adapters.slack.rosters import KEPT_SECONDS, Rosters

# An event must be acknowledged within three seconds, and can do without names.
NAME_SECONDS = 1.0
ROSTER_SECONDS = 5


class SlackDirectory:
    def __init__(self, client: AsyncWebClient, me: Identity, clock: Callable[[], float] = time.time) -> None:
        self.rosters = Rosters(client, clock)
        self._outsiders = Outsiders(client, me.team, self._profile, clock)
        self._client = client
        self._me = me.user
        self._team = me.team
        self._people: TTLCache[str, User] = TTLCache(10_000, ttl=600)
        self._conversations: TTLCache[str, Json] = TTLCache(10_000, ttl=600)
        self._profiles: TTLCache[str, Json] = TTLCache(10_000, KEPT_SECONDS, clock)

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
        try:
            async with asyncio.timeout(ROSTER_SECONDS):
                return not (await self._profile(id)).get("deleted")
        except FAILURES:
            return None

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
        self._profiles.pop(id, None)
        self._outsiders.changed(id)
        self._conversations.pop(id, None)

    def note_sharing(self, conversation: str, is_shared: bool) -> None:
        """Drop what is known of a channel if an event says otherwise of its being shared with another organization."""
        if bool(self._conversations.get(conversation, {}).get("is_ext_shared")) != is_shared:
            self._conversations.pop(conversation, None)

    def doubt_members(self) -> None:
        """Drop what lost events may have outdated."""
        self.rosters.doubt_all()
        self._profiles.clear()
        self._outsiders.doubt()

    async def close(self) -> None:
        await asyncio.gather(self.rosters.close(), self._outsiders.close())

    async def membership(self, group: str, user: str) -> MemberStatus:
        try:
            async with asyncio.timeout(ROSTER_SECONDS):
                if not {user, self._me} <= await self.rosters.of(group):
                    return MemberStatus.NO
                profile = await self._profile(user)
        except FAILURES:
            return MemberStatus.UNKNOWN
        if profile.get("deleted"):
            return MemberStatus.NO
        # Someone from another organization may be an admin, but of their own workspace.
        is_admin = (profile.get("is_admin") or profile.get("is_owner")) and self._team in teams_of(profile)
        return MemberStatus.ADMIN if is_admin else MemberStatus.MEMBER

    async def members(self, group: str) -> frozenset[str] | None:
        try:
            async with asyncio.timeout(ROSTER_SECONDS):
                deactivated = await self.rosters.deactivated()
                roster = await self.rosters.of(group)
                return roster - deactivated - {self._me} if self._me in roster else None
        except FAILURES:
            return None

    async def is_outsider(self, user: str) -> bool | None:
        try:
            async with asyncio.timeout(ROSTER_SECONDS):
                return is_outsider(await self._profile(user), self._team)
        except FAILURES:
            return None

    async def has_outsiders(self, group: str) -> bool | None:
        """A channel that is shared with another organization counts before anyone from there has joined."""
        try:
            async with asyncio.timeout(ROSTER_SECONDS):
                info = await self.conversation(group)
                if info.get("is_ext_shared") or info.get("is_pending_ext_shared"):
                    return True
                return await self._outsiders.among(await self.rosters.of(group) - {self._me})
        except FAILURES:
            return None

    async def _profile(self, id: str) -> Json:
        if (profile := self._profiles.get(id)) is None:
            profile = self._profiles[id] = (await self._client.users_info(user=id, include_locale=True))["user"]
        return profile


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
