"""Learning in the background: reads the messages that wait, and offers the core what is worth keeping."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import structlog

from adapters.port import Reply, Undelivered
from bot.config import Settings
from bot.drafts import SaveOptions, period_for
from bot.language.dates import BadDates
from bot.language.wording import wording
from bot.learning.extract import Lesson, extract
from bot.learning.proposer import propose
from bot.llm.model import Model
from bot.logs import failure
from bot.platforms import Platforms
from bot.turn import conventions_of, zone_of
from memory.access import Cause, View
from memory.core import Core
from memory.memories.learning import UnlearnedMessage
from memory.model import Draft, Kind, Person, Scope
from memory.outcomes import Refused
from memory.store.database import StoreError

log = structlog.get_logger()

RETRY = "learn"
"""The job that takes over a message whose learning failed, so that it holds up no other."""
PROPOSE = "propose"
"""The job that has a model read a stretch of one topic. Being a job, it is never waited for."""

_BATCH = 64
_STRETCH = 24
_GATHERING = timedelta(minutes=5)
"""How long a stretch is left to fill, so that one request serves many messages."""


class Learner:
    def __init__(self, core: Core, settings: Settings, platforms: Platforms, model: Model | None = None) -> None:
        self._core = core
        self._settings = settings
        self._platforms = platforms
        self._model = model if model and model.settings.learns else None

    async def catch_up(self) -> bool:
        """Learn from a batch of messages. False when none waits."""
        return await self._learn_all(await self._core.learning.waiting(_BATCH))

    async def flush(self, view: View) -> None:
        """Learn what was said here first, so that a command finds it, and a withdrawal does not bar it by accident."""
        await self._learn_all(await self._core.learning.waiting(_BATCH, near=view))

    async def retry(self, message_key: str) -> None:
        for source in await self._core.learning.again(int(message_key)):
            await self._learn(source)

    async def consult_model(self, stretch: str) -> None:
        topic, first = map(int, stretch.split(":"))
        sources = await self._core.learning.between(topic, first, first + _STRETCH - 1)
        if self._model:
            for source, lesson in await propose(self._model, list(filter(self._applies, sources))):
                await self._offer(source, [lesson])

    async def _learn_all(self, sources: list[UnlearnedMessage]) -> bool:
        for source in sources:
            try:
                await self._learn(source)
            except StoreError:
                raise
            except Exception as error:
                log.warning("learning failed", message=source.message.key, **failure(error))
                await self._core.outbox.ask(RETRY, source.message.key)
        if self._model:
            for stretch in {f"{s.message.topic}:{s.message.number // _STRETCH * _STRETCH}" for s in sources}:
                await self._core.outbox.ask(PROPOSE, stretch, self._core.clock() + _GATHERING)
        if sources:
            await self._core.learning.finish(sources)
        return bool(sources)

    async def _learn(self, source: UnlearnedMessage) -> None:
        if self._applies(source) and (lessons := extract(source.message.text, in_group=source.group is not None)):
            await self._offer(source, lessons)

    def _applies(self, source: UnlearnedMessage) -> bool:
        return source.author.preferences.learning and self._settings.learning.applies(source.group)

    async def _offer(self, source: UnlearnedMessage, lessons: Sequence[Lesson]) -> None:
        message, author, group = source.message, source.author, source.group
        gate, cause = self._core.gate, Cause(message.topic, message.key)
        if group:
            view = await gate.to_learn(author, group, cause)
        else:
            view = await gate.dm(author, persona=source.persona, cause=cause)
        for lesson in lessons:
            with suppress(BadDates, Refused):
                memory = await self._core.learning.learn(view, message, *self._draft(lesson, source))
                if memory and memory.shelf.owner:
                    await self._tell_once(author)

    def _draft(self, lesson: Lesson, source: UnlearnedMessage) -> tuple[Scope, Draft]:
        zone, conventions = zone_of(source.author, self._settings), conventions_of(source.author, self._settings)
        options = SaveOptions(source.message.at, zone, self._core.limits, conventions=conventions)
        if (period := period_for(lesson.text, options)) is None:
            return lesson.scope, Draft(lesson.text, lesson.kind)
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
