"""What Slack keeps of a conversation, and the two methods that list it."""

import math
import time
from collections import defaultdict

from tests.simulators.base import BOT, Refusal, json_response

_HISTORY = {"channel": "channels:history", "group": "groups:history", "mpim": "mpim:history", "im": "im:history"}


def _refusal(error, status=200, headers=None):
    return Refusal(json_response({"ok": False, "error": error}, status, headers))


def _is_reply(message):
    return message.get("thread_ts", message["ts"]) != message["ts"]


class SlackArchive:
    def __init__(self):
        super().__init__()
        self.kept = defaultdict(dict)
        self.deaf = False
        """Events are lost, as they are once their retries have run out."""
        self.listed_at_once = 999
        """An app that is sold outside the Marketplace gets 15."""
        self.listings_left = math.inf
        """After so many more listings, each is answered with `listing_error`."""
        self.listing_error = "internal_error"
        self.retry_after = 0
        self.hidden_before = 0
        """A retention policy, or a free plan, has taken what is older."""
        self.cursors = []
        """Those that have not lapsed."""
        self._seconds_ago = 0
        self._last_ts = {}

    def _message_id(self):
        """The time, in microseconds and never the same twice."""
        now = int((self.clock() - self._seconds_ago) * 1e6)
        now = self._last_ts[self._seconds_ago] = max(now, self._last_ts.get(self._seconds_ago, 0) + 1)
        return f"{now // 10**6}.{now % 10**6:06}"

    async def said_earlier(self, days, user, text, group, **how):
        """Put a message in the past, where no bot heard it."""
        was, self.deaf, self._seconds_ago = self.deaf, True, days * 86_400
        try:
            return await self.say(user, text, group, **{"mention": False} | how)
        finally:
            self.deaf, self._seconds_ago = was, 0

    async def start_thread(self, message):
        return message

    def keep(self, event):
        kept = self.kept[event["channel"]]
        if event.get("subtype") == "message_deleted":
            kept.pop(event["deleted_ts"], None)
        elif event.get("subtype") == "message_changed":
            kept[event["message"]["ts"]] = event["message"] | {"edited": {"ts": event["ts"]}}
        elif "ts" in event:
            kept[event["ts"]] = {key: value for key, value in event.items() if not key.startswith("channel")}
            if (
                _is_reply(event) and event["thread_ts"] not in self.messages
            ):  # It was opened on a message with no words.
                kept.setdefault(event["thread_ts"], {"ts": event["thread_ts"], "user": event.get("user"), "text": ""})

    def _conversation(self, chat):
        """A conversation's messages, oldest first. A deleted one that has replies leaves a tombstone."""
        self._need(_HISTORY[self.kind(chat)])
        if BOT not in self._visible(chat):
            raise _refusal("not_in_channel")
        self.listings_left -= 1
        if self.listings_left < 0:
            limited = self.listing_error == "ratelimited"
            raise _refusal(self.listing_error, *((429, {"Retry-After": str(self.retry_after)}) if limited else ()))
        own = {
            sent.id: {
                "ts": sent.id,
                "user": BOT,
                "bot_id": f"B{BOT}",
                "text": sent.text,
                "thread_ts": sent.thread or sent.id,
            }
            for sent in self.sent
            if sent.chat == chat and not sent.only_for
        }
        messages = {ts: dict(m) for ts, m in (self.kept[chat] | own).items() if float(ts) >= self.hidden_before}
        for reply in sorted(filter(_is_reply, list(messages.values())), key=lambda message: float(message["ts"])):
            ts = reply["thread_ts"]
            first = messages.setdefault(ts, {"ts": ts, "subtype": "tombstone", "user": "USLACKBOT", "text": "Deleted."})
            first |= {"thread_ts": ts, "latest_reply": reply["ts"], "reply_count": first.get("reply_count", 0) + 1}
            reply["parent_user_id"] = first["user"]
        return sorted(messages.values(), key=lambda message: float(message["ts"]))

    def _listing(self, messages, args):
        oldest, latest = float(args.get("oldest") or 0), float(args.get("latest") or time.time() * 2)
        ends = (oldest, latest) if args.get("inclusive") in ("1", "true", True) else ()
        messages = [
            message for message in messages if oldest < float(message["ts"]) < latest or float(message["ts"]) in ends
        ]
        if (cursor := args.get("cursor")) and cursor not in self.cursors:
            raise _refusal("invalid_cursor")
        start = int(cursor or 0)
        end = start + min(int(args.get("limit") or 100), self.listed_at_once)
        if has_more := end < len(messages):
            self.cursors.append(str(end))
        metadata = {"next_cursor": str(end) if has_more else ""}
        return {"messages": messages[start:end], "has_more": has_more, "response_metadata": metadata}

    def _conversations_history(self, args):
        messages = self._conversation(args["channel"])
        shown = [m for m in reversed(messages) if not _is_reply(m) or m.get("subtype") == "thread_broadcast"]
        return self._listing(shown, args)

    def _conversations_replies(self, args):
        thread = [m for m in self._conversation(args["channel"]) if args["ts"] in (m["ts"], m.get("thread_ts"))]
        if not thread:
            raise _refusal("thread_not_found")
        return self._listing(thread, args)
