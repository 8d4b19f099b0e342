"""Which groups have a gap, and holding their events back, for a short while, until it has been read."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from bot.config import Settings
from bot.history.gap import Gap, GapReading, Hold
from bot.history.taking import ArchiveIntake
from bot.platforms import Platforms
from memory.core import Core
from memory.model import Group
from memory.store.database import StoreError

_AT_ONCE = 4
"""Groups that are listed together while nobody waits for them."""


class Gaps:
    def __init__(self, core: Core, settings: Settings, platforms: Platforms) -> None:
        self._core = core
        self._settings = settings.history
        self._platforms = platforms
        self._intake = ArchiveIntake(core, settings, platforms)
        self._tasks: dict[tuple[str, str], asyncio.Task[None]] = {}
        self._holds: dict[tuple[str, str], Hold] = {}
        self._begun: dict[str, asyncio.Event] = {}
        self._heard: set[int] = set()
        self._turns = asyncio.Condition()
        self._listing = 0

    async def hears(self, group: Group) -> None:
        """Note that the bot is in a group. What was said before the first such note is never read unasked."""
        if group.key not in self._heard:
            if self._platforms.archive(group.platform):
                await self._core.listening.begin(group.key, self._core.clock())
            self._heard.add(group.key)

    async def left(self, platform: str, group: Group | None) -> None:
        """Note that the bot is out of a group, or of all, so that the time until it returns is no gap."""
        keys = [group.key] if group else await self._core.listening.groups(platform)
        await self._core.listening.end(keys)
        self._heard.difference_update(keys)

    async def catch_up(self, platform: str, in_space: Callable[[str], bool] | None = None) -> None:
        """Record a gap in a platform's groups, and start reading it."""
        core, now = self._core, self._core.clock()
        if (archive := self._platforms.archive(platform)) is None:
            self._beginning(platform).set()
            return
        heard = await core.directory.groups(await core.listening.groups(platform))
        keys = [key for key, group in heard.items() if in_space is None or in_space(group.space or "")]
        last_key, recheck = await core.listed.last_key(), timedelta(days=self._settings.recheck_days)
        for key, missed in (await core.listening.open_gaps(keys, now)).items():
            name, since = (platform, heard[key].id), core.listed.within_retention(missed)
            if earlier := self._tasks.get(name):
                earlier.cancel()
            gap = Gap(heard[key], since, now, since - recheck, last_key, self._holds.setdefault(name, Hold()))
            reading = GapReading(core, self._intake, archive, self._turn, gap)
            self._tasks[name] = asyncio.create_task(self._read(gap.group, reading))
            self._platforms.behind.add(name)
        self._beginning(platform).set()

    async def wait(self, platform: str, chat: str) -> None:
        """Return when a chat's events may be worked on. A gap holds them up once, for `wait_seconds` at most."""
        # Events that are left from the last run would otherwise get in before the adapter has reported the gap.
        if not (begun := self._beginning(platform)).is_set():
            await _release_within(begun, self._settings.wait_seconds)
        if (hold := self._holds.get((platform, chat))) and not hold.released.is_set():
            hold.wanted.set()
            async with self._turns:
                self._turns.notify_all()
            await _release_within(hold.released, self._settings.wait_seconds)

    async def give_way(self) -> None:
        """Return when no chat's events are held up, since other work would make the reading take longer."""
        for hold in [hold for hold in self._holds.values() if hold.wanted.is_set()]:
            await hold.released.wait()

    async def idle(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks.values())

    async def close(self) -> None:
        """Stop reading. The gaps stay in the store."""
        tasks, self._tasks = self._tasks.values(), {}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _beginning(self, platform: str) -> asyncio.Event:
        if platform not in self._begun:
            self._begun[platform] = asyncio.Event()
            if self._platforms.archive(platform) is None:
                self._begun[platform].set()
        return self._begun[platform]

    async def _read(self, group: Group, reading: GapReading) -> None:
        if not await reading.run():
            with suppress(StoreError):  # The next catching up finds the same.
                await self.left(group.platform, group)
        del self._tasks[name := (group.platform, group.id)]
        self._platforms.behind.discard(name)
        self._holds.pop(name).released.set()

    @asynccontextmanager
    async def _turn(self, hold: Hold) -> AsyncIterator[None]:
        async with self._turns:
            await self._turns.wait_for(lambda: hold.wanted.is_set() or self._listing < _AT_ONCE)
            self._listing += 1
        try:
            yield
        finally:
            self._listing -= 1
            async with self._turns:
                self._turns.notify_all()


async def _release_within(released: asyncio.Event, seconds: float) -> None:
    """Wait for an event, and set it for everyone if that takes too long."""
    with suppress(TimeoutError):
        await asyncio.wait_for(released.wait(), seconds)
    released.set()
