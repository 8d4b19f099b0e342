"""Admits events, masks their secrets and commits them to the inbox, before they are acknowledged."""

import asyncio
from collections.abc import Sequence
from dataclasses import fields, replace
from weakref import WeakValueDictionary

import structlog

from adapters.port import (
    Address,
    Chat,
    Closed,
    Deleted,
    Edited,
    Event,
    Joined,
    Left,
    MembershipChanged,
    PointedAt,
    Pressed,
    Renamed,
    Said,
    User,
)
from bot.auth import tokens
from bot.auth.admission import Admission
from bot.config import Settings
from bot.history.gaps import Gaps
from bot.logs import failure
from bot.pipeline.gestures import Gestured
from bot.pipeline.greeting import Greeter
from bot.pipeline.metrics import Metrics
from bot.pipeline.process import Queued
from bot.pipeline.turns import Overlong
from bot.pipeline.welcoming import Welcomer
from bot.pipeline.worker import EventWorker
from bot.platforms import Platforms
from memory.core import Core
from memory.model import Group
from memory.secrets import mask
from memory.store.database import StoreError
from memory.text.normalize import clean
from memory.text.offloading import offload_if_long

log = structlog.get_logger()

_SECRET_MARGIN = 4_000
"""Read past the limit before masking, so that no secret is cut in two and half of it kept."""
_MOST_MENTIONED = 50


class EventIntake:
    def __init__(
        self, core: Core, settings: Settings, platforms: Platforms, worker: EventWorker, gaps: Gaps, metrics: Metrics
    ) -> None:
        self._core = core
        self._settings = settings
        self._worker = worker
        self._gaps = gaps
        self._metrics = metrics
        self._admission = Admission(core, platforms, settings.language)
        self._greeter = Greeter(core, platforms, settings)
        self._welcomer = Welcomer(core, platforms, settings)
        self._masking: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def deliver(self, event: Event) -> None:
        try:
            match event:
                case Joined():
                    await self._joined(event)
                case Left() | MembershipChanged() | Renamed() | Closed():
                    await self._follow(event)
                case PointedAt():
                    await self._accept(Gestured.of(event))
                case _:
                    await self._accept(event)
        except StoreError as error:
            self._metrics.store_failed()
            log.error("an event could not be stored, so it was not acknowledged", **failure(error))
            raise

    async def describe(self, groups: Sequence[Chat]) -> None:
        for chat in groups:
            if await self._core.directory.find_group(chat.platform, chat.id):
                await self._group(chat)

    async def _accept(self, event: Queued) -> None:
        chat, user = event.chat, None if isinstance(event, Deleted) else event.user
        if await self._admission.ignores(chat) or (user and user.is_bot):
            return
        if user and not await self._admission.admits(chat, user):
            if isinstance(event, Said) and event.addressed:
                self._worker.dismiss(event, self._admission.turn_away(chat, user))
            return
        if user is None and await self._is_unknown(chat):
            return
        if user and chat.is_group:
            await self._gaps.hears(await self._group(chat))
        if isinstance(event, Said) and (greeting := await self._greeter.belated_greeting(event)):
            self._worker.send(Address(chat), greeting)
        texts = (event.text, event.quote) if isinstance(event, Said | Edited) else ()
        # In turn, or a short message would overtake the long one before it.
        async with self._masking.setdefault((chat.platform, chat.id), asyncio.Lock()):
            event = await offload_if_long(texts, self._masked, event)
        await self._worker.enqueue(event)

    async def _group(self, chat: Chat) -> Group:
        """Return the stored group, updated with what an event says of it."""
        group = await self._core.directory.group(chat.platform, chat.id, chat.name)
        await self._admission.place(group, chat.space)
        await self._core.closing.follow(group, chat.closed)
        return group

    async def _is_unknown(self, chat: Chat) -> bool:
        """True for a group that was never allowed. In one that once was, a deletion still counts."""
        if not chat.is_group or self._admission.covers(chat):
            return False
        return await self._core.directory.find_group(chat.platform, chat.id) is None

    def _masked(self, event: Queued) -> Queued:
        limit = self._settings.chat.message_characters

        def safe(text: str) -> str:
            masked = mask(clean(text[: limit + _SECRET_MARGIN])) if text else text
            return masked[:limit] if len(text) > limit else masked  # A mask may be longer than its secret.

        def named(user: User) -> User:
            return replace(user, name=clean(user.name), username=clean(user.username))

        chat = replace(event.chat, name=clean(event.chat.name))
        if isinstance(event, Said):
            mentioned = tuple(named(u) for u in event.mentioned[:_MOST_MENTIONED] if not u.is_bot)
            event = replace(event, mentioned=mentioned)
            if max(len(event.text), len(event.quote)) > limit:
                event = Overlong(**{field.name: getattr(event, field.name) for field in fields(event)})
        if isinstance(event, Said | Edited):
            return replace(event, chat=chat, user=named(event.user), text=safe(event.text), quote=safe(event.quote))
        return (
            replace(event, chat=chat, user=named(event.user))
            if isinstance(event, Pressed)
            else replace(event, chat=chat)
        )

    async def _joined(self, event: Joined) -> None:
        core, chat, user = self._core, event.chat, event.user
        if await self._admission.ignores(chat) or (user and user.is_bot):
            return
        if not await self._admission.admits(chat, user):
            if user is None and (line := self._admission.turn_away(chat, None)):
                self._worker.send(Address(chat), line)
            return
        group = await self._group(chat)
        await self._gaps.hears(group)
        person = None
        if user:
            person = await core.directory.person(chat.platform, user.id, user.name, username=user.username)
        await self._welcomer.joining(group, person)
        await core.membership.joined(group, person, event.at)
        if user is None and (greeting := await self._greeter.greeting(chat)):
            self._worker.send(Address(chat), greeting)

    async def _follow(self, event: Left | MembershipChanged | Renamed | Closed) -> None:
        """Apply a change of group or membership at once. It is idempotent, and a leave must not wait in the inbox."""
        directory, membership, platform = self._core.directory, self._core.membership, event.platform
        group = await directory.find_group(platform, event.group) if event.group else None
        if isinstance(event, Renamed) and event.new_id and self._admission.covers(Chat(platform, event.group, True)):
            group = await directory.group(platform, event.group)  # Though nothing was said in it, its listing follows.
        if event.group and group is None:
            return
        if isinstance(event, Renamed):
            await directory.group(platform, event.group, event.name)
            await directory.change_id(platform, event.group, event.new_id or event.group)
            return
        if isinstance(event, Closed):
            if group:
                await self._core.closing.follow(group, closed=True)
            return
        if isinstance(event, Left) and event.user is None:
            await self._gaps.left(platform, group)
        person = await directory.find_person(platform, event.user) if event.user else None
        if person and isinstance(event, Left) and event.group is None:
            await tokens.revoke(self._core, person)  # Their account has ended.
        if person or not event.user:
            await (membership.left if isinstance(event, Left) else membership.doubt)(platform, group, person)
