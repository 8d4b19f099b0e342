"""Learning in the background: reads the messages that wait, and offers the core what is worth keeping."""

from contextlib import suppress
from zoneinfo import ZoneInfo

import structlog

from adapters.port import Reply, Undelivered
from bot.config import Settings
from bot.language.dates import BadDates, read_period
from bot.language.wording import wording
from bot.learning.extract import Lesson, extract
from bot.logs import failure
from bot.periods import period_of
from bot.platforms import Platforms
from bot.turn import zone_of
from memory.access import Cause, View
from memory.core import Core
from memory.learning import Source
from memory.model import Draft, Kind, Person, Scope
from memory.outcomes import Refused
from memory.store.database import StoreError

log = structlog.get_logger()

RETRY = "learn"
"""The job that takes over a message whose learning failed, so that it holds up no other."""

_BATCH = 64


class Learner:
    def __init__(self, core: Core, settings: Settings, platforms: Platforms) -> None:
        self._core = core
        self._settings = settings
        self._platforms = platforms

    async def catch_up(self) -> bool:
        """Learn from a batch of messages. False when none waits."""
        return await self._learn_all(await self._core.learning.waiting(_BATCH))

    async def flush(self, view: View) -> None:
        """Learn what was said here first, so that a command finds it, and a withdrawal does not bar it by accident."""
        await self._learn_all(await self._core.learning.waiting(_BATCH, near=view))

    async def retry(self, message_key: str) -> None:
        for source in await self._core.learning.again(int(message_key)):
            await self._learn(source)

    async def _learn_all(self, sources: list[Source]) -> bool:
        for source in sources:
            try:
                await self._learn(source)
            except StoreError:
                raise
            except Exception as error:
                log.warning("learning failed", message=source.message.key, **failure(error))
                await self._core.outbox.ask(RETRY, source.message.key)
        if sources:
            await self._core.learning.finish(sources)
        return bool(sources)

    async def _learn(self, source: Source) -> None:
        message, author, group = source.message, source.author, source.group
        if not (author.preferences.learning and self._settings.learning.applies(group)):
            return
        lessons = extract(message.text, in_group=group is not None)
        if not lessons:
            return
        gate, cause = self._core.gate, Cause(message.topic, message.key)
        if group:
            view = await gate.group(author, group, spoke=True, to_change=self._core.limits.admins_only, cause=cause)
        else:
            view = await gate.dm(author, persona=source.persona, cause=cause)
        for lesson in lessons:
            with suppress(BadDates, Refused):
                memory = await self._core.learning.learn(view, message, *self._draft(lesson, source))
                if memory and memory.shelf.owner:
                    await self._tell_once(author)

    def _draft(self, lesson: Lesson, source: Source) -> tuple[Scope, Draft]:
        zone = zone_of(source.author, self._settings)
        reading = read_period(lesson.text, source.message.at.astimezone(ZoneInfo(zone)).date())
        if reading is None:
            return lesson.scope, Draft(lesson.text, lesson.kind)
        period = period_of(reading.span, reading.type, zone, self._core.limits, reading=reading)
        return Scope.LOCAL if lesson.scope is Scope.PUBLIC else lesson.scope, Draft(lesson.text, Kind.FACT, period)

    async def _tell_once(self, person: Person) -> None:
        adapter, mark = self._platforms.adapters.get(person.platform), f"told-of-learning:{person.key}"
        if (
            adapter is None
            or await self._core.marks.count(mark)
            or await self._core.marks.add(mark, person=person.key) > 1
        ):
            return
        t = wording(person.last_language or person.preferences.language or self._settings.language)
        text = t(
            "I have picked up something that you said about yourself, to use later. “/memory list” shows all that I know, “forget…” removes any of it, and “/memory set learning off” stops this."
        )
        try:
            await adapter.send_private(person.id, Reply(text))
        except Undelivered as error:
            log.warning("notice not delivered", platform=person.platform, **failure(error))
