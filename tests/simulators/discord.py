"""Discord on loopback: one server, and what people do in it. A group is a channel that only its members may view."""

import time

from adapters.settings import DiscordSettings
from tests.simulators.base import BOT, Simulator
from tests.simulators.discord_api import MESSAGE_COMMAND, DiscordApi, Interaction
from tests.simulators.discord_archive import DiscordArchive
from tests.simulators.discord_gateway import DiscordGateway
from tests.simulators.discord_objects import GUILD, NOW, TOKEN, DiscordObjects, Thread, snowflake

COMMAND, COMPONENT, AUTOCOMPLETE = 2, 3, 4
GUILD_REACTIONS, DM_REACTIONS = 1 << 10, 1 << 13


class DiscordSimulator(DiscordArchive, DiscordGateway, DiscordApi, DiscordObjects, Simulator):
    platform = "discord"
    settings_type = DiscordSettings

    def __init__(self):
        super().__init__()
        self.env = {"SIMULATED_DISCORD": TOKEN}
        self.clock_lag = 0
        """How many seconds Discord's clock is behind the bot's."""

    def config(self):
        urls = {"api_url": f"{self.url}/api", "gateway_url": self.gateway_url}
        return {"token": "env:SIMULATED_DISCORD", "everyone": True, **urls}

    def dm(self, user):
        return f"77{user}"

    def _message_id(self):
        return snowflake(time.time() - self.clock_lag, next(self._numbers))

    async def add_person(self, name, **traits):
        id = await super().add_person(name, **traits)
        await self.dispatch("GUILD_MEMBER_ADD", self.member(id) | {"guild_id": GUILD})
        return id

    async def add_group(self, name, members, *, bot=True):
        id = await super().add_group(name, members, bot=bot)
        await self.dispatch("CHANNEL_CREATE", self.channel(id))
        return id

    async def add_thread(self, group, *, private_to=None, archived=False, bot=True):
        id = str(next(self._numbers))
        self.threads[id] = Thread(group, None if private_to is None else {*private_to, *[BOT] * bot}, archived)
        if not archived:
            await self.dispatch("THREAD_CREATE", self.live_thread(id) | {"newly_created": private_to is None})
        return id

    async def message(self, user, channel, content, **fields):
        await self.dispatch("MESSAGE_CREATE", self.envelope(self._message_id(), user, channel, content) | fields)

    def _body(self, message):
        content = (f"> {message.quote}\n" if message.quote else "") + (f"<@{BOT}> " if message.mention else "")
        body = self.envelope(message.id, message.user, message.thread or message.chat, content + message.text)
        reference = {"channel_id": body["channel_id"], "message_id": message.reply_to}
        return body | ({"type": 19, "message_reference": reference} if message.reply_to else {})

    async def redeliver(self, message):
        await self.dispatch("MESSAGE_CREATE", self._body(self.messages[message]))

    async def forward(self, user, text, group=None):
        channel = group or self.dm(user)
        reference = {"type": 1, "channel_id": channel, "message_id": "1"}
        snapshots = [{"message": self.envelope("1", user, channel, text)}]
        await self.message(user, channel, "", message_reference=reference, message_snapshots=snapshots)

    async def send_file(self, user, group=None):
        file = {"id": "1", "filename": "a.png", "size": 1, "url": self.url, "proxy_url": self.url}
        await self.message(user, group or self.dm(user), "", attachments=[file])

    async def answer(self, user, sent, text):
        reply = {"type": 19, "message_reference": {"channel_id": sent.chat, "message_id": sent.id}}
        parent = self.envelope(sent.id, BOT, sent.chat, sent.text)
        await self.message(user, sent.chat, text, referenced_message=parent, mentions=[self.account(BOT)], **reply)

    async def interact(self, kind, user, channel, data):
        id = self._message_id()
        interaction = self.interactions[f"interaction-{id}"] = Interaction(user, channel, kind, self.ack_seconds)
        payload = {"id": id, "type": kind, "token": f"interaction-{id}", "data": data, "channel": self.channel(channel)}
        payload |= {"application_id": BOT, "version": 1, "locale": "fr", "attachment_size_limit": 10 << 20}
        if self.is_dm(channel):
            payload["user"] = self.account(user)
        else:
            rights = self.granted if self.bot_sees(channel) else 0
            payload |= {"guild_id": GUILD, "member": self.member(user), "app_permissions": str(rights)}
        interaction.payload = payload
        await self.dispatch("INTERACTION_CREATE", payload)
        return interaction

    def invocation(self, path, options):
        """A command's data, as Discord's client builds it from what the bot registered."""
        name, *rest = path
        level = next(command for command in self.commands if command["name"] == name)
        data = inner = {"id": "1", "name": name, "type": 1}
        for name in rest:
            level = next(option for option in level["options"] if option["name"] == name)
            inner["options"] = [{"name": name, "type": level["type"]}]
            inner = inner["options"][0]
        known = {option["name"]: option for option in level["options"]}
        assert {name for name in known if known[name]["required"]} <= set(options), "a required option is missing"
        for name, value in options.items():
            assert value in [choice["value"] for choice in known[name].get("choices", [{"value": value}])]
            if known[name]["type"] == 6:
                data["resolved"] = {"users": {value: self.account(value)}}
        inner["options"] = [{"name": name, "type": known[name]["type"], "value": v} for name, v in options.items()]
        return data

    async def invoke(self, user, path, options=None, group=None):
        """Run a command with typed options, such as `invoke(ana, "memory list", {"page": 2})`."""
        return await self.interact(COMMAND, user, group or self.dm(user), self.invocation(path.split(), options or {}))

    async def command(self, user, text, group=None):
        """What follows the command's name fills its main option."""
        words, level, path = text[1:].split(" "), {"options": self.commands}, []
        while words and (inner := [o for o in level["options"] if o["name"] == words[0] and o["type"] in (1, 2)]):
            level = inner[0]
            path.append(words.pop(0))
        main = [option for option in level["options"] if option["required"]][:1] or level["options"][-1:]
        return await self.invoke(user, " ".join(path), {main[0]["name"]: " ".join(words)} if words else {}, group)

    async def complete(self, user, typed, group=None):
        data = self.invocation(["memory", "forget"], {"target": typed})
        data["options"][0]["options"][0]["focused"] = True
        return await self.interact(AUTOCOMPLETE, user, group or self.dm(user), data)

    async def press(self, user, sent, index=0):
        data = {"component_type": 2, "custom_id": sent.buttons[index][1]}
        return await self.interact(COMPONENT, user, sent.thread or sent.chat, data)

    async def react(self, user, message, emoji="📌"):
        body = self._body(self.messages[message])
        data = {"user_id": user, "message_id": message, "channel_id": body["channel_id"], "type": 0, "burst": False}
        data["emoji"] = {"id": None, "name": emoji}
        if in_server := "guild_id" in body:
            data |= {"guild_id": GUILD, "member": self.member(user), "message_author_id": body["author"]["id"]}
        if self.intents & (GUILD_REACTIONS if in_server else DM_REACTIONS):
            await self.dispatch("MESSAGE_REACTION_ADD", data)

    async def pick_from_menu(self, user, message):
        [command] = [command for command in self.commands if command["type"] == MESSAGE_COMMAND]
        body = self._body(self.messages[message])
        data = {"id": "2", "name": command["name"], "type": MESSAGE_COMMAND, "target_id": message}
        return await self.interact(
            COMMAND, user, body["channel_id"], data | {"resolved": {"messages": {message: body}}}
        )

    async def edit(self, message, text):
        self.messages[message].text = text
        await self.dispatch("MESSAGE_UPDATE", self._body(self.messages[message]) | {"edited_timestamp": NOW})

    async def preview(self, message):
        await self.dispatch("MESSAGE_UPDATE", self._body(self.messages[message]) | {"embeds": [{"title": "A page"}]})

    async def delete(self, message):
        body = self._body(self.messages[message])
        await self.dispatch(
            "MESSAGE_DELETE", {key: body[key] for key in ("id", "channel_id", "guild_id") if key in body}
        )

    async def delete_thread(self, id):
        await self.dispatch(
            "THREAD_DELETE", {key: self.channel(id)[key] for key in ("id", "guild_id", "parent_id", "type")}
        )

    async def join(self, user, group):
        if thread := self.threads.get(group):
            thread.members.add(user)
            await self._thread_members_changed(group, added_members=[self.thread_member(group, user)])
        else:
            self.groups[group].members.add(user)
            await self.dispatch("CHANNEL_UPDATE", self.channel(group))

    async def leave(self, user, group):
        if thread := self.threads.get(group):
            thread.members.discard(user)
            await self._thread_members_changed(group, removed_member_ids=[user])
        else:
            self.groups[group].members.discard(user)
            await self.dispatch("CHANNEL_UPDATE", self.channel(group))

    async def _thread_members_changed(self, id, **change):
        count = len(self.threads[id].members)
        await self.dispatch("THREAD_MEMBERS_UPDATE", {"id": id, "guild_id": GUILD, "member_count": count, **change})

    async def set_roles(self, user, roles):
        self.roles[user] = roles
        await self.dispatch("GUILD_MEMBER_UPDATE", self.member(user) | {"guild_id": GUILD})

    async def leave_server(self, user):
        account = self.account(user)
        self.people[user].deactivated = True
        if user == BOT:
            await self.dispatch("GUILD_DELETE", {"id": GUILD})
        else:
            await self.dispatch("GUILD_MEMBER_REMOVE", {"guild_id": GUILD, "user": account})

    async def rename(self, group, name):
        self.groups[group].name = name
        await self.dispatch("CHANNEL_UPDATE", self.channel(group))

    async def deny(self, user, group, rights):
        self.denied[group, user] = rights
        await self.dispatch("CHANNEL_UPDATE", self.channel(group))

    async def set_closed(self, group, closed):
        (self.open_to_all.discard if closed else self.open_to_all.add)(group)
        await self.dispatch("CHANNEL_UPDATE", self.channel(group))

    async def surprise(self):
        await self.dispatch("HOLOGRAM_CREATE", {"guild_id": GUILD})

    @property
    def unacknowledged(self):
        return sum(not interaction.response and not interaction.is_late for interaction in self.interactions.values())
