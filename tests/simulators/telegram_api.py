"""The methods of the Bot API that a bot needs, with long polling and webhooks."""

import asyncio
import itertools
import json
import re
from contextlib import suppress

import aiohttp
from aiohttp import web

from tests.simulators.base import BOT, Refusal, Sent, json_response, utf16

TOKEN = f"{BOT}:simulated-telegram-token"
WEBHOOK_SECRET = "simulated-webhook-secret"
USERNAME = "omoide_bot"
WHISPER = "0"
"""The id of every message that one member sees alone."""

_STAND_IN = {"id": 1087968824, "is_bot": True, "first_name": "Group"}
_URL = re.compile(r"(?:https?://)?[a-z.]+\.(?:com|org|social)[/?][^\s<>\"]*")
_RIGHTS = (
    *("be_edited", "change_info", "delete_messages", "invite_users", "manage_chat", "manage_video_chats"),
    *("promote_members", "restrict_members", "post_stories", "edit_stories", "delete_stories"),
)


def _refuse(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    raise Refusal(json_response(body | ({"parameters": parameters} if parameters else {}), status))


class TelegramApi:
    def __init__(self):
        super().__init__()
        self.bot_is_admin = True
        self.version = (10, 3)
        self.privacy_mode = False
        self.anonymous = set()
        """The admins who write as their group."""
        self.statuses = {}
        """Chat members to report as they are given here, by user id."""
        self.basic = set()
        """The groups that are not supergroups."""
        self.public = set()
        self.hiding = set()
        """The supergroups whose history is hidden from newcomers."""
        self.direct_messages = set()
        """The chats in which subscribers write to a channel."""
        self.migrated = {}
        self.revoked = False
        self.menus = {}
        self.open_queries = set()
        self.webhooks = {}
        self.allowed_updates = None
        self._updates = []
        self._news = asyncio.Event()
        self._poller = None

    def _route(self, router):
        router.add_post("/bot{token}/{method}", self._call)

    async def _call(self, request):
        self.calls.append(method := request.match_info["method"])
        if request.match_info["token"] != TOKEN or self.revoked:
            _refuse(401, "Unauthorized")
        if method.startswith(("sendMessage", "edit")) and self._is_throttled():
            _refuse(429, "Too Many Requests: retry after 1", retry_after=1)
        args = dict(await request.post())
        if method == "getUpdates":
            result = await self._get_updates(request, args)
        else:
            result = getattr(self, "_" + re.sub(r"(?=[A-Z])", "_", method).lower())(args)
        return json_response({"ok": True, "result": result})

    def account(self, id):
        person = self.people[id]
        username = USERNAME if id == BOT else person.name.lower()
        fields = {"first_name": person.name, "username": username, "language_code": "fr"}
        return {"id": int(id), "is_bot": person.is_bot, **fields}

    def chat(self, id):
        if id in self.groups:
            chat = {"id": int(id), "type": "group" if id in self.basic else "supergroup", "title": self.groups[id].name}
            chat |= {"username": self.groups[id].name} if id in self.public else {}
            return chat | ({"is_direct_messages": True} if id in self.direct_messages else {})
        return {"id": int(id), "type": "private"}

    def envelope(self, id, user, chat, thread=""):
        message = {
            "message_id": int(id),
            "date": int(self.clock()),
            "chat": self.chat(chat),
            "from": self.account(user),
        }
        if user in self.anonymous and chat in self.groups:
            message |= {"from": _STAND_IN, "sender_chat": self.chat(chat)}
        if chat in self.direct_messages and user != BOT:
            message["direct_messages_topic"] = {"topic_id": int(user), "user": self.account(user)}
        if not thread:
            return message
        opening = self.envelope(thread, BOT, chat) | {"forum_topic_created": {"name": "Topic", "icon_color": 1}}
        return message | {"message_thread_id": int(thread), "is_topic_message": True, "reply_to_message": opening}

    def member(self, group, user):
        if user in self.statuses:
            status = self.statuses[user]
        elif user not in self.groups[group].members:
            status = {"status": "left"}
        elif user == BOT and self.bot_is_admin:
            status = {"status": "administrator", "is_anonymous": False} | {f"can_{right}": False for right in _RIGHTS}
        elif self.people[user].admin:
            status = {"status": "creator", "is_anonymous": user in self.anonymous}
        else:
            status = {"status": "member"}
        return {"user": self.account(user), **status}

    def queue(self, update, *, asked_for=True):
        kind = next(key for key in update if key != "update_id")
        wanted = (
            kind not in ("chat_member", "message_reaction")
            if self.allowed_updates is None
            else kind in self.allowed_updates
        )
        if wanted or not asked_for:
            self._updates.append(update)
            self._news.set()

    async def _get_updates(self, request, args):
        if self.webhooks:
            _refuse(409, "Conflict: can't use getUpdates method while webhook is active")
        self.allowed_updates = json.loads(args["allowed_updates"])
        self._updates = [update for update in self._updates if update["update_id"] >= int(args.get("offset", 0))]
        self._poller = request
        self._news.set()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(min(float(args.get("timeout", 0)), 1)):
                    while not self._updates and self._poller is request:
                        self._news.clear()
                        await self._news.wait()
            if self._poller is not request:
                _refuse(409, "Conflict: terminated by other getUpdates request")
            return [update for update in self._updates if update["update_id"] >= int(args.get("offset", 0))][:100]
        finally:
            if self._poller is request:
                self._poller = None

    def _set_webhook(self, args):
        self.allowed_updates = json.loads(args["allowed_updates"])
        if not self.webhooks:
            self._spawn(self._post_updates())
        self.webhooks[args["url"]] = args.get("secret_token", "")
        return True

    async def _post_updates(self):
        """Takes the webhooks in turn, as the load balancer behind a real one would."""
        async with aiohttp.ClientSession() as session:
            for turn in itertools.count():
                while not self._updates:
                    self._news.clear()
                    await self._news.wait()
                if not self.webhooks:
                    return
                url, secret = list(self.webhooks.items())[turn % len(self.webhooks)]
                with suppress(aiohttp.ClientError):
                    headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
                    async with session.post(url, json=self._updates[0], headers=headers) as response:
                        if response.ok:
                            del self._updates[0]
                            continue
                await asyncio.sleep(0.02)

    def _delete_webhook(self, args):
        if args.get("drop_pending_updates"):
            self._updates.clear()
        self.webhooks.clear()
        return True

    def _get_webhook_info(self, args):
        url = next(iter(self.webhooks), "")
        return {"url": url, "has_custom_certificate": False, "pending_update_count": len(self._updates)}

    async def drop(self):
        if self._poller:
            self._poller.transport.abort()
            self._poller = None

    @property
    def connections(self):
        return len(self.webhooks) or int(self._poller is not None)

    @property
    def unacknowledged(self):
        return len(self._updates) + len(self.open_queries)

    def _get_me(self, args):
        return self.account(BOT) | {"can_join_groups": True, "can_read_all_group_messages": not self.privacy_mode}

    def _set_my_commands(self, args):
        if not re.fullmatch(r"([a-z]{2})?", language := args.get("language_code", "")):
            _refuse(400, "Bad Request: invalid language code specified")
        self.menus[language] = {entry["command"]: entry["description"] for entry in json.loads(args["commands"])}
        return True

    def _reachable(self, chat):
        if chat in self.migrated:
            _refuse(400, "Bad Request: group chat was upgraded", migrate_to_chat_id=int(self.migrated[chat]))
        if chat in self.groups and BOT not in self.groups[chat].members:
            _refuse(403, "Forbidden: bot was kicked from the supergroup chat")
        if chat in self.people and not self.people[chat].takes_dms:
            _refuse(403, "Forbidden: bot can't initiate conversation with a user")
        if chat not in self.groups | self.people:
            _refuse(400, "Bad Request: chat not found")
        return chat

    def _get_chat_member(self, args):
        if self.lookups_fail:
            raise web.HTTPBadGateway
        if args["user_id"] not in self.people:
            _refuse(400, "Bad Request: PARTICIPANT_ID_INVALID")
        if args["user_id"] == BOT and args["chat_id"] in self.migrated:  # Only a question about others is refused.
            return {"user": self.account(BOT), "status": "left"}
        return self.member(self._reachable(args["chat_id"]), args["user_id"])

    def _get_chat_administrators(self, args):
        members = [self.member(args["chat_id"], user) for user in self.groups[self._reachable(args["chat_id"])].members]
        return [member for member in members if member["status"] in ("creator", "administrator")]

    def _get_chat(self, args):
        if self.lookups_fail:
            raise web.HTTPBadGateway
        id = self._reachable(args["chat_id"])
        gifts = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription", "gifts_from_channels")
        full = {"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": dict.fromkeys(gifts, False)}
        is_visible = self.bot_is_admin and id not in self.basic | self.hiding
        return self.chat(id) | full | ({"has_visible_history": True} if is_visible else {})

    def _render(self, sent, args):
        text = args["text"]
        if not 0 < utf16(text.strip()) <= 4096:
            _refuse(400, "Bad Request: message is too long" if text.strip() else "Bad Request: message text is empty")
        rows = json.loads(args.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = [(button["text"], button["callback_data"]) for row in rows for button in row]
        if any(len(data.encode()) > 64 for _, data in buttons):
            _refuse(400, "Bad Request: BUTTON_DATA_INVALID")
        if (text, buttons) == (sent.text, sent.buttons):
            _refuse(400, "Bad Request: message is not modified")
        sent.text, sent.buttons, sent.raw = text, buttons, args
        entities, units = json.loads(args.get("entities", "[]"))[:100], text.encode("utf-16-le")
        code = {(e["offset"], e["length"]) for e in entities if e["type"] == "code"}
        sent.links = [
            (units[2 * e["offset"] :][: 2 * e["length"]].decode("utf-16-le"), e["url"]) for e in entities if "url" in e
        ]
        names = re.finditer(r"(?<!\w)@\w+", _URL.sub(lambda url: url[0].replace("@", "a"), text), re.ASCII)
        sent.live = [name[0] for name in names if (utf16(text[: name.start()]), len(name[0])) not in code]
        if "parse_mode" in args or not json.loads(args.get("link_preview_options", "{}")).get("is_disabled"):
            sent.live += re.findall(r"[*_`<]|https?://\S+", text)
        return sent

    def _new(self, args):
        if args["chat_id"] in self.direct_messages:
            topic = args.get("direct_messages_topic_id") or _refuse(400, "Bad Request: topic must be specified")
            return Sent(self._message_id(), args["chat_id"], only_for=topic)
        return Sent(self._message_id(), self._reachable(args["chat_id"]), args.get("message_thread_id", ""))

    def _post(self, sent):
        self.sent.append(sent)
        return self.envelope(sent.id, BOT, sent.chat)

    def _send_message(self, args):
        sent = self._render(self._new(args), args)
        if receiver := self._receiver(args):
            if not self.bot_is_admin:
                _refuse(400, "Bad Request: not enough rights")
            sent.id, sent.only_for = WHISPER, str(receiver)
        return self._post(sent)

    def _receiver(self, args):
        """A server passes over the parameters that it does not know."""
        if self.version >= (10, 3):
            return json.loads(args.get("ephemeral_message_parameters", "{}")).get("receiver_user_id")
        return args.get("receiver_user_id") if self.version == (10, 2) else None

    def _delete_ephemeral_message(self, args):
        _refuse(
            *(400, "Bad Request: chat_id is empty") if self.version >= (10, 2) else (404, "Not Found: method not found")
        )

    def _edit_message_text(self, args):
        sent = self._sent(args["message_id"]) or _refuse(400, "Bad Request: message to edit not found")
        return self.envelope(self._render(sent, args).id, BOT, sent.chat)

    def _delete_message(self, args):
        self.sent.remove(self._sent(args["message_id"]))
        return True

    def _send_document(self, args):
        sent, upload = self._new(args), args.get("document") or args["photo"]
        with upload.file:
            sent.files = {upload.filename: upload.file.read()}
        if "photo" in args and not sent.files[upload.filename].startswith((b"\x89PNG", b"\xff\xd8")):
            _refuse(400, "Bad Request: IMAGE_PROCESS_FAILED")
        sent.raw = {"as": "photo" if "photo" in args else "document"}
        return self._post(sent)

    _send_photo = _send_document

    def _send_chat_action(self, args):
        self.typing.append(self._reachable(args["chat_id"]))
        return True

    def _answer_callback_query(self, args):
        self.open_queries.discard(args["callback_query_id"])
        return True
