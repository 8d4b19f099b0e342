"""A platform that exists only in this process. The replay, the terminal and the tests play their chats on it."""

import asyncio
import itertools
import uuid
from collections import defaultdict, deque
from dataclasses import dataclass, field

from adapters.port import (
    Address,
    Chat,
    Deleted,
    Edited,
    Event,
    Finding,
    Host,
    Joined,
    Left,
    MembershipChanged,
    MemberStatus,
    Pressed,
    Reply,
    Said,
    User,
    VisibleHistory,
)

BOT = "bot"
"""The user id that stands for the bot itself."""

_KEPT = 1_000


@dataclass(slots=True)
class Sent:
    to: Address
    reply: Reply
    handle: str


@dataclass(slots=True)
class _Group:
    members: set[str] = field(default_factory=set)
    admins: set[str] = field(default_factory=set)
    without_history: set[str] = field(default_factory=set)
    closed: bool = False


class SimulatedAdapter:
    def __init__(self, platform: str, host: Host | None = None) -> None:
        """Given a `host`, it needs no `listen`."""
        self.platform = platform
        self.sent: deque[Sent] = deque(maxlen=_KEPT)
        self.groups: dict[str, _Group] = defaultdict(_Group)
        self.deactivated: set[str] = set()
        self.outsiders: set[str] = set()
        self.spaces: dict[str, str] = {}
        """The groups that are not in the platform's one workspace, each with its own, or with "" for none."""
        self._host = host
        self._names: dict[str, str] = {}
        self._handles = itertools.count(1)
        self._membership_down = False

    # What people do.

    async def join(
        self,
        group: str,
        user: str,
        name: str = "",
        *,
        admin: bool = False,
        closed: bool | None = None,
        history: bool = True,
        outsider: bool = False,
    ) -> None:
        """Add a member. The first join brings the bot in, and the group is open until a join says `closed`.

        Without `history` they cannot scroll back to what was said before. An `outsider` is one in every group.
        """
        if outsider:
            self.outsiders.add(user)
        if group not in self.groups and user != BOT:
            await self.join(group, BOT, closed=closed)
        if closed is not None:
            self.groups[group].closed = closed
        self.groups[group].members.add(user)
        hidden = self.groups[group].without_history
        (hidden.discard if history else hidden.add)(user)
        if admin:
            self.groups[group].admins.add(user)
        if user == BOT or BOT in self.groups[group].members:
            await self._emit(Joined(self.chat(user, group), None if user == BOT else self.user(user, name)))

    async def leave(self, group: str, user: str) -> None:
        if group in self.groups:
            self.groups[group].members.discard(user)
        await self._emit(Left(self.platform, group, None if user == BOT else user))

    async def say(
        self,
        user: str,
        text: str,
        group: str | None = None,
        thread: str = "",
        *,
        addressed: bool = True,
        id: str | None = None,
        name: str = "",
        quote: str = "",
        reply_to: str | None = None,
        is_bot: bool = False,
    ) -> None:
        own_mention = f"<@{BOT}>"
        if own_mention in text:
            text, addressed = text.replace(own_mention, "").strip(), True
        sender = self.user(user, name, is_bot=is_bot or user == BOT)
        chat, id = self.chat(user, group, thread), id or uuid.uuid4().hex
        await self._emit(Said(chat, sender, id, text, addressed or group is None, quote, reply_to=reply_to))

    async def press(self, user: str, data: str, group: str | None = None, thread: str = "") -> None:
        await self._emit(Pressed(self.chat(user, group, thread), self.user(user), uuid.uuid4().hex, data))

    async def edit(self, user: str, id: str, text: str, group: str | None = None, thread: str = "") -> None:
        await self._emit(Edited(self.chat(user, group, thread), self.user(user), id, text))

    async def delete(self, user: str, id: str, group: str | None = None, thread: str = "") -> None:
        await self._emit(Deleted(self.chat(user, group, thread), id))

    async def set_membership_down(self, down: bool) -> None:
        self._membership_down = down
        if down:
            await self._emit(MembershipChanged(self.platform))

    def chat(self, user: str, group: str | None = None, thread: str = "") -> Chat:
        closed = self.groups[group].closed if group in self.groups else None
        space = self.spaces.get(group, self.platform) if group else ""
        return Chat(self.platform, group or user, group is not None, thread=thread, space=space, closed=closed)

    def user(self, id: str, name: str = "", *, is_bot: bool = False) -> User:
        if name:
            self._names[id] = name
        return User(id, self._names.get(id, ""), is_bot=is_bot)

    async def _emit(self, event: Event) -> None:
        if self._host is None:
            raise RuntimeError("nobody is listening")
        await self._host.deliver(event)

    # What the bot does.

    async def connect(self) -> None:
        """There is nothing to sign in to."""

    async def listen(self, host: Host) -> None:
        self._host = host
        await asyncio.Event().wait()

    async def close(self) -> None:
        """There is nothing to let go of."""

    async def send(self, to: Address, reply: Reply) -> str:
        self.sent.append(Sent(to, reply, str(next(self._handles))))
        return self.sent[-1].handle

    async def revise(self, to: Address, handle: str, reply: Reply) -> None:
        for sent in self.sent:
            if sent.handle == handle:
                sent.reply = reply

    async def send_private(self, user: str, reply: Reply) -> bool:
        await self.send(Address(self.chat(user), user), reply)
        return True

    async def typing(self, to: Address) -> None:
        """Nobody is watching."""

    def link(self, chat: Chat, id: str) -> str | None:
        """Return None: there is nowhere for a link to lead."""
        return None

    async def membership(self, group: str, user: str) -> MemberStatus:
        if self._membership_down:
            return MemberStatus.UNKNOWN
        if user not in (await self.members(group) or ()):
            return MemberStatus.NO
        return MemberStatus.ADMIN if user in self.groups[group].admins else MemberStatus.MEMBER

    async def visible_history(self, group: str, user: str) -> VisibleHistory:
        if self._membership_down:
            return VisibleHistory.UNKNOWN
        hidden = group in self.groups and user in self.groups[group].without_history
        return VisibleHistory.SINCE_JOINING if hidden else VisibleHistory.ALL

    async def members(self, group: str) -> frozenset[str] | None:
        members = self.groups[group].members if group in self.groups else set()
        return None if self._membership_down or BOT not in members else frozenset(members - {BOT})

    async def is_outsider(self, user: str) -> bool | None:
        return None if self._membership_down else user in self.outsiders

    async def has_outsiders(self, group: str) -> bool | None:
        return (
            None
            if self._membership_down
            else group in self.groups and bool(self.groups[group].members & self.outsiders)
        )

    async def is_active(self, user: str) -> bool | None:
        return None if self._membership_down else user not in self.deactivated

    async def check(self) -> list[Finding]:
        return [Finding(self.platform, ok=True, detail="simulated")]
