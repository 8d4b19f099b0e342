"""The methods of Slack's Web API that a bot needs, each behind its scope."""

import html
import json
import re
from collections import Counter

from aiohttp import web

from adapters.setup import slack_manifest
from tests.simulators.base import BOT, Refusal, Sent, json_response, utf16

BOT_TOKEN = "xoxb-simulated-bot-token"
APP_TOKEN = "xapp-simulated-app-token"

_READ = {"channel": "channels:read", "group": "groups:read", "mpim": "mpim:read", "im": "im:read"}


def _refuse(error):
    raise Refusal(json_response({"ok": False, "error": error}))


def _shown(text):
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


class SlackApi:
    def __init__(self):
        super().__init__()
        self.scopes = set(slack_manifest()["oauth_config"]["scopes"]["bot"])
        self.scopes_used = set()
        self.kinds = {}
        """Groups that are not public channels: `group` or `mpim`."""
        self.outsiders = set()
        """People of another organization. They are in no list of accounts, and their channels are shared."""
        self.guests = {}
        """For each guest, whether they are limited to one channel."""
        self.tickets = set()
        self.revoked = False
        self.page_size = 3
        """Far fewer than are asked for, as Slack is free to send."""
        self.last_page_fails = False
        self.retry_after = 0
        self.limited = Counter()
        """For each method, how many of its next calls are answered with 429."""
        self.hangs_up = False
        """On the next call, as on a pooled connection that has been idle."""
        self.homes = {}
        self.statuses = {}
        """By conversation and thread, what the bot is shown to be doing."""
        self._uploads = {}

    def kind(self, chat):
        return self.kinds.get(chat, "channel") if chat in self.groups else "im"

    def _route(self, router):
        router.add_route("*", "/api/{method}", self._call)
        router.add_post("/upload/{id}", self._upload)

    async def _call(self, request):
        self.calls.append(method := request.match_info["method"])
        body = await request.json() if request.content_type == "application/json" else await request.post()
        args = {**request.query, **body}
        if self.hangs_up:
            self.hangs_up = False
            request.transport.close()
            return web.Response()
        token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        if self.revoked or request.headers.get("Authorization") != f"Bearer {token}":
            _refuse("invalid_auth")
        is_lookup = method.startswith(("users.", "conversations.members", "conversations.info"))
        if is_lookup and self.lookups_fail:
            _refuse("fatal_error")
        if (method.startswith("chat.") and self._is_throttled()) or self.limited[method]:
            self.limited -= Counter([method])
            return json_response({"ok": False, "error": "ratelimited"}, 429, {"Retry-After": str(self.retry_after)})
        result = getattr(self, "_" + re.sub(r"\.|(?=[A-Z][a-z])", "_", method.replace("URL", "Url")).lower())(args)
        return json_response({"ok": True, **result}, headers={"x-oauth-scopes": ",".join(self.scopes)})

    def _need(self, scope):
        self.scopes_used.add(scope)
        if scope not in self.scopes:
            _refuse("missing_scope")

    def _visible(self, chat):
        """The members of a conversation that the bot can see."""
        if group := self.groups.get(chat):
            if BOT in group.members or self.kind(chat) == "channel":
                return group.members
        elif chat.startswith("D") and chat[1:] in self.people:
            return {BOT, chat[1:]}
        return _refuse("channel_not_found")

    def _auth_test(self, args):
        return {
            "team_id": self.team,
            "team": "Acme",
            "url": "https://acme.slack.com/",
            "user_id": BOT,
            "bot_id": f"B{BOT}",
        }

    def _apps_connections_open(self, args):
        self.tickets.add(ticket := f"ticket-{next(self._numbers)}")
        return {"url": f"{self.url.replace('http', 'ws')}/socket/{ticket}"}

    def _account(self, person):
        return {
            "id": person.id,
            "team_id": "TELSEWHERE" if person.id in self.outsiders else self.team,
            "name": person.name.lower(),
            "profile": {"display_name": "", "real_name": person.name},
            "tz": "Europe/Paris",
            "deleted": person.deactivated,
            "is_admin": person.admin,
            "is_bot": person.is_bot,
            "is_restricted": person.id in self.guests,
            "is_ultra_restricted": self.guests.get(person.id, False),
        }

    def _users_info(self, args):
        self._need("users:read")
        account = self._account(self.people.get(args["user"]) or _refuse("user_not_found"))
        return {"user": account | ({"locale": "fr-FR"} if args.get("include_locale") else {})}

    def _users_list(self, args):
        self._need("users:read")
        return self._page(
            [self._account(person) for person in self.people.values() if person.id not in self.outsiders], args
        )

    def _page(self, members, args):
        start = int(args.get("cursor") or 0)
        end = start + min(int(args.get("limit", 100)), self.page_size)
        cursor = str(end) if end < len(members) else ""
        if self.last_page_fails and not cursor:
            _refuse("fetch_members_failed")
        return {"members": members[start:end], "response_metadata": {"next_cursor": cursor}}

    def _conversations_members(self, args):
        self._need(_READ[self.kind(args["channel"])])
        return self._page(sorted(self._visible(args["channel"])), args)

    def is_shared(self, chat):
        return chat in self.groups and not self.outsiders.isdisjoint(self.groups[chat].members)

    def _conversations_info(self, args):
        self._need(_READ[kind := self.kind(chat := args["channel"])])
        members = self._visible(chat)
        if kind == "im":
            return {"channel": {"id": chat, "is_im": True}}
        name = self.groups[chat].name
        traits = {"is_private": kind != "channel", "is_mpim": kind == "mpim", "is_member": BOT in members}
        return {"channel": {"id": chat, "name": name, "is_ext_shared": self.is_shared(chat), **traits}}

    def _conversations_open(self, args):
        self._need("im:write")
        if not (self.people.get(args["users"]) or _refuse("user_not_found")).takes_dms:
            _refuse("user_disabled")
        return {"channel": {"id": self.dm(args["users"])}}

    def _render(self, sent, args, *, mrkdwn):
        self._need("chat:write")
        if BOT not in self._visible(sent.chat):
            _refuse("not_in_channel")
        text, sent.buttons = args.get("text") or _refuse("no_text"), []
        if utf16(text) > 4000:
            _refuse("msg_too_long")
        for block in args.get("blocks") or ():
            if block["type"] == "section":
                text, mrkdwn = block["text"]["text"], block["text"]["type"] == "mrkdwn"
                valid = utf16(text) <= 3000
            elif block["type"] == "rich_text":
                spans = block["elements"][0]["elements"]
                text, mrkdwn = html.escape("".join(span["text"] for span in spans), quote=False), False
                sent.links = [(span["text"], span["url"]) for span in spans if span["type"] == "link"]
                valid = all(span["text"] for span in spans)
            else:
                buttons = block["elements"]
                sent.buttons = [(_shown(button["text"]["text"]), button["value"]) for button in buttons]
                valid = len({button["action_id"] for button in buttons}) == len(buttons) <= 25
                valid &= all(0 < utf16(button["text"]["text"]) <= 75 for button in buttons)
            if not valid:
                _refuse("invalid_blocks")
        sent.text, sent.raw = _shown(text), args
        sent.live = re.findall(r"<[^>]*>", f"{text} {args['text']}") + (re.findall(r"[*_~`]", text) if mrkdwn else [])
        if args.get("link_names") or args.get("parse") == "full":
            sent.live += re.findall(r"@\w+", text)
        return sent

    def _chat_post_message(self, args):
        sent = Sent(self._message_id(), args["channel"], args.get("thread_ts", ""))
        self.sent.append(self._render(sent, args, mrkdwn=args.get("mrkdwn", True)))
        if args.get("unfurl_links") is not False or args.get("unfurl_media") is not False:
            sent.live += re.findall(r"https?://\S+", sent.text)
        return {"ts": sent.id, "channel": sent.chat}

    def _chat_post_ephemeral(self, args):
        if args["user"] not in self._visible(args["channel"]):
            _refuse("user_not_in_channel")
        sent = Sent(self._message_id(), args["channel"], args.get("thread_ts", ""), only_for=args["user"])
        self.sent.append(self._render(sent, args, mrkdwn=True))
        return {"message_ts": sent.id}

    def _assistant_threads_set_status(self, args):
        self._need("chat:write")
        self.statuses[args["channel_id"], args["thread_ts"] or _refuse("invalid_thread_ts")] = args["status"]
        self.typing += [args["channel_id"]] * bool(args["status"])
        return {}

    def _views_publish(self, args):
        blocks = args["view"]["blocks"]
        texts = [block["text"] for block in blocks if "text" in block]
        texts += [text for block in blocks if block["type"] == "context" for text in block["elements"]]
        if len(blocks) > 100 or not all(0 < utf16(text["text"]) <= 3000 for text in texts):
            _refuse("invalid_arguments")
        if any(text["type"] != "plain_text" or "<" in text["text"] for text in texts):
            self.faults.append("markup in the Home tab")
        self.homes[args["user_id"]] = args["view"]
        return {}

    def _chat_update(self, args):
        if len(args.get("text", "").encode()) > 4000:
            _refuse("msg_too_long")
        self._render(self._sent(args["ts"]) or _refuse("message_not_found"), args, mrkdwn=True)
        return {"ts": args["ts"]}

    def _chat_delete(self, args):
        self.sent.remove(self._sent(args["ts"]) or _refuse("message_not_found"))
        return {}

    def _files_get_upload_url_external(self, args):
        self._need("files:write")
        self._uploads[id := f"F{next(self._numbers)}"] = {"name": args["filename"]}
        return {"file_id": id, "upload_url": f"{self.url}/upload/{id}"}

    async def _upload(self, request):
        self._uploads[request.match_info["id"]]["content"] = await request.read()
        return web.Response(text="OK")

    def _files_complete_upload_external(self, args):
        self._visible(args["channel_id"])
        files = json.loads(args["files"])
        content = {(upload := self._uploads.pop(file["id"]))["name"]: upload["content"] for file in files}
        self.sent.append(Sent(self._message_id(), args["channel_id"], args.get("thread_ts", ""), files=content))
        return {"files": files}
