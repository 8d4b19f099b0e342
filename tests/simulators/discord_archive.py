"""What Discord keeps of a channel, and the routes that list its messages and threads."""

import math
import time
from collections import defaultdict
from datetime import UTC, datetime
from functools import partial

from tests.simulators.base import BOT, Refusal, json_response
from tests.simulators.discord_objects import GUILD, READ_HISTORY, Thread


def _stamp():
    return datetime.fromtimestamp(time.time(), UTC).isoformat()


class DiscordArchive:
    def __init__(self):
        super().__init__()
        self.kept = defaultdict(dict)
        self.deaf = False
        """Events are lost, as they are for a bot without a session."""
        self.listings_left = math.inf
        """After so many more listings of messages, each fails."""
        self.deleted_threads = set()

    def _route(self, router):
        super()._route(router)
        for path, handler in [
            ("/channels/{channel}/messages", self._list_messages),
            ("/channels/{channel}/messages/{message}", self._get_message),
            ("/channels/{channel}/threads/archived/public", self._list_archived),
            (f"/guilds/{GUILD}/threads/active", self._list_active),
        ]:
            router.add_get(f"/api{path}", partial(self._with_query, handler))

    async def _with_query(self, handler, request):
        return await self._serving(partial(handler, request.query))(request)

    async def said_earlier(self, days, user, text, group, **how):
        """Put a message in the past, where no bot heard it."""
        was, self.deaf, self.clock_lag = self.deaf, True, days * 86_400
        try:
            return await self.say(user, text, group, **{"mention": False} | how)
        finally:
            self.deaf, self.clock_lag = was, 0

    async def start_thread(self, message):
        """A thread has the id of the message that it hangs from."""
        self.threads[message] = Thread(self.messages[message].chat, None)
        await self.dispatch("THREAD_CREATE", self.live_thread(message) | {"newly_created": True})
        return message

    async def dispatch(self, name, data):
        if name in ("MESSAGE_CREATE", "MESSAGE_UPDATE"):
            body = {key: value for key, value in data.items() if key not in ("guild_id", "member")}
            self.kept[data["channel_id"]][data["id"]] = body | {
                "edited_timestamp": data["edited_timestamp"] and _stamp()
            }
        elif name == "MESSAGE_DELETE":
            self.kept[data["channel_id"]].pop(data["id"], None)
        elif name == "THREAD_DELETE":
            self.deleted_threads.add(data["id"])
        if not self.deaf:
            await super().dispatch(name, data)

    def _list_messages(self, query, channel):
        """Newest first. Without Read Message History the answer is an empty list, and no error."""
        self.listings_left -= 1
        if self.listings_left < 0:
            raise Refusal(json_response({"code": 0, "message": "Service Unavailable"}, 503))
        if channel in self.deleted_threads:
            raise Refusal(json_response({"code": 10003, "message": "Unknown Channel"}, 404))
        thread = self.threads.get(self._reachable(channel))
        if self.denied.get((thread.parent if thread else channel, BOT), 0) & READ_HISTORY:
            return []
        own = [s for s in self.sent if (s.thread or s.chat) == channel and not s.only_for]
        messages = [*self.kept[channel].values(), *(self.envelope(s.id, BOT, channel, s.text) for s in own)]
        older = [message for message in messages if int(message["id"]) < int(query.get("before", 1 << 64))]
        return sorted(older, key=lambda message: -int(message["id"]))[: min(int(query.get("limit", 50)), 100)]

    def _get_message(self, query, channel, message):
        if found := self.kept[self._reachable(channel)].get(message):
            return found
        raise Refusal(json_response({"code": 10008, "message": "Unknown Message"}, 404))

    def _listed_threads(self, *, archived):
        return [
            self.channel(id) | {"last_message_id": max(self.kept[id], key=int, default=None)}
            for id, thread in self.threads.items()
            if thread.archived == archived and id not in self.deleted_threads and self.bot_sees(id)
        ]

    def _list_active(self, query):
        return {"threads": self._listed_threads(archived=False), "members": []}

    def _list_archived(self, query, channel):
        threads = [t for t in self._listed_threads(archived=True) if (t["parent_id"], t["type"]) == (channel, 11)]
        for thread in threads:
            thread["thread_metadata"]["archive_timestamp"] = _stamp()
        return {"threads": threads, "members": [], "has_more": False}
