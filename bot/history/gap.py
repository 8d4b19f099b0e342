"""Reading one group's gap: what was said, edited and deleted there while the bot was away."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

import structlog

from adapters.archive import Archive, ArchivePage, NotNow, Throttled, Unlistable
from adapters.port import Chat
from bot.history.taking import BATCH, ArchiveIntake, TalkBatch
from bot.history.walk import Walk
from bot.logs import failure
from memory.core import Core
from memory.model import Group

log = structlog.get_logger()

_FIRST_RETRY, _LONGEST_RETRY = 0.5, 300.0


@dataclass(frozen=True, slots=True)
class Hold:
    """The wait of a group's events for its gap."""

    wanted: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(frozen=True, slots=True)
class Gap:
    group: Group
    since: datetime
    until: datetime
    checked_since: datetime
    """Stored messages are checked for edits and deletions from here on."""
    last_key: int
    """Of the messages that were stored when it ended. A later one may be newer than a listing."""
    hold: Hold


Turns = Callable[[Hold], AbstractAsyncContextManager[None]]


class GapReading:
    def __init__(self, core: Core, intake: ArchiveIntake, archive: Archive, turn: Turns, gap: Gap) -> None:
        self._core = core
        self._intake = intake
        self._archive = archive
        self._turn = turn
        self._gap = gap
        self._log = log.bind(platform=gap.group.platform, group=gap.group.id)
        self._batch = TalkBatch(gap.until)
        self._walk: Walk | None = None
        self._taken = self._deleted = 0

    async def run(self) -> bool:
        """Read the gap to its end, however long the platform fails. False if the bot is shut out of the group."""
        wanted, retry = self._gap.hold.wanted, _FIRST_RETRY
        while True:
            interruption = asyncio.Event() if wanted.is_set() else wanted
            try:
                await self._read_on()
            except Unlistable as refusal:
                self._log.warning("a group cannot be caught up on", cause=str(refusal))
                return False
            except Throttled as throttled:
                pause = throttled.seconds
            except Exception as error:
                facts = {"error": str(error)} if isinstance(error, NotNow) else failure(error)
                self._log.warning("catching up failed", retry=retry, **facts)
                pause, retry = retry, min(2 * retry, _LONGEST_RETRY)
            else:
                if self._taken or self._deleted:
                    self._log.info("caught up", messages=self._taken, deleted=self._deleted)
                return True
            with suppress(TimeoutError):
                await asyncio.wait_for(interruption.wait(), pause)

    async def _read_on(self) -> None:
        """Go on from where the last attempt stopped."""
        gap = self._gap
        async with self._turn(gap.hold):
            chat = await self._intake.admitted(self._archive, gap.group)
        if self._walk is None:
            held = await self._core.listed.threads(gap.group, gap.checked_since)
            self._walk = Walk(left=dict.fromkeys(["", *held], ""))
        try:
            while self._walk.left:
                await self._read_page(self._walk, chat)
        except NotNow:
            await self._store()
            raise
        await self._store()
        await self._core.listening.close_gap(gap.group.key, gap.until)

    async def _read_page(self, walk: Walk, chat: Chat) -> None:
        gap, hold, (thread, cursor) = self._gap, self._gap.hold, walk.next_page
        async with self._turn(hold):
            listed_at, urgent = self._core.clock(), hold.wanted.is_set() and not hold.released.is_set()
            page = await self._archive.page(replace(chat, thread=thread), gap.checked_since, cursor, urgent=urgent)
        for said in page.said:
            if (edited := page.edited.get(said.id)) and edited >= gap.since:
                await self._intake.edit(gap.group, said, listed_at)
        await self._delete(thread, page)
        self._batch.said += [said for said in page.said if said.at and said.at >= gap.since]
        walk.advance(page, gap.since)
        if len(self._batch.said) >= BATCH or hold.released.is_set():
            await self._store()

    async def _delete(self, thread: str, page: ArchivePage) -> None:
        if (span := page.complete) is None:
            return

        def is_gone(id: str) -> bool:
            sent = self._archive.sent_at(id)
            return sent is not None and span[0] < sent < span[1] and id not in page.ids

        self._deleted += await self._core.listed.delete(self._gap.group, thread, span, self._gap.last_key, is_gone)

    async def _store(self) -> None:
        """Pages come newest first. Stored together, their messages are learned from in the order that they were said."""
        self._taken += await self._intake.take(self._gap.group, self._batch, missed=True)
        self._batch = TalkBatch(self._core.clock())
