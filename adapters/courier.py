"""Sending a reply of any length, and revising it, out of a platform's single messages."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import ClassVar

import structlog
from cachetools import LRUCache

from adapters.port import Address, Button, Chat, File, Link, Reply, Undelivered
from adapters.text import split

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Part:
    """What goes in one message."""

    text: str
    buttons: tuple[Button, ...]
    quiet: bool
    first: bool
    links: tuple[Link, ...] = ()
    """Those of the reply's that are in this text."""

    def spans(self) -> list[tuple[str, str | None]]:
        """Return the text as it is to be shown: stretches of plain text, and each link's label with its address."""
        labels = {link.url: link.label for link in self.links}
        pieces = _finder(self.links).split(self.text) if labels else [self.text]
        return [(labels[piece], piece) if piece in labels else (piece, None) for piece in pieces if piece]


def _finder(links: Sequence[Link]) -> re.Pattern[str]:
    """Match these addresses, though not as the start of a longer one."""
    return re.compile(rf"({'|'.join(re.escape(link.url) for link in links)})(?![/?&]?\w)", re.ASCII)


@dataclass(slots=True)
class _Shown:
    """The messages that a reply has become, with hashes of what is in them."""

    messages: dict[str, int | None]
    files: set[int] = field(default_factory=set)


class Courier(ABC):
    platform: ClassVar[str]
    failures: ClassVar[tuple[type[Exception], ...]]
    """What the SDK raises when a call fails."""

    def __init__(self) -> None:
        self._shown: LRUCache[tuple[str, str], _Shown] = LRUCache(1000)

    @abstractmethod
    def fits(self, text: str) -> bool: ...

    @abstractmethod
    def reason(self, error: Exception) -> str:
        """Why a call failed, with no token and none of the text."""

    @abstractmethod
    async def post(self, to: Address, part: Part) -> str | None:
        """Returns the message's id, if it can be edited."""

    @abstractmethod
    async def edit(self, to: Address, message: str, part: Part) -> None: ...

    @abstractmethod
    async def delete(self, to: Address, message: str) -> None: ...

    @abstractmethod
    async def upload(self, to: Address, file: File) -> None: ...

    @abstractmethod
    async def open_dm(self, user: str) -> str:
        """Return the id of the bot's DM with a person."""

    async def send(self, to: Address, reply: Reply) -> str | None:
        with self._or_undelivered():
            posted = [(await self.post(to, part), hash(part)) for part in self._parts(reply)]
            for file in reply.files:
                await self.upload(to, file)
        shown = _Shown({id: digest for id, digest in posted if id}, set(map(hash, reply.files)))
        if not posted or len(shown.messages) < len(posted):
            return None
        handle = ",".join(shown.messages)
        self._shown[to.chat.id, handle] = shown
        return handle

    async def revise(self, to: Address, handle: str, reply: Reply) -> None:
        """Edit what changed, add messages as the reply outgrows them, and delete those that it no longer fills."""
        shown = self._shown.get((to.chat.id, handle)) or _Shown(dict.fromkeys(handle.split(",")))
        self._shown[to.chat.id, handle] = shown
        parts, messages = self._parts(reply), list(shown.messages)
        with self._or_undelivered():
            for message, part in zip(messages, parts, strict=False):
                if shown.messages[message] != hash(part):
                    await self.edit(to, message, part)
                    shown.messages[message] = hash(part)
            for part in parts[len(messages) :]:
                if added := await self.post(to, part):
                    shown.messages[added] = hash(part)
            for message in messages[len(parts) :]:
                await self.delete(to, message)
                del shown.messages[message]
            for file in reply.files:
                if hash(file) not in shown.files:
                    await self.upload(to, file)
                    shown.files.add(hash(file))

    async def send_private(self, user: str, reply: Reply) -> bool:
        try:
            with self._or_undelivered():
                dm = Chat(self.platform, await self.open_dm(user), is_group=False)
            await self.send(Address(dm, user), reply)
        except Undelivered as error:
            log.info("private_reply_refused", reason=str(error))
            return False
        return True

    def _parts(self, reply: Reply) -> list[Part]:
        # No platform takes buttons on an empty message. Files are seen by all, so the words about them are too.
        pieces = split(reply.text, self.fits) or (["…"] if reply.buttons else [])
        quiet = reply.quiet and not reply.files
        return [
            Part(
                piece,
                reply.buttons if number == len(pieces) else (),
                quiet,
                first=number == 1,
                links=tuple(link for link in reply.links if link.url in piece),
            )
            for number, piece in enumerate(pieces, 1)
        ]

    @contextmanager
    def _or_undelivered(self) -> Iterator[None]:
        try:
            yield
        except self.failures as error:
            raise Undelivered(f"{self.platform} did not take the reply: {self.reason(error)}") from None


class SendsByCourier:
    """The sending half of an adapter, which it hands to the courier that `connect` made."""

    _courier: Courier

    async def send(self, to: Address, reply: Reply) -> str | None:
        return await self._courier.send(to, reply)

    async def revise(self, to: Address, handle: str, reply: Reply) -> None:
        await self._courier.revise(to, handle, reply)

    async def send_private(self, user: str, reply: Reply) -> bool:
        return await self._courier.send_private(user, reply)
