"""Writes events to the inbox, and runs each through the pipeline."""

import json
from collections.abc import Callable

import structlog
from pydantic import TypeAdapter

from adapters.port import (
    Address,
    Deleted,
    Edited,
    Pressed,
    Reply,
    Said,
    ThreadDeleted,
)
from bot.config import Settings
from bot.history.gaps import Gaps
from bot.language.wording import find_locale, wording
from bot.logs import failure
from bot.pipeline.gestures import Gestured
from bot.pipeline.metrics import Metrics
from bot.pipeline.process import Later, Pipeline, Queued
from bot.pipeline.queue import Lanes, lane_of
from bot.pipeline.replying import Replier
from bot.pipeline.turns import Overlong
from bot.platforms import Platforms
from bot.turn import IGNORED, Outcome, Response
from memory.core import Core
from memory.store import deliveries
from memory.store.database import StoreError
from memory.store.inbox import InboxEntry

log = structlog.get_logger()

Observer = Callable[[Queued, Response], None]

_STORED_NAMES = {
    Said: "Said",
    Overlong: "Overlong",
    Gestured: "Gestured",
    Pressed: "Pressed",
    Edited: "Edited",
    Deleted: "Deleted",
    ThreadDeleted: "ThreadDeleted",
}
"""Inbox rows and delivery digests hold these, so they stay the same if a class is renamed."""
_CODECS: dict[str, TypeAdapter[Queued]] = {name: TypeAdapter(kind) for kind, name in _STORED_NAMES.items()}


class EventWorker:
    def __init__(
        self,
        core: Core,
        settings: Settings,
        platforms: Platforms,
        pipeline: Pipeline,
        replier: Replier,
        gaps: Gaps,
        metrics: Metrics,
    ) -> None:
        self._core = core
        self._settings = settings
        self._platforms = platforms
        self.pipeline = pipeline
        self._replier = replier
        self._metrics = metrics
        self.lanes = Lanes(core, self._work, gaps.wait, metrics)
        self.observers: list[Observer] = []
        """Told how each event ended."""

    async def enqueue(self, event: Queued) -> None:
        """Commit an event to the inbox and wake its lane, unless it was delivered before."""
        chat, name, lane = event.chat, _STORED_NAMES[type(event)], lane_of(event.chat)
        delivery = None  # Edits and deletions have no id of their own, and do no harm twice.
        if isinstance(event, Said | Pressed):
            kind = _STORED_NAMES[Said if isinstance(event, Said) else Pressed]
            delivery = deliveries.name(kind, chat.platform, chat.is_group, chat.id, event.id)
        payload = f"{name} {_CODECS[name].dump_json(event, exclude_defaults=True).decode()}"
        sender = None if isinstance(event, Deleted) else event.user.id
        if await self._core.inbox.accept(lane, delivery, payload, self._core.clock(), sender) is not None:
            self.lanes.wake(lane)

    async def recover(self) -> None:
        """Take up the events that a crash, an outage or another process left in the inbox."""
        for lane in await self._core.inbox.backlog():
            if json.loads(lane)[0] in self._platforms.adapters:
                self.lanes.wake(lane)

    def send(self, to: Address, reply: Reply) -> None:
        """Send a reply in the background."""
        self.lanes.spawn(self._replier.send(to, reply))

    def dismiss(self, event: Said | Pressed, reply: Reply | None = None) -> None:
        """End an event that gets no answer, with a notice if one is given."""
        to = Address(event.chat, event.user.id, event.token)
        if reply or event.token:
            self.lanes.spawn(self._replier.send(to, reply) if reply else self._leave_unanswered(to))

    async def _leave_unanswered(self, to: Address) -> None:
        """Tell the platform that no answer will come. Discord shows "thinking" until then."""
        await self._platforms.adapters[to.chat.platform].send(to, Reply(""))

    async def _work(self, entry: InboxEntry) -> None:
        name, _, encoded = entry.payload.partition(" ")
        event = _CODECS[name].validate_json(encoded)
        try:
            result = await self.pipeline.process(event, entry)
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
            self.dismiss(event)
        for observer in self.observers:
            observer(event, response)
