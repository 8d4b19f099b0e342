"""The routes of Discord's HTTP API that a bot needs."""

import json
import re
import time
from dataclasses import dataclass, field

from aiohttp import web

from tests.simulators.base import BOT, Refusal, Sent, json_response, utf16
from tests.simulators.discord_objects import GUILD, READ_HISTORY, TOKEN

EPHEMERAL = 1 << 6
MESSAGE, DEFERRED = 4, 5
MESSAGE_COMMAND = 3

_MASKED = re.compile(r"(?<!\\)\[([^\]]+)\]\(<(https://[^>]+)>\)")
_SHOWN = re.compile(r"\\([^A-Za-z0-9\s])|<(https?://[^\s>]+)>")
_MARKUP = re.compile(r"[*_~|`<\[]|^\s*(?:[>#+-]|\d+\. )|@everyone|@here|:\w+:", re.MULTILINE)


def _refuse(status, code, message):
    raise Refusal(json_response({"code": code, "message": message}, status))


@dataclass
class Interaction:
    user: str
    channel: str
    kind: int
    ack_seconds: float
    payload: dict = field(default_factory=dict)
    began: float = field(default_factory=time.monotonic)
    response: dict | None = None
    thinking: bool = False
    original: Sent | None = None

    @property
    def is_late(self):
        return time.monotonic() - self.began > self.ack_seconds


class DiscordApi:
    def __init__(self):
        super().__init__()
        self.ack_seconds = 3.0
        self.commands = []
        self.interactions = {}
        self.privileged_intents = True
        self.endpoint_url = None
        self.read_only = set()

    def _route(self, router):
        message, webhook = "/channels/{channel}/messages/{message}", "/webhooks/{app}/{token}"
        for method, path, handler in [
            ("GET", "/users/@me", lambda: self.account(BOT)),
            ("GET", "/users/@me/guilds", lambda: [] if self.people[BOT].deactivated else [self.guild()]),
            ("POST", "/users/@me/channels", lambda body: self.channel(self.dm(body["recipient_id"]))),
            ("GET", "/oauth2/applications/@me", self._application),
            ("GET", "/gateway/bot", self._get_gateway),
            ("PUT", f"/applications/{BOT}/commands", self._register),
            ("GET", f"/guilds/{GUILD}", self.guild),
            ("GET", f"/guilds/{GUILD}/members", self.everyone),
            ("GET", f"/guilds/{GUILD}/members/{{user}}", self._get_member),
            ("GET", "/channels/{channel}", lambda channel: self.channel(self._reachable(channel))),
            ("GET", "/channels/{channel}/thread-members", self._get_thread_members),
            ("GET", "/channels/{channel}/thread-members/{user}", self._get_thread_member),
            ("POST", "/channels/{channel}/typing", lambda channel: self.typing.append(self._reachable(channel))),
            ("POST", "/channels/{channel}/messages", self._create_message),
            ("PATCH", message, self._edit_message),
            ("DELETE", message, lambda channel, message: self.sent.remove(self._sent(message))),
            ("POST", "/interactions/{id}/{token}/callback", self._respond),
            ("POST", webhook, self._follow_up),
            ("DELETE", webhook + "/messages/{message}", self._delete_original),
        ]:
            router.add_route(method, f"/api{path}", self._serving(handler))

    def _serving(self, handler):
        async def serve(request):
            self.calls.append(f"{request.method} {request.path.removeprefix('/api')}")
            if "token" not in request.match_info and request.headers.get("Authorization") != f"Bot {TOKEN}":
                _refuse(401, 0, "401: Unauthorized")
            if self.lookups_fail and request.method == "GET":
                _refuse(503, 0, "Service Unavailable")
            if request.path.endswith("/messages") and self._is_throttled():
                return json_response({"retry_after": 0.05, "global": False}, 429, {"Via": "1.1 google"})
            result = handler(**request.match_info, **({"body": await _body(request)} if request.body_exists else {}))
            return web.Response(status=204) if result is None else json_response(result)

        return serve

    def _application(self):
        flags = (1 << 15 | 1 << 19) * self.privileged_intents
        fields = {"icon": None, "bot_public": False, "bot_require_code_grant": False, "verify_key": "", "flags": flags}
        fields |= {"owner": self.account(BOT), "interactions_endpoint_url": self.endpoint_url}
        return {"id": BOT, "name": "Omoide", "description": "", **fields}

    def _get_gateway(self):
        limit = {"total": 1000, "remaining": self.sessions_left, "reset_after": 7_200_000, "max_concurrency": 1}
        return {"url": self.gateway_url, "shards": 1, "session_start_limit": limit}

    def _register(self, body):
        if not all(_is_valid(command) and _size(command) <= 8000 for command in body):
            self.faults.append("an invalid command")
            _refuse(400, 50035, "Invalid Form Body")
        self.commands = body
        return body

    def _reachable(self, channel):
        if self.is_dm(channel) and channel.removeprefix("77") not in self.people:
            _refuse(404, 10003, "Unknown Channel")
        return channel if self.bot_sees(channel) else _refuse(403, 50001, "Missing Access")

    def _get_member(self, user):
        is_member = user in self.people and not self.people[user].deactivated
        return self.member(user) if is_member else _refuse(404, 10007, "Unknown Member")

    def _get_thread_members(self, channel):
        return [self.thread_member(channel, user) for user in self.threads[self._reachable(channel)].members]

    def _get_thread_member(self, channel, user):
        is_member = user in self.threads[self._reachable(channel)].members
        return self.thread_member(channel, user) if is_member else _refuse(404, 10007, "Unknown Member")

    def _render(self, sent, body):
        content = body.get("content") or ""
        if "components" in body:
            sent.buttons = [
                (item["label"], item["custom_id"]) for row in body["components"] for item in row["components"]
            ]
        too_long = utf16(content) > 2000 or any(len(label) > 80 or len(id) > 100 for label, id in sent.buttons)
        if too_long or len({id for _, id in sent.buttons}) < len(sent.buttons):
            _refuse(400, 50035, "Invalid Form Body")
        sent.files = body.pop("files", {})
        if not (content.strip() or sent.files):
            _refuse(400, 50006, "Cannot send an empty message")
        if sum(map(len, sent.files.values())) > 10 << 20:
            _refuse(413, 40005, "Request entity too large")
        sent.links, content = _MASKED.findall(content), _MASKED.sub(r"\1", content)
        sent.text, sent.raw = _SHOWN.sub(lambda found: found[1] or found[2], content), body
        sent.live = _MARKUP.findall(_SHOWN.sub("x", content))
        if body.get("allowed_mentions") != {"parse": []}:
            sent.live.append("mentions are allowed")
        return sent

    def _post(self, channel, body, only_for=""):
        thread = self.threads.get(channel)
        place = (thread.parent, channel) if thread and thread.members is None else (channel, "")
        self.sent.append(sent := self._render(Sent(self._message_id(), *place, only_for=only_for), body))
        return self.envelope(sent.id, BOT, channel, sent.text)

    def _create_message(self, channel, body):
        if self._reachable(channel) in self.read_only:
            _refuse(403, 50013, "Missing Permissions")
        if self.is_dm(channel) and not self.people[channel.removeprefix("77")].takes_dms:
            _refuse(403, 50007, "Cannot send messages to this user")
        if body.get("message_reference") and self.denied.get((channel, BOT), 0) & READ_HISTORY:
            _refuse(400, 160002, "Cannot reply without permission to read message history")
        return self._post(channel, body)

    def _edit_message(self, channel, message, body):
        sent = self._render(self._sent(message) or _refuse(404, 10008, "Unknown Message"), body)
        return self.envelope(sent.id, BOT, channel, sent.text)

    def _respond(self, id, token, body):
        interaction = self.interactions[token]
        if interaction.response:
            _refuse(400, 40060, "Interaction has already been acknowledged.")
        if interaction.is_late:
            self.faults.append("an interaction answered late")
            _refuse(404, 10062, "Unknown interaction")
        interaction.response, interaction.thinking = body, body["type"] == DEFERRED
        if body["type"] == MESSAGE:
            self._post(interaction.channel, body["data"], interaction.user if body["data"]["flags"] & EPHEMERAL else "")
        return {"interaction": {"id": id, "type": interaction.kind}}

    def _acknowledged(self, token):
        interaction = self.interactions.get(token) or _refuse(401, 50027, "Invalid Webhook Token")
        return interaction if interaction.response else _refuse(404, 10015, "Unknown Webhook")

    def _follow_up(self, app, token, body):
        interaction = self._acknowledged(token)
        # The first follow-up fills the placeholder, and is seen by whoever could see that.
        flags = (interaction.response.get("data") or {} if interaction.thinking else body).get("flags", 0)
        message = self._post(interaction.channel, body, interaction.user if flags & EPHEMERAL else "")
        if interaction.thinking:
            interaction.thinking, interaction.original = False, self.sent[-1]
        return message

    def _delete_original(self, app, token, message):
        interaction = self._acknowledged(token)
        if interaction.response["type"] != DEFERRED:
            self.faults.append("deleted the message that a button was on")
        if interaction.original:
            self.sent.remove(interaction.original)
        elif not interaction.thinking:
            _refuse(404, 10008, "Unknown Message")
        interaction.thinking, interaction.original = False, None


async def _body(request):
    if request.content_type == "application/json":
        return await request.json()
    body, files = {}, {}
    async for part in await request.multipart():
        if part.filename:
            files[part.filename] = bytes(await part.read())
        else:
            body = json.loads(await part.text())
    return body | {"files": files}


def _is_valid(node):
    if "contexts" in node and node["type"] == MESSAGE_COMMAND:
        names = [node["name"], *node["name_localizations"].values()]
        return all(0 < len(name) <= 32 for name in names) and not (node.get("description") or node.get("options"))
    options, choices = node.get("options", []), node.get("choices", [])
    labels = [node["description"], *node["description_localizations"].values()]
    labels += [label for choice in choices for label in (choice["name"], *choice["name_localizations"].values())]
    required = [option.get("required", False) for option in options]
    return (
        re.fullmatch(r"[a-z_-]{1,32}", node["name"])
        and all(0 < len(label) <= 100 for label in labels)
        and all(re.fullmatch(r"[a-z]{2}(-[A-Z]{2})?", locale) for locale in node["description_localizations"])
        and max(len(options), len(choices)) <= 25
        and required == sorted(required, reverse=True)
        and not (choices and node.get("autocomplete"))
        and all(map(_is_valid, options))
    )


def _size(node):
    """Names, descriptions and values count towards a command's limit, each in its longest translation."""
    texts = (
        [node.get(key, ""), *node.get(f"{key}_localizations", {}).values()] for key in ("name", "description", "value")
    )
    return sum(max(map(len, text)) for text in texts) + sum(
        map(_size, node.get("options", []) + node.get("choices", []))
    )
