"""Slack's events, commands and button presses, as the port's events."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from cachetools import LRUCache
from slack_sdk.errors import SlackApiError

from adapters.port import Chat, Closed, Deleted, Edited, Event, Joined, Left, PointedAt, Pressed, Renamed, Said, User
from adapters.slack import words
from adapters.slack.api import FAILURES, Identity, Json, reason
from adapters.slack.directory import NAME_SECONDS, SlackDirectory

BUTTONS_BLOCK = "buttons:"
"""Followed by the thread, which Slack does not reliably report for a press on a message that only one person sees."""

NAMED_MENTIONS = 10
COMMAND_SECONDS = 2.5

_SPOKEN = (None, "bot_message", "file_share", "me_message", "thread_broadcast")


def _time(stamp: str | None) -> datetime | None:
    return datetime.fromtimestamp(float(stamp), UTC) if stamp else None


def _thread(message: Json) -> str:
    """A message that has been replied to names itself as its thread, but was said in the channel."""
    return str(message.get("thread_ts", "")) if message.get("thread_ts") != message.get("ts") else ""


class SlackReader:
    def __init__(self, me: Identity, directory: SlackDirectory, save_reaction: str = "") -> None:
        self._save_reaction = save_reaction
        self._me = me
        self._directory = directory
        self._is_group: LRUCache[str, bool] = LRUCache(10_000)
        """For each conversation that the bot was in when it last heard of it."""

    async def event(self, event: Json) -> Event | None:
        platform, rosters = self._me.platform, self._directory.rosters
        match event:
            case {"type": "message", "subtype": "channel_convert_to_private", "channel": channel}:
                self._directory.changed(channel)
                return Closed(platform, channel)
            case {"type": "message", "subtype": "channel_convert_to_public", "channel": channel}:
                self._directory.changed(channel)
            case {"type": "message"}:
                return await self._message(event)
            case {"type": "reaction_added", "item": {"type": "message"}}:
                return await self._reaction(event)
            case {"type": "member_joined_channel", "channel": channel, "user": user}:
                if user == self._me.user:  # It heard of no joins or leaves while it was out.
                    rosters.doubt(channel)
                rosters.joined(channel, user, float(event.get("event_ts") or 0))
                chat, person = await asyncio.gather(self._chat(channel, True), self._directory.person(user))
                return Joined(chat, None if user == self._me.user else person, _time(event.get("event_ts")))
            case {"type": "member_left_channel", "channel": channel, "user": user}:
                rosters.left(channel, user)
                return Left(platform, channel, None if user == self._me.user else user)
            case {"type": "channel_left" | "group_left" | "channel_deleted" | "group_deleted", "channel": channel}:
                rosters.left(channel, self._me.user)
                self._is_group.pop(channel, None)
                return Left(platform, channel, None)
            case {"type": "app_uninstalled"}:
                self._directory.doubt_members()
                return Left(platform, None, None)
            case {"type": "user_change", "user": {"id": user} as account}:
                self._directory.changed(user)
                if account.get("deleted"):
                    rosters.note_deactivated(user)
                    return Left(platform, None, user)
            case {"type": "channel_rename" | "group_rename", "channel": {"id": channel, "name": name}}:
                self._directory.changed(channel)
                return Renamed(platform, channel, name)
            case {"type": "channel_id_changed", "old_channel_id": old, "new_channel_id": new}:
                return Renamed(platform, old, new_id=new)
        return None

    async def command(self, command: Json) -> Said | None:
        """Read a slash command. None where the bot is absent, since Slack offers commands everywhere."""
        said = words.read(command, self._me.user)
        chat, user, mentioned = await asyncio.gather(
            self._confirmed_chat(command["channel_id"]),
            self._directory.person(command["user_id"]),
            self._mentioned(said.mentions),
        )
        text = f"{command['command']} {said.text}".strip()
        return Said(chat, user, command["trigger_id"], text, True, said.quote, mentioned) if chat else None

    async def press(self, body: Json) -> Pressed | None:
        action = body["actions"][0]
        if not action.get("block_id", "").startswith(BUTTONS_BLOCK):
            return None
        chat, user = await asyncio.gather(
            self._confirmed_chat(body["channel"]["id"]), self._directory.person(body["user"]["id"])
        )
        thread = action["block_id"].removeprefix(BUTTONS_BLOCK)
        data = words.unescape(action["value"])
        return Pressed(replace(chat, thread=thread), user, body["trigger_id"], data) if chat else None

    async def shortcut(self, body: Json) -> PointedAt | None:
        """Read a use of the message shortcut. None where the bot is absent, since Slack offers it everywhere."""
        chat, user = await asyncio.gather(
            self._confirmed_chat(body["channel"]["id"]), self._directory.person(body["user"]["id"])
        )
        message = body["message"]
        return (
            PointedAt(replace(chat, thread=_thread(message)), user, body["trigger_id"], message["ts"]) if chat else None
        )

    async def _reaction(self, event: Json) -> PointedAt | None:
        emoji, _, _skin_tone = event["reaction"].partition("::")
        if emoji != self._save_reaction or event.get("item_user") == self._me.user:
            return None
        chat, user = await asyncio.gather(
            self._confirmed_chat(event["item"]["channel"]), self._directory.person(event["user"])
        )
        return (
            PointedAt(chat, user, f"{user.id}@{event['event_ts']}", event["item"]["ts"], reaction=True)
            if chat
            else None
        )

    async def _message(self, event: Json) -> Event | None:
        subtype = event.get("subtype")
        if subtype in _SPOKEN:
            return await self._said(event)
        before, after = event.get("previous_message") or {}, event.get("message") or {}
        if subtype == "message_deleted":
            return Deleted(await self._place(event, before), event["deleted_ts"])
        if subtype != "message_changed" or self._is_mine(after):
            return None
        if after.get("subtype") == "tombstone":  # What is left of a deleted message that has replies.
            return Deleted(await self._place(event, after), after["ts"])
        said = words.read(after, self._me.user)
        if said == words.read(before, self._me.user):
            return None
        chat, user = await asyncio.gather(self._place(event, after), self._sender(after))
        return Edited(chat, user, after["ts"], said.text, said.quote)

    async def _said(self, message: Json) -> Said | None:
        said = words.read(message, self._me.user)
        media = bool(message.get("files"))
        is_bare_file = media and message.get("channel_type") == "im"
        if self._is_mine(message) or not (said.text or said.quote or said.mentions or is_bare_file):
            return None
        chat, user, mentioned = await asyncio.gather(
            self._place(message, message), self._sender(message), self._mentioned(said.mentions)
        )
        addressed = not chat.is_group or self._me.user in (*said.mentions, message.get("parent_user_id"))
        at, parent = _time(message["ts"]), chat.thread or None
        id = message["ts"]
        return Said(chat, user, id, said.text, addressed, said.quote, mentioned, at, id, parent, media)

    def _is_mine(self, message: Json) -> bool:
        return message.get("user") == self._me.user or message.get("bot_id") == self._me.bot

    async def _sender(self, message: Json) -> User:
        """Look up the sender's account. A person's post through an app has a `bot_id` too, so that is no guide."""
        if not (bot := message.get("bot_id")):
            return await self._directory.person(message["user"])
        if message.get("user") and message.get("subtype") != "bot_message":
            try:
                return await self._directory.account(message["user"])
            except SlackApiError as error:
                if reason(error) != "user_not_found":
                    raise  # The event stays unacknowledged, and comes again.
        return User(message.get("user") or bot, message.get("username", ""), is_bot=True)

    async def _mentioned(self, mentions: tuple[str, ...]) -> tuple[User, ...]:
        others = [user for user in mentions if user != self._me.user]
        named = await asyncio.gather(*map(self._directory.person, others[:NAMED_MENTIONS]))
        return (*named, *map(User, others[NAMED_MENTIONS:]))

    async def _place(self, event: Json, message: Json) -> Chat:
        kind = event.get("channel_type")
        chat = await self._chat(event["channel"], kind not in ("im", "app_home"), _thread(message))
        return replace(chat, closed=True) if kind in ("group", "mpim") else chat  # The event is newer than the cache.

    async def _chat(self, id: str, is_group: bool, thread: str = "") -> Chat:
        self._is_group[id] = is_group
        info = await self._directory.details(id) if is_group else {}
        closed = True if info.get("is_mpim") else info.get("is_private")
        return Chat(self._me.platform, id, is_group, info.get("name", ""), thread, self._me.team, closed=closed)

    async def _confirmed_chat(self, id: str) -> Chat | None:
        """Ask Slack whether a chat is a DM or a group, which its id's prefix does not tell.

        A command or a press is not sent again, so where Slack does not answer in time, the last that was heard holds.
        """
        is_group = self._is_group.get(id)
        try:
            async with asyncio.timeout(COMMAND_SECONDS if is_group is None else NAME_SECONDS):
                info = await self._directory.conversation(id, fresh=True)
        except FAILURES as error:
            if reason(error) != "channel_not_found":
                if is_group is None:
                    raise
                return await self._chat(id, is_group)
            info = {}
        if not (info.get("is_im") or info.get("is_mpim") or info.get("is_member")):
            self._is_group.pop(id, None)
            return None
        return await self._chat(id, not info.get("is_im"))
