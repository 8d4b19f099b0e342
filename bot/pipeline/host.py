"""The bot as the adapters know it: takes their events in, masked and durable, before they are acknowledged."""

import json
from collections.abc import Callable, Sequence
from dataclasses import fields, replace

import structlog
from pydantic import TypeAdapter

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
    Pressed,
    Renamed,
    Reply,
    Said,
    User,
)
from bot.auth import tokens
from bot.auth.admission import Admission
from bot.config import Settings
from bot.language.wording import LOCALES, SOURCE_LOCALE, find_locale, wording
from bot.logs import failure
from bot.pipeline.greeting import Greeter
from bot.pipeline.metrics import Metrics
from bot.pipeline.process import Later, Overlong, Pipeline, Queued
from bot.pipeline.queue import Lanes, lane_of
from bot.pipeline.replying import Replier
from bot.platforms import Platforms
from bot.turn import IGNORED, Outcome, Response, dm_view
from memory.core import Core
from memory.model import Group
from memory.secrets import mask
from memory.store import deliveries
from memory.store.database import StoreError
from memory.store.inbox import InboxEntry
from memory.text.normalize import clean, shorten
from memory.text.tokens import fold

log = structlog.get_logger()

Observer = Callable[[Queued, Response], None]

_CODECS: dict[str, TypeAdapter[Queued]] = {
    kind.__name__: TypeAdapter(kind) for kind in (Said, Overlong, Pressed, Edited, Deleted)
}
_SECRET_MARGIN = 4_000
"""Read past the limit before masking, so that no secret is cut in two and half of it kept."""
_MOST_MENTIONED = 50
_SUGGESTIONS = 25


class Bot:
    def __init__(
        self,
        core: Core,
        settings: Settings,
        platforms: Platforms,
        pipeline: Pipeline,
        replier: Replier,
        metrics: Metrics,
    ) -> None:
        self._core = core
        self._settings = settings
        self._platforms = platforms
        self._pipeline = pipeline
        self._replier = replier
        self._admission = Admission(core, platforms, settings.language)
        self._metrics = metrics
        self._greeter = Greeter(core, platforms, settings.language)
        self.lanes = Lanes(core, self._work, metrics)
        self.observers: list[Observer] = []
        """Told how each event ended."""

    async def deliver(self, event: Event) -> None:
        try:
            match event:
                case Joined():
                    await self._joined(event)
                case Left() | MembershipChanged() | Renamed() | Closed():
                    await self._follow(event)
                case _:
                    await self._accept(event)
        except StoreError as error:
            self._metrics.store_failed()
            log.error("an event could not be stored, so it was not acknowledged", **failure(error))
            raise

    async def recover(self) -> None:
        """Take up the events that a crash, an outage or another process left in the inbox."""
        for lane in await self._core.inbox.backlog():
            if json.loads(lane)[0] in self._platforms.adapters:
                self.lanes.wake(lane)

    async def suggest(self, chat: Chat, user: User, typed: str) -> Sequence[tuple[str, str]]:
        core = self._core
        person = await core.directory.find_person(chat.platform, user.id)
        group = await core.directory.find_group(chat.platform, chat.id) if chat.is_group else None
        if (
            person is None
            or (chat.is_group and group is None)
            or await self._admission.ignores(chat)
            or not await self._admission.admits(chat, user)
        ):
            return []
        if group:
            view = await core.gate.group(person, group, to_change=False)
        else:
            view = await dm_view(core, person)
        words = fold(clean(typed)).split()
        found = [
            m for m in await core.reading.listing(view) if all(word in fold(f"#{m.id} {m.text}") for word in words)
        ]
        return [(shorten(memory.text, 100), f"#{memory.id}") for memory in found[:_SUGGESTIONS]]

    def translations(self, text: str) -> dict[str, str]:
        return {locale: wording(locale)(text) for locale in LOCALES if locale != SOURCE_LOCALE}

    async def _accept(self, event: Queued) -> None:
        chat, user = event.chat, None if isinstance(event, Deleted) else event.user
        if await self._admission.ignores(chat) or (user and user.is_bot):
            return
        if user and not await self._admission.admits(chat, user):
            if isinstance(event, Said) and event.addressed:
                self._close(event, self._admission.turn_away(chat, user))
            return
        if user is None and await self._is_unknown(chat):
            return
        if user and chat.is_group:
            await self._group(chat)
        if isinstance(event, Said) and (greeting := await self._greeter.belated_greeting(event)):
            self.lanes.spawn(self._replier.send(Address(chat), greeting))
        event = self._masked(event)
        if isinstance(event, Said) and event.addressed:
            self._pipeline.queries.anticipate(event.text)
        kind, lane = type(event).__name__, lane_of(chat)
        # Edits and deletions have no id of their own, and do no harm twice.
        once = (
            deliveries.name(
                "Said" if isinstance(event, Said) else kind, chat.platform, chat.is_group, chat.id, event.id
            )
            if isinstance(event, Said | Pressed)
            else None
        )
        payload = f"{kind} {_CODECS[kind].dump_json(event, exclude_defaults=True).decode()}"
        if (
            await self._core.inbox.accept(lane, once, payload, self._core.clock(), user.id if user else None)
            is not None
        ):
            self.lanes.wake(lane)

    async def _group(self, chat: Chat) -> Group:
        """The stored group, brought up to date with what an event says of it."""
        group = await self._core.directory.group(chat.platform, chat.id, chat.name)
        if chat.space and chat.space != group.space:
            await self._core.directory.describe(group, space=chat.space)
        await self._core.closing.follow(group, chat.closed)
        return group

    async def _is_unknown(self, chat: Chat) -> bool:
        """A group that was once allowed is known, and a deletion there still counts."""
        if not chat.is_group or self._admission.covers(chat):
            return False
        return await self._core.directory.find_group(chat.platform, chat.id) is None

    def _close(self, event: Said | Pressed, reply: Reply | None = None) -> None:
        to = Address(event.chat, event.user.id, event.token)
        if reply or event.token:
            self.lanes.spawn(self._replier.send(to, reply) if reply else self._leave_unanswered(to))

    async def _leave_unanswered(self, to: Address) -> None:
        """Discord shows "thinking" under a command until it is told that no answer will come."""
        await self._platforms.adapters[to.chat.platform].send(to, Reply(""))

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

    async def _work(self, entry: InboxEntry) -> None:
        kind, _, encoded = entry.payload.partition(" ")
        event = _CODECS[kind].validate_json(encoded)
        try:
            result = await self._pipeline.process(event, entry)
        except StoreError:
            raise
        except Exception as error:
            await self._core.inbox.finish(entry.key)  # Or it would fail again, and hold up its lane for ever.
            result = await self._failed(event, error)
        if isinstance(result, Response):
            self._ended(event, entry, result)
        else:
            self.lanes.spawn(self._finish(event, entry, result))

    async def _finish(self, event: Queued, entry: InboxEntry, rest: Later) -> None:
        try:
            self._ended(event, entry, await rest())
        except Exception as error:
            self._ended(event, entry, await self._failed(event, error))

    async def _failed(self, event: Queued, error: Exception) -> Response:
        log.error("event failed", platform=event.chat.platform, **failure(error))
        if not (isinstance(event, Pressed) or (isinstance(event, Said) and event.addressed)):
            return IGNORED
        t = wording(find_locale(event.user.locale) or self._settings.language)
        text = t("Something went wrong on my side. “/memory list” shows what I have.")
        await self._replier.send(Address(event.chat, event.user.id, event.token), Reply(text, quiet=True))
        return Response(Outcome.REFUSED, text, "error", language=t.language)

    def _ended(self, event: Queued, entry: InboxEntry, response: Response) -> None:
        self._metrics.ended(event.chat.platform, response, (self._core.clock() - entry.at).total_seconds())
        if isinstance(event, Said) and event.addressed and not (response.text or response.files):
            self._close(event)
        for observer in self.observers:
            observer(event, response)

    async def _joined(self, event: Joined) -> None:
        core, chat, user = self._core, event.chat, event.user
        if await self._admission.ignores(chat) or (user and user.is_bot):
            return
        if not await self._admission.admits(chat, user):
            if user is None and (line := self._admission.turn_away(chat, None)):
                self.lanes.spawn(self._replier.send(Address(chat), line))
            return
        group = await self._group(chat)
        person = None
        if user:
            person = await core.directory.person(chat.platform, user.id, user.name, username=user.username)
        await core.membership.joined(group, person)
        if user is None and (greeting := await self._greeter.greeting(chat)):
            self.lanes.spawn(self._replier.send(Address(chat), greeting))

    async def _follow(self, event: Left | MembershipChanged | Renamed | Closed) -> None:
        """These skip the inbox: they do no harm twice, and a leave must not wait behind other events."""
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
        person = await directory.find_person(platform, event.user) if event.user else None
        if person and isinstance(event, Left) and event.group is None:
            await tokens.revoke(self._core, person)  # Their account has ended.
        if person or not event.user:
            await (membership.left if isinstance(event, Left) else membership.doubt)(platform, group, person)
