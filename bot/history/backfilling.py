"""Reading the history that an admin asked for, a slice at a time, with one message that shows how far it has got."""

import asyncio
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import structlog

from adapters.archive import Archive, NotNow, Throttled, Unlistable
from adapters.port import Address, Chat, Reply, Undelivered
from bot.config import Settings
from bot.history.taking import BATCH, ArchiveIntake, NotAllowed, TalkBatch
from bot.history.walk import Walk
from bot.language.wording import N_, wording
from bot.logs import failure
from bot.platforms import Platforms
from memory.core import Core
from memory.model import Group
from memory.store.backfills import LEASE, Backfill

log = structlog.get_logger()

_SLICE_SECONDS = 5
_MOST_FAILURES = 8
"""In a row. With the waits between them, that is some twenty minutes."""

_READING = N_("Reading this group's history back to {since}. I have reached {reached}. Messages so far: {count}.")
_READ = N_("I have read this group's history back to {since}, so ask me about it. Messages added: {count}.")
_SHUT_OUT = N_(
    "I am not allowed to read this group's history. Give me that permission, then say “/memory history”. Messages added: {count}."
)
_FAILED = N_("I could not finish reading this group's history. “/memory history” tries again. Messages added: {count}.")


class Backfiller:
    def __init__(self, core: Core, settings: Settings, platforms: Platforms) -> None:
        self._core = core
        self._zone = ZoneInfo(settings.timezone)
        self._platforms = platforms
        self._intake = ArchiveIntake(core, settings, platforms)

    async def step(self) -> bool:
        """Read a slice of whichever history is due. False if none is."""
        core = self._core
        archives = {name: archive for name in self._platforms.listening() if (archive := self._platforms.archive(name))}
        before = await core.backfills.claim(archives, core.clock()) if archives else None
        if before is None:
            return False
        group = (await core.directory.groups([before.group_key]))[before.group_key]
        walk, batch = Walk.model_validate_json(before.position or "{}"), TalkBatch(core.clock())
        failures, wait, ending = 0, 0.0, None
        try:
            async with asyncio.timeout(LEASE.total_seconds() / 2):
                await self._list(archives[group.platform], group, before, walk, batch)
        except Throttled as throttled:
            wait = throttled.seconds
        except NotAllowed:
            await core.backfills.end(group.key)
            return True
        except Unlistable:
            ending = _SHUT_OUT
        except (NotNow, TimeoutError) as error:
            log.warning(
                "reading history failed", platform=group.platform, group=group.id, error=str(error) or "timeout"
            )
            failures = 1 if batch.said else before.failures + 1
            wait = 5 * 2**failures
            ending = _FAILED if failures >= _MOST_FAILURES else None
        if await core.backfills.under_way(group.key) != before:  # It has been stopped.
            return True
        taken = before.taken + await self._intake.take(group, batch, missed=False)
        after = replace(before, position=walk.model_dump_json(), taken=taken, failures=failures)
        if ending or not walk.left:
            if await core.backfills.end(group.key):
                await self._show(group, after, walk, ending or _READ)
            return True
        if not before.position or (before.notice and batch.said):
            after = replace(after, notice=await self._show(group, after, walk, _READING))
        await core.backfills.save(after, core.clock() + timedelta(seconds=wait))
        return True

    async def _list(self, archive: Archive, group: Group, backfill: Backfill, walk: Walk, batch: TalkBatch) -> None:
        chat, began = await self._intake.admitted(archive, group), time.monotonic()
        since = datetime.fromtimestamp(backfill.since, UTC)
        while walk.left and len(batch.said) < BATCH and time.monotonic() - began < _SLICE_SECONDS:
            thread, cursor = walk.next_page
            page = await archive.page(replace(chat, thread=thread), since, cursor)
            batch.said += page.said
            walk.advance(page, since)

    async def _show(self, group: Group, backfill: Backfill, walk: Walk, message: str) -> str | None:
        """Send the notice or revise it, and return its handle."""
        since = datetime.fromtimestamp(backfill.since, self._zone).date()
        reached = (walk.reached or self._core.clock()).astimezone(self._zone).date()
        t = wording(backfill.locale)
        reply = Reply(t(message, since=t.day(since), reached=t.day(reached), count=backfill.taken))
        adapter, to = self._platforms.adapters[group.platform], Address(Chat(group.platform, group.id, is_group=True))
        try:
            if backfill.notice is None:
                return await adapter.send(to, reply)
            await adapter.revise(to, backfill.notice, reply)
        except Undelivered as error:
            log.warning("progress not shown", platform=group.platform, **failure(error))
        return backfill.notice
