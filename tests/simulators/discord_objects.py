"""The simulator's world, as Discord's JSON objects."""

import re
from dataclasses import dataclass

from adapters.setup import DISCORD_PERMISSIONS
from tests.simulators.base import BOT

TOKEN = "OTAw.simulated.token"
"""Like a real one, it begins with the bot's id in base64."""
GUILD = str(5 << 22)
"""With two shards it is on the second. DMs are always on the first."""
BOT_ROLE, ADMIN_ROLE, STAFF_ROLE = "801", "802", "803"
NOW = "2026-03-02T09:00:00+00:00"
VIEW, READ_HISTORY, MANAGE_GUILD, MANAGE_THREADS = 1 << 10, 1 << 16, 1 << 5, 1 << 34
CONNECT = 1 << 20


def snowflake(seconds, serial=0):
    return str((int(seconds * 1000) - 1_420_070_400_000) << 22 | serial)


@dataclass
class Thread:
    parent: str
    members: set[str] | None
    """None for a public thread."""
    archived: bool = False


class DiscordObjects:
    def __init__(self):
        super().__init__()
        self.threads = {}
        self.roles = {BOT: [BOT_ROLE]}
        self.open_to_staff = set()
        self.open_to_all = set()
        self.denied = {}
        """By channel and member, the rights that are taken from them there."""
        self.voice = set()
        self.granted = sum(DISCORD_PERMISSIONS.values())

    def is_dm(self, channel):
        return channel not in self.groups and channel not in self.threads

    def bot_sees(self, channel):
        if thread := self.threads.get(channel):
            let_in = thread.members is None or BOT in thread.members or bool(self.granted & MANAGE_THREADS)
            return self.bot_sees(thread.parent) and let_in
        return self.is_dm(channel) or (BOT in self.groups[channel].members and not self.people[BOT].deactivated)

    def account(self, id):
        person = self.people[id]
        names = {"username": person.name.lower(), "global_name": person.name, "discriminator": "0"}
        return {"id": id, "avatar": None, "bot": person.is_bot, **names}

    def member(self, id):
        roles = self.roles.get(id, []) + ([ADMIN_ROLE] if self.people[id].admin else [])
        return {"user": self.account(id), "roles": roles, "joined_at": NOW, "flags": 0}

    def everyone(self):
        return [self.member(id) for id in sorted(self.people, key=int) if not self.people[id].deactivated]

    def thread_member(self, thread, user):
        return {"id": thread, "user_id": user, "join_timestamp": NOW, "flags": 0}

    def channel(self, id):
        if self.is_dm(id):
            return {"id": id, "type": 1, "recipients": [self.account(id.removeprefix("77"))]}
        if thread := self.threads.get(id):
            metadata = {"archived": thread.archived, "auto_archive_duration": 60, "archive_timestamp": NOW}
            fields = {"parent_id": thread.parent, "owner_id": "1", "message_count": 0, "member_count": 0}
            kind = 11 if thread.members is None else 12
            return {"id": id, "guild_id": GUILD, "type": kind, "name": "thread", "thread_metadata": metadata, **fields}
        overwrites = [{"id": GUILD, "type": 0, "allow": "0", "deny": "0" if id in self.open_to_all else str(VIEW)}]
        viewers = [(STAFF_ROLE, 0)] * (id in self.open_to_staff) + [(user, 1) for user in self.groups[id].members]
        overwrites += [
            {"id": viewer, "type": kind, "allow": str(VIEW), "deny": str(self.denied.get((id, viewer), 0))}
            for viewer, kind in viewers
        ]
        name = self.groups[id].name if self.bot_sees(id) else "___hidden___"
        return {
            "id": id,
            "guild_id": GUILD,
            **({"type": 2, "bitrate": 64_000, "user_limit": 0} if id in self.voice else {"type": 0}),
            "name": name,
            "position": 0,
            "permission_overwrites": overwrites,
        }

    def live_thread(self, id):
        """On the gateway, a thread says whether the bot is in it."""
        joined = BOT in (self.threads[id].members or ())
        return self.channel(id) | ({"member": self.thread_member(id, BOT)} if joined else {})

    def guild(self):
        roles = [
            {"id": GUILD, "name": "@everyone", "permissions": str(VIEW | READ_HISTORY | CONNECT)},
            {"id": BOT_ROLE, "name": "Omoide", "permissions": str(self.granted), "tags": {"bot_id": BOT}},
            {"id": ADMIN_ROLE, "name": "Admins", "permissions": str(MANAGE_GUILD)},
            {"id": STAFF_ROLE, "name": "Staff", "permissions": "0"},
        ]
        return {"id": GUILD, "name": "Acme", "owner_id": "1", "roles": roles, "permissions": str(self.granted)}

    def whole_guild(self):
        """Of the members it has only the bot, and the rest must be asked for."""
        active = [id for id, thread in self.threads.items() if not thread.archived and self.bot_sees(id)]
        return self.guild() | {
            "member_count": len(self.everyone()),
            "members": [self.member(BOT)],
            "channels": [self.channel(id) for id in self.groups],
            "threads": [self.live_thread(id) for id in active],
        }

    def envelope(self, id, user, channel, content):
        mentions = [self.account(other) for other in re.findall(r"<@!?(\d+)>", content) if other in self.people]
        message = {"id": id, "type": 0, "channel_id": channel, "author": self.account(user), "content": content}
        message |= {"timestamp": NOW, "edited_timestamp": None, "mentions": mentions, "embeds": [], "attachments": []}
        return message if self.is_dm(channel) else message | {"guild_id": GUILD, "member": self.member(user)}
